import TransitSystem

/// Changes that become one commit, or none if anything throws. Get one from ``TaskStore/write(_:)``.
///
/// A transaction sees its own changes. It is valid only inside the closure that receives it.
public final class Transaction {
  let operation: Operation
  let files: WorkingFiles
  var tasks = Drafts<TaskRecord>()
  var projectDrafts = Drafts<Project>()
  var comments = Drafts<TaskComment>()
  /// The paths that imported records had in the store that they come from.
  var importedPaths: [RecordID: String] = [:]
  /// Only an undo removes anything.
  var removedComments: [Stored<TaskComment>] = []
  /// A message in place of the one that describes the changes.
  var message: CommitMessage?
  private let ids: IDSupply
  private var idsTaken = 0
  private var lastCreation: Timestamp?
  private var knownProjects: ProjectDirectory?

  init(_ operation: Operation, ids: IDSupply) {
    self.operation = operation
    self.ids = ids
    files = WorkingFiles(operation)
  }

  package var now: Timestamp { operation.options.now() }

  /// A task as it is now, with this transaction's changes. A task added here has no number yet.
  public func task(_ task: some TaskNaming) throws -> TaskRecord {
    try translatingErrors {
      let fitting = try tasks(fitting: task.taskReference)
      if fitting.isEmpty { try operation.refuseIfElsewhere(task.taskReference) }
      return try task.taskReference.only(of: fitting)
    }
  }

  func tasks(fitting reference: TaskReference) throws -> [TaskRecord] {
    if case .id(let id) = reference.key, let known = tasks[id] { return [known] }
    let stored = try files.tasks(fitting: reference).map { tasks.track($0) }
    guard case .prefix(let prefix) = reference.key else { return stored }
    return stored + tasks.all.filter { $0.original == nil && prefix.matches($0.current.id) }.map(\.current)
  }

  /// The task with an id; nil if it is missing or damaged.
  func existingTask(_ id: RecordID) throws -> TaskRecord? {
    try tasks[id] ?? files.task(withID: id).map { tasks.track($0) }
  }

  package var projects: ProjectDirectory {
    get throws {
      if let knownProjects { return knownProjects }
      for stored in try files.projects() { projectDrafts.track(stored) }
      let directory = ProjectDirectory(projectDrafts.all.map(\.current))
      knownProjects = directory
      return directory
    }
  }

  func put(_ project: Project, rewriting: Bool = false) {
    projectDrafts.put(project, rewriting: rewriting)
    knownProjects = nil
  }

  /// An id and a creation date for a new record. Dates rise, so that creation order is the order of the calls.
  func newIdentity() -> (id: RecordID, date: Timestamp) {
    let date = max(now, lastCreation.map { Timestamp(milliseconds: $0.milliseconds + 1) } ?? now)
    lastCreation = date
    idsTaken += 1
    return (ids.id(at: idsTaken - 1), date)
  }

  /// The new tasks, oldest first.
  var newTasks: [TaskRecord] {
    let order = tasks.all.indices.filter { tasks.all[$0].original == nil }.map {
      (tasks.all[$0].current.creationDate, $0)
    }
    return order.sorted(by: <).map { tasks.all[$0.1].current }
  }

  func assign(_ numbers: [RecordID: Int]) throws {
    for (id, number) in numbers.sorted(by: { $0.value < $1.value }) {
      guard var task = try existingTask(id) else { continue }
      task.renumber(number)
      tasks.put(task)
    }
  }

  /// Whether every file that the transaction read is still as it was.
  var isCurrent: Bool { tasks.areCurrent(under: files.root) && projectDrafts.areCurrent(under: files.root) }

  func fileChanges() throws -> [FileChange] {
    var taken: Set<String> = []
    // Eight hex digits can collide, and a damaged file may sit at the path. Neither is overwritten.
    func free(_ id: RecordID, _ path: (_ inFull: Bool) -> String) -> String {
      let short = importedPaths[id] ?? path(false)
      return !Files.exists(operation.absolute(short)) && taken.insert(short).inserted ? short : path(true)
    }
    var changes: [FileChange] = []
    var taskPaths: [RecordID: String] = [:]
    for draft in projectDrafts.changed {
      let path = { StorePath.of(draft.current, inFull: $0) }
      changes += try FileChange.storing(
        draft.current, in: draft.original?.files ?? [], orAt: free(draft.current.id, path))
    }
    for draft in tasks.changed {
      let path = { StorePath.of(draft.current, inFull: $0) }
      let stored = try FileChange.storing(
        draft.current, in: draft.original?.files ?? [], orAt: free(draft.current.id, path))
      if draft.original == nil { taskPaths[draft.current.id] = stored.first?.path }
      changes += stored
    }
    for draft in comments.changed {
      let taskPath = taskPaths[draft.current.taskID] ?? tasks.draft(draft.current.taskID)?.original?.path ?? ""
      let path = { StorePath.of(draft.current, taskPath: taskPath, inFull: $0) }
      changes += try FileChange.storing(
        draft.current, in: draft.original?.files ?? [], orAt: free(draft.current.id, path))
    }
    return changes + FileChange.removing(removedComments.flatMap(\.files))
  }

  var commitMessage: CommitMessage {
    if let message { return message }
    let projects = projectDrafts.changed
    let tasks = self.tasks.changed
    let comments = self.comments.changed
    let lines =
      projects.prefix(50).map { CommitMessage.describe(from: $0.original?.record, to: $0.current) }
      + tasks.prefix(50).map { CommitMessage.describe(from: $0.original?.record, to: $0.current) }
      + comments.prefix(50).compactMap { self.tasks[$0.current.taskID] }
      .map { (verb: "comment", text: "comment on \($0.handle) (\(CommitMessage.inert($0.name)))") }
    let removals = removedComments.prefix(50).compactMap { self.tasks[$0.record.taskID] }
      .map { (verb: "comment", text: "remove a comment on \($0.handle)") }
    return CommitMessage(
      changes: lines + removals, total: projects.count + tasks.count + comments.count + removedComments.count)
  }
}

/// New ids, the same ones each time that a transaction's closure runs: the numbers were claimed for those.
final class IDSupply {
  private let random: () -> UInt64
  private var drawn: [RecordID] = []

  init(random: @escaping () -> UInt64) { self.random = random }

  func id(at position: Int) -> RecordID {
    while drawn.count <= position { drawn.append(RecordID(high: random(), low: random(), version: 4)) }
    return drawn[position]
  }
}
