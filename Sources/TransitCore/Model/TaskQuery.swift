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
  /// If true, only active tasks that were due before today; if false, only the others.
  public var isOverdue: Bool?
  /// Whether to leave out what the plan holds back: a deferred task, one with active subtasks, one whose ancestor is
  /// blocked, deferred or has ended, and one whose status this release does not know.
  public var omitsHeldBack = false
  /// Whether to keep to what a claim could take: nothing that someone holds or has handed over, or that the default
  /// branch has blocked, taken or ended. A task whose claim has lapsed counts as being in the status that it had before.
  public var keepsToUnclaimed = false
  /// A query in words, which applies as well as the other filters. It can ask for ended tasks by itself.
  public var expression: QueryExpression?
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
  public static func ready(in status: TaskStatus = .first(.ready)) -> TaskQuery {
    TaskQuery {
      $0.statuses = [status]
      $0.assignees = [""]
      $0.isBlocked = false
      $0.omitsHeldBack = true
      $0.keepsToUnclaimed = true
      $0.order = .priority
    }
  }

  /// The values that a listed field may have; none if it is not filtered.
  package subscript(field: TaskField) -> [FieldInput] {
    get { filters[field] ?? [] }
    set { filters[field] = newValue.isEmpty ? nil : newValue }
  }

  subscript<Face: FieldWord>(words field: TaskField) -> [Face] {
    get { self[field].compactMap { $0.word.flatMap(Face.init(word:)) } }
    set { self[field] = newValue.map(\.input) }
  }

  subscript(texts field: TaskField) -> [String] {
    get { self[field].compactMap(\.text) }
    set { self[field] = newValue.map(FieldInput.text) }
  }

  /// Filters a field by the values that some texts stand for.
  package mutating func filter(_ field: TaskField, by texts: [String], strictly: Bool = false) throws(TransitError) {
    self[field] = try texts.map { text throws(TransitError) in
      let standsForNone = text.isEmpty && field.kind.isReference && field.entry.presence == .optional
      return standsForNone ? .text("") : try field.input(parsing: text, strictly: strictly)
    }
  }

  package var acceptedStatuses: [TaskStatus] {
    guard self[.status].isEmpty else { return statuses }
    return Workflow.current.statuses.filter { includesAll || !$0.isTerminal }
  }

  /// Throws if it names a word or a field that the workflow lacks.
  package func verify(in workflow: Workflow) throws(TransitError) {
    for field in [TaskField.status, .type] {
      for word in self[field].compactMap(\.word) where !word.isPlaceholder {
        _ = try workflow.words(of: field)?.word(for: word)
      }
    }
    for term in expression?.root.terms ?? [] { try term.verify(in: workflow) }
    guard let name = order?.ownField, workflow.field(named: name) == nil else { return }
    let names = TaskOrder.Kind.words + workflow.fields.map(\.name)
    throw .invalid(
      "\(name.quoted) is not a sort order.\(Suggestion.sentence(for: name, among: names)) Expected one of: \(names.joined(separator: ", "))."
    )
  }

  package func limited(_ tasks: [TaskSummary]) -> [TaskSummary] {
    limit.map { Array(tasks.prefix(max(0, $0))) } ?? tasks
  }

  package typealias Test = @Sendable (TaskSummary) -> Bool

  /// The tests for every filter that needs only a task's summary, but for the status.
  ///
  /// - Parameters:
  ///   - directory: The projects and milestones.
  ///   - today: The local day.
  ///   - named: Projects that count even if they are archived.
  ///   - find: Gives the id of a task that a filter names.
  package func tests(
    in directory: ProjectDirectory, today: CalendarDay, named: Set<RecordID>, find: (TaskReference) throws -> RecordID
  ) throws -> [Test] {
    var tests: [Test] = []
    for field in TaskField.allCases where field != .status && filters[field] != nil {
      let test =
        field.kind.isReference
        ? try referenceTest(field, in: directory, today: today, find: find) : try valueTest(field, today: today)
      tests.append(test)
    }
    let archived = directory.all.filter { $0.isArchived && !named.contains($0.id) }.map(\.id)
    if !includesAll, self[.project].isEmpty, !archived.isEmpty { tests.append { !archived.contains($0.projectID) } }
    if let since { tests.append { $0.lastStatusChangeDate >= since } }
    if let isOverdue { tests.append { $0.isOverdue(on: today) == isOverdue } }
    if omitsHeldBack { tests.append { !$0.isDeferred(on: today) && $0.values[.status].unknownWord == nil } }
    return tests
  }

  private func valueTest(_ field: TaskField, today: CalendarDay) throws -> Test {
    let inputs = self[field]
    let texts = inputs.compactMap(\.text)
    switch field.kind {
    case .word:
      let names = try inputs.compactMap(\.word).map { try Workflow.current.words(of: field)?.word(for: $0).name }
      return { names.contains($0.values[field].word?.name) }
    case .lines: return { $0.values[field].texts.contains(where: texts.contains) }
    case .day:
      let days = try texts.map { $0.isEmpty ? nil : try CalendarDay(parsing: $0, today: today) }
      return { days.contains($0.values[field].day) }
    default:
      let lowered = texts.map { $0.trimmed.lowercased() }
      return { lowered.contains($0.values[field].text?.lowercased() ?? "") }
    }
  }

  private func referenceTest(
    _ field: TaskField, in directory: ProjectDirectory, today: CalendarDay, find: (TaskReference) throws -> RecordID
  ) throws -> Test {
    let inputs = self[field]
    let projects = try inputs.compactMap(\.project).map { try directory.find($0).id }
    let milestones = try inputs.compactMap(\.milestone).flatMap { try directory.milestones(fitting: $0).map(\.id) }
    let sprints = try inputs.compactMap { $0.text?.nonEmpty }.map { try directory.findSprint($0, on: today).id }
    let ids = Set(projects + milestones + sprints + (try inputs.compactMap(\.task).map(find)))
    let acceptsNone = inputs.contains(.text(""))
    return { task in
      let value = task.values[field]
      if let id = value.id { return ids.contains(id) }
      return value.isEmpty ? acceptsNone : value.ids.contains(where: ids.contains)
    }
  }
}
