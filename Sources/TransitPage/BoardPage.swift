import TransitIntents
import TransitKit
import TransitPresentation
import TransitReading

/// The board as a web page, and as the app that an MCP host shows in a chat. Both draw with the same script.
///
/// Task text reaches the page only as JSON, and the script puts it into the document only as text.
package enum BoardPage {
  /// The board's data.
  ///
  /// - Parameters:
  ///   - limit: The most tasks to give for a column.
  ///   - whole: Gives a task with its long fields, for a page that has no other way to get them.
  package static func json(
    _ content: TaskBoard, title: String?, limit: Int = .max, whole: ((RecordID) throws -> JSON)? = nil
  ) rethrows -> JSON {
    let groups = Dictionary(grouping: content.tasks) { BoardColumn($0.status) }
    let columns = try BoardColumn.allCases.map { column -> JSON in
      let tasks = try (groups[column] ?? []).prefix(limit).map { task -> JSON in
        var object = try whole?(task.id).object ?? content.context.fields(of: task)
        object["waitingFor"] = content.waiting[task.id].map { JSON($0.map(\.handle)) }
        if let progress = content.subtaskProgress[task.id] { object["progress"] = progress.json }
        if task.checklistProgress.total > 0 { object["checklistProgress"] = task.checklistProgress.json }
        if task.isOverdue(on: content.today) { object["overdue"] = true }
        if task.isDeferred(on: content.today) { object["deferred"] = true }
        return .object(object)
      }
      return [
        "name": .string(column.title), "shortName": .string(column.shortTitle),
        "count": JSON(groups[column]?.count ?? 0),
        "tasks": .array(tasks),
      ]
    }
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

  /// One self-contained, read-only page.
  package static func html(_ content: TaskBoard, in view: StoreView, title: String?) throws -> String {
    let data = try json(content, title: title) { try view.json(of: $0) }
    return document(data: data, script: PackageResources.page_js, kind: "page")
  }

  /// The MCP App. It holds no data, because a host may cache it.
  package static var app: String { document(data: .null, script: PackageResources.app_js, kind: "app") }

  private static func document(data: JSON, script: [UInt8], kind: String) -> String {
    let columns = BoardColumn.allCases.map { column -> JSON in
      [
        "statuses": JSON(column.statuses.map(\.rawValue)),
        "name": .string(column.title),
        "empty": .string(column.emptyText),
      ]
    }
    let rules: JSON = [
      "columns": .array(columns),
      "fields": .array(TaskField.undrawn.map { ["key": .string($0.key), "title": .string($0.title)] }),
      "links": JSON(TaskLink.Kind.allCases.reduce(into: [:]) { $0[$1.rawValue] = JSON([$1.title, $1.reverseTitle]) }),
      "flags": JSON(TaskStatus.allCases.reduce(into: [:]) { $0[$1.rawValue] = $1.flag.map(JSON.string) }),
      "types": JSON(
        TaskType.allCases.reduce(into: [:]) {
          $0[$1.rawValue] = .string("#" + String($1.color, width: 6, radix: 16))
        }),
    ]
    // Inside a script element only "<" can end it or open a comment.
    let embedded = JSON.object(["rules": rules, "board": data]).compactText.pieces(separatedBy: "<").joined(
      separator: "\\u003c")
    return """
      <!DOCTYPE html>
      <html lang="en" class="\(kind)">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
      <title>Transit</title>
      <style>
      \(String(bytes: PackageResources.board_css))</style>
      </head>
      <body>
      <noscript>This board needs JavaScript to draw itself. It loads nothing from the network.</noscript>
      <script type="application/json" id="data">\(embedded)</script>
      <script>
      \(String(bytes: PackageResources.board_js))
      \(String(bytes: script))</script>
      </body>
      </html>

      """
  }
}
