import TransitKit

/// Options that several commands take.
extension Option {
  static let project = Option("project", short: "p", value: "PROJECT", kind: .project, "The project, by name or id")
  static let type = Option("type", short: "t", value: "TYPE", kind: .type, TaskType.words.joined(separator: ", "))
  static let description = Option("description", short: "d", value: "TEXT", "The description; - reads standard input")
  static let priority = Option("priority", value: "PRIORITY", kind: .priority, Priority.words.joined(separator: ", "))
  static let assignee = Option("assignee", value: "NAME", "Who works on it")
  static let label = Option("label", value: "LABEL", kind: .label, repeats: true, "Add a label; can be repeated")
  static let blockedBy = Option(
    "blocked-by", value: "TASK", kind: .task, repeats: true, "Wait for another task; can be repeated")
  static let meta = Option("meta", value: "KEY=VALUE", repeats: true, "Set metadata; can be repeated")
  static let ofTasks = [project, type, description, priority, assignee, label, blockedBy, meta]

  static let all = Option("all", short: "a", "Include ended tasks and archived projects")
  static let limit = Option("limit", short: "n", value: "COUNT", "Show at most this many")
  static let at = Option("at", value: "REV|DATE", kind: .branch, "Look at a commit, or at this branch on a date")
  static let branches = Option("branches", "Overlay newer versions from other worktrees and unmerged branches")
  static let inProjects = Option(
    "project", short: "p", value: "PROJECT", kind: .project, repeats: true, "Only this project")
}

/// The filters of `list`, which `search` and `export` take too.
enum Filters {
  static let status = Option(
    "status", short: "s", value: "STATUS", kind: .status, repeats: true, "Only this status; done is the archive")
  static let type = Option("type", short: "t", value: "TYPE", kind: .type, repeats: true, "Only this type")
  static let label = Option("label", value: "LABEL", kind: .label, repeats: true, "Only with this label")
  static let priority = Option("priority", value: "PRIORITY", kind: .priority, repeats: true, "Only this priority")
  static let assignee = Option("assignee", value: "NAME", repeats: true, "Only this assignee; \"\" for nobody")
  static let meta = Option("meta", value: "KEY=VALUE", repeats: true, "Only with this metadata")
  static let since = Option("since", value: "DATE", "Only if the status changed since 2026-02-08, yesterday or 7d")
  static let ready = Option("ready", "Only what next could take: ready-for-implementation, unblocked, unassigned")
  static let blocked = Option("blocked", "Only tasks that wait for an active task")
  static let sort = Option("sort", value: "ORDER", kind: .order, "number, updated, created or priority")
  static let options = [
    .all, status, type, .inProjects, label, priority, assignee, meta, since, ready, blocked, sort, .limit,
  ]

  static func query(_ call: Invocation, includingAll: Bool = false) throws -> TaskQuery {
    guard !(call.has(ready) && call.has(blocked)) else {
      throw call.arguments.failure("No task is both --ready and --blocked. Give one.")
    }
    var query = call.has(ready) ? TaskQuery.ready() : TaskQuery()
    query.includesAll = includingAll || call.has(.all)
    if call.has(status) { query.statuses = try call.words(status) }
    if call.has(assignee) { query.assignees = call.arguments.all(assignee) }
    if call.has(blocked) { query.isBlocked = true }
    query.types = try call.words(type)
    query.priorities = try call.words(priority)
    query.labels = call.arguments.all(label)
    query.projects = call.arguments.all(.inProjects).map(ProjectReference.named)
    for (key, value) in try call.pairs(meta) { query.metadata[key, default: []].append(value) }
    query.since = try call.date(since)
    query.limit = try call.count(.limit)
    query.order = try call.word(sort).map(TaskOrder.init) ?? query.order
    return query
  }
}

extension Invocation {
  /// The changes that the options of `add` and `edit` ask for. An empty value clears.
  func taskEdit() throws -> TaskEdit {
    var edit = TaskEdit()
    edit.project = self[.project].map(ProjectReference.named)
    edit.type = try word(.type)
    if let priority = self[.priority] { edit.priority = .some(priority.isEmpty ? nil : try word(.priority)) }
    edit.assignee = self[.assignee]
    edit.clearsLabels = arguments.all(.label).contains("")
    edit.addedLabels = arguments.all(.label).filter { !$0.isEmpty }
    edit.clearsBlockers = arguments.all(.blockedBy).contains("")
    edit.addedBlockers = try tasks(.blockedBy)
    for (key, value) in try pairs(.meta) {
      edit.metadata[key] = value.nonEmpty
      if value.isEmpty { edit.removedMetadata.append(key) }
    }
    edit.description = try self[.description].map { try text($0, as: "description") }
    return edit
  }

  func tasks(_ option: Option) throws -> [TaskReference] {
    try arguments.all(option).flatMap { $0.pieces(separatedBy: ",") }.filter { !$0.isEmpty }.map {
      try TaskReference(parsing: $0)
    }
  }
}
