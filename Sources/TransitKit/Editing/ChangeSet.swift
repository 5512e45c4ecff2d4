import TransitCore
import TransitSystem

/// Changes to records that are to become one commit, or none. It sees its own changes.
package final class ChangeSet {
  /// What a change set needs to know beyond the files.
  package struct Context {
    package let store: StoreRepository
    package let code: CodeRepository
    package let reader: StoreReader
    /// Who comments and claims; nil follows `TRANSIT_ACTOR`, and then git's user.
    let actor: String?

    let claimExchange: ClaimExchange
    let forces: Bool
    let serverClaims: ServerClaims?
    var guest: Guest?
    /// Who made the changes, where that is not the caller.
    var origin: Origin?

    var isForced: Bool { origin?.isForced ?? forces }

    /// The actor that the caller or the environment names.
    var namedActor: String? { origin.map(\.actor) ?? store.namedActor(actor) }

    /// Who is asking.
    package func holder(named given: String? = nil) throws -> Holder {
      if let origin {
        return Holder(origin.actor ?? origin.author.name, in: code.layout, isNamed: origin.isNamed, server: nil)
      }
      let explicit = given?.trimmed.nonEmpty ?? actor?.trimmed.nonEmpty
      return Holder(try store.actor(named: explicit), in: code.layout, isNamed: explicit != nil, server: serverClaims)
    }
  }

  struct Move {
    let status: TaskStatus
    let isForced: Bool
    let actor: String?
  }

  package let context: Context
  package let files: WorkingFiles
  /// The store's format when the files were read. An upgrade can change any of them.
  private let format: Int
  package internal(set) var tasks = Drafts<TaskRecord>()
  private(set) var projectDrafts = Drafts<Project>()
  private(set) var milestoneDrafts = Drafts<Milestone>()
  private(set) var sprintDrafts = Drafts<Sprint>()
  package var comments = Drafts<TaskComment>()
  /// The paths that imported records had in the store that they come from.
  var importedPaths: [RecordID: String] = [:]
  /// Only an undo removes anything.
  var removedComments: [Stored<TaskComment>] = []
  var removedSprints: [Stored<Sprint>] = []
  /// Views that are saved or removed.
  var addedViewEntries: [ViewEntry] = []
  /// The tasks whose claim has been written, which is a write to its fields even where it leaves them as they were.
  var claimWrites: [RecordID: (WriteMoment) -> WriteMoment] = [:]
  /// The projects, milestones and sprints that a user has added. Another clone may have added and renamed the same.
  var addedByName: Set<RecordID> = []
  /// The tasks that have been answered. That is a write to their setbacks, even where the files show none.
  var answered: Set<RecordID> = []
  /// The records that come from a merge, and so have their stamps already.
  var merged: Set<RecordID> = []
  /// The contents of new attachments, by path.
  var attachedFiles: [String: [UInt8]] = [:]
  /// Changes to files that hold no record.
  var otherFiles: [FileChange] = []
  /// The tasks that only a change of workflow has written to. Those writes lose to any that they have not seen.
  var relabelled: Set<RecordID> = []
  /// What a commit message says of each duplicate that has been merged.
  var mergedDuplicates: [String] = []
  /// A message in place of the one that describes the changes.
  package var message: CommitMessage?
  var claims = ClaimPlan()
  /// The tasks that have been given a status or an assignee, even the one that they had, each with who did that.
  var assignments: [RecordID: (actor: String?, isForced: Bool)] = [:]
  /// The actor that a call of the transaction has named last.
  var actor: String?
  /// The actor of the call that is being made, if that names one.
  var callsActor: String?
  /// Whether a change is made even by a holder that has lost the task.
  var isForced: Bool
  /// The time of all its changes.
  package let now: Timestamp
  /// The tasks that a user has just ended.
  var endedTasks: [RecordID] = []
  /// The moves to a status that has a gate.
  var moves: [RecordID: Move] = [:]
  let workflowAtStart: Workflow
  var workflowChange: FileChange?
  /// What to tell the user once the changes are saved.
  var remarks: [Message] = []
  /// The project that was added because there was none.
  package internal(set) var firstProject: Project?
  /// What the files say of subtasks, as far as it has been asked.
  var storedSubtasks: [RecordID: [RecordID]] = [:]
  var knownIndex: DraftIndex?
  /// For a few blockers: the tasks that each waits for, and how many touches there had been when that was so.
  var awaited: [RecordID: (tasks: Set<RecordID>, touches: Int)] = [:]
  /// Whether a change rests on nothing waiting for a stored task, which a change to any file could make untrue.
  var reliesOnEveryFile = false
  private let ids: IDSupply
  private var idsTaken = 0
  private var lastCreation: Timestamp?
  private var knownProjects: ProjectDirectory?

  init(_ context: Context, ids: IDSupply, at time: Timestamp? = nil) {
    self.context = context
    now = time ?? context.store.surroundings.now()
    isForced = context.isForced
    self.ids = ids
    files = context.reader.files()
    format = files.location.format()
    workflowAtStart = .current
  }

  /// The store with these changes.
  package var view: StoreView { get throws { try context.reader.view(of: DraftedFiles(self), over: files) } }

  /// A task as it is now. One that was added here has no number yet.
  package func task(_ task: some TaskNaming) throws -> TaskRecord {
    let fitting = try tasks(fitting: task.taskReference)
    if fitting.isEmpty { try files.explainAbsence(of: task.taskReference) }
    return try task.taskReference.only(of: fitting)
  }

  func tasks(fitting reference: TaskReference) throws -> [TaskRecord] {
    // Every long edit comes through here or `put`, and holds the write lock meanwhile.
    try Interruption.checkSignal()
    if case .id(let id) = reference.key, let known = tasks[id] { return [known] }
    let stored = try files.tasks(fitting: reference).map { tasks.track($0) }
    guard case .prefix(let prefix) = reference.key else { return stored }
    return stored + tasks.added.filter { prefix.matches($0.id) }
  }

  /// The task with an id; nil if it is missing or damaged.
  package func existingTask(_ id: RecordID) throws -> TaskRecord? {
    try tasks[id] ?? files.task(withID: id).map { tasks.track($0) }
  }

  package func hasChanged(_ id: RecordID) -> Bool { tasks.draft(id)?.isChanged ?? false }

  /// Those of some comments that a task's files do not have yet.
  func newComments(among comments: [TaskComment], on id: RecordID) throws -> [TaskComment] {
    guard !comments.isEmpty, let stored = tasks.draft(id)?.original else { return comments }
    let known = Set(try files.comments(on: stored).map(\.id))
    return comments.filter { !known.contains($0.id) }
  }

  package var projects: ProjectDirectory {
    get throws {
      if let knownProjects { return knownProjects }
      for stored in try files.projects() { projectDrafts.track(stored) }
      for stored in try files.milestones() { milestoneDrafts.track(stored) }
      for stored in try files.sprints() { sprintDrafts.track(stored) }
      let directory = ProjectDirectory(
        projectDrafts.all.map(\.current), milestones: milestoneDrafts.all.map(\.current),
        sprints: sprintDrafts.all.map(\.current))
      knownProjects = directory
      return directory
    }
  }

  package func put(_ project: Project) {
    projectDrafts.put(project)
    knownProjects?.put(project)
  }

  package func put(_ milestone: Milestone) {
    milestoneDrafts.put(milestone)
    knownProjects?.put(milestone)
  }

  package func put(_ sprint: Sprint) {
    sprintDrafts.put(sprint)
    knownProjects?.put(sprint)
  }

  package func put(_ task: TaskRecord) throws {
    try Interruption.checkSignal()
    tasks.put(task)
  }

  /// An id and a creation date for a new record.
  func newIdentity() -> (id: RecordID, date: Timestamp) {
    idsTaken += 1
    return (ids.id(at: idsTaken - 1), newDate())
  }

  /// Dates rise, so that creation order is the order of the calls.
  func newDate() -> Timestamp {
    let date = max(now, lastCreation.map { Timestamp(milliseconds: $0.milliseconds + 1) } ?? now)
    lastCreation = date
    return date
  }

  /// The new tasks, oldest first.
  var newTasks: [TaskRecord] {
    let added = tasks.added
    return added.indices.sorted { (added[$0].creationDate, $0) < (added[$1].creationDate, $1) }.map { added[$0] }
  }

  func assign(toNewTasks numbers: [RecordID: Int]) throws {
    let added = Set(tasks.added.map(\.id))
    try assign(numbers.filter { added.contains($0.key) })
  }

  func assign(_ numbers: [RecordID: Int]) throws {
    for (id, number) in numbers.sorted(by: { $0.value < $1.value }) {
      guard var task = try existingTask(id) else { continue }
      task.renumber(number)
      tasks.put(task)
    }
  }

  /// Whether every file that was read is still as it was.
  var isCurrent: Bool {
    guard !reliesOnEveryFile else { return false }
    let root = files.location.root
    let areRecordsCurrent =
      tasks.areCurrent(under: root) && projectDrafts.areCurrent(under: root) && milestoneDrafts.areCurrent(under: root)
    let isWorkflowCurrent = (try? StoreFile(StorePath.workflow, under: root)?.bytes) == workflowAtStart.file
    return areRecordsCurrent && sprintDrafts.areCurrent(under: root) && isWorkflowCurrent
      && files.location.format() == format
  }
}
