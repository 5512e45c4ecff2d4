/// A task with all that `show` says about it.
package struct TaskDetail: Sendable, Equatable {
  package let task: TaskRecord
  /// Oldest first.
  package let comments: [TaskComment]
  /// The blockers that exist, ended ones included.
  package let blockers: [TaskSummary]
  package let path: String

  package init(task: TaskRecord, comments: [TaskComment], blockers: [TaskSummary], path: String) {
    self.task = task
    self.comments = comments.sorted { ($0.creationDate, $0.id) < ($1.creationDate, $1.id) }
    self.blockers = TaskOrder.number.sorted(blockers)
    self.path = path
  }
}

/// The tasks on the board.
package struct BoardContent: Sendable, Equatable {
  package var projects = ProjectDirectory([])
  /// In board order.
  package var tasks: [TaskSummary] = []
  /// How many tasks of each project ended too long ago to be shown.
  package var olderCounts: [RecordID: Int] = [:]
  /// The handles of the active tasks that each blocked task waits for.
  package var waiting: [RecordID: [String]] = [:]
  /// The branch that each overlaid task comes from.
  package var branches: [RecordID: String] = [:]

  package init() {}
}

/// A store's content at one moment, for answering one request.
package final class StoreView {
  package let projects: ProjectDirectory
  /// The branch that each task comes from, where that is not the current one.
  package let branches: [RecordID: String]
  /// The moment that the view shows.
  package let time: Timestamp
  let source: any TaskSource
  let operation: Operation

  init(_ source: any TaskSource, of operation: Operation, time: Timestamp? = nil, branches: [RecordID: String] = [:])
    throws
  {
    self.source = source
    self.operation = operation
    self.branches = branches
    self.time = time ?? operation.options.now()
    projects = ProjectDirectory(try source.projects().map(\.record))
  }

  package func tasks(matching query: TaskQuery) throws -> [TaskSummary] {
    query.limited((query.order ?? .board).sorted(try unordered(query, among: nil)))
  }

  func unordered(_ query: TaskQuery, among ids: Set<RecordID>?) throws -> [TaskSummary] {
    let test = try query.test(in: projects)
    let accepted = TaskStatus.allCases.map(query.accepts)
    let sieve = Sieve(accepts: { status, _ in accepted[status.rank] }, metadata: query.metadata, ids: ids)
    let tasks = try source.summaries(sieve).filter(test)
    guard let isBlocked = query.isBlocked else { return tasks }
    let waiting = try waiting(among: tasks)
    return tasks.filter { (waiting[$0.id] != nil) == isBlocked }
  }

  /// The handles of the active tasks that each of `tasks` waits for. An ended task waits for nothing.
  package func waiting(among tasks: [TaskSummary]) throws -> [RecordID: [String]] {
    let candidates = tasks.filter { !$0.blockedBy.isEmpty && !$0.status.isTerminal }
    guard !candidates.isEmpty else { return [:] }
    var sieve = Sieve.active
    sieve.ids = Set(candidates.flatMap(\.blockedBy))
    let active = Dictionary(try source.summaries(sieve).map { ($0.id, $0) }) { first, _ in first }
    return candidates.reduce(into: [:]) { waiting, task in
      let blockers = TaskOrder.number.sorted(task.blockedBy.compactMap { active[$0] })
      if !blockers.isEmpty { waiting[task.id] = blockers.map(\.handle) }
    }
  }

  package func detail(of reference: TaskReference) throws -> TaskDetail {
    let stored = try stored(reference)
    return TaskDetail(
      task: stored.record,
      comments: try source.comments(on: stored),
      blockers: try stored.record.blockedBy.compactMap { try source.task(withID: $0)?.record.summary },
      path: stored.path)
  }

  func stored(_ reference: TaskReference) throws -> Stored<TaskRecord> {
    let fitting = try source.tasks(fitting: reference)
    if fitting.isEmpty, source is WorkingFiles || source is DraftedFiles { try operation.refuseIfElsewhere(reference) }
    _ = try reference.only(of: fitting.map(\.record))
    return fitting[0]
  }

  /// The number of active tasks in each project.
  package func activeCounts() throws -> [RecordID: Int] { try source.counts(.active) }

  /// The board of some projects, or of every project that is not archived.
  package func board(of chosen: [ProjectReference] = []) throws -> BoardContent {
    let now = time
    let test = try TaskQuery {
      $0.projects = chosen
      $0.statuses = TaskStatus.allCases
    }.test(in: projects)
    let ids = try chosen.map { try projects.find($0).id }
    var content = BoardContent()
    content.projects = projects
    content.branches = branches
    let shown = try source.summaries(Sieve { BoardColumn.shows(status: $0, completionDate: $1, at: now) })
    content.tasks = TaskOrder.board.sorted(shown.filter(test))
    content.olderCounts = try source.counts(Sieve { !BoardColumn.shows(status: $0, completionDate: $1, at: now) })
      .filter { ids.isEmpty ? projects[$0.key]?.isArchived != true : ids.contains($0.key) }
    content.waiting = try waiting(among: content.tasks)
    return content
  }
}
