/// Which tasks to list, and in what order. The values of one filter are alternatives; different filters all apply.
public struct TaskQuery: Sendable, Hashable {
  /// Whether to include ended tasks and those of archived projects. Naming a status or project includes it anyway.
  public var includesAll = false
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
  private var filters: [TaskField: [FieldInput]] = [:]

  /// Creates a query: `TaskQuery { $0.types = [.bug] }`. With no filter it lists the active tasks in board order.
  public init(_ configure: (inout TaskQuery) -> Void = { _ in }) { configure(&self) }

  /// Every task.
  public static var all: TaskQuery { TaskQuery { $0.includesAll = true } }

  /// The tasks that can be taken up, in the order that they should be: unblocked and unassigned, most urgent first.
  public static func ready(in status: TaskStatus = .readyForImplementation) -> TaskQuery {
    TaskQuery {
      $0.statuses = [status]
      $0.assignees = [""]
      $0.isBlocked = false
      $0.order = .priority
    }
  }

  /// The values that a listed field may have; none if it is not filtered.
  package subscript(field: TaskField) -> [FieldInput] {
    get { filters[field] ?? [] }
    set { filters[field] = newValue.isEmpty ? nil : newValue }
  }

  subscript<Word: FieldWord>(words field: TaskField) -> [Word] {
    get { self[field].compactMap { $0.word() } }
    set { self[field] = newValue.map { FieldInput($0) } }
  }

  subscript(texts field: TaskField) -> [String] {
    get { self[field].compactMap(\.text) }
    set { self[field] = newValue.map(FieldInput.text) }
  }

  /// Filters a field by the values that some texts stand for.
  package mutating func filter(_ field: TaskField, by texts: [String], strictly: Bool = false) throws(TransitError) {
    self[field] = try texts.map { text throws(TransitError) in try field.input(parsing: text, strictly: strictly) }
  }

  package var acceptedStatuses: [TaskStatus] {
    guard self[.status].isEmpty else { return statuses }
    return TaskStatus.allCases.filter { includesAll || !$0.isTerminal }
  }

  package func limited(_ tasks: [TaskSummary]) -> [TaskSummary] {
    limit.map { Array(tasks.prefix(max(0, $0))) } ?? tasks
  }

  package typealias Test = @Sendable (TaskSummary) -> Bool

  /// The tests for every filter that needs only a task's summary and the projects, but for the status.
  package func tests(in directory: ProjectDirectory) throws -> [Test] {
    var tests = try filters.filter { $0.key != .status }.map { try Self.test($0.key, accepting: $0.value, directory) }
    let archived = directory.all.filter(\.isArchived).map(\.id)
    if !includesAll, self[.project].isEmpty, !archived.isEmpty { tests.append { !archived.contains($0.projectID) } }
    if let since { tests.append { $0.lastStatusChangeDate >= since } }
    return tests
  }

  private static func test(_ field: TaskField, accepting inputs: [FieldInput], _ directory: ProjectDirectory) throws
    -> Test
  {
    switch field.kind {
    case .line, .prose, .pairs:
      let texts = inputs.compactMap { $0.text?.trimmed.lowercased() }
      return { texts.contains($0.values[field].text?.lowercased() ?? "") }
    case .word:
      return { task in task.values[field].position.map { inputs.contains(.word($0)) } ?? false }
    case .lines:
      let texts = inputs.compactMap(\.text)
      return { $0.values[field].texts.contains(where: texts.contains) }
    case .project:
      let ids = try inputs.compactMap(\.project).map { try directory.find($0).id }
      return { $0.values[field].id.map(ids.contains) ?? false }
    case .tasks:
      let references = inputs.compactMap(\.task)
      return { task in task.values[field].ids.contains { id in references.contains { $0.matches(id: id, number: nil) } }
      }
    }
  }
}
