import TransitKit

/// Options that several commands take.
extension Option {
  static let description = TaskField.description.option
  static let all = Option("all", short: "a", "Include ended tasks and archived projects")
  static let limit = Option("limit", short: "n", value: "COUNT", "Show at most this many")
  static let at = Option("at", value: "REV|DATE", kind: .branch, "Look at a commit, or at this branch on a date")
  static let branches = Option("branches", "Overlay newer versions from other worktrees and unmerged branches")
  static let item = Option("item", value: "TEXT", repeats: true, "Add an item to the checklist; can be repeated")
  static let comment = Option(
    "comment", short: "m", value: "TEXT", "Leave a note in the same commit; - reads standard input")
  static let inProjects = TaskField.project.filterOption
}

/// The filters of `list`, which `search` and `export` take too.
enum Filters {
  static let since = Option(
    "since", value: "DATE", kind: .pastDate, "Only if the status changed since 2026-02-08, yesterday or 7d")
  static let ready = Option("ready", "Only what next could take: in a ready status, unblocked, unassigned")
  static let blocked = Option("blocked", "Only tasks that wait for an active task")
  static let overdue = Option("overdue", "Only active tasks that were due before today")
  static let mine = Option("mine", "Only tasks that are assigned to you, as --assignee @me")
  static let sort = Option(
    "sort", value: "ORDER", kind: .field(orOneOf: TaskOrder.Kind.words),
    "number, updated, created, priority, due, estimate or a field of your own")
  static let options =
    [.all] + TaskField.filters.map(\.filterOption) + [mine, since, ready, blocked, overdue, sort, .limit]

  /// For a command that leaves nothing out unasked.
  static let ofEveryTask =
    [Option("all", short: "a", "The default: ended tasks and archived projects count")] + options.dropFirst()
  /// For a command that takes only ready tasks.
  static let ofReadyTasks =
    [Option("all", short: "a", "Include archived projects")] + options.dropFirst().filter { $0.name != blocked.name }

  static func query(_ call: Invocation, includingAll: Bool = false, onlyReady: Bool = false) throws -> TaskQuery {
    let isReady = onlyReady || call.has(ready)
    guard !(isReady && call.has(blocked)) else {
      throw call.arguments.failure("No task is both --ready and --blocked. Give one.")
    }
    var query = isReady ? TaskQuery.ready() : TaskQuery()
    query.includesAll = includingAll || call.has(.all)
    try call.filter(&query)
    if call.has(mine) {
      query.assignees =
        query.assignees.filter { _ in call.has(TaskField.assignee.filterOption) } + [try call.store.actor()]
    }
    if call.arguments.command.operands.first?.kind == .query {
      query.expression = try TaskQuery(parsing: call.queryText(of: call.operands)).expression
    }
    if call.has(blocked) { query.isBlocked = true }
    if call.has(overdue) { query.isOverdue = true }
    query.since = try call.date(since)
    query.limit = try call.count(.limit)
    query.order = call[sort].map { TaskOrder(given: $0) } ?? query.order
    return query
  }
}
