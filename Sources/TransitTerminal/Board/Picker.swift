import TransitKit

/// A panel in which a name is typed or chosen: an assignee, a label or a milestone for some cards, or a view's name.
struct Picker: Sendable {
  enum Purpose: Sendable {
    case field(TaskField, of: [TaskSummary])
    case viewName
  }

  /// Stands for the actor, whom only the store knows.
  static let me = "@me"

  let purpose: Purpose
  var text = TextField()
  var cursor = 0

  var hints: [Hint] { [Hint("↑↓", "select", nil), Hint("Enter", "set", .enter), Hint("Esc", "back", .escape)] }
}

extension BoardState {
  private struct Choice {
    /// Empty clears the field.
    let value: String
    let label: Line
  }

  mutating func pick(_ field: TaskField) {
    if !targets.isEmpty { panels.append(.picker(Picker(purpose: .field(field, of: targets)))) }
  }

  func content(of picker: Picker) -> PanelContent {
    var panel = PanelContent(title: "Save this query as")
    if case .field(let field, let tasks) = picker.purpose { panel.title = "\(field.title) of \(Self.name(of: tasks))" }
    let layout = picker.text.layout(width: panelWidth - 2)
    panel.body.lines = [Line("> ", .bold) + Line(layout.rows[layout.cursor.y])]
    panel.body.cursor = (2 + layout.cursor.x, 0)
    let all = choices(in: picker)
    let room = max(1, panelHeight - 1)
    for (row, choice) in all.enumerated().dropFirst(max(0, picker.cursor - room + 1)).prefix(room) {
      let y = panel.body.lines.count
      panel.body.targets.append((0..<panelWidth, y..<y + 1, .row(row)))
      panel.body.lines.append(
        row == picker.cursor ? Line("› ", .bold) + choice.label.restyled { $0.adding(.bold) } : "  " + choice.label)
    }
    if all.isEmpty {
      panel.body.lines.append(Line(picker.text.text.isEmpty ? "  Type a name." : "  Nothing has such a name.", .dim))
    }
    return panel
  }

  mutating func press(_ key: Key, in old: Picker) -> [Effect] {
    var picker = old
    let all = choices(in: picker)
    switch key {
    case .escape:
      panels.removeLast()
      return []
    case .enter:
      guard let choice = all.dropFirst(picker.cursor).first else { return [] }
      panels.removeLast()
      return [.change(change(to: choice.value, for: picker.purpose))]
    case .up, .down, .pageUp, .pageDown: picker.cursor = key.moving(picker.cursor, among: all.count, page: panelHeight)
    default: if picker.text.press(key, width: .max) { picker.cursor = 0 }
    }
    panels[panels.count - 1] = .picker(picker)
    return []
  }

  static func name(of tasks: [TaskSummary]) -> String {
    tasks.count == 1 ? tasks[0].handle : tasks.count.counted("task")
  }

  /// The names in use that hold what was typed, an equal one first. Then what was typed, if that can be a new name.
  private func choices(in picker: Picker) -> [Choice] {
    let typed = picker.text.text.trimmed
    let new = typed.isEmpty ? [] : [Choice(value: typed, label: Line(typed) + Line("  (new)", .dim))]
    guard case .field(let field, let tasks) = picker.purpose else { return new }
    let names = (field == .assignee ? [Picker.me] : []) + loaded.completion[field]
    let fitting = names.filter { typed.isEmpty || $0.lowercased().contains(typed.lowercased()) }
    let known = (fitting.filter { $0 == typed } + fitting.filter { $0 != typed }).map { name in
      let removes = field.kind.hasItems && Self.all(tasks, have: name, in: field)
      return Choice(value: name, label: Line(name) + Line(removes ? "  (remove)" : "", .dim))
    }
    let clearing = typed.isEmpty && !field.kind.hasItems ? [Choice(value: "", label: Line("(none)", .dim))] : []
    return known + (names.contains(typed) || field.kind.isReference ? [] : new) + clearing
  }

  private func change(to value: String, for purpose: Picker.Purpose) -> Change {
    guard case .field(let field, let tasks) = purpose else { return .saveView(name: value, query: search.text) }
    var edit = TaskEdit()
    if value.isEmpty {
      edit[field].clears = true
    } else if field.kind.hasItems, Self.all(tasks, have: value, in: field) {
      edit[field].removed = [.text(value)]
    } else {
      edit[field].added = [field == .milestone ? .milestone(.named(value)) : .text(value)]
    }
    return .editAll(tasks.map(\.id), edit)
  }

  private static func all(_ tasks: [TaskSummary], have item: String, in field: TaskField) -> Bool {
    tasks.allSatisfy { $0.values[field].texts.contains(item) }
  }
}
