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
  /// On GitHub this counts open pull requests too.
  let openCount: Int?
  private var knownAssignees: [String]??

  /// Asks for the repository, which shows whether the network, the token and the name are right.
  init(_ client: ForgeClient) throws {
    self.client = client
    var response = try client.send(.get, "\(client.bridge.apiURL)/repos/\(client.bridge.repository)")
    if response.isRedirect, let place = response.headers["location"] {
      response = try client.send(.get, place.hasPrefix("/") ? client.bridge.endpoint.origin + place : place)
    }
    let json = try client.json(of: response)
    guard let name = json["full_name"].string, Bridge.isRepositoryName(name) else { throw client.notAForge }
    guard json["has_issues"] != false else {
      throw TransitError(.syncFailed, "\(name) has its issues turned off. Turn them on in its settings.")
    }
    self.name = name
    identity = json["id"].compactText + json["created_at"].compactText
    openCount = json["open_issues_count"].integer
  }

  var kind: ForgeKind { client.bridge.kind }
  var owner: String { name.pieces(separatedBy: "/")[0] }

  func url(_ path: String) -> String { "\(client.bridge.apiURL)/repos/\(name)/\(path)" }

  /// The login that the token writes as; nil without a token, or if it may not ask.
  func account() throws -> String? {
    guard client.credential != nil else { return nil }
    do {
      return try client.json(.get, client.bridge.apiURL + "/user")["login"].string?.lowercased()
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
    return try ForgeIssue(client.json(of: response)).map(Lookup.found) ?? .absent(.deleted)
  }

  func createIssue(title: String, body: String) throws -> ForgeIssue {
    let json = try client.json(.post, url("issues"), body: ["title": JSON(title), "body": JSON(body)])
    guard let issue = ForgeIssue(json) else { throw client.notAForge }
    return issue
  }

  func edit(_ issue: ForgeIssue, _ values: JSON) throws {
    try client.json(.patch, url("issues/\(issue.number)"), body: values)
  }

  func comment(_ text: String, on issue: ForgeIssue) throws -> ForgeComment? {
    ForgeComment(try client.json(.post, url("issues/\(issue.number)/comments"), body: ["body": JSON(text)]))
  }

  func comments(on issue: ForgeIssue) throws -> [ForgeComment] {
    (try allIfOffered(url("issues/\(issue.number)/comments")) ?? []).compactMap(ForgeComment.init)
  }

  /// The issues of this repository in a list of some issue's blockers.
  func blockers(of issue: ForgeIssue, listedAt path: String) throws -> [Int]? {
    let items = try allIfOffered(url("issues/\(issue.number)/\(path)"))
    return items?.compactMap { $0["html_url"].string.flatMap(issue.numberOfSibling(at:)) }.sorted()
  }

  /// The milestone with a name, created if need be.
  func milestone(named name: String) throws -> JSON {
    let existing = try all(url("milestones?state=all")).first { $0["title"].string?.isSameName(as: name) == true }
    return try existing ?? client.json(.post, url("milestones"), body: ["title": JSON(name)])
  }

  /// Whether issues can be assigned to someone, as far as the forge will say.
  func canAssign(_ login: String) throws -> Bool {
    let logins = try knownAssignees ?? allIfOffered(url("assignees"))?.compactMap { $0["login"].string }
    knownAssignees = .some(logins)
    return logins?.contains { $0.isSameName(as: login) } ?? true
  }
}

extension String {
  /// Forges match logins, labels and repositories without case.
  func isSameName(as other: String) -> Bool { trimmed.lowercased() == other.trimmed.lowercased() }
}
