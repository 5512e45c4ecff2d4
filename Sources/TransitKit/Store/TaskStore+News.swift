import TransitCore

extension TaskStore {
  /// What others have done that concerns the store's actor, and that the actor has not marked as read in this clone.
  /// The latest arrival comes first.
  public func inbox() throws -> [InboxItem] { try inbox(markingAsRead: nil) }

  /// Takes some items out of the actor's inbox.
  public func markAsRead(_ items: [InboxItem]) throws {
    let ids = Set(items.map(\.id))
    _ = try inbox { ids.contains($0.id) }
  }

  /// The items as they were before any was marked.
  package func inbox(markingAsRead isRead: ((InboxItem) -> Bool)?) throws -> [InboxItem] {
    try reading { try Inbox(with: $0).items(markingAsRead: isRead) }
  }

  /// The changes after a commit, or from now on.
  package func changeFeed(since revision: String?, matching query: TaskQuery?) throws -> ChangeFeed {
    try withParts { try ChangeFeed(since: revision, matching: query, with: $0) }
  }

  package func takeChanges(from feed: inout ChangeFeed) throws -> [HistoryEntry] {
    try withParts { try feed.next(with: $0) }
  }
}
