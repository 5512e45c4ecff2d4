import TransitCore
import TransitStorage

/// A store's content at one moment, for answering one request.
package final class StoreView {
  package let projects: ProjectDirectory
  /// The branch that each task comes from, where that is not the current one.
  package let branches: [RecordID: String]
  /// The moment that the view shows.
  package let time: Timestamp
  package let source: any TaskSource
  /// The working files, whatever the view shows.
  package let files: WorkingFiles

  package init(_ source: any TaskSource, over files: WorkingFiles, time: Timestamp, branches: [RecordID: String] = [:])
    throws
  {
    self.source = source
    self.files = files
    self.branches = branches
    self.time = time
    projects = ProjectDirectory(try source.projects().map(\.record))
  }

  package func tasks(matching query: TaskQuery) throws -> [TaskSummary] {
    query.limited((query.order ?? .board).sorted(try unordered(query, among: nil)))
  }

  func unordered(_ query: TaskQuery, among ids: Set<RecordID>?) throws -> [TaskSummary] {
    let isAccepted = TaskStatus.allCases.map(query.acceptedStatuses.contains)
    var sieve = Sieve { status, _ in isAccepted[status.rank] }
    sieve.metadata = query.metadata
    sieve.ids = ids
    let tasks = try summaries(sieve, passing: query.tests(in: projects))
    guard let isBlocked = query.isBlocked else { return tasks }
    let waiting = try waiting(among: tasks)
    return tasks.filter { (waiting[$0.id] != nil) == isBlocked }
  }

  private func summaries(_ sieve: Sieve, passing tests: [TaskQuery.Test]) throws -> [TaskSummary] {
    let tasks = try source.summaries(sieve)
    return tests.isEmpty ? tasks : tasks.filter { task in tests.allSatisfy { $0(task) } }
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

  package func stored(_ reference: TaskReference) throws -> Stored<TaskRecord> {
    let fitting = try source.tasks(fitting: reference)
    if fitting.isEmpty { try source.explainAbsence(of: reference) }
    _ = try reference.only(of: fitting.map(\.record))
    return fitting[0]
  }

  /// The number of active tasks in each project.
  package func activeCounts() throws -> [RecordID: Int] { try source.counts(.active) }

  /// The board of some projects, or of every project that is not archived.
  package func board(of chosen: [ProjectReference] = []) throws -> TaskBoard {
    let now = time
    let shown = Sieve { BoardColumn.shows(status: $0, completionDate: $1, at: now) }
    let older = Sieve { !BoardColumn.shows(status: $0, completionDate: $1, at: now) }
    let tests = try TaskQuery { $0.projects = chosen }.tests(in: projects)
    let chosenIDs = try chosen.map { try projects.find($0).id }

    var board = TaskBoard()
    board.projects = projects
    board.branches = branches
    board.tasks = TaskOrder.board.sorted(try summaries(shown, passing: tests))
    board.olderCounts = try source.counts(older).filter { project, _ in
      chosenIDs.isEmpty ? projects[project]?.isArchived != true : chosenIDs.contains(project)
    }
    board.waiting = try waiting(among: board.tasks)
    return board
  }
}
