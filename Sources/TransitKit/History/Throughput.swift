import TransitCore
import TransitGit

/// Works out what ended in a period, and how long it spent in each status.
struct Throughput {
  /// Each status that a task has had, by when it began.
  private typealias Timeline = [Timestamp: TaskStatus]

  private let store: StoreRepository
  private let view: StoreView

  init(of store: StoreRepository, view: StoreView) {
    self.store = store
    self.view = view
  }

  func report(since: Timestamp, projects: [ProjectReference], milestones chosen: [MilestoneReference]) throws
    -> ProgressReport
  {
    var query = TaskQuery.all
    query.projects = projects
    query.milestones = chosen
    let named = try chosen.flatMap(view.projects.milestones(fitting:))
    let wanted = try projects.map { try view.projects.find($0).id }
    let inPeriod = try view.unordered(query, among: nil).filter { !$0.status.isTerminal || $0.endDate >= since }
    let ended = inPeriod.filter(\.status.isTerminal)
    let tasks = ended.sorted { ($0.endDate, $0.id) < ($1.endDate, $1.id) }
    let timelines = try timelines(of: tasks)
    let workflows = try WorkflowHistory(of: store)
    var durations: [RecordID: [TaskStatus: Int]] = [:]
    for task in tasks { durations[task.id] = Self.durations(of: task, along: timelines[task.id] ?? [:], in: workflows) }
    let first = max(since, inPeriod.map(\.creationDate).min() ?? since)
    return ProgressReport(
      since: since, until: view.time, context: try view.context(of: [], countingSubtasks: false),
      burnUp: BurnUp(of: inPeriod, from: first.localDay, to: view.today, dayOf: \.localDay),
      milestones: try view.details(
        of: chosen.isEmpty
          ? milestones(in: projects, with: tasks) : named.filter { wanted.isEmpty || wanted.contains($0.projectID) }),
      tasks: tasks, durations: durations)
  }

  /// The milestones that are open, or hold one of some tasks.
  private func milestones(in projects: [ProjectReference], with tasks: [TaskSummary]) throws -> [Milestone] {
    let chosen = projects.isEmpty ? view.projects.current : try projects.map { try view.projects.find($0) }
    let used = Set(tasks.compactMap(\.milestoneID))
    return view.projects.milestones.filter { milestone in
      used.contains(milestone.id) || (!milestone.hasEnded && chosen.contains { $0.id == milestone.projectID })
    }
  }

  private static func durations(of task: TaskSummary, along committed: Timeline, in workflows: WorkflowHistory)
    -> [TaskStatus: Int]
  {
    var timeline = committed
    timeline[task.lastStatusChangeDate] = committed[task.lastStatusChangeDate] ?? task.status
    let known = timeline.filter { $0.key >= task.creationDate && $0.key <= task.lastStatusChangeDate }
    // Every task starts in the first status, though a squash or an import may have left no commit that shows it.
    let steps =
      [(key: task.creationDate, value: workflows.workflow(at: task.creationDate).start)]
      + known.sorted { $0.key < $1.key }
    var durations: [TaskStatus: Int] = [:]
    // A change of workflow can have ended the task in the status that it had.
    let ends = steps.dropFirst().map(\.key) + [task.endDate].filter { $0 > task.lastStatusChangeDate }
    for (step, end) in zip(steps, ends) {
      let times = [step.key] + workflows.changes.filter { step.key < $0 && $0 < end } + [end]
      for (start, end) in zip(times, times.dropFirst()) {
        let status = workflows.meaning(of: step.value, at: start)
        if !status.isTerminal { durations[status, default: 0] += Int(end.seconds - start.seconds) }
      }
    }
    return durations
  }

  private func timelines(of tasks: [TaskSummary]) throws -> [RecordID: Timeline] {
    guard !tasks.isEmpty, store.location.layout != nil, let head = try store.objects.resolve("HEAD") else { return [:] }
    let paths = Set(try tasks.flatMap { try view.source.task(withID: $0.id)?.files.map(\.path) ?? [] })
    let versions = try store.git.log(LogQuery(from: [head], paths: [StorePath.tasks])).flatMap(\.files)
    var timelines: [RecordID: Timeline] = [:]
    for file in versions where paths.contains(file.path) {
      guard let task = try store.objects.record(at: file.path, in: file.new)?.task else { continue }
      timelines[task.id, default: [:]][task.lastStatusChangeDate] = task.status
    }
    return timelines
  }
}
