import TransitGit

/// What ended in a period, and how long it took.
package struct ProgressReport: Sendable {
  package let since: Timestamp
  package let until: Timestamp
  package let projects: ProjectDirectory
  /// The tasks that were done or abandoned, earliest first.
  package let tasks: [TaskSummary]
  /// The seconds that each task spent in each active status.
  package let durations: [RecordID: [TaskStatus: Int]]
}

extension TaskStore {
  package func report(since: Timestamp, projects: [ProjectReference]) throws -> ProgressReport {
    try read { view in
      view.operation.warnIfShallow()
      let query = TaskQuery {
        $0.includesAll = true
        $0.statuses = [.done, .abandoned]
        $0.projects = projects
      }
      let tasks = try view.tasks(matching: query).filter { $0.endDate >= since }.sorted {
        ($0.endDate, $0.id) < ($1.endDate, $1.id)
      }
      var steps = try view.statusChanges(of: tasks)
      var durations: [RecordID: [TaskStatus: Int]] = [:]
      for task in tasks {
        steps[task.id, default: [:]][task.lastStatusChangeDate] = task.status
        // Every task starts as an idea, though a squash or an import may have left no commit that shows it.
        let timeline =
          [(key: task.creationDate, value: TaskStatus.idea)]
          + (steps[task.id] ?? [:]).filter { $0.key >= task.creationDate && $0.key <= task.lastStatusChangeDate }.sorted
        { $0.key < $1.key }
        for (step, next) in zip(timeline, timeline.dropFirst()) where !step.value.isTerminal {
          durations[task.id, default: [:]][step.value, default: 0] += Int(next.key.seconds - step.key.seconds)
        }
      }
      return ProgressReport(since: since, until: view.time, projects: view.projects, tasks: tasks, durations: durations)
    }
  }
}

extension StoreView {
  /// Each status that some tasks have had in any commit, by when it began.
  fileprivate func statusChanges(of tasks: [TaskSummary]) throws -> [RecordID: [Timestamp: TaskStatus]] {
    guard !tasks.isEmpty, operation.store.layout != nil, let head = try operation.objects.resolve("HEAD") else {
      return [:]
    }
    let paths = Set(try tasks.flatMap { try source.task(withID: $0.id)?.files.map(\.path) ?? [] })
    var steps: [RecordID: [Timestamp: TaskStatus]] = [:]
    for file in try operation.repository.log(["--full-history", "\(head)", "--", StorePath.tasks]).flatMap(\.files)
    where paths.contains(file.path) {
      guard let task = try operation.objects.record(at: file.path, in: file.new)?.task else { continue }
      steps[task.id, default: [:]][task.lastStatusChangeDate] = task.status
    }
    return steps
  }
}

extension TaskSummary {
  /// When an ended task ended, even if a hand edit left out its completion date.
  package var endDate: Timestamp { completionDate ?? lastStatusChangeDate }
}
