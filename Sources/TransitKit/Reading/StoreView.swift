import TransitCore

/// A store's content at one moment, for answering one request.
package final class StoreView {
  package let projects: ProjectDirectory
  /// That of the working files, whatever the view shows.
  package let workflow = Workflow.current
  /// The branch that each task comes from, where that is not the current one.
  package let branches: [RecordID: String]
  /// The moment that the view shows.
  package let time: Timestamp
  package let source: any TaskSource
  /// The working files, whatever the view shows.
  package let files: WorkingFiles

  typealias Offers = (TaskQuery, StoreView) throws -> [TaskSummary]
  /// Nil for a view of the past, where claims do not count.
  var offers: Offers?
  /// Gives the tasks that wait for a person by their claims; nil for a view of the past.
  var awaiting: ((StoreView) throws -> Set<RecordID>)?
  /// Gives the name that `me` stands for.
  package var actor: () throws -> String = { throw TransitError.invalid("There is no actor here. Give a name.") }
  /// The repository of the code that the reader is in; nil where there is none to go by.
  var code: CodeRepository?
  var showsCode = true
  var openCode: () throws -> CodeView? = { nil }
  private var knownAwaiting: Set<RecordID>?
  private var knownCode: CodeView?
  let standIns: StandIns
  private let warn: (Message) -> Void

  package init(
    _ source: any TaskSource, over files: WorkingFiles, time: Timestamp, branches: [RecordID: String] = [:],
    warn: @escaping (Message) -> Void = { _ in }
  ) throws {
    self.source = source
    standIns = StandIns(in: source)
    self.files = files
    self.branches = branches
    self.time = time
    self.warn = warn
    try workflow.verify()
    projects = try source.directory()
  }

  /// Nil where there is no code to go by.
  var codeView: CodeView? {
    get throws {
      knownCode = try knownCode ?? openCode()
      return knownCode
    }
  }

  package var today: CalendarDay { time.localDay }

  package func tasks(matching query: TaskQuery) throws -> [TaskSummary] { try countedTasks(matching: query).tasks }

  /// The same, and how many there would be without the query's limit.
  package func countedTasks(matching query: TaskQuery) throws -> (tasks: [TaskSummary], total: Int) {
    let all = try unordered(query, among: nil)
    if let contradiction = query.contradiction { warn(Message(contradiction)) }
    let order = query.order ?? .board
    let tasks =
      query.keepsToUnclaimed && order == .priority
      ? query.limited(order.untriedFirst(all)) : order.sorted(all, limit: query.limit)
    warnOfUnknownWords(in: tasks)
    return (tasks, all.count)
  }

  package func unordered(_ query: TaskQuery, among ids: Set<RecordID>?) throws -> [TaskSummary] {
    try query.verify(in: workflow)
    if query.keepsToUnclaimed, let offers { return try offers(query, self).filter { ids?.contains($0.id) != false } }
    let filter = try query.expression.map { try QueryFilter($0, in: self) }
    let isListed = workflow.statuses.map(query.acceptedStatuses.contains)
    let admitsEnded = filter?.asksForEnded == true && query[.status].isEmpty
    let keepsToActive = !admitsEnded && !query.acceptedStatuses.contains(where: \.isTerminal)
    var indexFilter = IndexFilter(keepsToActive: keepsToActive) { status, _ in
      admitsEnded || isListed[status.word.position]
    }
    indexFilter.metadata = query.metadata
    indexFilter.ids = ids
    var tasks = try summaries(indexFilter, passing: tests(of: query, naming: filter?.namedProjects ?? []))
    if let filter {
      try tasks.removeAll { try !filter.accepts($0, mustBeAskedFor: !isListed[$0.status.word.position]) }
    }
    if query.keepsToUnclaimed { tasks.removeAll { $0.openQuestion != nil } }
    if query.omitsHeldBack { tasks = try withoutHeldBack(tasks) }
    guard let isBlocked = query.isBlocked else { return tasks }
    let waiting = try waiting(among: tasks)
    return tasks.filter { (waiting[$0.id] != nil) == isBlocked }
  }

  private func tests(of query: TaskQuery, naming named: Set<RecordID> = []) throws -> [TaskQuery.Test] {
    try query.tests(in: projects, today: today, named: named) { try stored($0).record.id }
  }

  private func summaries(_ indexFilter: IndexFilter, passing tests: [TaskQuery.Test]) throws -> [TaskSummary] {
    let tasks = try source.summaries(indexFilter)
    return tests.isEmpty ? tasks : tasks.filter { task in tests.allSatisfy { $0(task) } }
  }

  /// The active tasks that each of `tasks` waits for. An ended task waits for nothing.
  package func waiting(among tasks: [TaskSummary]) throws -> [RecordID: [TaskSummary]] {
    let candidates = tasks.filter { !$0.blockedBy.isEmpty && !$0.status.isTerminal }
    let blockers = try source.summaries(withIDs: Set(candidates.flatMap(\.blockedBy)))
    let byID = Dictionary(blockers.map { ($0.id, $0) }) { first, _ in first }
    return try candidates.reduce(into: [:]) { waiting, task in
      let named = task.blockedBy.compactMap { byID[$0] }
      let blockers = TaskOrder.number.sorted(
        try (named + standIns.of(task, blockedBy: named)).filter { !$0.status.isTerminal })
      if !blockers.isEmpty { waiting[task.id] = blockers }
    }
  }

  package func awaitingByClaims() throws -> Set<RecordID> {
    knownAwaiting = try knownAwaiting ?? awaiting?(self)
    return knownAwaiting ?? []
  }

  package func context(ofClaimOn task: TaskReference) throws -> ClaimContext {
    let own = try detail(of: task)
    let blockers = try own.blockers.filter(\.status.isTerminal).map {
      ClaimContext.Blocker($0, lastNote: try detail(of: .id($0.id)).ownComments.last)
    }
    return ClaimContext(
      parent: try own.task.parentID.flatMap(source.task(withID:))?.record, blockers: blockers, comments: own.ownComments
    )
  }

  /// What the rows or cards of some tasks show beyond their own fields.
  package func context(of tasks: [TaskSummary], countingSubtasks: Bool = true) throws -> ListContext {
    var context = ListContext()
    context.projects = projects
    context.today = today
    context.branches = branches
    // That takes git, so a list has it only if its query did.
    context.awaitingByClaims = knownAwaiting ?? []
    context.waiting = try waiting(among: tasks)
    for task in tasks where !task.values[.verification].isEmpty { context.verified[task.id] = try verified(task) }
    if countingSubtasks { context.subtaskProgress = try source.subtaskProgress(of: tasks) }
    return context
  }

  package func detail(of reference: TaskReference, withComments: Bool = true) throws -> TaskDetail {
    // Its referrers take a look at every file, which also finds any that has been given its number or id.
    if source === files { try files.index.listings() }
    let stored = try stored(reference)
    let task = stored.record
    warnOfUnknownWords(in: [task.summary])
    let referrers = try source.referrers(to: task.id)
    let duplicates = withComments ? try duplicates(of: task.id, namedBy: referrers) : []
    var detail = TaskDetail(
      task: task, comments: withComments ? try ([stored] + duplicates).flatMap(source.comments(on:)) : [],
      milestone: projects.milestone(task.milestoneID),
      named: try Set(task.values.namedTasks).compactMap { try source.task(withID: $0)?.record.summary },
      referrers: referrers, path: stored.path)
    for duplicate in duplicates { detail.duplicates[duplicate.record.id] = duplicate.record.summary }
    detail.verified = try verified(task)
    detail.standIns = try standIns.of(task.summary, blockedBy: detail.blockers)
    detail.waitingOnStandIn = try standIns.waiting(for: task, namedBy: referrers)
    detail.totalEstimate = try totalEstimate(of: task, namedBy: referrers)
    return detail
  }

  /// The tasks that were abandoned as duplicates of one, or of those in turn.
  private func duplicates(of id: RecordID, namedBy referrers: [TaskRecord]) throws -> [Stored<TaskRecord>] {
    var found: [Stored<TaskRecord>] = []
    var seen: Set = [id]
    var frontier = [(id: id, referrers: referrers)]
    while let (original, referrers) = frontier.popLast() {
      for task in referrers
      where task.status.category == .abandoned && task.links.contains(TaskLink(.duplicates, to: original)) {
        guard seen.insert(task.id).inserted, let stored = try source.task(withID: task.id) else { continue }
        found.append(stored)
        frontier.append((task.id, try source.referrers(to: task.id)))
      }
    }
    return found
  }

  private func warnOfUnknownWords(in tasks: [TaskSummary]) {
    let mostWarnings = 5
    for task in tasks.lazy.filter({ !$0.values.unknownWords.isEmpty }).prefix(mostWarnings) {
      for (field, word) in task.values.unknownWords {
        let reading = field.json(field.defaultValue).string ?? "none"
        warn(
          "\(task.handle) has the \(field.entry.noun) \(word.quoted), which \(workflow.file == nil ? "this Transit" : "the workflow") does not know. It counts as \(reading)."
        )
      }
    }
  }

  package func stored(_ reference: TaskReference) throws -> Stored<TaskRecord> {
    let fitting = try source.tasks(fitting: reference)
    if fitting.isEmpty { try source.explainAbsence(of: reference) }
    _ = try reference.only(of: fitting.map(\.record))
    return fitting[0]
  }

  /// The number of active tasks in each project.
  package func activeCounts() throws -> [RecordID: Int] { try source.activeCounts() }

  /// The number of tasks in each status, outside archived projects.
  package func statusCounts() throws -> [TaskStatus: Int] {
    try workflow.statuses.reduce(into: [:]) { counts, wanted in
      let byProject = try source.counts(IndexFilter { status, _ in status == wanted })
      counts[wanted] = byProject.filter { projects[$0.key]?.isArchived != true }.values.reduce(0, +)
    }
  }

  /// The board of some projects, or of every project that is not archived.
  package func board(of chosen: [ProjectReference] = []) throws -> TaskBoard {
    let now = time
    let shown = IndexFilter { BoardColumn.shows(status: $0, completionDate: $1, at: now) }
    let older = IndexFilter { !BoardColumn.shows(status: $0, completionDate: $1, at: now) }
    let tests = try tests(of: TaskQuery { $0.projects = chosen })
    let chosenIDs = try chosen.map { try projects.find($0).id }

    var board = TaskBoard()
    board.tasks = TaskOrder.board.sorted(try summaries(shown, passing: tests))
    board.olderCounts = try source.counts(older).filter { project, _ in
      chosenIDs.isEmpty ? projects[project]?.isArchived != true : chosenIDs.contains(project)
    }
    board.context = try context(of: board.tasks, countingSubtasks: false)
    board.context.subtaskProgress = try source.subtaskProgress()
    // Cards can be shown without git.
    board.context.awaitingByClaims = (try? awaitingByClaims()) ?? []
    return board
  }
}
