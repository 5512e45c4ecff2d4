import TransitCore

/// A kind of forge, with the plain facts in which the kinds differ.
package enum ForgeKind: String, Vocabulary {
  case github
  case gitea

  package static var noun: String { "forge" }
  package static var errorCode: TransitError.Code { .invalidInput }

  package var title: String { self == .github ? "GitHub" : "Gitea" }

  /// One forge's token is never sent to the other kind.
  var tokenVariables: [String] { self == .github ? ["GH_TOKEN", "GITHUB_TOKEN"] : ["GITEA_TOKEN"] }
  var usualURL: String? { self == .github ? "https://api.github.com" : nil }

  var headers: [String] {
    switch self {
    case .github: ["Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28"]
    case .gitea: ["Accept: application/json"]
    }
  }

  var pageSizeQuery: String { self == .github ? "per_page=100" : "limit=50" }
  var issueQuery: String { self == .github ? "state=all" : "state=all&type=issues" }
  var writeSpacing: Duration { self == .github ? .seconds(1) : .zero }
  /// How long after its own date a change may take to show in a list.
  var listLagSeconds: Int { self == .github ? 60 : 2 }
  var hasParents: Bool { self == .github }
  var hasCloseReasons: Bool { self == .github }
  var closesBlockedIssues: Bool { self == .github }
  /// What a 404 for an issue of a readable repository means.
  var absenceOfUnknownIssue: Absence { self == .github ? .hidden : .deleted }
}

/// Why an issue can no longer be read.
enum Absence: String {
  case deleted
  case transferred
  case hidden

  var phrase: String {
    switch self {
    case .deleted: "was deleted"
    case .transferred: "was transferred to another repository"
    case .hidden: "cannot be seen with this token"
    }
  }
}
