import TransitGit
import TransitSystem

extension Operation {
  /// Runs `body` as the only Transit writer in any worktree of the clone. No network call may be made inside.
  func exclusively<Value>(_ body: (FileLock, Journal) throws -> Value) throws -> Value {
    let journal = try Journal(self)
    guard let lock = try FileLock(repository.layout.writeLock, patience: .seconds(120)) else {
      throw TransitError(
        .repositoryBusy, "Another Transit command has been writing for two minutes. Let it end, and try again.")
    }
    return try Interruption.deferred {
      try lock.holding {
        try journal.close()
        let outcome = Result { try body(lock, journal) }
        do {
          try journal.close()
        } catch {
          // The first failure is the one to report, and a write that is complete has not failed.
          warn("Could not clear up; the next command will. \(error)")
        }
        return try outcome.get()
      }
    }
  }

  /// Clears up behind a killed command. It never waits: a journal whose lock is held belongs to a live one.
  func recoverIfNeeded() throws {
    guard let layout = store.layout, access(layout.gitDirectory, W_OK) == 0 else { return }
    if Files.exists(Journal.folder(in: layout)), let lock = try FileLock(layout.writeLock, patience: .zero) {
      try Interruption.deferred { try lock.holding { try Journal(self).close() } }
    }
    if Files.exists(layout.counterJournal + "/ref"), let lock = try FileLock(layout.counterLock, patience: .zero) {
      try lock.holding { try RefJournal(folder: layout.counterJournal, operation: self).recover() }
    }
  }

  /// Refuses to commit where that would break what git is doing, or be thrown away with it.
  func refuseIfBusy() throws {
    if try repository.isInsideUnfinishedCommit(variables: options.environment) {
      throw TransitError(
        .repositoryBusy,
        "Git is in the middle of a commit, and another commit now would break it. "
          + "Run this from a post-commit hook, or add --no-commit.")
    }
    guard let name = try repository.operationInProgress() else { return }
    let wayOut =
      name == "bisect"
      ? "End it with \"git bisect reset\""
      : "Settle any task files with \"transit resolve\" and run \"git \(name) --continue\""
    throw TransitError(
      .repositoryBusy, "A git \(name) is in progress. \(wayOut), or add --no-commit to only write and stage.")
  }
}

extension RepositoryLayout {
  var writeLock: String { sharedFolder + "/writer" }
  var counterLock: String { sharedFolder + "/allocator" }
  var counterJournal: String { sharedFolder + "/counter-journal" }
}
