import TransitCore

/// How a run's command came to an end.
enum CommandEnding {
  case succeeded
  case failed(String)
  /// It did not end by itself, or never started, so it is no attempt.
  case stopped
}

extension TaskStore {
  func conclude(_ task: RecordID, after ending: CommandEnding) throws -> AttemptResult {
    try withParts(outbox: .takeAll) { try $0.transactor.run(as: .claim) { try $0.conclude(task, after: ending) }.value }
  }
}

extension ChangeSet {
  /// Hands a task over, counts a failure or frees it, unless its holder has let go of it or lost it.
  fileprivate func conclude(_ id: RecordID, after ending: CommandEnding) throws -> AttemptResult {
    let holder = try context.holder()
    let before = try task(id)
    if let reason = try loss(of: before, by: holder, movingTo: nil) {
      return AttemptResult(.lost, because: "The claim was lost: \(reason).")
    }
    claims.subjects.insert(id)
    var result: AttemptResult
    if let claim = claims.book[id], claim.isWorking, claim.isHeld(by: holder) {
      result = try end(workOn: before, after: ending)
    } else {
      result = try resultOfOwnMove(of: before)
    }
    let after = try task(id)
    result.status = after.status.rawValue
    result.isWaiting = after.openQuestion != nil && !after.status.isTerminal
    return result
  }

  private func end(workOn task: TaskRecord, after ending: CommandEnding) throws -> AttemptResult {
    switch ending {
    case .succeeded:
      // A move by hand has yet to reach the claim.
      try move(task.id, to: task.status.category == .working ? task.workflow.handover : task.status, ifStatus: nil)
      return AttemptResult(.handedOver)
    case .failed(let reason):
      _ = try fail(task, because: reason)
      return AttemptResult(.failed, because: reason)
    case .stopped:
      _ = try release(task)
      return AttemptResult(.released, because: "The run was stopped.")
    }
  }

  private func resultOfOwnMove(of task: TaskRecord) throws -> AttemptResult {
    let name = try context.holder().name
    let latest = try view.detail(of: .id(task.id)).comments.last { $0.kind != nil && $0.author == name }
    // A release may be followed at once by someone else's claim.
    let isOwn =
      claims.book[task.id].map { $0.holder == name && !$0.isReleased }
      ?? (task.assignee == name || task.status.isTerminal)
    if isOwn { return AttemptResult(.handedOver) }
    switch latest?.kind {
    case .question: return AttemptResult(.asked, because: latest?.text)
    case .failure where latest?.text.hasPrefix(Self.takeoverNote) == false:
      return AttemptResult(.failed, because: latest?.text)
    default: return AttemptResult(.released, because: "The command gave it back.")
    }
  }
}
