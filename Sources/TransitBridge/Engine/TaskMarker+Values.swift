import TransitCore
import TransitGit
import TransitKit

/// What an issue was created with, which is the agreed state until a link records another.
extension TaskMarker {
  init(for task: TaskRecord) throws {
    let values = Self.values(of: task)
    self.init(task: task.id, marks: try Self.fields.map { try values[$0, default: []].mark })
  }

  /// The values that the marks stand for, as far as the task has or has had them on this branch.
  ///
  /// A branch that never had one is behind the publication, so what it has in its place is no later edit.
  func publishedValues(in changes: ChangeSet) throws -> IssueValues {
    guard let stored = changes.tasks.draft(task)?.original else { return [:] }
    let current = try values(foundIn: [stored.record])
    guard current.count < marks.count else { return current }
    return try values(foundIn: [stored.record] + Self.committedVersions(of: stored, in: changes.context.store))
  }

  private func values(foundIn versions: [TaskRecord]) throws -> IssueValues {
    let candidates = versions.map(Self.values(of:))
    var found: IssueValues = [:]
    for (field, mark) in zip(Self.fields, marks) {
      found[field] = try candidates.compactMap { $0[field] }.first { try $0.mark == mark }
    }
    return found
  }

  private static func values(of task: TaskRecord) -> IssueValues {
    [.title: [task.name.asName ?? task.name], .body: (task.description ?? "").comparableLines]
  }

  private static func committedVersions(of task: Stored<TaskRecord>, in store: StoreRepository) throws -> [TaskRecord] {
    guard let head = try store.objects.resolve("HEAD") else { return [] }
    let commits = try store.git.log(LogQuery(from: [head], paths: task.files.map(\.path)))
    let files = try commits.flatMap(\.files).compactMap(\.new).map { try store.objects.read(.blob, $0) }
    // A version that was committed damaged cannot have been published.
    return files.compactMap { try? TaskRecord(file: $0) }
  }
}
