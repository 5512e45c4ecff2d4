import TransitCore

/// The working files as a transaction has left them so far.
final class DraftedFiles: TaskSource {
  private let changes: ChangeSet

  init(_ changes: ChangeSet) { self.changes = changes }

  func projects() throws -> [Stored<Project>] { try changes.projects.all.map { Stored(record: $0, files: []) } }

  func milestones() throws -> [Stored<Milestone>] {
    try changes.projects.milestones.map { Stored(record: $0, files: []) }
  }

  func sprints() throws -> [Stored<Sprint>] {
    try changes.projects.sprints.map { Stored(record: $0, files: []) }
  }

  var unsavedViewEntries: [ViewEntry] { changes.addedViewEntries }

  func directory() throws -> ProjectDirectory { try changes.projects }

  func referrers(to id: RecordID) throws -> [TaskRecord] {
    try changes.files.referrers(to: id).filter { changes.tasks[$0.id] == nil } + changes.tasks.referrers(to: id)
  }

  func summaries(_ indexFilter: IndexFilter) throws -> [TaskSummary] {
    try changes.files.summaries(indexFilter).filter { changes.tasks[$0.id] == nil }
      + changes.tasks.all.map(\.current).filter(indexFilter.passes).map(\.summary)
  }

  func activeCounts() throws -> [RecordID: Int] { try changes.index.activeCounts }

  func members(of milestones: [Milestone]) throws -> [RecordID?: [TaskSummary]] {
    try milestones.reduce(into: [:]) { $0[$1.id] = try changes.index.tasks(inMilestone: $1.id) }
  }

  func tasks(fitting reference: TaskReference) throws -> [Stored<TaskRecord>] {
    try changes.tasks(fitting: reference).map {
      Stored(record: $0, files: changes.tasks.draft($0.id)?.original?.files ?? [])
    }
  }

  func attachedFile(at path: String) -> [UInt8]? { changes.attachedFiles[path] }

  func explainAbsence(of reference: TaskReference) throws { try changes.files.explainAbsence(of: reference) }

  func comments(on task: Stored<TaskRecord>) throws -> [TaskComment] {
    try changes.files.comments(on: task).filter { changes.comments[$0.id] == nil }
      + changes.comments.comments(on: task.record.id)
  }
}
