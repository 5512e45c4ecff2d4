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

  /// Where each status goes on the board: by column, and there handoffs first and abandoned last.
  private static let boardGroups = TaskStatus.allCases.map { status in
    let place = status.isHandoff ? 0 : status == .abandoned ? 2 : 1
    return BoardColumn(status).rawValue * 3 + place
  }

  private func key(of task: TaskSummary) -> (Int, Int64, Int) {
    let number = task.number ?? .max
    switch kind {
    case .board:
      return (Self.boardGroups[task.status.rank], -task.lastStatusChangeDate.milliseconds, -number)
    case .number: return (number, task.creationDate.milliseconds, 0)
    case .updated: return (0, -task.lastStatusChangeDate.milliseconds, -number)
    case .created: return (0, -task.creationDate.milliseconds, -number)
    case .priority: return (task.priority.rank, task.creationDate.milliseconds, number)
    }
  }
}
