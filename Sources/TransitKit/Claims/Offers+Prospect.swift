import TransitCore

/// What waiting for work could come to.
package enum Prospect: Sendable, Equatable {
  /// A task is offered.
  case now
  /// One can become ready without a person. It has the earliest end of a lease, if there is any.
  case later(lapse: Timestamp?)
  case none
}

extension Offers {
  /// Whether a task that matches a query can become ready by a time, through the work that is under way or a deferral's end.
  ///
  /// - Parameters:
  ///   - query: The tasks that are wanted.
  ///   - deadline: The end of the wait.
  ///   - isMoving: Whether a claim will end without a person.
  ///   - isWanted: Whether a task would be taken.
  func prospect(
    of query: TaskQuery, by deadline: Timestamp, isMoving: (ClaimRecord) throws -> Bool,
    where isWanted: (TaskSummary) -> Bool
  ) throws -> Prospect {
    let moving = try book.records.filter { try !$0.value.isFree(at: view.time) && isMoving($0.value) }
    let active = try view.source.summaries(.active)
    let stuck = try stuckTasks(among: active, on: deadline.localDay, moving: Set(moving.keys))
    var wide = query
    (wide.keepsToUnclaimed, wide.omitsHeldBack, wide.isBlocked, wide.statuses) = (false, false, nil, [])
    if wide.assignees == [""] { wide.assignees = [] }
    let hopeful = try view.unordered(wide, among: nil).filter { task in
      let status = book[task.id].flatMap { $0.isWorking ? $0.statusToOfferIn : nil } ?? task.status
      return !stuck.contains(task.id) && isWanted(task) && query.statuses.contains(status)
        && (moving[task.id]?.isWorking ?? true)
    }
    let isDeferralEnding = active.contains { $0.isDeferred(on: view.today) && !$0.isDeferred(on: deadline.localDay) }
    guard !hopeful.isEmpty, !moving.isEmpty || isDeferralEnding else { return .none }
    return .later(lapse: moving.values.compactMap(\.expires).min())
  }

  /// The active tasks that cannot end unless a person does something, or that wait for such a one.
  private func stuckTasks(among active: [TaskSummary], on day: CalendarDay, moving: Set<RecordID>) throws -> Set<
    RecordID
  > {
    let subtasks = Dictionary(grouping: active, by: \.parentID)
    let parents = Dictionary(active.map { ($0.id, $0.parentID) }) { first, _ in first }
    var dependants: [RecordID: [RecordID]] = [:]
    for (task, blockers) in try view.waiting(among: active) {
      for blocker in blockers { dependants[blocker.id, default: []].append(task) }
    }
    let endedParents = try view.source.summaries(
      withIDs: Set(subtasks.keys.compactMap { $0 }).subtracting(parents.keys))
    // A task that is held back holds back all that is below it too.
    var held = active.filter { $0.isDeferred(on: day) }.map(\.id) + endedParents.map(\.id)
    var unending = try active.filter { try !isTakeable($0) }.map(\.id)
    var (seenHeld, stuck) = (Set<RecordID>(), Set<RecordID>())
    while !held.isEmpty || !unending.isEmpty {
      if let id = held.popLast(), seenHeld.insert(id).inserted {
        held += (subtasks[id] ?? []).map(\.id)
        if parents[id] != nil { unending.append(id) }
      }
      guard let id = unending.popLast(), !moving.contains(id), stuck.insert(id).inserted else { continue }
      held += dependants[id] ?? []
      if case let parent?? = parents[id], parents[parent] != nil { unending.append(parent) }
    }
    return stuck
  }

  private func isTakeable(_ task: TaskSummary) throws -> Bool {
    let isFreed = task.status.category == .working && book[task.id]?.isFree(at: view.time) == true
    guard isFreed || (task.status.category == .ready && task.assignee == nil) else { return false }
    return try verdict(on: task) == .offered && refusalAtGate(of: task) == nil
  }
}
