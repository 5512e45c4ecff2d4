import TransitGit
import TransitSystem

/// Moves the checked-out branch, its index and its working files to another commit, all or nothing.
struct BranchMove {
  let operation: Operation
  let branch: String
  /// What to call the place that the commit comes from.
  let sourceTitle: String

  /// Returns false, having changed nothing, if the branch is no longer at `head`.
  func run(from head: ObjectID, to target: ObjectID) throws -> Bool {
    let repository = try operation.repository
    let ref = "refs/heads/" + branch
    return try operation.exclusively { writeLock, journal in
      try journal.lockIndex()
      try operation.refuseIfBusy()
      guard try operation.branch == branch else {
        throw TransitError(
          .repositoryBusy, "Another branch was checked out during the sync. Run \"transit sync\" again.")
      }
      operation.registerMergeDriver()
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
      throw TransitError(
        .needsGit,
        "What \(sourceTitle) brings would overwrite uncommitted work. "
          + "\(error.message.replacing(" Cannot merge.", with: "").sentence) "
          + "Commit it or move it away, as \"git stash -u\" does, then run \"transit sync\".")
    }
    try operation.checkpoint("checked-out")
    try journal.swapIndex(for: index)
    try operation.checkpoint("index-swapped")
  }
}
