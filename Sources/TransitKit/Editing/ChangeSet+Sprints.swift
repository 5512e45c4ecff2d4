import TransitCore

/// The rules for adding, changing and closing sprints.
extension ChangeSet {
  package func addSprint(_ name: String, from start: CalendarDay, to end: CalendarDay) throws -> Sprint {
    let id = try projects.freeID(from: RecordID(derivedFrom: ["sprint", name.trimmed.lowercased()]), for: .sprint)
    addedByName.insert(id)
    return try save(Sprint(id: id, name: name, startDate: start, endDate: end, creationDate: newDate()))
  }

  /// What is nil is left as it is.
  package func editSprint(_ named: String, name: String?, start: CalendarDay?, end: CalendarDay?) throws -> Sprint {
    var sprint = try projects.findSprint(named, on: now.localDay)
    if start != nil || end != nil { try refuseIfClosed(sprint) }
    sprint.name = name ?? sprint.name
    sprint.startDate = start ?? sprint.startDate
    sprint.endDate = end ?? sprint.endDate
    for (key, isGiven) in ["name": name != nil, "startDate": start != nil, "endDate": end != nil] where isGiven {
      sprint.losers[key] = nil
    }
    return try save(sprint)
  }

  /// Keeps its figures as they are now, and takes its active tasks to another. A closed one can still pass those on.
  package func closeSprint(_ named: String, carryingTo next: String?) throws -> Sprint {
    let view = try view
    let detail = try view.detail(ofSprint: named)
    var sprint = detail.sprint
    if next == nil { try refuseIfClosed(sprint) }
    let successor = try next.map { try projects.findSprint($0, on: now.localDay) }
    guard successor?.id != sprint.id else {
      throw TransitError.invalid("A sprint cannot carry its tasks to itself. Name the next one.")
    }
    try successor.map(refuseIfClosed)
    sprint.result = try sprint.result ?? view.figures(of: sprint, with: detail.tasks, isClosing: true)
    put(sprint)
    let active = detail.tasks.filter { !$0.status.isTerminal }
    if let successor {
      for task in active { try edit(task, TaskEdit { $0.sprint = successor.id.description }) }
    } else if !active.isEmpty {
      remarks.append(
        "\(active.count.counted("active task")) stayed in the closed sprint: \(active.handles). To carry them on, close it again and name the next."
      )
    }
    message = CommitMessage("close sprint \(CommitMessage.inert(sprint.name))")
    return sprint
  }

  func sprint(_ old: FieldValue, after change: FieldChange) throws -> FieldValue {
    guard let name = change.added.last?.text else { return change.clears ? .empty : old }
    let sprint = try projects.findSprint(name, on: now.localDay)
    if sprint.id != old.id { try refuseIfClosed(sprint) }
    return .id(sprint.id)
  }

  /// A task that is taken out after the first day still counts as what was planned, so it says that it was there.
  func noteLeavingSprint(_ task: inout TaskRecord, since old: TaskRecord) throws {
    guard task.sprintID != old.sprintID, let sprint = try projects.sprint(old.sprintID), !sprint.isClosed,
      now.localDay > sprint.startDate,
      task.metadata[sprint.leaverKey] == nil
    else { return }
    task.metadata[sprint.leaverKey] = old.dayOfJoiningSprint <= sprint.startDate ? Sprint.committed : Sprint.added
  }

  private func refuseIfClosed(_ sprint: Sprint) throws {
    if sprint.isClosed {
      throw TransitError(.preconditionFailed, "The sprint \(sprint.name.quoted) is closed. Name an open one.")
    }
  }

  private func save(_ given: Sprint) throws -> Sprint {
    var sprint = given
    sprint.name = try Limits.line(given.name, as: "sprint name")
    let isTaken = try projects.sprints(fitting: sprint.name).contains { $0.id != sprint.id }
    guard !isTaken, sprint.name.lowercased() != Sprint.current else {
      throw TransitError.invalid("\(sprint.name.quoted) already names a sprint. Choose another name.")
    }
    guard (0..<Sprint.mostDays).contains(Int(sprint.endDate.ordinal - sprint.startDate.ordinal)) else {
      throw TransitError.invalid(
        "A sprint lasts 1 to \(Sprint.mostDays) days, so it cannot run from \(sprint.startDate) to \(sprint.endDate).")
    }
    put(sprint)
    return sprint
  }
}
