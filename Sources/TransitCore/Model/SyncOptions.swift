/// Where a sync takes changes from and sends them, beyond the remote branch of the same name.
public struct SyncOptions: Sendable, Hashable {
  /// What to do about commits that a shared board has lost on the remote, where it was rewound, rewritten or deleted.
  public enum LossPolicy: Sendable, Hashable {
    /// Publish nothing, and fail with `needsGit`.
    case stop
    /// Put them back.
    case restore
    /// Follow the remote, and keep only the changes that this clone has never published.
    case accept
  }

  /// What to do if the remote's board has lost commits. Someone may have removed them on purpose.
  public var onLoss = LossPolicy.stop
  /// A remote branch to publish outgoing task commits on, for a pull request to a protected branch.
  public var destination: String?
  /// Another branch whose task changes, and none of whose code, are merged first as an ordinary commit.
  public var source: String?
  /// Whether the user did not ask for this sync. It then commits no pending edits and brings in no code.
  public var isAutomatic = false
  /// Whether to number and push, or only to bring changes in.
  public var publishes = true

  /// Creates options: `SyncOptions { $0.destination = "tasks/triage" }`.
  public init(_ configure: (inout SyncOptions) -> Void = { _ in }) { configure(&self) }
}
