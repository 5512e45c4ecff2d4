import TransitCore
import TransitGit
import TransitSystem

/// Moves the checked-out branch, its index and its working files to another commit, all or nothing.
struct BranchMove {
  private let writer: Writer
  private let branch: String
  private let sourceTitle: String

  /// - Parameters:
  ///   - branch: The checked-out branch.
  ///   - sourceTitle: What to call the place that the commit comes from.
  ///   - writer: Takes the locks.
  init(of branch: String, from sourceTitle: String, by writer: Writer) {
    self.writer = writer
    self.branch = branch
    self.sourceTitle = sourceTitle
  }

  private var store: StoreRepository { writer.store }
  private var monitor: Monitor { writer.monitor }

  /// Returns false, having changed nothing, if the branch is no longer at `head`.
  func run(from head: ObjectID, to target: ObjectID) throws -> Bool {
    let repository = try store.git
    let ref = "refs/heads/" + branch
    return try writer.exclusively { writeLock, journal in
      try journal.lockIndex()
      try writer.refuseIfBusy()
      guard try store.branch == branch else {
        throw TransitError(
          .repositoryBusy, advising: "Another branch was checked out during the sync. \(step: .sync) again.")
      }
      writer.registerMergeDriver()
      return try journal.refs.withLock(on: ref) { tip, lock in
        guard tip == head else { return false }
        try lock.prepare(to: target, by: repository.identity().committer, reason: "transit sync: " + sourceTitle)
        try journal.record(commit: target, on: ref)
        if try repository.objects.root(of: head) != repository.objects.root(of: target) {
          try checkOut(target, over: head, journal: journal, holding: writeLock)
        }
        try lock.commit()
        try journal.complete()
        return true
      }
    }
  }

  private func checkOut(_ target: ObjectID, over head: ObjectID, journal: Journal, holding lock: FileLock) throws {
    let index = try journal.copyOfIndex()
    do {
      try journal.checkout.move(from: head, to: target, index: index, holding: lock)
    } catch let error as GitError where error.kind == .dirty {
      if let file = try store.git.overlookedFiles().first(where: { error.message.contains($0.path) }) {
        throw TransitError(
          .needsGit,
          advising:
            "What \(sourceTitle) brings would overwrite \(file.path.printable), whose changes git has been told to overlook. "
            + "\(git: file.unmarking), then \(step: .sync).")
      }
      throw TransitError(
        .needsGit,
        advising: "What \(sourceTitle) brings would overwrite uncommitted work. "
          + "\(error.message.replacing(" Cannot merge.", with: "").sentence) "
          + "Commit it, or \(git: "stash", "-u") to move it away, then \(step: .sync).")
    }
    try monitor.checkpoint("checked-out")
    try journal.swapIndex(for: index)
    try monitor.checkpoint("index-swapped")
  }
}
