import TransitCore

/// An issue as a forge has it. It has the keys of GitHub and Gitea, and so does the mirror's file.
struct ForgeIssue: Equatable {
  struct Label: Equatable {
    var id: Int?
    var name: String
  }

  let id: Int
  let number: Int
  let url: String
  let author: String
  let title: String
  let body: String
  let isOpen: Bool
  let closeReason: String?
  let isLocked: Bool
  var labels: [Label]
  let assignees: [String]
  var milestone: String?
  let milestoneID: Int?
  let files: [ForgeFile]
  let commentCount: Int
  let created: Timestamp
  let updated: Timestamp
  let closed: Timestamp?
  /// The API address of its parent.
  private let parentURL: String?
  /// How many issues of any repository block it, if the forge says so without being asked.
  let blockerCount: Int?
  /// The issues of this repository that block it; nil if they have not been read, or the forge has no such thing.
  var blockers: [Int]?
  /// Whether those were taken to be none from its count alone, which can lag.
  var areBlockersAssumed: Bool
  /// Whether its blockers were read late enough that another change would show in `updated`.
  var hasDetails: Bool

  /// Nil for a pull request, and for anything else that is no issue.
  init?(_ json: JSON) {
    guard json["pull_request"] == .null, let id = json["id"].integer, let number = json["number"].integer,
      let url = json["html_url"].string, let created = json["created_at"].timestamp
    else { return nil }
    self.id = id
    self.number = number
    self.url = url
    self.created = created
    author = json["user"].login ?? ""
    title = json["title"].string ?? ""
    body = json["body"].string ?? ""
    isOpen = json["state"] != "closed"
    closeReason = json["state_reason"].string
    isLocked = json["locked"] == true || json["is_locked"] == true
    labels = json["labels"].elements.compactMap { label in
      label["name"].string.map { Label(id: label["id"].integer, name: $0) }
    }
    assignees = json["assignees"].elements.compactMap(\.login)
    milestone = json["milestone"]["title"].string
    milestoneID = json["milestone"]["id"].integer
    files = json["assets"].elements.compactMap(ForgeFile.init)
    areBlockersAssumed = json["transit_assumed"] == true
    commentCount = json["comments"].integer ?? 0
    updated = json["updated_at"].timestamp ?? created
    closed = json["closed_at"].timestamp
    parentURL = json["parent_issue_url"].string
    blockerCount = json["issue_dependencies_summary"]["total_blocked_by"].integer
    blockers = json["transit_blockers"].array?.compactMap(\.integer)
    hasDetails = json["transit_has_details"] == true
  }

  /// Whether a task is new enough to have come from it. Where an export has no creation date, a later one stands in.
  func mayBeSource(of task: TaskRecord) -> Bool { task.creationDate >= created }

  var json: JSON {
    [
      "id": JSON(id), "number": JSON(number), "html_url": JSON(url), "user": ["login": JSON(author)],
      "title": JSON(title), "body": JSON(body), "state": isOpen ? "open" : "closed", "state_reason": JSON(closeReason),
      "locked": .bool(isLocked), "labels": .array(labels.map { ["id": JSON($0.id), "name": JSON($0.name)] }),
      "assignees": .array(assignees.map { ["login": JSON($0)] }),
      "milestone": ["id": JSON(milestoneID), "title": JSON(milestone)],
      "assets": .array(files.map(\.json)), "transit_assumed": .bool(areBlockersAssumed),
      "comments": JSON(commentCount), "created_at": JSON(created), "updated_at": JSON(updated),
      "closed_at": JSON(closed), "parent_issue_url": JSON(parentURL),
      "issue_dependencies_summary": ["total_blocked_by": JSON(blockerCount)],
      "transit_blockers": blockers.map { .array($0.map { JSON($0) }) } ?? .null,
      "transit_has_details": .bool(hasDetails),
    ]
  }

  var hasParent: Bool { parentURL != nil }

  /// The number of its parent, if that is in the same repository.
  var parent: Int? { parentURL.flatMap(numberOfSibling(at:)) }

  /// The number of the issue at a web or API address, if that is in the same repository.
  func numberOfSibling(at address: String) -> Int? {
    func repository(of address: String) -> [String] {
      address.lowercased().pieces(separatedBy: "/").dropLast().suffix(3)
    }
    return repository(of: address) == repository(of: url) ? address.trailingNumber : nil
  }
}

/// A comment on an issue.
struct ForgeComment: Equatable {
  let id: Int
  /// The name by which GitHub's exports know it.
  let nodeID: String?
  let issue: Int
  let author: String
  let body: String
  let created: Timestamp
  let files: [ForgeFile]

  /// Nil for a comment on a pull request, and for anything else that is no comment.
  init?(_ json: JSON) {
    let isOnPullRequest = json["html_url"].string?.pieces(separatedBy: "/").dropLast().last == "pull"
    guard !isOnPullRequest, let id = json["id"].integer, let issue = json["issue_url"].string?.trailingNumber,
      let created = json["created_at"].timestamp
    else { return nil }
    self.id = id
    self.issue = issue
    self.created = created
    nodeID = json["node_id"].string
    files = json["assets"].elements.compactMap(ForgeFile.init)
    author = json["user"].login ?? ""
    body = json["body"].string ?? ""
  }

  var json: JSON {
    [
      "id": JSON(id), "node_id": JSON(nodeID), "issue_url": JSON(String(issue)), "user": ["login": JSON(author)],
      "body": JSON(body), "created_at": JSON(created), "assets": .array(files.map(\.json)),
    ]
  }
}

/// A file that is attached to an issue or a comment, as Gitea has them.
struct ForgeFile: Equatable {
  let id: Int
  let name: String
  let url: String
  let created: Timestamp

  init?(_ json: JSON) {
    guard let id = json["id"].integer, let name = json["name"].string, let url = json["browser_download_url"].string,
      let created = json["created_at"].timestamp
    else { return nil }
    (self.id, self.name, self.url, self.created) = (id, name, url, created)
  }

  var json: JSON {
    ["id": JSON(id), "name": JSON(name), "browser_download_url": JSON(url), "created_at": JSON(created)]
  }
}

extension JSON {
  /// That of a user.
  var login: String? { self["login"].string ?? self["username"].string }
  var timestamp: Timestamp? { string.flatMap { Timestamp($0) } }
  /// The items of an array; none for anything else, since Gitea gives null for an empty list.
  var elements: [JSON] { array ?? [] }
  var strings: [String] { elements.compactMap(\.string) }
  var members: [JSONObject.Member] { object?.members ?? [] }
}

extension String {
  fileprivate var trailingNumber: Int? { pieces(separatedBy: "/").last.flatMap { Int($0) } }
}
