import TransitKit

/// The kanban board as JSON, for programs and for pages to draw.
package enum BoardJSON {
  /// The board's data.
  ///
  /// - Parameters:
  ///   - limit: The most tasks to give for a column.
  ///   - unfiltered: All the board's tasks, if the content has only some. A column's limit goes by these.
  ///   - whole: Gives a task with its long fields, for a page that has no other way to get them.
  package static func json(
    _ content: TaskBoard, title: String?, limit: Int = .max, among unfiltered: [TaskSummary]? = nil,
    whole: ((RecordID) throws -> JSON)? = nil
  ) rethrows -> JSON {
    let columns = try columns(of: content.tasks, in: content.context, limit: limit, among: unfiltered, whole: whole)
    let used = Set(content.tasks.map(\.projectID))
    let projects = content.projects.all.filter { !$0.isArchived || used.contains($0.id) }.map { project -> JSON in
      [
        "projectId": JSON(project.id), "name": .string(project.name), "color": .string(project.color.description),
        "olderCount": JSON(content.olderCounts[project.id] ?? 0),
      ]
    }
    return [
      "branch": JSON(title), "columns": .array(columns), "olderCount": JSON(content.olderCounts.values.reduce(0, +)),
      "projects": .array(projects),
    ]
  }

  /// Some cards in their columns, with the count of each.
  package static func columns(
    of tasks: [TaskSummary], in context: ListContext, limit: Int, among unfiltered: [TaskSummary]? = nil,
    whole: ((RecordID) throws -> JSON)? = nil
  ) rethrows -> [JSON] {
    let groups = Dictionary(grouping: tasks, by: \.status.word.column)
    return try context.workflow.columns.map { column -> JSON in
      let cards = try (groups[column.index] ?? []).prefix(limit).map {
        card(of: $0, in: context, fields: try whole?($0.id).object)
      }
      return [
        "name": .string(column.title), "shortName": .string(column.shortTitle),
        "count": JSON(groups[column.index]?.count ?? 0),
        "limit": JSON(column.limit), "overLimit": .bool(column.isOverLimit(among: unfiltered ?? tasks)),
        "estimate": JSON(groups[column.index]?.estimate), "statuses": JSON(column.statuses.map(\.rawValue)),
        "tasks": .array(cards),
      ]
    }
  }

  /// A task with what its card shows beyond its own fields.
  package static func card(of task: TaskSummary, in context: ListContext, fields: JSONObject? = nil) -> JSON {
    var object = fields ?? context.fields(of: task)
    object["waitingFor"] = context.waiting[task.id].map { JSON($0.map(\.handle)) }
    if let progress = context.subtaskProgress[task.id] { object["progress"] = progress.json }
    if task.checklistProgress.total > 0 { object["checklistProgress"] = task.checklistProgress.json }
    if context.awaitsPerson(task) { object["waiting"] = true }
    if task.isOverdue(on: context.today) { object["overdue"] = true }
    if task.isDeferred(on: context.today) { object["deferred"] = true }
    return .object(object)
  }
}
