/// Which tasks to list, and in what order. The values of one filter are alternatives; different filters all apply.
public struct TaskQuery: Sendable, Equatable {
  /// Whether to include ended tasks and those of archived projects. Naming a status or project includes it anyway.
  public var includesAll = false
  /// Tasks in any of these statuses.
  public var statuses: [TaskStatus] = []
  /// Tasks of any of these types.
  public var types: [TaskType] = []
  /// Tasks in any of these projects.
  public var projects: [ProjectReference] = []
  /// Tasks with any of these labels.
  public var labels: [String] = []
  /// Tasks with any of these priorities.
  public var priorities: [Priority] = []
  /// Tasks assigned to any of these, without case. An empty name stands for nobody.
  public var assignees: [String] = []
  /// Tasks with any of these metadata pairs, as the accepted values of each key.
  public var metadata: [String: [String]] = [:]
  /// Tasks whose status last changed at this time or later.
  public var since: Timestamp?
  /// If true, only tasks that wait for an active task; if false, only those that do not.
  public var isBlocked: Bool?
  /// The order; nil for board order, or for the best match first in a search.
  public var order: TaskOrder?
  /// The most tasks to return.
  public var limit: Int?

  /// Creates a query: `TaskQuery { $0.types = [.bug] }`. With no filter it lists the active tasks in board order.
  public init(_ configure: (inout TaskQuery) -> Void = { _ in }) { configure(&self) }

  /// Every task.
  public static var all: TaskQuery { TaskQuery { $0.includesAll = true } }

  package func accepts(_ status: TaskStatus) -> Bool {
    statuses.isEmpty ? includesAll || !status.isTerminal : statuses.contains(status)
  }

  package func limited(_ tasks: [TaskSummary]) -> [TaskSummary] {
    limit.map { Array(tasks.prefix(max(0, $0))) } ?? tasks
  }

  /// The test for every filter that needs only a task's summary and the projects.
  package func test(in directory: ProjectDirectory) throws -> @Sendable (TaskSummary) -> Bool {
    let chosen = try projects.map { try directory.find($0).id }
    let hidden = includesAll || !chosen.isEmpty ? [] : directory.all.filter(\.isArchived).map(\.id)
    let people = assignees.map { $0.trimmed.lowercased() }
    return { task in
      accepts(task.status) && (types.isEmpty || types.contains(task.type))
        && (chosen.isEmpty || chosen.contains(task.projectID)) && !hidden.contains(task.projectID)
        && (labels.isEmpty || task.labels.contains(where: labels.contains))
        && (priorities.isEmpty || task.priority.map(priorities.contains) ?? false)
        && (people.isEmpty || people.contains(task.assignee?.lowercased() ?? ""))
        && (since.map { task.lastStatusChangeDate >= $0 } ?? true)
    }
  }
}

/// An order of tasks.
public struct TaskOrder: Sendable, Hashable {
  package enum Kind: String, Vocabulary {
    case board, number, updated, created, priority

    package static var noun: String { "sort order" }
    package static var errorCode: TransitError.Code { .invalidInput }
  }

  package let kind: Kind

  package init(_ kind: Kind) { self.kind = kind }

  /// By column; then handoffs first, and abandoned last; then the newest status change first.
  public static let board = TaskOrder(.board)
  /// By number, with tasks that have none last.
  public static let number = TaskOrder(.number)
  /// The newest status change first.
  public static let updated = TaskOrder(.updated)
  /// The newest task first.
  public static let created = TaskOrder(.created)
  /// The most urgent first; then the oldest first.
  public static let priority = TaskOrder(.priority)

  package func sorted(_ tasks: [TaskSummary]) -> [TaskSummary] {
    // Sorting plain keys moves no strings, which is several times faster than sorting the tasks.
    var keys = tasks.indices.map { (key: key(of: tasks[$0]), index: $0) }
    keys.sort { $0.key == $1.key ? tasks[$0.index].id < tasks[$1.index].id : $0.key < $1.key }
    return keys.map { tasks[$0.index] }
  }

  package func precedes(_ a: TaskSummary, _ b: TaskSummary) -> Bool { key(of: a) < key(of: b) }

  private func key(of task: TaskSummary) -> (Int, Int64, Int) {
    let number = task.number ?? .max
    switch kind {
    case .board:
      let group =
        BoardColumn(task.status).rawValue * 3 + (task.status.isHandoff ? 0 : task.status == .abandoned ? 2 : 1)
      return (group, -task.lastStatusChangeDate.milliseconds, -number)
    case .number: return (number, task.creationDate.milliseconds, 0)
    case .updated: return (0, -task.lastStatusChangeDate.milliseconds, -number)
    case .created: return (0, -task.creationDate.milliseconds, -number)
    case .priority: return (task.priority.rank, task.creationDate.milliseconds, number)
    }
  }
}
