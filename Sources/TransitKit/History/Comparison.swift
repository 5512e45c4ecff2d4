import TransitCore
import TransitGit

/// Compares two versions of a store.
struct Comparison {
  /// The `.transit` trees on both ends.
  private struct Ends {
    let old: ObjectID?
    let new: ObjectID?
  }

  private let store: StoreRepository
  private let monitor: Monitor

  init(in store: StoreRepository, monitor: Monitor) {
    self.store = store
    self.monitor = monitor
  }

  /// What changed in a range, which means what it does for `git diff`. Without one, this branch against its merge base
  /// with the default branch.
  func diff(_ range: String?, adding pending: [OutboxEntry]) throws -> StoreDiff {
    let objects = try store.objects
    let ends = try range.map(ends(of:)) ?? endsOfBranch()
    let entries = try objects.outboxEntries(
      in: objects.outboxFiles(inStore: ends.new, notIn: ends.old), skip: monitor.report)
    let changes = try (entries.map(\.entry) + pending).recordChanges(
      after: objects.recordChanges(in: objects.storeChanges(from: ends.old, to: ends.new), skip: monitor.report))
    var diff = try StoreDiff(changes) { id, kind in
      try objects.find(id, kind, in: ends.new) ?? objects.find(id, kind, in: ends.old)
    }
    try diff.noteWorkflow(from: objects.workflowFile(in: ends.old), to: objects.workflowFile(in: ends.new))
    return diff
  }

  private func endsOfBranch() throws -> Ends {
    let head = try commit(named: "HEAD")
    let current = try store.objects.currentBranch()
    // On the default branch itself, what is of interest is what the remote does not have.
    let others = try store.git.defaultBranchTips().filter { $0.name != current }
    let fork = try others.first.map {
      try store.git.forkPoint(of: head, from: others.map(\.id), named: $0.name.shortRefName)
    }
    return Ends(old: try tree(of: fork ?? head), new: try store.isKeptByJujutsu ? store.workingTree() : tree(of: head))
  }

  private func ends(of range: String) throws -> Ends {
    let range = RevisionRange(range)
    let left = try commit(named: range.left)
    guard let right = try range.right.map(commit(named:)) else {
      return Ends(old: try tree(of: left), new: try store.workingTree())
    }
    let start = range.startsAtFork ? try store.git.forkPoint(of: right, from: [left], named: range.left) : left
    return Ends(old: try tree(of: start), new: try tree(of: right))
  }

  private func commit(named name: String) throws -> ObjectID {
    try store.git.existingCommit(named: store.kind.revision(name), monitor: monitor)
  }

  private func tree(of commit: ObjectID) throws -> ObjectID? { try Snapshot(of: commit, in: store.objects).store }
}
