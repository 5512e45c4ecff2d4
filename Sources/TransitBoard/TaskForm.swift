import TransitKit

/// A task's fields as text for a person to edit, in an editor or on the board.
///
/// Only what the person changed becomes the edit, so it never overwrites what someone else changed meanwhile.
package struct TaskForm: Sendable, Equatable {
  package enum Key: String, CaseIterable, Sendable {
    case name, status, type, project, priority, assignee, labels
    case blockers = "blocked-by"
  }

  package var values: [Key: String]
  package var description: String
  package var metadata: [String: String]
  private let labels: [String]

  package init(_ detail: TaskDetail, projects: ProjectDirectory) {
    let task = detail.task
    let blockers = task.blockedBy.map { id in detail.blockers.first { $0.id == id }?.handle ?? id.short }
    values = [
      .name: task.name, .status: task.status.rawValue, .type: task.type.rawValue,
      .project: projects.name(of: task.projectID),
      .priority: task.priority?.rawValue ?? "", .assignee: task.assignee ?? "",
      .labels: task.labels.joined(separator: ", "),
      .blockers: blockers.joined(separator: ", "),
    ].mapValues(\.printable.trimmed)
    description = task.description ?? ""
    metadata = task.metadata
    labels = task.labels
  }

  /// The edit that takes this form to a changed copy of it.
  package func edit(to new: TaskForm) throws -> TaskEdit {
    func changed(_ key: Key) -> String? { new.values[key].flatMap { $0.trimmed == values[key] ? nil : $0.trimmed } }
    func items(_ text: String?) -> [String] {
      (text ?? "").pieces(separatedBy: ",").map(\.trimmed).filter { !$0.isEmpty }
    }
    func difference(_ key: Key) -> (added: [String], removed: [String]) {
      let before = items(values[key])
      let after = items(changed(key) ?? values[key])
      return (after.filter { !before.contains($0) }, before.filter { !after.contains($0) })
    }
    var edit = TaskEdit()
    edit.name = changed(.name)
    edit.assignee = changed(.assignee)
    edit.project = changed(.project).map(ProjectReference.named)
    edit.status = try changed(.status).map { try TaskStatus(parsing: $0) }
    edit.type = try changed(.type).map { try TaskType(parsing: $0) }
    if let priority = changed(.priority) {
      edit.priority = .some(priority.isEmpty ? nil : try Priority(parsing: priority))
    }
    let (newLabels, goneLabels) = difference(.labels)
    // A label with a comma in it reads as two, and goes if either does.
    edit.addedLabels = newLabels
    edit.removedLabels = labels.filter { items($0.printable).contains(where: goneLabels.contains) }
    edit.addedBlockers = try difference(.blockers).added.map { try TaskReference(parsing: $0) }
    edit.removedBlockers = try difference(.blockers).removed.map { try TaskReference(parsing: $0) }
    edit.description = new.description == description ? nil : new.description
    edit.metadata = new.metadata.filter { metadata[$0.key] != $0.value }
    edit.removedMetadata = metadata.keys.filter { new.metadata[$0] == nil }
    return edit
  }

  /// The metadata that fits on a line of the editor's text. The rest is left as it is.
  private var plainMetadata: [String: String] {
    metadata.filter { key, value in !key.contains("=") && [key, value].allSatisfy { $0 == $0.printable.trimmed } }
  }

  /// The form as a file for an editor.
  package var text: String {
    let fields =
      Key.allCases.map { "\($0.rawValue): \(values[$0] ?? "")" }
      + plainMetadata.sorted { $0.key < $1.key }.map { "meta: \($0)=\($1)" }
    let help = [
      "# Lists take commas. Add metadata as \"meta: KEY=VALUE\". The description is all that follows the dashes.",
      "---",
    ]
    return (fields + help + [description]).joined(separator: "\n") + "\n"
  }

  /// The edit that a saved file asks for. An empty file asks for none.
  package func edit(reading text: String) throws -> TaskEdit {
    guard !text.trimmed.isEmpty else { return TaskEdit() }
    var new = self
    for key in plainMetadata.keys { new.metadata[key] = nil }
    let lines = text.lines
    guard let rule = lines.firstIndex(where: { $0.trimmed == "---" }) else {
      throw TransitError.invalid("The line \"---\" between the fields and the description is missing.")
    }
    for (index, line) in lines[..<rule].enumerated() where !line.trimmed.isEmpty && !line.hasPrefix("#") {
      let (name, value) = line.cut(at: ":") ?? (line, "")
      if name.looseKey == "meta", let (key, value) = value.cut(at: "=") {
        new.metadata[key.trimmed] = value.trimmed
      } else if let key = Key.allCases.first(where: { $0.rawValue.looseKey == name.looseKey }) {
        new.values[key] = value
      } else {
        let names = Key.allCases.map(\.rawValue)
        throw TransitError.invalid(
          "Line \(index + 1), \(line.quoted), is not a field.\(Suggestion.sentence(for: name, among: names))")
      }
    }
    // An editor that turned every line end into CRLF has not changed the description.
    let body = lines[(rule + 1)...].map {
      lines[rule].utf8.last == .carriageReturn ? $0.removingSuffix("\r") ?? $0 : $0
    }.joined(
      separator: "\n")
    new.description = body.removingSuffix("\n") ?? body
    return try edit(to: new)
  }
}
