import TransitCore

extension StoreView {
  /// The first ready task that no other worktree has claimed or ended.
  ///
  /// A claim is nothing but the task's file in the claimant's worktree, so there is no second record to go stale.
  package func nextTask(in status: TaskStatus) throws -> RecordID? {
    let worktrees = files.location.otherWorktrees.map { WorkingFiles($0) }
    for candidate in try tasks(matching: .ready(in: status)) {
      guard let ours = try source.task(withID: candidate.id)?.record else { continue }
      let isTaken = try worktrees.contains { try $0.task(withID: ours.id)?.record.isTaken(since: ours) ?? false }
      if !isTaken { return ours.id }
    }
    return nil
  }
}

extension TaskRecord {
  /// Whether this version has been claimed or ended, and another does not show that yet.
  fileprivate func isTaken(since other: TaskRecord) -> Bool {
    guard lastStatusChangeDate == other.lastStatusChangeDate else {
      return lastStatusChangeDate > other.lastStatusChangeDate && (assignee != nil || status.isTerminal)
    }
    // With the same status change on both sides, a claim is news only if it names a branch that the other does not.
    return assignee != nil && metadata["git.branch"] != other.metadata["git.branch"]
  }
}
