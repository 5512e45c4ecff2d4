import TransitKit
import TransitPresentation
import TransitReading
import TransitTerminal

/// Everything about one task, as `show` prints it and the board's detail view scrolls it.
package struct TaskSheet: Sendable {
  package let detail: TaskDetail
  package let projects: ProjectDirectory
  package let branch: String?
  private let today: CalendarDay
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
    func prose(_ text: String, indent: Int, _ style: Style = .plain) -> [Line] {
      text.wrapped(to: width.map { $0 - indent } ?? .max).map { .spaces(indent) + Line($0, style) }
    }
    func formatted(_ text: String, indent: Int) -> [Line] {
      guard let width else { return prose(text, indent: indent) }
      return MarkdownLines.lines(of: text, width: width - indent).map { .spaces(indent) + $0 }
    }
    func section(_ title: String, _ body: [Line]) -> [Line] { body.isEmpty ? [] : [Line(), Line(title, .bold)] + body }
    let (number, numberStyle) = Theme.number(task.summary)
    var title = prose(task.name.printable, indent: number.cells + 2, .bold)
    title[0] = Line(number, numberStyle) + title[0].slice(number.cells..<Int.max)

    let keyWidth = min(24, task.metadata.keys.map(\.printable.cells).max() ?? 0)
    let metadata = task.metadata.sorted { $0.key.precedes($1.key) }.flatMap { key, value -> [Line] in
      let label = Line("  " + key, .dim)
      let lines = prose(value, indent: keyWidth + 4)
      guard label.width <= keyWidth + 2 else { return [label] + lines }
      return [label + lines[0].slice(label.width..<Int.max)] + lines.dropFirst()
    }
    let superseded = task.superseded.sorted { $0.key < $1.key }.flatMap { field, values in
      [Line("  " + field, .dim)] + values.flatMap { prose($0, indent: 4) }
    }
    let comments = detail.comments.flatMap {
      ["  " + Line($0.author, Style(color: .cyan)) + Line("  " + $0.creationDate.localText, .dim)]
        + formatted($0.text, indent: 4)
    }
    let mentions = background.commits.map {
      [Line(String($0.commit.prefix(7)), Style(color: .amber)), Line($0.date.local.dateText, .dim), Line($0.subject)]
    }
    var lines = title + [Line()] + table(facts(in: palette).map { [Line($0.0 + ":", .dim), $0.1] })
    let isOnlyChecklist = task.description?.lines.count == task.checklist.count
    lines += section("Description", isOnlyChecklist ? [] : task.description.map { formatted($0, indent: 2) } ?? [])
    for field in TaskField.undrawn where field.entry.merge == .byLine {
      lines += section(field.title, task.values[field].text.map { formatted($0, indent: 2) } ?? [])
    }
    let items = checklist(width: width)
    lines += section("Checklist \(task.summary.checklistProgress)", Array(items.joined()))
    var itemRows: [Range<Int>] = []
    for item in items {
      let start = itemRows.last?.upperBound ?? lines.count - items.joined().count
      itemRows.append(start..<start + item.count)
    }
    lines += section("Subtasks \(detail.progress)", subtasks(width: width)) + section("Metadata", metadata)
    lines += section("Superseded (lost a merge; kept until the field is next edited)", superseded)
    lines += section("Comments", comments) + section("Commits", table(mentions, indent: 2))
    return (lines, itemRows)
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

  private static func line(_ other: TaskSummary?, id: RecordID, active: Style = .plain) -> Line {
    guard let other else { return Line("\(id.short) (not on this branch)") }
    return Line("\(other.handle) \(other.name) (\(other.status.rawValue))", other.status.isTerminal ? .dim : active)
  }

  private var planningFacts: [(String, Line)] {
    let task = detail.task
    var facts: [(String, Line)] = []
    if let id = task.milestoneID {
      facts.append(("Milestone", Line(detail.milestone?.name ?? "\(id.short) (not on this branch)")))
    }
    if let day = task.dueDate {
      let mark = task.summary.isOverdue(on: today) ? Line("  ! overdue", Style(.bold, color: .red)) : ""
      facts.append(("Due", Line(day.description) + mark))
    }
    if let day = task.deferDate { facts.append(("Deferred to", Line(day.description))) }
    if let id = task.parentID { facts.append(("Parent", Self.line(detail.parent, id: id))) }
    if let issue = task.issueName { facts.append(("Issue", Line(issue))) }
    return facts
  }

  private var relations: [(String, Line)] {
    var facts = detail.blockers.map {
      ($0.status.isTerminal ? "Waited for" : "Waits for", Self.line($0, id: $0.id, active: Style(color: .red)))
    }
    facts += detail.task.blockedBy.filter { detail.named[$0] == nil }.map { ("Blocker", Self.line(nil, id: $0)) }
    facts += detail.blocks.map { ("Blocks", Self.line($0, id: $0.id)) }
    facts += detail.links.map { ($0.kind.title, Self.line($0.task, id: $0.taskID)) }
    return facts + detail.linkedFrom.map { ($0.kind.reverseTitle, Self.line($0.task, id: $0.taskID)) }
  }

  private func facts(in palette: Palette) -> [(String, Line)] {
    let task = detail.task
    var facts: [(String, Line)] = [
      (
        "Status",
        Line(task.status.rawValue, Theme.style(of: task.status))
          + Line("  since " + task.lastStatusChangeDate.localText, .dim)
      )
    ]
    func add(_ label: String, _ text: String?) { if let text { facts.append((label, Line(text))) } }
    add("Abandoned from", background.abandonedFrom?.rawValue)
    add("Branch", branch)
    facts.append(("Type", palette.hasColor ? Theme.badge(task.type, in: palette) : Line(task.type.rawValue)))
    facts.append(
      ("Project", Line(projects.name(of: task.projectID), Theme.style(of: projects.color(of: task.projectID)))))
    add("Priority", task.priority?.rawValue)
    add("Assignee", task.assignee)
    add(claim?.state == .lapsed ? "Lease ran out" : "Lease until", claim?.expires?.localText)
    if let claim, claim.holder != task.assignee { add("Claimed by", claim.holder) }
    if claim?.isConfirmed == false { add("Claim", "not confirmed") }
    add("Labels", task.labels.joined(separator: ", ").nonEmpty)
    for (field, word) in task.values.unknownWords { add("Unknown \(field.entry.noun)", word) }
    for field in TaskField.undrawn where field.entry.merge != .byLine {
      add(field.title, field.text(task.values[field], naming: \.short))
    }
    facts += planningFacts + relations
    add("Created", task.creationDate.localText)
    add("Ended", task.completionDate?.localText)
    add("Formerly", task.formerNumbers.map { "T-\($0)" }.joined(separator: ", ").nonEmpty)
    facts.append(("Id", Line(task.id.description, .dim)))
    return facts
  }
}
