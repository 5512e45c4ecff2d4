import TransitKit

extension Tool {
  private static let queryParameters =
    [.query, Parameter("search", .string, "Words; best match first")] + TaskField.filters.flatMap(filterParameters) + [
      Parameter("since", .string, "Last status change: a date, or 7d"),
      Parameter("active", .boolean, "Leave out ended tasks"),
      Parameter("ready", .boolean),
      Parameter("blocked", .boolean),
      Parameter("overdue", .boolean).unadvertised,
      Parameter("sort", .word(TaskOrder.Kind.words)),
      Parameter("limit", .integer, "Default 50"),
      Parameter("cursor", .string), .branches, .fields,
    ]

  /// A query can say what the keys of later fields do.
  private static func filterParameters(of field: TaskField) -> [Parameter] {
    field.isInFormat1 ? field.filterParameters : field.filterParameters.map(\.unadvertised)
  }

  static let queryTasks = Tool(
    name: "query_tasks", description: "List or search tasks, a page at a time. With no filter, every task.",
    parameters: queryParameters,
    effect: .reads
  ) { arguments, store in
    let input = try Input(arguments, for: queryParameters)
    var query = input["ready"] == true ? TaskQuery.ready() : TaskQuery()
    query.includesAll = input["active"] != true && input["ready"] != true
    try input.filter(&query)
    query.since = try input.string("since").map { try Timestamp(parsing: $0, now: store.options.now()) }
    query.isBlocked = input["blocked"]?.bool ?? query.isBlocked
    query.isOverdue = input["overdue"]?.bool
    query.order = try input.word("sort").map(TaskOrder.init) ?? query.order
    let limit = try input.limit(or: 50)
    let fields = try input.fields
    let words = input.string("search")?.trimmed.nonEmpty
    // The first page needs only its own tasks in order, and the one after them.
    if words == nil, input.string("cursor") == nil { query.limit = limit + 1 }
    return try store.read(at: input.viewpoint) { view in
      let found = try words.map { try view.search($0, within: query) }
      let (tasks, total) = try found.map { ($0, $0.count) } ?? view.countedTasks(matching: query)
      let start = try input.string("cursor").map { try position(of: $0, in: tasks) } ?? 0
      let page = Array(tasks[start...].prefix(limit))
      let end = start + page.count
      let json = try view.json(page, for: fields)
      return [
        "tasks": fields?.trim(json) ?? json, "total": JSON(total),
        "nextCursor": JSON(end < tasks.count ? "\(end):\(tasks[end].id.short)" : nil),
      ]
    }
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

extension Input {
  func limit(or usual: Int) throws -> Int {
    let limit = self["limit"]?.integer ?? usual
    guard (1...1000).contains(limit) else { throw TransitError.invalid("\"limit\" is \(limit). Expected 1 to 1000.") }
    return limit
  }
}
