import TransitIntents
import TransitKit

/// Tasks for a spreadsheet, and for reading.
package struct Export {
  private let tasks: [TaskRecord]
  private let comments: [RecordID: [TaskComment]]
  private let projects: ProjectDirectory

  package init(_ records: [ArchivedRecord]) {
    tasks = records.compactMap(\.record.task)
    comments = Dictionary(
      grouping: records.compactMap(\.record.comment).sorted { ($0.creationDate, $0.id) < ($1.creationDate, $1.id) },
      by: \.taskID)
    projects = ProjectDirectory(records.compactMap(\.record.project))
  }

  /// It starts with a byte order mark, without which Excel takes UTF-8 for Windows-1252.
  package var csv: String {
    let header = [
      "displayId", "name", "status", "type", "project", "priority", "assignee", "labels", "description", "creationDate",
      "lastStatusChangeDate",
      "completionDate", "blockedBy", "metadata", "comments", "taskId",
    ]
    let rows = tasks.map { task -> [String?] in
      let needsJSON = task.labels.contains { $0.utf8.contains(.comma) || $0.utf8.first == .openBracket }
      return [
        task.number.map(String.init), task.name, task.status.rawValue, task.type.rawValue,
        projects.name(of: task.projectID), task.priority?.rawValue,
        task.assignee, needsJSON ? JSON(task.labels).compactText : task.labels.joined(separator: ", "),
        task.description, task.creationDate.description,
        task.lastStatusChangeDate.description, task.completionDate?.description,
        task.blockedBy.map(\.description).joined(separator: ", "),
        JSON(task.metadata.mapValues(JSON.string)).plainText,
        comments[task.id].map { JSON.array($0.map(\.json)).compactText }, task.id.description,
      ]
    }
    return "\u{FEFF}" + CSV.line(header) + rows.map { CSV.line($0.map { $0 ?? "" }) }.joined()
  }

  package var markdown: String {
    let handles = Dictionary(tasks.map { ($0.id, $0.handle) }) { first, _ in first }
    let groups = Dictionary(grouping: tasks, by: \.projectID).sorted {
      (projects.name(of: $0.key), $0.key) < (projects.name(of: $1.key), $1.key)
    }
    var text = "# Tasks\n"
    for (project, tasks) in groups {
      text += "\n## \(Markdown.inline(projects.name(of: project)))\n"
      for task in tasks {
        let facts: [(String, String?)] =
          [
            ("Status", task.status.rawValue), ("Type", task.type.rawValue), ("Priority", task.priority?.rawValue),
            ("Assignee", task.assignee),
            ("Labels", task.labels.joined(separator: ", ").nonEmpty),
            ("Blocked by", task.blockedBy.map { handles[$0] ?? $0.short }.joined(separator: ", ").nonEmpty),
            ("Created", task.creationDate.civil.dateText), ("Ended", task.completionDate?.civil.dateText),
          ] + task.metadata.sorted { $0.key < $1.key }.map { ("Metadata " + $0.key, $0.value) }
        text += "\n### \(task.handle) \(Markdown.inline(task.name))\n\n"
        text += facts.compactMap { label, value in value.map { "- \(Markdown.inline(label)): \(Markdown.inline($0))\n" }
        }.joined()
        text += task.description.map { "\n" + Markdown.block($0.lines, language: "text", indent: 0) } ?? ""
        for comment in comments[task.id] ?? [] {
          text += "\nComment by \(Markdown.inline(comment.author)), \(comment.creationDate.civil.dateText):\n\n"
          text += Markdown.block(comment.text.lines, language: "text", indent: 0)
        }
      }
    }
    return text
  }
}
