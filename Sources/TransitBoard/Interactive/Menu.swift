import TransitKit
import TransitSync
import TransitTerminal

/// A panel that is a list to choose from.
struct Menu: Sendable {
  enum Kind: Equatable {
    case help, filter, settings, archive, views
    case status([TaskSummary])
  }

  let kind: Kind
  var cursor: Int

  init(_ kind: Kind, cursor: Int = 0) {
    self.kind = kind
    self.cursor = cursor
  }

  var hints: [Hint] {
    let move = Hint("↑↓", "select", nil)
    let back = Hint("Esc", "back", .escape)
    return switch kind {
    case .help: [Hint("↑↓", "scroll", nil), back]
    case .filter: [move, Hint("Space", "pick", .character(" ")), Hint("c", "clear"), Hint("Enter", "done", .enter)]
    case .settings: [move, Hint("Enter", "change", .enter), Hint("a", "add project"), back]
    case .archive: [move, Hint("Enter", "open", .enter), back]
    case .views: [move, Hint("Enter", "show", .enter), back]
    case .status: [move, Hint("Enter", "set", .enter), back]
    }
  }

  static let keys = [
    ("← ↓ ↑ →  h j k l", "Select a card; 1 to 5 jump to a column"), ("Enter, click", "Open the task"),
    ("< >, drag", "Move it to another column"), ("J K, drag", "Move it down or up in its column"),
    ("m", "Set any status, a handoff too"), ("A L M", "Set its assignee, a label, its milestone"),
    ("Space, *", "Mark a card, or its column, so that these keys change several"), ("a", "Add a task"),
    ("e", "Edit the task"),
    ("c", "Comment on it"), ("/", "Type a query; Tab completes"), ("v", "Show a saved view, or save the query as one"),
    ("f", "Filter by project"), ("Esc", "Clear the marks, then the query, then the filter"), ("z", "One-line cards"),
    ("w", "Lanes by milestone, assignee or parent"), ("b", "Overlay other branches"),
    ("o", "List older finished tasks"),
    ("u", "Undo your last change"), ("s", "Sync now"), (",", "Settings and projects"), ("q, Ctrl-C", "Quit"),
  ]
}

extension BoardState {
  var archive: [TaskSummary] { loaded.archive.filter(passesFilters) }

  private func count(in menu: Menu) -> Int {
    switch menu.kind {
    case .help: max(1, Menu.keys.count - panelHeight + 1)
    case .filter: content.projects.current.count
    case .settings: content.projects.all.count + 2
    case .archive: archive.count
    case .views: loaded.views.count + (search.text.isEmpty ? 0 : 1)
    case .status: TaskStatus.allCases.count
    }
  }

  func content(of menu: Menu) -> PanelContent {
    var panel = PanelContent(title: "")
    var row = 0
    func add(_ line: @autoclosure () -> Line) {
      let y = panel.body.lines.count
      if row == menu.cursor { panel.focus = y }
      // Only the rows near the cursor can be on screen, and an archive can have 100,000.
      let isNear = abs(row - menu.cursor) <= panelHeight
      if isNear { panel.body.targets.append((0..<panelWidth, y..<y + 1, .row(row))) }
      panel.body.lines.append(
        !isNear ? Line() : row == menu.cursor ? Line("› ", .bold) + line().restyled { $0.adding(.bold) } : "  " + line()
      )
      row += 1
    }
    func label(_ project: Project) -> Line {
      let counts = project.isArchived ? "archived" : "\(loaded.activeCounts[project.id] ?? 0) active"
      return (Theme.swatch(project, in: palette) + " " + Line(project.name)).spread(
        Line(counts, .dim), over: panelWidth - 6)
    }
    switch menu.kind {
    case .help:
      panel.title = "Keys"
      panel.scroll = menu.cursor
      panel.body.lines = table(Menu.keys.map { [Line($0, .bold), Line($1)] })
    case .filter:
      panel.title = filter.isEmpty ? "Filter: all projects" : "Filter: \(filter.count.counted("project"))"
      for project in content.projects.current { add((filter.contains(project.id) ? "[x] " : "[ ] ") + label(project)) }
      if row == 0 { panel.body.lines = ["There are no projects yet. Add one in the settings."] }
    case .settings:
      panel.title = "Settings"
      panel.body.lines = [Line("Projects", .bold)]
      for project in content.projects.all { add(label(project)) }
      add("+ Add a project")
      panel.body.lines += ["", Line("Sync", .bold)]
      add(
        Line(
          "[\(loaded.status.syncsAutomatically ? "x" : " ")] Sync with \(loaded.status.remote ?? "the remote") by itself"
        ))
      panel.body.lines += ["", Line("Transit \(version)", .dim)]
    case .archive:
      panel.title = "Older finished tasks"
      for task in archive {
        let name = Line(task.name, Theme.nameStyle(of: task))
        add(
          (Line(task.handle, .bold) + " " + name).spread(
            Line(" \(task.status.rawValue) \(task.endDate.local.dateText)", .dim), over: panelWidth - 2))
      }
      if row == 0 { panel.body.lines = [loaded.needs.archive ? "No task ended more than 48 hours ago." : "Reading…"] }
    case .views:
      panel.title = "Views"
      for view in loaded.views { add(Line(view.name) + Line("  " + view.query, .dim)) }
      if !search.text.isEmpty { add("+ Save this query as a view") }
      if row == 0 { panel.body.lines = ["No view is saved. Type a query with /, then press v to save it."] }
    case .status(let tasks):
      panel.title = "Status of \(Self.name(of: tasks))"
      for status in TaskStatus.allCases {
        add(
          Line(status.rawValue, Theme.style(of: status))
            + Line(tasks.allSatisfy { $0.status == status } ? "  (now)" : "", .dim))
      }
    }
    return panel
  }

  mutating func press(_ key: Key, in menu: Menu) -> [Effect] {
    let cursor = key.moving(menu.cursor, among: count(in: menu), page: panelHeight)
    panels[panels.count - 1] = .menu(Menu(menu.kind, cursor: cursor))
    let projects = content.projects
    switch (menu.kind, key) {
    case (_, .escape), (_, .character("q")), (.help, .enter), (.help, .character("?")), (.filter, .enter),
      (.filter, .character("f")):
      panels.removeLast()
    case (.filter, .character(" ")), (.filter, .character("c")):
      filter =
        key == .character("c") ? [] : filter.symmetricDifference(projects.current.dropFirst(cursor).prefix(1).map(\.id))
      regroup()
    case (.settings, .enter) where cursor == projects.all.count + 1,
      (.settings, .character(" ")) where cursor == projects.all.count + 1:
      loaded.status.syncsAutomatically.toggle()
      return [.change(.setSync(loaded.status.syncsAutomatically))]
    case (.settings, .enter), (.settings, .character("a")):
      panels.append(
        .form(Form(project: key == .enter ? projects.all.dropFirst(cursor).first : nil, among: projects.current)))
    case (.archive, .enter):
      if let task = archive.dropFirst(cursor).first { open(task.id) }
    case (.views, .enter):
      panels.removeLast()
      if let view = loaded.views.dropFirst(cursor).first {
        search = TextField("view:" + view.name.queryValue)
      } else if !search.text.isEmpty {
        panels.append(.picker(Picker(purpose: .viewName)))
      }
    case (.status(let tasks), .enter):
      panels.removeLast()
      return move(tasks, to: TaskStatus.allCases[cursor])
    default: break
    }
    return []
  }
}
