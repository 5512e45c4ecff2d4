/// One thing that happened to a record, for a front end to put into words.
package enum Happening: Sendable, Hashable {
  case added(summary: String)
  case removed
  /// A value changed. Nil is no value.
  case value(label: String, from: String?, to: String?)
  /// Long text changed. Each line starts with `+`, `-` or a space; `…` stands for unchanged lines.
  case text(label: String, lines: [String])
  case comment(verb: String, author: String, text: String)

  /// The happening on one line.
  package var phrase: String {
    switch self {
    case .added(let summary): "added (\(summary))"
    case .removed: "removed"
    case .value(let label, let from, let to):
      "\(label): \(from?.shortened(to: 200) ?? "none") → \(to?.shortened(to: 200) ?? "none")"
    case .text(let label, _): "\(label) edited"
    case .comment(let verb, let author, _): "\(verb) by \(author)"
    }
  }
}

extension StoreDiff {
  /// All that happened, on one line.
  package var summary: String {
    let ofTasks = tasks.map { "\($0.task.handle) " + happenings(to: $0).map(\.phrase).joined(separator: ", ") }
    let others =
      (otherChanges.flatMap(happenings(in:)) + (workflowChange.map { [$0] } ?? [])).map(\.phrase)
      + changedViews.map { "the view " + $0 }
    return (ofTasks + others).joined(separator: "; ")
  }

  package func happenings(to task: TaskChange) -> [Happening] {
    (task.change.map(happenings(in:)) ?? [])
      + task.comments.compactMap { change in
        let verb = change.old == nil ? "comment" : change.new == nil ? "deleted a comment" : "edited a comment"
        return change.latest.comment.map { .comment(verb: verb, author: $0.author, text: $0.text) }
      }
  }

  package func happenings(in change: RecordChange) -> [Happening] {
    guard let new = change.new else { return [.removed] }
    var fields = change.fields
    var happenings: [Happening] = []
    if change.old == nil {
      happenings.append(.added(summary: facts(of: new).joined(separator: ", ")))
      let stated = ["displayId", "name", "status", "type", "projectId", "archived"].map(StoredField.key)
      fields.removeAll { stated.contains($0.field) }
    }
    return happenings
      + fields.map { field in
        guard field.field.isProse else {
          return .value(
            label: field.field.label, from: text(field.from, of: field.field), to: text(field.to, of: field.field))
        }
        let sides = [field.from, field.to].map { field.field.text(of: $0)?.lines ?? [] }
        return .text(label: field.field.label, lines: Self.unified(sides[0], sides[1]))
      }
  }

  private func facts(of record: AnyRecord) -> [String] {
    switch record {
    case .task(let task):
      [TaskField.type, .status, .project].compactMap { field in field.text(task.values[field]) { names[$0] ?? "" } }
    case .milestone(let milestone): ["milestone", milestone.status.rawValue, names[milestone.projectID] ?? ""]
    case .sprint(let sprint): ["sprint", "\(sprint.startDate) to \(sprint.endDate)"]
    case .project, .comment: ["project"]
    }
  }

  private func text(_ value: JSON, of field: StoredField) -> String? {
    if let taskField = field.taskField, value != .null, value != [] {
      if taskField == .verification, let verification = Verification(line: value.string) { return verification.summary }
      if taskField == .attachments {
        return value.array?.compactMap(\.string).map { Attachment(line: $0)?.name ?? $0 }.sortedSet.joined(
          separator: ", ")
      }
      // History keeps the words of its time.
      if case .word = taskField.kind { return field.text(of: value) }
      return taskField.text(stored: value) { names[$0] ?? $0.short } ?? field.text(of: value)
    }
    if value == [] { return nil }
    switch field {
    case .key("result") where value.object != nil: return "closed"
    case .key("displayId"): return value.integer.map(workflow.handle)
    case .key("superseded"):
      return value.object?.members.map {
        "\($0.key) \(($0.value.array ?? []).map { $0.string?.quoted ?? "no value" }.joined(separator: ", "))"
      }
      .joined(separator: "; ")
    default: return field.text(of: value)
    }
  }

  /// The changed lines, with one line of context on each side.
  static func unified(_ old: [String], _ new: [String]) -> [String] {
    var lines: [String] = []
    var shown: Int = 0
    let hunks = LineDiff.hunks(from: old, to: new)
    for (index, hunk) in hunks.enumerated() {
      let start = max(shown, hunk.range.lowerBound - 1)
      let end = min(hunk.range.upperBound + 1, index + 1 < hunks.count ? hunks[index + 1].range.lowerBound : old.count)
      if start > shown { lines.append("…") }
      lines += old[start..<hunk.range.lowerBound].map { " " + $0 } + old[hunk.range].map { "-" + $0 }
      lines += hunk.lines.map { "+" + $0 } + old[hunk.range.upperBound..<end].map { " " + $0 }
      shown = end
    }
    return lines + (shown < old.count ? ["…"] : [])
  }
}

extension StoredField {
  fileprivate var label: String { self == .key("displayId") ? "number" : taskField?.title.lowercased() ?? name }
}
