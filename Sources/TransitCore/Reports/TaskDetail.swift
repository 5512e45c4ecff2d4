/// A task with its comments and the tasks that it refers to.
public struct TaskDetail: Sendable, Hashable, Identifiable {
  /// The task.
  public let task: TaskRecord
  /// Its comments, oldest first.
  public let comments: [TaskComment]
  /// The blockers that exist, ended ones included, by number.
  public let blockers: [TaskSummary]
  /// Its file, relative to the root of the store.
  public let path: String

  /// The task's id.
  public var id: RecordID { task.id }

  package init(task: TaskRecord, comments: [TaskComment], blockers: [TaskSummary], path: String) {
    self.task = task
    self.comments = comments.sorted { ($0.creationDate, $0.id) < ($1.creationDate, $1.id) }
    self.blockers = TaskOrder.number.sorted(blockers)
    self.path = path
  }
}

/// What only git's history knows about a task.
public struct TaskBackground: Sendable, Hashable {
  /// The status that an abandoned task had before.
  public package(set) var abandonedFrom: TaskStatus?
  /// The code commits that mention it, newest first.
  public package(set) var commits: [HistoryEntry] = []

  package init() {}
}
