import TransitGit
import TransitSystem

extension TaskStore {
  /// Commits the store's files that differ from HEAD, and nothing else, and returns their paths.
  ///
  /// A damaged file is left out, and named to ``StoreOptions/onNotice``.
  @discardableResult
  public func commitPending() throws -> [String] { try operate { try $0.commitPending() } }
}

extension Operation {
  /// The store's own files that differ from HEAD. Anything else that lies in `.transit` is the user's to commit.
  func pendingPaths() throws -> [String] {
    try repository.changedPaths(under: StorePath.root).filter(StorePath.isOwn).sortedSet
  }

  func commitPending() throws -> [String] {
    let paths = try pendingPaths()
    guard !paths.isEmpty else { return [] }
    return try Writer.run(self, commits: true) { writer in
      let unmerged = Set(try repository.unmergedEntries(under: StorePath.root).map(\.path))
      let changes = paths.compactMap { path -> FileChange? in
        do throws(FileProblem) {
          guard !unmerged.contains(path) else {
            throw FileProblem(path: path, "conflict markers or sides that git has not merged")
          }
          let file = try StoreFile(path, under: store.root)
          _ = try file?.record()
          return FileChange(path: path, old: file?.bytes, new: file?.bytes)
        } catch {
          report(error)
          return nil
        }
      }
      for change in changes where change.new == nil {
        warn("Committing the removal of \(change.path.printable). To bring it back, run: transit undo")
      }
      let commit = try writer.apply(changes, message: CommitMessage("commit edits to \(changes.count.counted("file"))"))
      return commit == nil ? [] : changes.map(\.path)
    }
  }

  /// Numbers the tasks that wait for a number, and renumbers those that lost a collision, in one commit.
  func settleNumbers() throws -> [SyncReport.Numbering] {
    let numbers = try Allocator(self, files: WorkingFiles(self)).settle()
    guard !numbers.isEmpty else { return [] }
    try checkpoint("numbered")
    let transaction = try transact(commits: true) { try $0.assign(numbers) }.transaction
    return transaction.tasks.changed.map {
      SyncReport.Numbering(task: $0.current.summary, formerNumber: $0.original?.record.number)
    }
  }
}
