import TransitCore

/// The rules for failing, asking and answering.
extension ChangeSet {
  func setbacks(of task: TaskRecord, countingLapse: Bool) throws -> Setbacks {
    try claimState()
    return claims.book.setbacks(
      of: task.summary, lapse: countingLapse ? (now, try context.store.settings.attempts) : nil)
  }

  /// Releases a task, and counts the attempt. A task that nobody is at work on has none to count.
  func fail(_ named: some TaskNaming, because reason: String) throws -> RecordID {
    let old = try task(named)
    let before = try setbacks(of: old, countingLapse: false)
    let wasTaken = claims.book[old.id]?.isReleased == false || (old.isUnderWay && old.assignee != nil)
    var task = try task(release(old))
    guard wasTaken, !task.status.isTerminal else {
      try leaveUnlessLatest(reason, as: .failure, on: task)
      return task.id
    }
    let after = before.failing(limit: try context.store.settings.attempts)
    task.values[.attempts] = after.attemptsValue
    if after.awaitsPerson, task.openQuestion == nil {
      task.values[.question] = .text("\(after.attempts.counted("attempt")) failed. What should the next one do?")
    }
    tasks.put(task)
    try comment(on: task, reason, author: nil, as: .failure)
    return task.id
  }

  /// Has a task wait for a person, and frees it if someone is at work on it.
  func ask(about named: some TaskNaming, _ question: String) throws -> RecordID {
    var task = try task(named)
    guard !task.status.isTerminal else {
      throw TransitError(
        .preconditionFailed,
        "\(task.handle) is \(task.status.rawValue), so it cannot wait for an answer. Leave a comment.")
    }
    let attempts = try setbacks(of: task, countingLapse: false)
    try fence(task, from: context.holder(named: callsActor), isForced: isForced)
    if claims.book[task.id]?.isWorking ?? (task.status.category == .working && task.assignee != nil) {
      task = try self.task(release(task))
    }
    try leaveUnlessLatest(question, as: .question, on: task)
    task.values[.attempts] = attempts.attemptsValue
    task.values[.question] = .text(
      question.trimmed.shortened(to: 200).split(whereSeparator: \.isNewline).joined(separator: " ").printable.trimmed)
    task.losers[TaskField.question.key] = nil
    tasks.put(task)
    return task.id
  }

  /// Ends a task's wait for a person, and forgets its failed attempts.
  func answer(_ named: some TaskNaming, with text: String) throws -> RecordID {
    var task = try task(named)
    guard try setbacks(of: task, countingLapse: true) != Setbacks() else {
      throw TransitError(
        .preconditionFailed, "\(task.handle) waits for no answer, so nothing was changed. Leave a comment.")
    }
    if let claim = claims.book[task.id], claim.hasLapsed(at: now), let expired = claim.expires {
      task = try self.task(release(task))
      try comment(
        on: task, "\(Self.takeoverNote) \(claim.holder), whose lease ran out at \(expired).", author: nil, as: .failure)
    }
    try comment(on: task, text, author: nil, as: .answer)
    for field in TaskField.ofSetbacks {
      task.values[field] = .empty
      task.losers[field.key] = nil
    }
    answered.insert(task.id)
    tasks.put(task, isWritten: true)
    return task.id
  }

  /// Has the claims follow the setbacks of the tasks that may have one.
  func planSetbacks(where mayBeClaimed: (RecordID) throws -> Bool) throws {
    for draft in tasks.all
    where !claims.claimed.contains(draft.current.id) || claims.released.contains(draft.current.id) {
      let (id, setbacks) = (draft.current.id, Setbacks(draft.current.values))
      guard let old = draft.original?.record, Setbacks(old.values) != setbacks || answered.contains(id),
        try mayBeClaimed(id)
      else { continue }
      try claimState()
      claims.need = max(claims.need, .telling)
      claims.tell(
        ClaimNews(task: id, change: .setbacks(setbacks), seen: max(now, claims.book[id]?.since ?? now)), at: now)
    }
  }

  /// A command whose answer was lost may have left it already.
  private func leaveUnlessLatest(_ text: String, as kind: TaskComment.Kind, on task: TaskRecord) throws {
    let latest = try view.detail(of: .id(task.id)).ownComments.last
    if latest?.kind != kind || latest?.text != text { try comment(on: task, text, author: nil, as: kind) }
  }
}
