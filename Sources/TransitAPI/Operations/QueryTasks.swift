import TransitKit

struct QueryTasks: ReadOperation {
  static let signature = Signature(
    "query-tasks", "List or search tasks, a page at a time. With no filter, every task.",
    takes: [.query, Parameter("search", .string, "Words; best match first")] + TaskField.filters.flatMap(parameters) + [
      Parameter("since", .string, "Last status change: a date, or 7d"),
      Parameter("active", .boolean, "Leave out ended tasks"), Parameter("ready", .boolean),
      Parameter("blocked", .boolean), Parameter("overdue", .boolean).unadvertised,
      Parameter("sort", .word(TaskOrder.Kind.words)), Parameter("limit", .integer, "Default 50"),
      Parameter("cursor", .string), Parameter("paged", .boolean).unadvertised, .branches, .fields,
    ], effect: .reads, tool: .init(fixedInput: ["paged": true]))

  let viewpoint: Viewpoint
  private var query: TaskQuery
  private let since: String?
  private let words: String?
  private let limit: Int?
  private let cursor: String?
  /// Whether the output also says how many tasks there are, and where the next page starts.
  private let isPaged: Bool

  init(_ input: Input) throws {
    viewpoint = input.viewpoint
    query = input["ready"] == true ? TaskQuery.ready() : TaskQuery()
    query.includesAll = input["active"] != true && input["ready"] != true
    try input.filter(&query)
    query.isBlocked = input["blocked"]?.bool ?? query.isBlocked
    query.isOverdue = input["overdue"]?.bool
    query.order = try input.word("sort").map(TaskOrder.init) ?? query.order
    since = input.string("since")
    words = input.string("search")?.trimmed.nonEmpty
    cursor = input.string("cursor")
    isPaged = input["paged"] == true
    limit = try input.limit() ?? (isPaged ? 50 : nil)
    // The first page needs only its own tasks in order, and the one after them.
    if words == nil, cursor == nil { query.limit = limit.map { $0 + 1 } }
  }

  func json(from view: StoreView, for fields: FieldSelection?) throws -> JSON {
    var query = query
    query.since = try since.map { try Timestamp(parsing: $0, now: view.time) }
    let found = try words.map { try view.search($0, within: query) }
    let (tasks, total) = try found.map { ($0, $0.count) } ?? view.countedTasks(matching: query)
    let start = try cursor.map { try Self.position(of: $0, in: tasks) } ?? 0
    let page = Array(tasks[start...].prefix(limit ?? .max))
    let json = try view.json(page, for: fields)
    guard isPaged else { return json }
    let end = start + page.count
    return [
      "tasks": json, "total": JSON(total),
      "nextCursor": JSON(end < tasks.count ? "\(end):\(tasks[end].id.short)" : nil),
    ]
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

struct GetTask: ReadOperation {
  static let signature = Signature(
    "get-task", "A whole task, with its comments.", takes: [.task, .branches, .fields], effect: .reads,
    tool: .init(hasApp: true))

  let viewpoint: Viewpoint
  private let task: TaskReference

  init(_ input: Input) throws {
    viewpoint = input.viewpoint
    task = try input.task
  }

  func read(_ store: TaskStore, _ body: (StoreView) throws -> JSON) throws -> JSON {
    try store.look(at: task, from: viewpoint, body)
  }

  func json(from view: StoreView, for fields: FieldSelection?) throws -> JSON { try view.json(of: task, for: fields) }
}

struct ShowBoard: StoreOperation {
  static let signature = Signature(
    "show-board", "The kanban board: five columns, with handoffs on top.",
    takes: [
      Parameter("project", .oneOrMore(.string)), Parameter("limit", .integer, "Per column; default 15"), .branches,
    ],
    effect: .reads, tool: .init(hasApp: true))

  private let viewpoint: Viewpoint
  private let projects: [ProjectReference]
  private let limit: Int

  init(_ input: Input) throws {
    viewpoint = input.viewpoint
    projects = input.strings("project").map(ProjectReference.named)
    limit = try input.limit() ?? 15
  }

  func run(on store: TaskStore) throws -> TaskBoard { try store.read(at: viewpoint) { try $0.board(of: projects) } }

  func json(of board: TaskBoard, on store: TaskStore, for fields: FieldSelection?) -> JSON {
    BoardJSON.json(board, title: store.branchHint, limit: limit)
  }
}
