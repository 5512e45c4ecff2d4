import TransitCore
import TransitGit
import TransitSystem

/// The write path: it takes the locks, clears up behind killed runs, and refuses where a commit would do harm.
package struct Writer {
  package let store: StoreRepository
  package let monitor: Monitor
  /// Whether a write makes a commit; nil follows the settings.
  package let commits: Bool?
  /// Nil if the caller has no executable for git to run.
  package let mergeDriver: DriverRegistration?
  /// Brings the store to the latest format, in a write of its own that commits or not. Nil leaves the format alone.
  package var upgrade: ((_ committing: Bool) throws -> Void)?

  /// - Parameters:
  ///   - store: What to write to.
  ///   - monitor: Is told of progress.
  ///   - commits: Whether a write makes a commit; nil follows the settings.
  ///   - driverProgram: The executable to register as git's merge driver.
  package init(_ store: StoreRepository, monitor: Monitor, commits: Bool?, driverProgram: String?) {
    self.store = store
    self.monitor = monitor
    self.commits = commits
    mergeDriver = driverProgram.map(DriverRegistration.init)
  }

  /// Runs `body` while the working files can be changed neither by git nor by another Transit.
  ///
  /// - Parameters:
  ///   - forced: Whether to commit, whatever the options and settings say.
  ///   - body: What to do. It must make no network call. If it would change a record in a store of an earlier
  ///     format, the store is upgraded and it runs again.
  @discardableResult
  func withFiles<Value>(committing forced: Bool? = nil, _ body: (LockedFiles) throws -> Value) throws -> Value {
    try store.git.prepareToCommit()
    let commits = try !store.isKeptByJujutsu && (forced ?? commits ?? store.settings.commits)
    if commits {
      try refuseIfBusy()
      store.wasAskedToCommit = true
    }
    func run(refusingOldFormats: Bool) throws -> Value {
      try exclusively { _, journal in
        try journal.lockIndex()
        try monitor.checkpoint("index-locked")
        // Git may have begun something while this waited for the lock.
        if commits { try refuseIfBusy() }
        registerMergeDriver()
        return try body(
          LockedFiles(
            store: store, monitor: monitor, journal: journal, commits: commits, refusesOldFormats: refusingOldFormats))
      }
    }
    do {
      return try run(refusingOldFormats: upgrade != nil)
    } catch is LockedFiles.OldFormat {
      try upgrade?(commits)
      return try run(refusingOldFormats: false)
    }
  }

  /// The same writer for work that finishes what git has begun, and so is no reason to upgrade the store.
  var keepingFormat: Writer {
    var writer = self
    writer.upgrade = nil
    return writer
  }

  /// Clears up behind a killed command. It never waits: a journal whose lock is held belongs to a live one.
  func recoverIfNeeded() throws {
    guard let layout = store.location.layout, Files.exists(Journal.folder(in: layout)), layout.isWritable,
      let lock = try FileLock(WriteLock.path(in: layout), patience: .zero)
    else { return }
    try Interruption.deferred { try lock.holding { try Journal(store, monitor: monitor).recover() } }
  }

  /// Refuses a call that may write, from inside a write on the same thread.
  func refuseIfNested() throws { try WriteLock.refuseIfHeldByThisThread(in: store.git.layout) }

  /// Whether some process is in the middle of a write, so that the files may hold what is then undone.
  func isWriteUnderWay() throws -> Bool {
    guard let layout = store.location.layout, Files.exists(Journal.folder(in: layout)), layout.isWritable else {
      return false
    }
    return try FileLock(WriteLock.path(in: layout), patience: .zero) == nil
  }

  /// Refuses to commit where that would break what git is doing, or be thrown away with it.
  package func refuseIfBusy() throws {
    if try store.git.isInsideUnfinishedCommit(variables: store.surroundings.variables) {
      throw TransitError(
        .repositoryBusy,
        advising: "Git is in the middle of a commit, and another commit now would break it. "
          + "Run this from a post-commit hook, or \(step: .skipCommit)")
    }
    guard let name = try store.git.operationInProgress() else { return }
    let finish: Message =
      name == "bisect"
      ? "To end it, \(git: "bisect", "reset")"
      : "\(step: .resolve) to settle any task files, and \(git: name, "--continue")"
    throw TransitError(
      .repositoryBusy,
      advising: "A git \(name) is in progress. \(finish), or \(step: .skipCommit) to only write and stage.")
  }

  /// Registers the merge driver, for a clone that has a store and nothing to write.
  func prepareClone() throws { try exclusively { _, _ in registerMergeDriver() } }

  /// Runs `body` as the only Transit writer in any worktree of the clone. No network call may be made inside.
  func exclusively<Value>(_ body: (FileLock, Journal) throws -> Value) throws -> Value {
    let journal = try Journal(store, monitor: monitor)
    return try WriteLock.holding(in: store.git.layout) { lock in
      try journal.recover()
      let outcome = Result { try body(lock, journal) }
      do {
        try Cancellation.ignoring { try journal.close() }
      } catch {
        // The first failure is the one to report, and a write that is complete has not failed.
        monitor.warn("Could not clear up; the next command will. \(String(describing: error))")
      }
      let value = try outcome.get()
      try store.git.flush()
      return value
    }
  }

  func registerMergeDriver() {
    do {
      try mergeDriver?.register(in: store.git)
    } catch {
      monitor.warn("Could not register the merge driver. \(String(describing: error))")
    }
  }
}

extension RepositoryLayout {
  var isWritable: Bool {
    access(gitDirectory, W_OK) == 0 && (gitDirectory == commonDirectory || access(commonDirectory, W_OK) == 0)
  }
}
