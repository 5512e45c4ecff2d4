import TransitKit

/// A panel that is a list to choose from.
struct Menu: Sendable {
  enum Kind: Equatable {
    case help, filter, settings, archive, views, inbox
    /// Those of the open task.
    case comments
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
    case .inbox: [move, Hint("Enter", "open", .enter), Hint("x", "mark as read"), Hint("r", "mark all"), back]
    case .comments: [move, Hint("Enter", "edit", .enter), Hint("d", "delete"), back]
    case .views: [move, Hint("Enter", "show", .enter), back]
    case .status: [move, Hint("Enter", "set", .enter), back]
    }
  }

  static let keys = [
    ("← ↓ ↑ →  h j k l", "Select a card; 1 to 9 jump to a column"), ("Enter, click", "Open the task"),
    ("< >, drag", "Move it to another column"), ("J K, drag", "Move it down or up in its column"),
    ("m", "Set any status, a handoff too"), ("A L M", "Set its assignee, a label, its milestone"),
    ("Space, *", "Mark a card, or its column, so that these keys change several"), ("a", "Add a task"),
    ("e", "Edit the task"),
    ("c", "Comment on it; C on the open task edits or deletes a comment"), ("i", "Your inbox"),
    ("/", "Type a query; Tab completes"), ("v", "Show a saved view, or save the query as one"),
    ("f", "Filter by project"), ("Esc", "Clear the marks, then the query, then the filter"), ("z", "One-line cards"),
    ("w", "Lanes by milestone, assignee, parent or a field of your own"), ("b", "Overlay other branches"),
    ("o", "List older finished tasks"),
    ("u", "Undo your last change"), ("s", "Sync now"), (",", "Settings and projects"), ("q, Ctrl-C", "Quit"),
  ]
}

extension BoardState {
  var archive: [TaskSummary] { loaded.archive.filter(passesFilters) }

  var openComments: [TaskComment] { loaded.sheet?.detail.comments ?? [] }

  private func count(in menu: Menu) -> Int {
    switch menu.kind {
    case .help: max(1, Menu.keys.count - panelHeight + 1)
    case .filter: content.projects.current.count
    case .settings: content.projects.all.count + 2
    case .archive: archive.count
    case .inbox: inbox.count
    case .comments: openComments.count
    case .views: loaded.views.count + (search.text.isEmpty ? 0 : 1)
    case .status: content.workflow.statuses.count
    }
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
    case (.inbox, .enter), (.inbox, .character("x")), (.inbox, .character("r")):
      let read = key == .character("r") ? inbox : Array(inbox.dropFirst(cursor).prefix(1))
      guard let first = read.first else { break }
      inbox.removeAll(where: Set(read).contains)
      panels[panels.count - 1] = .menu(Menu(.inbox, cursor: max(0, min(cursor, inbox.count - 1))))
      if key == .enter { open(first.task.id) }
      return [.change(.markAsRead(read.map(\.id)))]
    case (.comments, .enter), (.comments, .character("d")):
      guard let comment = openComments.dropFirst(cursor).first else { break }
      panels.removeLast()
      guard key == .enter else { return [.change(.changeComment(comment, to: nil))] }
      panels.append(.form(Form(editing: comment)))
    case (.views, .enter):
      panels.removeLast()
      if let view = loaded.views.dropFirst(cursor).first {
        search = TextField("view:" + view.name.queryValue)
      } else if !search.text.isEmpty {
        panels.append(.picker(Picker(purpose: .viewName)))
      }
    case (.status(let tasks), .enter):
      panels.removeLast()
      return move(tasks, to: content.workflow.statuses[cursor])
    default: break
    }
    return []
  }
}
