import TransitCore
import TransitGit
import TransitSystem

/// Moves refs, leaving a trail by which the next run can tell a lock that a killed run left from anyone else's.
///
/// Its folder must be guarded by a `FileLock`, so that whatever is found in it was left by a dead process.
struct RefJournal {
  private let folder: String
  private let store: StoreRepository
  private let monitor: Monitor

  init(folder: String, of store: StoreRepository, monitor: Monitor) {
    self.folder = folder
    self.store = store
    self.monitor = monitor
  }

  /// Whether a folder holds the trail of a move that did not end.
  static func isUnfinished(in folder: String) -> Bool { Files.exists(folder + "/ref") }

  /// How long to wait for git to release one of its locks.
  static let patience = Duration.seconds(10)

  private var intent: String { folder + "/ref" }
  /// A second name for the lock file. It proves the lock ours, and keeps its inode from being reused.
  private var pin: String { folder + "/ref-lock" }

  /// Locks a ref where it is, and runs `body`; again, if another process gets in the way.
  func withLock<Value>(on ref: String, _ body: (_ tip: ObjectID?, _ lock: any RefLock) throws -> Value) throws -> Value
  {
    let objects = try store.objects
    let lockFile = try store.git.layout.lockFile(of: ref)
    var result: Value?
    var obstacle = "\(lockFile) exists"
    _ = try Waiting.until(patience: Self.patience) {
      guard !Files.exists(lockFile) else { return false }
      defer { for path in [intent, pin] { try? Files.remove(path) } }
      do {
        let tip = try objects.resolve(ref)
        if objects.leavesLocksWhenKilled { try Files.write(ref.bytes, to: intent) }
        let lock = try objects.lock(ref, at: tip)
        try monitor.checkpoint("ref-locked")
        if objects.leavesLocksWhenKilled { try? Files.hardLink(lockFile, to: pin) }
        try monitor.checkpoint("ref-lock-noted")
        result = try body(tip, lock)
        return true
      } catch let error as GitError where error.kind == .locked {
        obstacle = error.message
        return false
      }
    }
    guard let result else { throw TransitError.locked(ref, because: obstacle) }
    return result
  }

  /// Moves a ref if it is at `old`, and says whether it was.
  func move(_ ref: String, from old: ObjectID?, to new: ObjectID, reason: String) throws -> Bool {
    try Files.createFolder(folder)
    return try withLock(on: ref) { tip, lock in
      guard tip == old else { return false }
      try lock.prepare(to: new, by: store.git.identity().committer, reason: "transit: " + reason)
      try lock.commit()
      try store.git.flush()
      return true
    }
  }

  /// Removes the ref lock that a killed run left, and no other.
  func recover() throws {
    guard let noted = Files.status(intent) else { return }
    // A power cut can have emptied the note.
    let refs =
      try Files.firstLine(of: intent)?.nonEmpty.map { [$0] } ?? [store.objects.currentBranch() ?? "HEAD"]
      + CounterMemory.refs
    for lockFile in try refs.map(store.git.layout.lockFile(of:)) {
      guard let lock = Files.status(lockFile) else { continue }
      if let pinned = Files.status(pin) {
        if pinned.inode == lock.inode { try Files.remove(lockFile) }
      } else if lock.size == 0, (0...100_000_000).contains(lock.modified - noted.modified) {
        // Killed between taking the lock and pinning it. A lock that git took in that same instant would be
        // filled or gone by now.
        try Waiting.sleep(.milliseconds(500))
        if Files.status(lockFile) == lock { try Files.remove(lockFile) }
      }
    }
    for path in [intent, pin] { try Files.remove(path) }
  }
}

extension TransitError {
  static func locked(_ what: String, because obstacle: String) -> TransitError {
    TransitError(
      .repositoryBusy,
      "Another git process has locked \(what): \(obstacle). Wait for it to end and try again. "
        + "If none is running, one has crashed: remove its lock file.")
  }
}
