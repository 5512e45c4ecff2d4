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
    let letGo = try resultOfLettingGo(of: before, by: holder.name)
    if let reason = try loss(of: before, by: holder, movingTo: nil) {
      // Someone else can claim a task as soon as the command has let go of it.
      return letGo ?? AttemptResult(.lost, because: "The claim was lost: \(reason).")
    }
    claims.subjects.insert(id)
    var result: AttemptResult
    if let claim = claims.book[id], claim.isWorking, claim.isHeld(by: holder) {
      // A move by hand has yet to reach the claim.
      let isMoved = before.status.category != .working && before.lastStatusChangeDate > claim.statusDate
      if isMoved { try move(id, to: before.status) }
      result =
        try isMoved ? resultOfMove(of: task(id), by: holder.name, after: ending) : end(workOn: before, after: ending)
    } else if claims.book[id].map({ $0.holder == holder.name && !$0.isReleased })
      ?? (before.assignee == holder.name || before.status.isTerminal)
    {
      result = try resultOfMove(of: before, by: holder.name, after: ending)
    } else {
      result = letGo ?? AttemptResult(.released, because: "The command gave it back.")
    }
    let after = try task(id)
    result.status = after.status.rawValue
    result.isWaiting = after.openQuestion != nil && !after.status.isTerminal
    return result
  }

  private func end(workOn task: TaskRecord, after ending: CommandEnding) throws -> AttemptResult {
    switch ending {
    case .succeeded:
      if let blockers = try view.waiting(among: [task.summary])[task.id] {
        _ = try release(task)
        return AttemptResult(.blocked, because: "It waits for \(blockers.handles).")
      }
      try move(task.id, to: task.workflow.handover)
      return AttemptResult(.handedOver)
    case .failed(let reason):
      _ = try fail(task, because: reason)
      return AttemptResult(.failed, because: reason)
    case .stopped:
      _ = try release(task)
      return AttemptResult(.released, because: "The run was stopped.")
    }
  }

  private func resultOfMove(of task: TaskRecord, by name: String, after ending: CommandEnding) throws -> AttemptResult {
    guard task.status.category != .review, !task.status.isTerminal else { return AttemptResult(.handedOver) }
    // Nobody will use the attempt's name again, and a task that has an assignee is not offered.
    if task.assignee == name { try edit(task.id, TaskEdit { $0.assignee = "" }) }
    guard case .succeeded = ending else {
      return AttemptResult(.released, because: "The command moved it to \(task.status.rawValue).")
    }
    return AttemptResult(.handedOver)
  }

  /// Nil unless the command has asked a question, or counted a failure itself.
  private func resultOfLettingGo(of task: TaskRecord, by name: String) throws -> AttemptResult? {
    let latest = try view.detail(of: .id(task.id)).comments.last { $0.kind != nil && $0.author == name }
    return switch latest?.kind {
    case .question: AttemptResult(.asked, because: latest?.text)
    case .failure where latest?.text.hasPrefix(Self.takeoverNote) == false:
      AttemptResult(.failed, because: latest?.text)
    default: nil
    }
  }
}
