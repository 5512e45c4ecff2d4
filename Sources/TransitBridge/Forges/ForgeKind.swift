import TransitCore

/// A kind of forge, with the plain facts in which the kinds differ.
package enum ForgeKind: String, Vocabulary {
  case github
  case gitea
  case gitlab

  package static var noun: String { "forge" }
  package static var errorCode: TransitError.Code { .invalidInput }

  package var title: String {
    switch self {
    case .github: "GitHub"
    case .gitea: "Gitea"
    case .gitlab: "GitLab"
    }
  }

  /// The variables with a token for a host. As in `gh`, GitHub's own service and an Enterprise Server never share one.
  func tokenVariables(for host: String) -> [String] {
    guard self == .github else { return [rawValue.uppercased() + "_TOKEN"] }
    let isService = ["github.com", "ghe.com"].contains { ("." + host).hasSuffix("." + $0) }
    return isService ? ["GH_TOKEN", "GITHUB_TOKEN"] : ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]
  }

  /// The variable that says which host such a token is for.
  var hostVariable: String { self == .github ? "GH_HOST" : rawValue.uppercased() + "_HOST" }

  var usualURL: String? { [.github: "https://api.github.com", .gitlab: "https://gitlab.com"][self] }
  var apiPath: String { [.gitea: "/api/v1", .gitlab: "/api/v4"][self] ?? "" }

  var headers: [String] {
    self == .github
      ? ["Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28"] : ["Accept: application/json"]
  }

  func path(ofRepository name: String) -> String {
    self == .gitlab ? "/projects/" + name.percentEncoded : "/repos/" + name
  }
  func path(ofRepositoryWithID id: Int) -> String { (self == .gitlab ? "/projects/" : "/repositories/") + String(id) }

  var pageSizeQuery: String { self == .gitea ? "limit=50" : "per_page=100" }
  var sinceKey: String { self == .gitlab ? "updated_after" : "since" }

  func issueQuery(openOnly: Bool) -> String {
    let state = "state=" + (!openOnly ? "all" : self == .gitlab ? "opened" : "open")
    return state + ([.gitea: "&type=issues", .gitlab: "&scope=all&with_labels_details=true"][self] ?? "")
  }

  /// The list of all of a repository's comments, if it has one.
  var commentList: String? { [.github: "issues/comments?sort=updated&direction=asc", .gitea: "issues/comments"][self] }
  var milestoneList: String { self == .gitlab ? "milestones?include_ancestors=true" : "milestones?state=all" }
  var editMethod: HTTPRequest.Method { self == .gitlab ? .put : .patch }

  var writeSpacing: Duration { self == .github ? .seconds(1) : .zero }
  var mostCreationsAnHour: Int { self == .github ? 500 : .max }
  /// How long after its own date a change may take to show in a list.
  var listLagSeconds: Int { self == .gitea ? 2 : 60 }
  /// For how long after a change another can leave an issue's update time alone. GitLab moves it once a minute for comments.
  var settlingSeconds: Int { self == .gitlab ? 61 : 0 }

  var hasParents: Bool { self == .github }
  var hasCloseReasons: Bool { self == .github }
  var closesBlockedIssues: Bool { self != .gitea }
  /// What a 404 for an issue of a readable repository means.
  var absenceOfUnknownIssue: Absence { self == .gitea ? .deleted : .hidden }

  /// What an import of its issues calls their source.
  var importSource: String { (self == .gitlab ? ImportFormat.gitlab : .github).rawValue }

  /// What an import derives the id of an issue's task from.
  func identifyingWords(ofIssueAt url: String) -> [String] {
    let path = url.lowercased().pieces(separatedBy: "/")
    return [
      importSource,
      self == .gitlab
        ? (path.dropLast(2).filter { $0 != "-" } + path.suffix(1)).joined(separator: "/") : url.lowercased(),
    ]
  }
}

/// Why an issue can no longer be read.
enum Absence: String {
  case deleted
  case transferred
  case hidden
  case confidential

  var phrase: String {
    switch self {
    case .deleted: "was deleted"
    case .transferred: "was transferred to another repository"
    case .confidential: "is confidential"
    case .hidden: "cannot be seen with this token"
    }
  }
}
