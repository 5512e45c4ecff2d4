import TransitGit

extension Transaction {

  /// Takes the next task: moves it to `in-progress`, and notes who took it and on which branch.
  package func claimNextTask(in status: TaskStatus, by actor: String?) throws -> RecordID? {
    guard let task = try view.nextTask(in: status) else { return nil }
    let assignee = try actor?.trimmed.nonEmpty ?? operation.actor
    let branch = try operation.branch
    try edit(
      task,
      TaskEdit {
        $0.status = .inProgress
        $0.assignee = assignee
        $0.metadata["git.branch"] = branch
      })
    return task
  }
}

extension TaskStore {
  /// The unblocked, unassigned task in a status with the highest priority, oldest first; nil if there is none.
  ///
  /// A task that has been claimed or ended in another worktree of the clone is passed over.
  public func nextTask(in status: TaskStatus = .readyForImplementation) throws -> TaskRecord? {
    try read { view in try view.nextTask(in: status).map { try view.stored(.id($0)).record } }
  }

  /// Takes the next task, atomically across the worktrees of the clone: sets `in-progress`, the assignee and `git.branch`.
  ///
  /// Unassigning the task, or removing the worktree, frees the claim. Other clones learn of it only by a sync.
  public func claimNextTask(in status: TaskStatus = .readyForImplementation) throws -> TaskRecord? {
    try write(
      { try $0.claimNextTask(in: status, by: nil) },
      then: { id, transaction in try id.map { try transaction.task($0) } })
  }
}

extension StoreView {
  /// A claim is nothing but the task's file in the claimant's worktree, so there is no second record to go stale.
  package func nextTask(in status: TaskStatus) throws -> RecordID? {
    let others = (operation.store.layout?.worktrees.dropFirst() ?? []).map {
      WorkingFiles(root: $0.workTree, cacheFolder: $0.privateFolder) { _ in }
    }
    return try tasks(matching: .ready(in: status)).first { candidate in
      guard let ours = try source.task(withID: candidate.id)?.record else { return false }
      return try !others.contains { files in
        guard let theirs = try files.task(withID: ours.id)?.record else { return false }
        guard theirs.lastStatusChangeDate == ours.lastStatusChangeDate else {
          return theirs.lastStatusChangeDate > ours.lastStatusChangeDate
            && (theirs.assignee != nil || theirs.status.isTerminal)
        }
        // With the same status change on both sides, their claim is news only if it names a branch that ours does not.
        return theirs.assignee != nil && theirs.metadata["git.branch"] != ours.metadata["git.branch"]
      }
    }?.id
  }
}

extension TaskQuery {
  /// The tasks that can be taken up, in the order that they should be.
  package static func ready(in status: TaskStatus = .readyForImplementation) -> TaskQuery {
    TaskQuery {
      $0.statuses = [status]
      $0.assignees = [""]
      $0.isBlocked = false
      $0.order = .priority
    }
  }
}
