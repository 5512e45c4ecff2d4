import TransitCore

extension StoreView {
  /// Some sprints with their tasks and figures.
  package func details(of sprints: [Sprint]) throws -> [SprintDetail] {
    guard !sprints.isEmpty else { return [] }
    let members = Dictionary(grouping: try source.summaries(.all).filter { $0.sprintID != nil }, by: \.sprintID)
    return try sprints.map { sprint in
      let tasks = TaskOrder.board.sorted(members[sprint.id] ?? [])
      return SprintDetail(
        sprint, tasks: tasks, figures: try sprint.result ?? figures(of: sprint, with: tasks, isClosing: false),
        isCurrent: sprint.id == projects.currentSprint(on: today)?.id)
    }
  }

  package func detail(ofSprint name: String) throws -> SprintDetail {
    try details(of: [projects.findSprint(name, on: today)])[0]
  }

  /// They go by the stamps of the tasks' files, and not by history, which a squash or a shallow clone would hide.
  func figures(of sprint: Sprint, with tasks: [TaskSummary], isClosing: Bool) throws -> SprintFigures {
    var leavers = IndexFilter.all
    leavers.metadata = [sprint.leaverKey: [Sprint.committed, Sprint.added]]
    let all = try tasks + source.summaries(leavers).filter { $0.sprintID != sprint.id }
    let members = try all.compactMap { try source.task(withID: $0.id)?.record }.map { task in
      let isStillIn = task.sprintID == sprint.id
      let ended = task.status.isTerminal ? task.summary.endDate.localDay : nil
      let left = isStillIn ? nil : task.stamps.time(of: .metadata(sprint.leaverKey))?.localDay ?? today
      let joined =
        task.metadata[sprint.leaverKey] == Sprint.committed
        ? sprint.startDate
        : max(
          left ?? task.dayOfJoiningSprint,
          task.metadata[sprint.leaverKey] == nil ? sprint.startDate : sprint.startDate.adding(days: 1))
      return SprintFigures.Member(
        task.summary, joined: joined, gone: [ended, left].compactMap { $0 }.min(), isStillIn: isStillIn)
    }
    return SprintFigures(of: sprint, with: members, on: today, isClosing: isClosing)
  }
}

extension Sprint {
  static let committed = "committed"
  static let added = "added"
}

extension TaskRecord {
  var dayOfJoiningSprint: CalendarDay { (stamps.time(of: .key(TaskField.sprint.key)) ?? creationDate).localDay }
}
