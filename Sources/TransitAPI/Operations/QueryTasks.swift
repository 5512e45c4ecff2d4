import TransitKit

package struct QueryTasks: ReadOperation {
  package struct Output {
    package let tasks: [TaskSummary]
    /// How many match, which is more than the tasks where there is a limit.
    package let total: Int
    /// For a tree, how deep each task is.
    package var depths: [Int]?
    package var groups: [TaskGroup]?
    fileprivate var nextCursor: String?
  }

  package static let signature = Signature(
    "query-tasks", "List or search tasks, a page at a time. With no filter, every task.",
    takes: [.query, Parameter("search", .string, "Words; best match first")] + TaskField.filters.flatMap(parameters) + [
      Parameter("since", .string, "Last status change: a date, or 7d"),
      Parameter("active", .boolean, "Leave out ended tasks"), Parameter("ready", .boolean),
      Parameter("blocked", .boolean), Parameter("overdue", .boolean).unadvertised,
      Parameter("sort", .ownWord { TaskOrder.Kind.words + $0.fields.map(\.name) }),
      Parameter("limit", .integer, "Default 50"),
      Parameter("cursor", .string), Parameter("paged", .boolean).unadvertised, .branches, .fields,
    ], effect: .reads, tool: .init(fixedInput: ["paged": true]))

  package let viewpoint: Viewpoint
  /// What to search for. The best match then comes first.
  package var words: String?
  /// Whether each task's subtasks come below it.
  package var isTree = false
  /// The name of the field to group by.
  package var grouping: String?
  private var query: TaskQuery
  private var since: String?
  private var limit: Int?
  private var cursor: String?
  /// Whether the JSON also says how many tasks there are, and where the next page starts.
  private var isPaged = false

  package init(_ query: TaskQuery, from viewpoint: Viewpoint = .workingFiles) {
    self.query = query
    self.viewpoint = viewpoint
  }

  package init(_ input: Input) throws {
    self.init(input["ready"] == true ? TaskQuery.ready() : TaskQuery(), from: input.viewpoint)
    query.includesAll = input["active"] != true && input["ready"] != true
    try input.filter(&query)
    query.isBlocked = input["blocked"]?.bool ?? query.isBlocked
    query.isOverdue = input["overdue"]?.bool
    query.order = input.string("sort").map { TaskOrder(given: $0, strictly: true) } ?? query.order
    since = input.string("since")
    words = input.string("search")?.trimmed.nonEmpty
    cursor = input.string("cursor")
    isPaged = input["paged"] == true
    limit = try input.limit() ?? (isPaged ? 50 : nil)
    // The first page needs only its own tasks in order, and the one after them.
    if words == nil, cursor == nil { query.limit = limit.map { $0 + 1 } }
  }

  package var readsClaims: Bool { query.keepsToUnclaimed }

  package func answer(from view: StoreView) throws -> Output {
    var query = query
    query.since = try since.map { try Timestamp(parsing: $0, now: view.time) } ?? query.since
    if isTree, case let rows = try view.tree(matching: query).rows {
      return Output(tasks: rows.map(\.task), total: rows.count, depths: rows.map(\.depth))
    }
    let found = try words.map { try view.search($0, within: query) }
    let (tasks, total) = try found.map { ($0, $0.count) } ?? view.countedTasks(matching: query)
    let start = try cursor.map { try Self.position(of: $0, in: tasks) } ?? 0
    let page = limit == nil && start == 0 ? tasks : Array(tasks[start...].prefix(limit ?? .max))
    let end = start + page.count
    return Output(
      tasks: page, total: total, groups: try grouping.map { try view.groups(of: page, byName: $0) },
      nextCursor: end < tasks.count ? "\(end):\(tasks[end].id.short)" : nil)
  }

  package func json(of output: Output, in view: StoreView, for fields: FieldSelection?) throws -> JSON {
    if let groups = output.groups {
      return .array(
        try groups.map {
          [
            "group": JSON($0.value), "count": JSON($0.tasks.count), "estimate": JSON($0.tasks.estimate),
            "tasks": try view.json($0.tasks, for: fields),
          ]
        })
    }
    let json = try view.json(output.tasks, for: fields)
    return isPaged ? ["tasks": json, "total": JSON(output.total), "nextCursor": JSON(output.nextCursor)] : json
  }

  /// A query can say what the keys of later fields do.
  private static func parameters(of field: TaskField) -> [Parameter] {
    field.isInFormat1 ? field.filterParameters : field.filterParameters.map(\.unadvertised)
  }

  /// A cursor names the next task as well as its place, so that a page still starts there when others have moved.
  private static func position(of cursor: String, in tasks: [TaskSummary]) throws -> Int {
    guard let (place, id) = cursor.cut(at: ":"), let offset = Int(place), offset >= 0, let prefix = IDPrefix(id) else {
      throw TransitError.invalid(
        "The cursor \(cursor.quoted) is not one that query_tasks gave. Pass nextCursor as it is.")
    }
    return tasks.firstIndex { prefix.matches($0.id) } ?? min(offset, tasks.count)
  }
}
