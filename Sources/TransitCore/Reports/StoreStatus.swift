/// What a sync would have to do, as far as this clone knows without the network.
public struct StoreStatus: Sendable, Hashable, Codable {
  /// The branch that commits go to; nil if HEAD is detached.
  public package(set) var branch: String?
  /// The remote that it is pushed to.
  public package(set) var remote: String?
  /// Whether the remote is known to have the branch.
  public package(set) var isPublished = false
  /// Whether calls other than a sync may use the network.
  public package(set) var syncsAutomatically = true
  /// How many commits change tasks and are on no remote branch.
  public package(set) var unpushed = 0
  /// How many commits change tasks and wait on another remote branch, as for a pull request.
  public package(set) var proposed = 0
  /// How many fetched commits change tasks and are not merged.
  public package(set) var unmerged = 0
  /// The store's files that differ from the last commit.
  public package(set) var uncommitted: [String] = []
  /// The tasks that wait for a number.
  public package(set) var unnumbered: [TaskSummary] = []
  /// Whether this clone has given out numbers that the remote does not know.
  public package(set) var hasUnpublishedCounter = false
  /// Whether the unpushed commits hold code too, so that only git can push them.
  public package(set) var hasUnpushedCode = false
  /// The git operation that must end before anything can be committed, by the name of its git command: `merge`, `rebase`, `am`, `cherry-pick`, `revert` or `bisect`.
  public package(set) var operation: String?

  package init() {}
}
