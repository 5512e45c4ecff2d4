/// The requests in which the kinds of forge differ. The others are in `RepositoryAPI`.
protocol Forge {
  var api: RepositoryAPI { get }

  /// The numbers of the issues that block one; nil if the repository has no such thing.
  func blockers(of issue: ForgeIssue) throws -> [Int]?
  /// Adds labels, and creates those that the repository lacks.
  func add(labels: [String], to issue: ForgeIssue) throws
  func remove(_ label: ForgeIssue.Label, from issue: ForgeIssue) throws
  func setMilestone(_ name: String?, of issue: ForgeIssue) throws
  func setBlocking(_ isBlocking: Bool, of issue: ForgeIssue, by blocker: ForgeIssue) throws
  func setParent(_ parent: ForgeIssue?, of issue: ForgeIssue) throws
}

extension RepositoryAPI {
  var forge: any Forge {
    switch kind {
    case .github: GitHub(api: self)
    case .gitea: Gitea(api: self)
    }
  }
}
