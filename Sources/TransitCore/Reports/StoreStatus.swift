/// What a sync would have to do, as far as this clone knows without the network.
public struct StoreStatus: Sendable, Hashable, Codable {
  /// Where the store lives.
  public package(set) var mode = StoreMode.branch
  /// The branch that commits go to; nil if HEAD is detached.
  public package(set) var branch: String?
  /// The remote that it is pushed to.
  public package(set) var remote: String?
  /// Whether the remote is known to have the branch.
  public package(set) var isPublished = false
  /// Whether git's own fetches leave the branch out, as in a bare clone, so that the remote may have it unbeknown.
  package var isUnfetched = false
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
  /// The files in `.transit/outbox` whose changes have not been taken in.
  public package(set) var outbox: [String] = []
  /// The tasks that wait for a number.
  public package(set) var unnumbered: [TaskSummary] = []
  /// Whether this clone has given out numbers that the remote does not know.
  public package(set) var hasUnpublishedCounter = false
  /// Whether the unpushed commits hold code too, so that only git can push them.
  public package(set) var hasUnpushedCode = false
  /// The git operation that must end before anything can be committed, by the name of its git command: `merge`, `rebase`, `am`, `cherry-pick`, `revert` or `bisect`.
  public package(set) var operation: String?

  /// When a shared board last took in the remote's changes; nil if it has not yet.
  public package(set) var lastRefresh: Timestamp?
  /// Whether that was long ago.
  public package(set) var isStale = false
  /// Why a shared board's last refresh failed; nil if it did not.
  public package(set) var refreshFailure: TransitError?
  /// The changed files that the store lacks: those of the checked-out code branch while the board is shared, or those
  /// that this clone had not published when it was unshared.
  public package(set) var untakenFiles: [String] = []
  /// The tasks of those files.
  public package(set) var untakenTasks: [TaskSummary] = []
  /// The branch that has them.
  public package(set) var untakenSource: String?

  package init() {}
}

/// Where a store lives. Later releases may add modes, so a `switch` needs a default.
public struct StoreMode: Sendable, Hashable, RawRepresentable, Codable {
  /// Its name, such as `shared`.
  public let rawValue: String

  /// Creates a mode from its name.
  public init(rawValue: String) { self.rawValue = rawValue }

  /// In `.transit` beside the code, so that each branch has its own version.
  public static let branch = StoreMode(rawValue: "branch")
  /// On the branch `transit-tasks`, so that every branch, worktree and clone sees one board.
  public static let shared = StoreMode(rawValue: "shared")
}

/// What moving a store to or from a shared board did.
public struct SharingReport: Sendable, Hashable {
  /// The code branch that got a commit, which is the user's to push; nil if there was nothing to do.
  public let branch: String?
  /// The remote that has the board; nil if none has yet.
  public let remote: String?

  package init(branch: String?, remote: String?) {
    self.branch = branch
    self.remote = remote
  }
}
