import TransitKit

/// A menu's panel while its rows are added.
private struct MenuRows {
  var panel = PanelContent(title: "")
  private let cursor: Int
  private let width: Int
  private let height: Int
  private var count = 0

  init(cursor: Int, width: Int, height: Int) {
    self.cursor = cursor
    self.width = width
    self.height = height
  }

  /// Adds a row that can be chosen.
  mutating func add(_ line: @autoclosure () -> Line) {
    let row = count
    let y = panel.body.lines.count
    count += 1
    // Only the rows near the cursor can be on screen, and an archive can have 100,000.
    guard abs(row - cursor) <= height else { return panel.body.lines.append(Line()) }
    panel.body.targets.append((0..<width, y..<y + 1, .row(row)))
    if row == cursor {
      panel.focus = y
      panel.body.lines.append(Line("› ", .bold) + line().restyled { $0.adding(.bold) })
    } else {
      panel.body.lines.append("  " + line())
    }
  }

  mutating func sayIfEmpty(_ line: Line) {
    if count == 0 { panel.body.lines = [line] }
  }
}

extension BoardState {
  func content(of menu: Menu) -> PanelContent {
    var rows = MenuRows(cursor: menu.cursor, width: panelWidth, height: panelHeight)
    switch menu.kind {
    case .help:
      rows.panel.title = "Keys"
      rows.panel.scroll = menu.cursor
      rows.panel.body.lines = table(Menu.keys.map { [Line($0, .bold), Line($1)] })
    case .filter: listFilter(in: &rows)
    case .settings: listSettings(in: &rows)
    case .archive: listArchive(in: &rows)
    case .inbox:
      rows.panel.title = "Inbox"
      for item in inbox { rows.add(item.row) }
      rows.sayIfEmpty("Nothing new. What others do that concerns you shows here.")
    case .comments:
      rows.panel.title = "Comments"
      for comment in openComments {
        rows.add(Line(comment.author, Style(color: .cyan)) + ": " + Line(comment.text.shortened(to: 200)))
      }
      rows.sayIfEmpty("It has no comments.")
    case .views: listViews(in: &rows)
    case .status(let tasks): listStatuses(for: tasks, in: &rows)
    }
    return rows.panel
  }

  private func listFilter(in rows: inout MenuRows) {
    rows.panel.title = filter.isEmpty ? "Filter: all projects" : "Filter: \(filter.count.counted("project"))"
    for project in content.projects.current {
      let box: Line = filter.contains(project.id) ? "[x] " : "[ ] "
      rows.add(box + label(of: project))
    }
    rows.sayIfEmpty("There are no projects yet. Add one in the settings.")
  }

  private func listSettings(in rows: inout MenuRows) {
    rows.panel.title = "Settings"
    rows.panel.body.lines = [Line("Projects", .bold)]
    for project in content.projects.all { rows.add(label(of: project)) }
    rows.add("+ Add a project")
    rows.panel.body.lines += ["", Line("Sync", .bold)]
    let box = loaded.status.syncsAutomatically ? "[x]" : "[ ]"
    rows.add(Line("\(box) Sync with \(loaded.status.remote ?? "the remote") by itself"))
    rows.panel.body.lines += ["", Line("Transit \(version)", .dim)]
  }

  private func listArchive(in rows: inout MenuRows) {
    rows.panel.title = "Older finished tasks"
    for task in archive { rows.add(label(ofArchived: task)) }
    rows.sayIfEmpty(loaded.needs.archive ? "No task ended more than 48 hours ago." : "Reading…")
  }

  private func listViews(in rows: inout MenuRows) {
    rows.panel.title = "Views"
    for view in loaded.views { rows.add(Line(view.name) + Line("  " + view.query, .dim)) }
    if !search.text.isEmpty { rows.add("+ Save this query as a view") }
    rows.sayIfEmpty("No view is saved. Type a query with /, then press v to save it.")
  }

  private func listStatuses(for tasks: [TaskSummary], in rows: inout MenuRows) {
    rows.panel.title = "Status of \(Self.name(of: tasks))"
    for status in content.workflow.statuses {
      let isCurrent = tasks.allSatisfy { $0.status == status }
      let needs = content.workflow.requirements(of: status).joined(separator: ", ").nonEmpty.map { "  needs " + $0 }
      rows.add(Line(status.rawValue, Theme.style(of: status)) + Line(isCurrent ? "  (now)" : needs ?? "", .dim))
    }
  }

  private func label(of project: Project) -> Line {
    let name = Theme.swatch(project, in: palette) + " " + Line(project.name)
    let counts = project.isArchived ? "archived" : "\(loaded.activeCounts[project.id] ?? 0) active"
    return name.spread(Line(counts, .dim), over: panelWidth - 6)
  }

  private func label(ofArchived task: TaskSummary) -> Line {
    let name = Line(task.handle, .bold) + " " + Line(task.name, Theme.nameStyle(of: task))
    let ending = Line(" \(task.status.rawValue) \(task.endDate.local.dateText)", .dim)
    return name.spread(ending, over: panelWidth - 2)
  }
}
