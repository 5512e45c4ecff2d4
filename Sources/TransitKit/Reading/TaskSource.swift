import TransitCore

/// A place to read tasks from: the working files, a commit, or either with other branches laid over it.
package protocol TaskSource: AnyObject {
  func projects() throws -> [Stored<Project>]

  func milestones() throws -> [Stored<Milestone>]
  func sprints() throws -> [Stored<Sprint>]

  /// The tasks whose fields name a task, in no order.
  func referrers(to id: RecordID) throws -> [TaskRecord]

  /// The projects with their milestones.
  func directory() throws -> ProjectDirectory
  /// How far the subtasks of each parent have got.
  func subtaskProgress() throws -> [RecordID: TaskProgress]
  /// The same for some tasks, and perhaps for others.
  func subtaskProgress(of parents: [TaskSummary]) throws -> [RecordID: TaskProgress]
  /// The tasks with some ids, in no order.
  func summaries(withIDs ids: Set<RecordID>) throws -> [TaskSummary]
  /// The tasks that pass a filter, in no order.
  func summaries(_ indexFilter: IndexFilter) throws -> [TaskSummary]
  /// How many tasks of each project pass a filter.
  func counts(_ indexFilter: IndexFilter) throws -> [RecordID: Int]
  /// How many active tasks each project has.
  func activeCounts() throws -> [RecordID: Int]
  /// The tasks of some milestones, and perhaps of others.
  func members(of milestones: [Milestone]) throws -> [RecordID?: [TaskSummary]]
  /// Every task that a reference fits.
  func tasks(fitting reference: TaskReference) throws -> [Stored<TaskRecord>]
  /// A task's comments, in no order.
  func comments(on task: Stored<TaskRecord>) throws -> [TaskComment]
  /// The content of an attachment; nil if this place does not have it.
  func attachedFile(at path: String) throws -> [UInt8]?
  /// For a task that is not here: throws an error that says where it is, if that is known.
  func explainAbsence(of reference: TaskReference) throws
  /// The savings and removals of views that are in no file yet.
  var unsavedViewEntries: [ViewEntry] { get }
}

extension TaskSource {
  package var unsavedViewEntries: [ViewEntry] { [] }

  package func explainAbsence(of reference: TaskReference) {}

  package func attachedFile(at path: String) -> [UInt8]? { nil }

  package func directory() throws -> ProjectDirectory {
    ProjectDirectory(
      try projects().map(\.record), milestones: try milestones().map(\.record), sprints: try sprints().map(\.record))
  }

  package func counts(_ indexFilter: IndexFilter) throws -> [RecordID: Int] {
    try summaries(indexFilter).reduce(into: [:]) { $0[$1.projectID, default: 0] += 1 }
  }

  package func activeCounts() throws -> [RecordID: Int] { try counts(.active) }

  package func members(of milestones: [Milestone]) throws -> [RecordID?: [TaskSummary]] {
    milestones.isEmpty
      ? [:] : Dictionary(grouping: try summaries(.all).filter { $0.milestoneID != nil }, by: \.milestoneID)
  }

  package func subtaskProgress() throws -> [RecordID: TaskProgress] {
    try summaries(.all).reduce(into: [:]) { progress, task in
      if let parent = task.parentID { progress[parent, default: TaskProgress()].count(task.status) }
    }
  }

  package func subtaskProgress(of parents: [TaskSummary]) throws -> [RecordID: TaskProgress] { try subtaskProgress() }

  package func summaries(withIDs ids: Set<RecordID>) throws -> [TaskSummary] {
    try summaries(withIDs: ids, lookingUpAtMost: 8)
  }

  /// A few are looked up, which spares a look at every file.
  func summaries(withIDs ids: Set<RecordID>, lookingUpAtMost count: Int) throws -> [TaskSummary] {
    guard ids.count > count else { return try ids.compactMap { try task(withID: $0)?.record.summary } }
    var indexFilter = IndexFilter.all
    indexFilter.ids = ids
    return try summaries(indexFilter)
  }

  /// The task with an id; nil if it is missing or damaged.
  package func task(withID id: RecordID) throws -> Stored<TaskRecord>? {
    do { return try tasks(fitting: .id(id)).first } catch is FileProblem { return nil }
  }
}

extension TaskReference {
  /// The one task among those that fit.
  package func only(of tasks: [TaskRecord]) throws(TransitError) -> TaskRecord {
    guard let first = tasks.first else {
      throw TransitError(.taskNotFound, advising: "There is no task \(self). \(step: .listTasks)")
    }
    guard tasks.count == 1 else {
      let candidates = tasks.sorted { $0.id < $1.id }.map { "\($0.id) (\($0.name.quoted))" }.joined(separator: ", ")
      let repair: Message = if case .number = key { ", or \(step: .sync) to give each its own number" } else { "" }
      throw TransitError(
        .ambiguousTask, advising: "\(self) fits \(tasks.count) tasks: \(candidates). Name one by its id\(repair).")
    }
    return first
  }
}
