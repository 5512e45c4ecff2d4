import TransitCore

/// The answers that follow parents, blockers and milestones.
extension StoreView {
  /// Leaves out the tasks that have active subtasks, and those below a task that is blocked, deferred or has ended.
  func withoutHeldBack(_ tasks: [TaskSummary]) throws -> [TaskSummary] {
    let progress = try source.subtaskProgress()
    guard !progress.isEmpty else { return tasks }
    let parents = try source.summaries(withIDs: Set(progress.keys))
    let waiting = try waiting(among: parents)
    let children = Dictionary(grouping: parents, by: \.parentID)
    var frontier = parents.filter { $0.status.isTerminal || waiting[$0.id] != nil || $0.isDeferred(on: today) }
    var stopped = Set(frontier.map(\.id))
    while let parent = frontier.popLast() {
      frontier += (children[parent.id] ?? []).filter { stopped.insert($0.id).inserted }
    }
    return tasks.filter { task in
      let isBelowStopped = task.parentID.map(stopped.contains) ?? false
      return !isBelowStopped && (progress[task.id]?.remaining ?? 0) == 0
    }
  }

  /// The matching tasks as an outline. A parent that the query names stands for all that is below it.
  package func tree(matching query: TaskQuery) throws -> TaskTree {
    var whole = query
    whole.limit = nil
    if !query.parents.isEmpty {
      let children = Dictionary(grouping: try source.summaries(.all), by: \.parentID)
      let subtasks = children.reduce(into: [RecordID: [RecordID]]()) { subtasks, group in
        if let parent = group.key { subtasks[parent] = group.value.map(\.id) }
      }
      let below = try query.parents.flatMap { TaskGraph.reach(from: try stored($0).record.id, along: subtasks) }
      whole.parents = below.filter { subtasks[$0] != nil }.map(TaskReference.id) + query.parents
    }
    var tree = TaskTree(try tasks(matching: whole))
    if let limit = query.limit { tree.rows = Array(tree.rows.prefix(max(0, limit))) }
    return tree
  }

  /// What joins one task to others, or the tasks of a milestone or of some projects, or else every active task.
  package func graph(around task: TaskReference?, in milestone: MilestoneReference?, of chosen: [ProjectReference] = [])
    throws -> TaskGraph
  {
    let center = try task.map { try stored($0).record.id }
    var all = try standIns.adding(to: source.summaries(.all))
    let projectIDs = try chosen.map { try projects.find($0).id }
    let milestoneIDs = try milestone.map { try projects.milestones(fitting: $0).map(\.id) }
    let members = Set(
      all.filter { task in
        (chosen.isEmpty || projectIDs.contains(task.projectID))
          && milestoneIDs?.contains { $0 == task.milestoneID } != false
      }.map(\.id))
    guard let center else {
      return milestone == nil ? TaskGraph(ofActive: members, among: all) : TaskGraph(of: members, among: all)
    }
    all.removeAll { $0.id != center && !members.contains($0.id) }
    return TaskGraph(around: center, among: all)
  }

  /// Nil if no task below it has an estimate.
  func totalEstimate(of task: TaskRecord, namedBy referrers: [TaskRecord]) throws -> Amount? {
    var below: [RecordID: TaskSummary] = [:]
    var frontier = referrers.filter { $0.parentID == task.id }
    while let subtask = frontier.popLast() {
      guard subtask.id != task.id, subtask.status.category != .abandoned,
        below.updateValue(subtask.summary, forKey: subtask.id) == nil
      else { continue }
      frontier += try source.referrers(to: subtask.id).filter { $0.parentID == subtask.id }
    }
    return below.values.estimate.map { $0 + (task.values[.estimate].amount ?? .zero) }
  }

  /// The tasks of each of some milestones.
  package func members(of milestones: [Milestone]) throws -> [RecordID?: [TaskSummary]] {
    try source.members(of: milestones)
  }

  /// How far the tasks of each milestone have got.
  package func milestoneProgress() throws -> [RecordID: TaskProgress] {
    try members(of: projects.milestones).values.joined().reduce(into: [:]) { progress, task in
      if let milestone = task.milestoneID { progress[milestone, default: TaskProgress()].count(task.status) }
    }
  }

  /// Some milestones with their tasks. The burn-up of one that has ended stops at its last change.
  package func details(of milestones: [Milestone]) throws -> [MilestoneDetail] {
    guard !milestones.isEmpty else { return [] }
    let members = try members(of: milestones)
    return try milestones.map { milestone in
      let tasks = TaskOrder.board.sorted(members[milestone.id] ?? [])
      let lastChange = milestone.hasEnded ? tasks.map(\.lastStatusChangeDate).max() : nil
      let joined = try tasks.compactMap { try source.task(withID: $0.id)?.record }.map {
        ($0.id, $0.timeOfJoining(milestone))
      }
      let first = joined.map(\.1).min() ?? time
      let burnUp = BurnUp(
        of: tasks, from: first.localDay, to: max(first, lastChange ?? time).localDay,
        joined: Dictionary(joined) { first, _ in first }, dayOf: \.localDay)
      return MilestoneDetail(milestone, tasks: tasks, burnUp: burnUp)
    }
  }
}

extension TaskRecord {
  /// With no stamp to go by, it joined once both were there. An imported task did so at its source.
  fileprivate func timeOfJoining(_ milestone: Milestone) -> Timestamp {
    let isImported = metadata[ImportKeys.source] != nil
    return stamps.time(of: .key(TaskField.milestone.key))
      ?? (isImported ? creationDate : max(creationDate, milestone.creationDate))
  }
}
