import TransitCore

/// The requests in which the kinds of forge differ. The others are in `RepositoryAPI`.
protocol Forge {
  var api: RepositoryAPI { get }

  /// An issue or a comment with the keys that GitHub and Gitea use.
  func usual(issue: JSON) -> JSON
  func usual(comment: JSON, on issue: ForgeIssue) -> JSON
  /// With nil, that of the issue's list of comments.
  func url(ofComment id: Int?, on issue: ForgeIssue) -> String
  func request(forText body: String) -> JSON
  func request(forComment body: String) -> JSON
  func request(for state: IssueState) -> JSON

  /// The numbers of the issues that block one; nil if the repository has no such thing.
  func blockers(of issue: ForgeIssue) throws -> [Int]?
  /// Nil if the token may not list them.
  func labels() throws -> [JSON]?
  /// Adds labels, and creates those that the repository lacks.
  func add(labels: [String], to issue: ForgeIssue) throws
  func remove(_ label: ForgeIssue.Label, from issue: ForgeIssue) throws
  func rename(_ label: ForgeIssue.Label, to name: String) throws
  /// Leaves any other assignees alone.
  func assign(_ added: [String], inPlaceOf removed: [String], to issue: ForgeIssue) throws
  func setMilestone(_ name: String?, of issue: ForgeIssue) throws
  func setBlocking(_ isBlocking: Bool, of issue: ForgeIssue, by blocker: ForgeIssue) throws
  func setParent(_ parent: ForgeIssue?, of issue: ForgeIssue) throws
}

extension Forge {
  func usual(issue: JSON) -> JSON { issue }
  func usual(comment: JSON, on issue: ForgeIssue) -> JSON { comment }
  func url(ofComment id: Int?, on issue: ForgeIssue) -> String {
    api.url(id.map { "issues/comments/\($0)" } ?? "issues/\(issue.number)/comments")
  }
  func request(forText body: String) -> JSON { ["body": JSON(body)] }
  func request(forComment body: String) -> JSON { ["body": JSON(body)] }
  func labels() throws -> [JSON]? { try api.allIfOffered(api.url("labels")) }

  func setParent(_ parent: ForgeIssue?, of issue: ForgeIssue) throws {
    throw TransitError(
      .syncFailed, "\(api.kind.title)'s issues have no parents. The subtask stays one in Transit only.")
  }
}

extension RepositoryAPI {
  var forge: any Forge {
    switch kind {
    case .github: GitHub(api: self)
    case .gitea: Gitea(api: self)
    case .gitlab: GitLab(api: self)
    }
  }
}
