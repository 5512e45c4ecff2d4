/// An order of tasks.
public struct TaskOrder: Sendable, Hashable {
  package enum Kind: String, Vocabulary {
    case board, number, updated, created, priority, due, estimate

    package static var noun: String { "sort order" }
    package static var errorCode: TransitError.Code { .invalidInput }
  }

  package let kind: Kind
  /// The workflow's own field that comes before the kind.
  package private(set) var ownField: String?

  package init(_ kind: Kind) { self.kind = kind }

  /// One of the kinds, or else a workflow's own field.
  package init(given name: String, strictly: Bool = false) {
    self = (strictly ? Kind(rawValue: name) : Kind(loosely: name)).map(TaskOrder.init) ?? .field(name)
  }

  /// By one of the workflow's own fields, from its least value, with tasks that have none last; then as ``board``.
  public static func field(_ name: String) -> TaskOrder {
    var order = TaskOrder(.board)
    order.ownField = name
    return order
  }

  /// The smallest estimate first, with tasks that have none last.
  public static let estimate = TaskOrder(.estimate)
  /// By column; then handoffs first, and abandoned last; then by rank; then the newest status change first.
  public static let board = TaskOrder(.board)
  /// By number, with tasks that have none last.
  public static let number = TaskOrder(.number)
  /// The newest status change first.
  public static let updated = TaskOrder(.updated)
  /// The newest task first.
  public static let created = TaskOrder(.created)
  /// The most urgent first; then by rank; then the oldest first.
  public static let priority = TaskOrder(.priority)
  /// The earliest due date first, with tasks that have none last; then as ``priority``.
  public static let due = TaskOrder(.due)

  /// The tasks in this order, or only the first of them.
  package func sorted(_ tasks: [TaskSummary], limit: Int? = nil) -> [TaskSummary] {
    if let field = ownField.flatMap({ tasks.first?.workflow.field(named: $0) }) {
      return Array(
        TaskGroup.all(of: TaskOrder(kind).sorted(tasks), by: field).flatMap(\.tasks).prefix(max(0, limit ?? .max)))
    }
    // Sorting plain keys moves no strings, which is several times faster than sorting the tasks.
    typealias Entry = (key: (Int, Int, Int64, Int), index: Int)
    let places = Self.places(ofRanks: tasks.compactMap(\.rank))
    let precedes = { (a: Entry, b: Entry) in a.key == b.key ? tasks[a.index].id < tasks[b.index].id : a.key < b.key }
    let wanted = min(max(0, limit ?? .max), tasks.count)
    guard wanted > 0 else { return [] }
    var entries: [Entry] = []
    var last: Entry?
    for index in tasks.indices {
      let entry = (key: key(of: tasks[index], places: places), index: index)
      if let last, precedes(last, entry) { continue }
      entries.append(entry)
      // Dropping the later half now and then spares sorting what would be cut off.
      guard entries.count == 2 * wanted else { continue }
      entries.sort(by: precedes)
      entries.removeLast(wanted)
      last = entries.last
    }
    entries.sort(by: precedes)
    return entries.prefix(wanted).map { tasks[$0.index] }
  }

  /// The tasks in this order, but that those with fewer failed attempts come first.
  package func untriedFirst(_ tasks: [TaskSummary]) -> [TaskSummary] {
    Dictionary(grouping: tasks, by: \.failedAttempts).sorted { $0.key < $1.key }.flatMap { sorted($0.value) }
  }

  package func precedes(_ a: TaskSummary, _ b: TaskSummary) -> Bool {
    let places = Self.places(ofRanks: [a.rank, b.rank].compactMap { $0 })
    return key(of: a, places: places) < key(of: b, places: places)
  }

  /// Whether ranks alone decide which of two cards is above the other.
  package static func areInOneGroup(_ a: TaskSummary, _ b: TaskSummary) -> Bool {
    boardGroup(of: a.status) == boardGroup(of: b.status)
  }

  private static func places(ofRanks ranks: [String]) -> [String: Int] {
    Dictionary(uniqueKeysWithValues: zip(ranks.sortedSet, 0...))
  }

  /// Where each status goes on the board: by column, and there handoffs first and abandoned last.
  private static func boardGroup(of status: TaskStatus) -> Int {
    status.word.column * 3 + (status.isHandoff ? 0 : status.category == .abandoned ? 2 : 1)
  }

  private func key(of task: TaskSummary, places: [String: Int]) -> (Int, Int, Int64, Int) {
    let number = task.number ?? .max
    let place = task.rank.flatMap { places[$0] } ?? .max
    let changed = task.lastStatusChangeDate.milliseconds
    let created = task.creationDate.milliseconds
    switch kind {
    case .board: return (Self.boardGroup(of: task.status), place, -changed, -number)
    case .number: return (number, 0, created, 0)
    case .updated: return (0, 0, -changed, -number)
    case .created: return (0, 0, -created, -number)
    case .priority: return (task.priority.rank, place, created, number)
    case .estimate: return (Int(task.values[.estimate].amount?.millionths ?? .max), task.priority.rank, created, number)
    case .due:
      let day = Int(task.dueDate?.ordinal ?? .max)
      return (day * (Priority.ranked.count + 1) + task.priority.rank, place, created, number)
    }
  }
}
