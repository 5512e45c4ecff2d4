import TransitSystem

/// The changes to a store's files as they happen, whoever makes them: this process, another, git or an editor.
///
/// Changes that come while nobody is waiting are given as one. A switch to a branch without a store removes every
/// record, and a file that is damaged stays as it was last seen. The sequence ends when its task is cancelled.
public struct StoreChanges: AsyncSequence, Sendable {
  /// Waits for one change after another.
  public struct AsyncIterator: AsyncIteratorProtocol {
    fileprivate let store: TaskStore
    fileprivate var fileStates: FileStates
    private let watcher = FolderWatcher()

    /// The next change; nil once the task is cancelled.
    public mutating func next() async throws -> StoreChange? {
      do {
        let next = try await store.performCancellable { [fileStates, watcher] in
          try $0.change(since: fileStates, watcher)
        }
        fileStates = next.fileStates
        return next.change
      } catch is CancellationError {
        return nil
      }
    }

    fileprivate init(store: TaskStore, fileStates: FileStates) {
      self.store = store
      self.fileStates = fileStates
    }
  }

  fileprivate let store: TaskStore
  fileprivate let start: FileStates

  /// Starts from the moment at which the sequence was made.
  public func makeAsyncIterator() -> AsyncIterator { AsyncIterator(store: store, fileStates: start) }
}

extension TaskStore {
  /// The changes from this moment on: `for try await change in try store.changes()`.
  ///
  /// Call it before reading what you show, so that no change falls between the two.
  public func changes() throws -> StoreChanges {
    StoreChanges(store: self, start: try withParts { try FileStates(of: $0.reader.files()) })
  }

  /// The folders in which a change to the tasks, or to a worktree's HEAD or index, shows.
  package func foldersToWatch() -> [String] { location.foldersToWatch() }

  /// Blocks until something has changed.
  fileprivate func change(since start: FileStates, _ watcher: FolderWatcher) throws -> (
    change: StoreChange, fileStates: FileStates
  ) {
    var known = start
    while true {
      let isWatching = watcher.watch(foldersToWatch())
      watcher.drain()
      guard let current = try look(after: known) else {
        try translatingErrors { try Waiting.sleep(.milliseconds(20)) }
        continue
      }
      if let change = current.change { return (change, current.fileStates) }
      known = current.fileStates
      // Comment folders are too many to watch, so even a watched store is looked at now and then.
      try translatingErrors { try watcher.waitForQuietAfterChange(atMost: .seconds(isWatching ? 5 : 1)) }
    }
  }

  /// Nil while a write is under way, since that may yet be undone.
  private func look(after known: FileStates) throws -> (change: StoreChange?, fileStates: FileStates)? {
    try translatingErrors {
      let parts = Parts(location, options: options)
      try parts.recover()
      parts.refreshIfDue()
      guard try !parts.writer.isWriteUnderWay() else { return nil }
      // Damage is for a read to report, once, and not for every look.
      let files = WorkingFiles(location)
      let fileStates = try FileStates(of: files, after: known)
      let change = try fileStates.change(since: known, in: files)
      return try parts.writer.isWriteUnderWay() ? nil : (change, fileStates)
    }
  }
}
