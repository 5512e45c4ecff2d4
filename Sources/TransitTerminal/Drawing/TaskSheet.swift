import TransitAPI
import TransitKit

/// Everything about one task, as `show` prints it and the board's detail view scrolls it.
package struct TaskSheet: Sendable {
  package let detail: TaskDetail
  package let projects: ProjectDirectory
  package let branch: String?
  let today: CalendarDay
  package var background = TaskBackground()
  package var claim: Claim?
  /// The number of the checklist item to highlight.
  var selectedItem: Int?

  package init(_ reference: TaskReference, in view: StoreView) throws {
    detail = try view.detail(of: reference)
    projects = view.projects
    today = view.today
    branch = view.branches[detail.task.id]
  }

  /// - Parameter width: Where to wrap; nil leaves text as it was written, as a program that reads it wants.
  package func lines(width: Int?, palette: Palette) -> [Line] { layout(width: width, palette: palette).lines }

  /// The same, with the rows that each checklist item takes.
  func layout(width: Int?, palette: Palette) -> (lines: [Line], itemRows: [Range<Int>]) {
    let task = detail.task
    let factRows = facts(in: palette).map { label, value in [Line(label + ":", .dim), value] }
    var lines = title(width: width) + [Line()] + table(factRows)
    let isOnlyChecklist = task.description?.lines.count == task.checklist.count
    if !isOnlyChecklist, let description = task.description {
      lines += section("Description", formatted(description, indent: 2, width: width))
    }
    for field in TaskField.undrawn where field.entry.merge == .byLine {
      guard let text = task.values[field].text else { continue }
      lines += section(field.title, formatted(text, indent: 2, width: width))
    }

    let items = checklist(width: width)
    lines += section("Checklist \(task.summary.checklistProgress)", Array(items.joined()))
    var itemRows: [Range<Int>] = []
    for item in items {
      let start = itemRows.last?.upperBound ?? lines.count - items.joined().count
      itemRows.append(start..<start + item.count)
    }

    lines += section("Subtasks \(detail.progress)", subtasks(width: width))
    lines += section("Attachments", table(task.attachments.map(\.cells), indent: 2))
    lines += section("Metadata", metadata(width: width))
    lines += section("Superseded (lost a merge; kept until the field is next edited)", superseded(width: width))
    lines += section("Comments", comments(width: width))
    lines += section("Commits", table(background.commits.map(\.codeCells), indent: 2))
    lines += section("Files", abridged(background.files.map { Line("  " + $0) }))
    lines += section(
      "To do in the code", abridged(table(background.todos.map { [Line($0.place, .dim), Line($0.text)] }, indent: 2)))
    return (lines, itemRows)
  }

  private func section(_ title: String, _ body: [Line]) -> [Line] {
    body.isEmpty ? [] : [Line(), Line(title, .bold)] + body
  }

  private func prose(_ text: String, indent: Int, width: Int?, style: Style = .plain) -> [Line] {
    text.wrapped(to: width.map { $0 - indent } ?? .max).map { .spaces(indent) + Line($0, style) }
  }

  /// Markdown, drawn as such if there is a width.
  private func formatted(_ text: String, indent: Int, width: Int?) -> [Line] {
    guard let width else { return prose(text, indent: indent, width: nil) }
    return MarkdownLines.lines(of: text, width: width - indent).map { .spaces(indent) + $0 }
  }

  private func title(width: Int?) -> [Line] {
    let (number, numberStyle) = Theme.number(detail.task.summary)
    var lines = prose(detail.task.name.printable, indent: number.cells + 2, width: width, style: .bold)
    lines[0] = Line(number, numberStyle) + lines[0].slice(number.cells..<Int.max)
    return lines
  }

  private func metadata(width: Int?) -> [Line] {
    let own = detail.task.summary.ownFields
    let metadata = detail.task.metadata.filter { own[$0.key] == nil }
    let keyWidth = min(24, metadata.keys.map(\.printable.cells).max() ?? 0)
    return metadata.sorted { $0.key.precedes($1.key) }.flatMap { key, value -> [Line] in
      let label = Line("  " + key, .dim)
      let lines = prose(value, indent: keyWidth + 4, width: width)
      guard label.width <= keyWidth + 2 else { return [label] + lines }
      return [label + lines[0].slice(label.width..<Int.max)] + lines.dropFirst()
    }
  }

  private func superseded(width: Int?) -> [Line] {
    detail.task.losers.shown.flatMap { field, values in
      [Line("  " + field, .dim)] + values.flatMap { prose($0, indent: 4, width: width) }
    }
  }

  private func comments(width: Int?) -> [Line] {
    detail.comments.flatMap { comment -> [Line] in
      let author = Line(comment.author, Style(color: .cyan))
      let date =
        Line("  " + comment.creationDate.localText, .dim)
        + Line(comment.kind.map { "  " + $0.rawValue } ?? "", Style(color: .amber))
        + Line(detail.origin(of: comment).map { "  on " + $0.handle } ?? "", .dim)
        + Line((comment.editDate == nil ? "  " : "  edited  ") + comment.id.short, .dim)
      let losers = comment.losers.shown.flatMap { field, values in
        [Line("    Superseded " + field, .dim)] + values.flatMap { prose($0, indent: 6, width: width) }
      }
      return ["  " + author + date] + formatted(comment.text, indent: 4, width: width) + losers
    }
  }

  private func abridged(_ lines: [Line]) -> [Line] {
    let most = 20
    return lines.count <= most + 1 ? lines : lines.prefix(most) + [Line("  and \(lines.count - most) more", .dim)]
  }

  /// The items with the numbers that tick them.
  private func checklist(width: Int?) -> [[Line]] {
    let items = detail.task.checklist
    let indent = String(items.count).count + 8
    return zip(1..., items).map { number, item in
      let isSelected = number == selectedItem
      let box = Line(item.isDone ? "[x]" : "[ ]", isSelected ? Style(.reverse) : .plain)
      let label =
        Line("\(isSelected ? "›" : " ") \(number)", isSelected ? .bold : .dim).fitted(to: indent - 4) + box + " "
      let rows = item.text.wrapped(to: width.map { $0 - indent } ?? .max).map { Line($0, item.isDone ? .dim : .plain) }
      return rows.enumerated().map { ($0 == 0 ? label : .spaces(indent)) + $1 }
    }
  }

  private func subtasks(width: Int?) -> [Line] {
    let rows = detail.subtasks.map {
      [Line($0.handle, .bold), Line($0.status.rawValue, Theme.style(of: $0.status)), Line($0.name)]
    }
    return table(rows, indent: 2).map { $0.clipped(to: width ?? .max) }
  }
}

extension Attachment {
  package var cells: [Line] { [Line(name), Line(sizeText, .dim), Line(type, .dim)] }
}
