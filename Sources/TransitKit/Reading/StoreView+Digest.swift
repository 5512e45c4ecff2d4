import TransitCore

extension StoreView {
  package func digest(since: Timestamp, matching wanted: TaskQuery) throws -> Digest {
    var query = wanted
    query.includesAll = true
    let tasks = TaskOrder.priority.sorted(
      try unordered(query, among: nil).filter { !$0.status.isTerminal || $0.endDate >= since }
    )
    .filter { projects[$0.projectID]?.isArchived != true }
    var digest = Digest(since: since, until: time)
    _ = try? awaitingByClaims()
    digest.context = try context(of: tasks, countingSubtasks: false)
    digest.finished = tasks.filter(\.status.isTerminal).sorted { $0.endDate < $1.endDate }
    digest.started = tasks.filter { $0.status.category == .working && $0.lastStatusChangeDate >= since }
    let blocked = tasks.filter { digest.context.waiting[$0.id] != nil }
    digest.blocked =
      blocked.filter { $0.status.category != .backlog } + blocked.filter { $0.status.category == .backlog }
    digest.waiting = tasks.filter { digest.context.awaitsPerson($0) || $0.status.category == .review }
    for task in tasks where [.working, .review].contains(task.status.category) && task.lastStatusChangeDate < since {
      let stored = try stored(.id(task.id))
      let dates =
        try source.comments(on: stored).map(\.creationDate) + [stored.record.stamps.latestTime].compactMap { $0 }
      if case let last = dates.reduce(task.lastStatusChangeDate, max), last < since {
        digest.still.append((task, last))
      }
    }
    digest.still.sort { $0.since < $1.since }
    return digest
  }
}
