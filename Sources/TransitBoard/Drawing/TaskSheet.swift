import TransitKit
import TransitPresentation
import TransitReading
import TransitTerminal

/// Everything about one task, as `show` prints it and the board's detail view scrolls it.
package struct TaskSheet: Sendable {
  package let detail: TaskDetail
  package let projects: ProjectDirectory
  package let branch: String?
  package var background = TaskBackground()

  package init(_ reference: TaskReference, in view: StoreView) throws {
    detail = try view.detail(of: reference)
    projects = view.projects
    branch = view.branches[detail.task.id]
  }

  /// - Parameter width: Where to wrap; nil leaves long lines whole, as a program that reads them wants.
  package func lines(width: Int?, palette: Palette) -> [Line] {
    let task = detail.task
    func prose(_ text: String, indent: Int, _ style: Style = .plain) -> [Line] {
      text.wrapped(to: width.map { $0 - indent } ?? .max).map { .spaces(indent) + Line($0, style) }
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
        + prose($0.text, indent: 4)
    }
    let mentions = background.commits.map {
      [Line(String($0.commit.prefix(7)), Style(color: .amber)), Line($0.date.local.dateText, .dim), Line($0.subject)]
    }
    var lines = title + [Line()] + table(facts(in: palette).map { [Line($0.0 + ":", .dim), $0.1] })
    lines += section("Description", task.description.map { prose($0, indent: 2) } ?? []) + section("Metadata", metadata)
    lines += section("Superseded (lost a merge; kept until the field is next edited)", superseded)
    return lines + section("Comments", comments) + section("Commits", table(mentions, indent: 2))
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
    add("Labels", task.labels.joined(separator: ", ").nonEmpty)
    for field in TaskField.undrawn { add(field.title, field.text(task.values[field], naming: \.short)) }
    for blocker in detail.blockers {
      let line = Line(
        "\(blocker.handle) \(blocker.name) (\(blocker.status.rawValue))",
        blocker.status.isTerminal ? .dim : Style(color: .red))
      facts.append((blocker.status.isTerminal ? "Waited for" : "Waits for", line))
    }
    for id in task.blockedBy where !detail.blockers.contains(where: { $0.id == id }) {
      add("Blocker", "\(id.short) (not on this branch)")
    }
    add("Created", task.creationDate.localText)
    add("Ended", task.completionDate?.localText)
    add("Formerly", task.formerNumbers.map { "T-\($0)" }.joined(separator: ", ").nonEmpty)
    facts.append(("Id", Line(task.id.description, .dim)))
    return facts
  }
}
