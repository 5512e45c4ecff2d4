import TransitCore

/// The requests for one repository that are the same on every kind of forge.
final class RepositoryAPI {
  struct Page {
    let items: [JSON]
    let next: String?
    let etag: String?
  }

  enum Lookup {
    case found(ForgeIssue)
    case absent(Absence)
  }

  /// The account of a token that belongs to an app, as that of GitHub Actions does. The forge does not name it.
  static let anyApp = "[bot]"

  let client: ForgeClient
  /// `owner/name` as the forge spells it now.
  let name: String
  /// What tells it from an earlier repository of the same name.
  let identity: String
  let id: Int
  /// On GitHub this counts open pull requests too.
  let openCount: Int?
  private var knownPeople: [JSON]??

  /// Asks for the repository, which shows whether the network, the token and the name are right.
  init(_ client: ForgeClient) throws {
    self.client = client
    let json = try Self.repository(through: client)
    guard let name = json["full_name"].string ?? json["path_with_namespace"].string, let id = json["id"].integer,
      Bridge.isRepositoryName(name, on: client.bridge.kind)
    else { throw client.notAForge }
    guard json["has_issues"] != false, json["issues_enabled"] != false else {
      throw TransitError(.syncFailed, "\(name) has its issues turned off. Turn them on in its settings.")
    }
    (self.name, self.id) = (name, id)
    identity = "\(id) \(json["created_at"].timestamp?.seconds ?? 0)"
    openCount = json["open_issues_count"].integer
  }

  /// The one that has the bridge's name, unless the one that had it is still there under another.
  private static func repository(through client: ForgeClient) throws -> JSON {
    let bridge = client.bridge
    var response = try client.send(.get, bridge.apiURL + bridge.kind.path(ofRepository: bridge.repository))
    if response.isRedirect, let place = response.headers["location"] {
      response = try client.send(.get, place.hasPrefix("/") ? bridge.endpoint.origin + place : place)
    }
    let isAnother =
      response.isSuccess ? try client.json(of: response)["id"].integer != bridge.repositoryID : response.status == 404
    if isAnother, let id = bridge.repositoryID,
      case let known = try client.send(.get, bridge.apiURL + bridge.kind.path(ofRepositoryWithID: id)),
      known.status != 404
    {
      response = known
    }
    return try client.json(of: response)
  }

  var kind: ForgeKind { client.bridge.kind }
  var owner: String { name.pieces(separatedBy: "/")[0] }

  func url(_ path: String) -> String {
    client.bridge.apiURL + (kind == .gitlab ? kind.path(ofRepositoryWithID: id) : kind.path(ofRepository: name)) + "/"
      + path
  }

  /// The login that the token writes as; nil without a token, or if it may not ask.
  func account() throws -> String? {
    guard client.credential != nil else { return nil }
    do {
      return try client.json(.get, client.bridge.apiURL + "/user").login?.lowercased()
    } catch let error as ForgeError where error.kind == .denied {
      return kind == .github ? Self.anyApp : nil
    }
  }

  // MARK: Lists

  func firstPageURL(of url: String) -> String { url + (url.contains("?") ? "&" : "?") + kind.pageSizeQuery }

  /// One page of a list; nil if it still has the ETag.
  func page(at url: String, etag: String? = nil) throws -> Page? {
    let response = try client.send(.get, url, etag: etag)
    guard response.status != 304 else { return nil }
    let json = try client.json(of: response)
    guard json.array != nil || json == .null else { throw client.notAForge }
    let next = json.elements.isEmpty ? nil : nextURL(after: url, in: response, count: json.elements.count)
    guard next != url else { throw client.notAForge }
    return Page(items: json.elements, next: next, etag: response.headers["etag"])
  }

  func all(_ url: String) throws -> [JSON] {
    var items: [JSON] = []
    var next: String? = firstPageURL(of: url)
    while let address = next, let page = try page(at: address) {
      items += page.items
      next = page.next
    }
    return items
  }

  /// A list that not every forge, repository or token has.
  func allIfOffered(_ url: String) throws -> [JSON]? {
    do { return try all(url) } catch let error as ForgeError where error.kind == .missing || error.kind == .denied {
      return nil
    }
  }

  private func nextURL(after url: String, in response: HTTPResponse, count: Int) -> String? {
    let (path, query) = url.cut(at: "?") ?? (url, "")
    if let link = response.nextLink {
      // A forge behind a proxy names itself by another host. Only the link's query is used then.
      return client.bridge.endpoint.holds(link) ? link : path + "?" + (link.cut(at: "?")?.after ?? query)
    }
    // Gitea gives only a total for its labels, milestones and comments.
    guard response.headers["link"] == nil, let total = response.headers["x-total-count"].flatMap({ Int($0) }) else {
      return nil
    }
    let parameters = query.pieces(separatedBy: "&")
    let number = parameters.compactMap { $0.removingPrefix("page=").flatMap { Int($0) } }.first ?? 1
    guard number * count < total else { return nil }
    return path + "?" + (parameters.filter { !$0.hasPrefix("page=") } + ["page=\(number + 1)"]).joined(separator: "&")
  }

  // MARK: Issues

  func issue(_ number: Int) throws -> Lookup {
    let response = try client.send(.get, url("issues/\(number)"))
    if response.isRedirect { return .absent(.transferred) }
    if response.status == 410 { return .absent(.deleted) }
    if response.status == 404 { return .absent(kind.absenceOfUnknownIssue) }
    let json = try forge.usual(issue: client.json(of: response))
    return ForgeIssue(json).map(Lookup.found) ?? .absent(json["absence"].string.flatMap(Absence.init) ?? .deleted)
  }

  func createIssue(title: String, body: String) throws -> ForgeIssue {
    let json = try client.json(.post, url("issues"), body: forge.request(forText: body).adding(["title": JSON(title)]))
    guard let issue = ForgeIssue(forge.usual(issue: json)) else { throw client.notAForge }
    return issue
  }

  func edit(_ issue: ForgeIssue, _ values: JSON) throws {
    try client.json(kind.editMethod, url("issues/\(issue.number)"), body: values)
  }

  func comment(_ text: String, on issue: ForgeIssue) throws -> ForgeComment? {
    let json = try client.json(.post, forge.url(ofComment: nil, on: issue), body: forge.request(forComment: text))
    return ForgeComment(forge.usual(comment: json, on: issue))
  }

  /// Gives a comment another text, and returns it. Nil deletes it.
  func change(_ comment: ForgeComment, on issue: ForgeIssue, to text: String?) throws -> ForgeComment? {
    let url = forge.url(ofComment: comment.id, on: issue)
    let response = try client.send(
      text == nil ? .delete : kind.editMethod, url, body: text.map(forge.request(forComment:)))
    return text == nil && response.status == 404
      ? nil : ForgeComment(forge.usual(comment: try client.json(of: response), on: issue))
  }

  /// Nil if the token may not list them.
  func comments(on issue: ForgeIssue) throws -> [ForgeComment]? {
    try allIfOffered(forge.url(ofComment: nil, on: issue))?.compactMap {
      ForgeComment(forge.usual(comment: $0, on: issue))
    }
  }

  /// The issues of this repository in a list of some issue's blockers.
  func blockers(of issue: ForgeIssue, listedAt path: String) throws -> [Int]? {
    let items = try allIfOffered(url("issues/\(issue.number)/\(path)"))
    return items?.compactMap { $0["html_url"].string.flatMap(issue.numberOfSibling(at:)) }.sorted()
  }

  /// The names of its labels and milestones, by id. A list that the token may not read is empty.
  func catalog() throws -> Catalog {
    func names(_ list: [JSON]?, at key: String) -> [Int: String] {
      Dictionary(
        (list ?? []).compactMap { item in item["id"].integer.flatMap { id in item[key].string.map { (id, $0) } } }
      ) { first, _ in first }
    }
    return Catalog(
      labels: names(try forge.labels(), at: "name"),
      milestones: names(try allIfOffered(url(kind.milestoneList)), at: "title"))
  }

  func existingMilestone(named name: String) throws -> JSON? {
    try all(url(kind.milestoneList)).first { $0["title"].string?.isSameName(as: name) == true }
  }

  /// The milestone with a name, created if need be.
  func milestone(named name: String) throws -> JSON {
    try existingMilestone(named: name) ?? client.json(.post, url("milestones"), body: ["title": JSON(name)])
  }

  func rename(milestone old: String, to new: String) throws {
    guard let milestone = try existingMilestone(named: old),
      let key = milestone[kind == .github ? "number" : "id"].integer
    else { return }
    try client.json(kind.editMethod, url("milestones/\(key)"), body: ["title": JSON(new)])
  }

  /// Those to whom issues can be assigned; nil if the forge will not say.
  func people() throws -> [JSON]? {
    let people = try knownPeople ?? allIfOffered(url(kind == .gitlab ? "members/all" : "assignees"))
    knownPeople = .some(people)
    return people
  }

  func canAssign(_ login: String) throws -> Bool {
    try people()?.contains { $0.login?.isSameName(as: login) == true } ?? true
  }
}

extension String {
  /// Forges match logins, labels and repositories without case.
  func isSameName(as other: String) -> Bool { trimmed.lowercased() == other.trimmed.lowercased() }
}
