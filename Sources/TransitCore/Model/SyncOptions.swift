/// Where a sync takes changes from and sends them, beyond the remote branch of the same name.
public struct SyncOptions: Sendable, Hashable {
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
