import TransitCore
import TransitGit

/// The tasks in a commit.
final class CommitFiles: TaskSource {
  private struct File {
    let path: String
    let kind: StorePath.Kind
    let blob: ObjectID
  }

  private let objects: any ObjectStore
  private let files: [File]
  private let skip: (FileProblem) -> Void
  private var knownTasks: [Stored<TaskRecord>]?

  init(_ commit: ObjectID?, in objects: any ObjectStore, skip: @escaping (FileProblem) -> Void = { _ in })
    throws
  {
    self.objects = objects
    self.skip = skip
    let store = try Snapshot(of: commit, in: objects).store
    try objects.verifyFormat(of: store, named: commit?.short ?? "")
    files = try objects.storeChanges(from: nil, to: store).compactMap { change in
      guard let kind = StorePath.kind(of: change.path), let blob = change.new?.blob else { return nil }
      return File(path: change.path, kind: kind, blob: blob)
    }
  }

  func allTasks() throws -> [Stored<TaskRecord>] {
    let tasks: [Stored<TaskRecord>] = try knownTasks ?? read(.task) { _ in true }
    knownTasks = tasks
    return tasks
  }

  func projects() throws -> [Stored<Project>] { try read(.project) { _ in true } }

  func milestones() throws -> [Stored<Milestone>] { try read(.milestone) { _ in true } }

  func sprints() throws -> [Stored<Sprint>] { try read(.sprint) { _ in true } }

  func referrers(to id: RecordID) throws -> [TaskRecord] {
    try allTasks().map(\.record).filter { $0.values.namedTasks.contains(id) }
  }

  func summaries(_ indexFilter: IndexFilter) throws -> [TaskSummary] {
    try allTasks().map(\.record).filter(indexFilter.passes).map(\.summary)
  }

  func tasks(fitting reference: TaskReference) throws -> [Stored<TaskRecord>] {
    try allTasks().filter { reference.matches($0.record) }
  }

  func comments(on task: Stored<TaskRecord>) throws -> [TaskComment] {
    let stored: [Stored<TaskComment>] = try read(.comment) { path in
      task.files.contains { StorePath.folder(path.parentPath, holdsCommentsOf: task.record.id, storedAt: $0.path) }
    }
    return stored.map(\.record).filter { $0.taskID == task.record.id }
  }

  private func read<Record>(_ kind: StorePath.Kind, where isWanted: (String) -> Bool) throws -> [Stored<Record>] {
    let wanted = files.filter { $0.kind == kind && isWanted($0.path) }
    return try Stored.all(
      in: wanted.map { StoreFile(path: $0.path, bytes: try objects.read(.blob, $0.blob)) }, skip: skip)
  }
}
