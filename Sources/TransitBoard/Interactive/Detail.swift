import TransitKit
import TransitTerminal

/// The detail view: every field of a task, its comments and its history.
extension BoardState {
  private var openTask: TaskSummary? { loaded.needs.task == needs.task ? loaded.sheet?.detail.task.summary : nil }

  /// The task as the user sees it now, which is the board's version until the sheet has been read.
  private func task(_ id: RecordID) -> TaskSummary? { content.tasks.first { $0.id == id } ?? openTask }

  private var openChecklist: [ChecklistItem] { openTask == nil ? [] : loaded.sheet?.detail.task.checklist ?? [] }

  var detailHints: [Hint] {
    let ending = openTask?.status == .abandoned ? Hint("r", "restore") : Hint("x", "abandon")
    let ticking = openChecklist.isEmpty ? [] : [Hint("1-9", "tick", nil)]
    return [Hint("e", "edit"), Hint("m", "status"), Hint("c", "comment")] + ticking + [
      ending, Hint("↑↓", "scroll", nil),
      Hint("Esc", "back", .escape),
    ]
  }

  func detailContent(of id: RecordID, scroll: Int) -> PanelContent {
    var content = PanelContent(title: task(id)?.handle ?? "Task", scroll: scroll)
    guard loaded.needs.task == id, let sheet = loaded.sheet else {
      content.body.lines = [
        Line(loaded.needs.task == id ? "This task is no longer here." : task(id)?.name ?? "", .bold)
      ]
      return content
    }
    let history = loaded.history?.flatMap { $0.lines(namingTasks: false) } ?? [Line("Reading…", .dim)]
    content.body.lines =
      sheet.lines(width: panelWidth, palette: palette) + ["", Line("History", .bold)]
      + (history.isEmpty ? [Line("Not committed on this branch.", .dim)] : history).map { "  " + $0 }
    return content
  }

  mutating func press(_ key: Key, inDetailOf id: RecordID, scroll: Int) -> [Effect] {
    switch (key, task(id)) {
    case (.escape, _), (.enter, _), (.character("q"), _): panels.removeLast()
    case (.character("e"), _?):
      panels.append(openTask == nil ? .opening(id) : loaded.sheet.map { .form(Form(editing: $0)) } ?? .opening(id))
    case (.character("c"), let task?): panels.append(.form(Form(commentOn: task)))
    case (.character("m"), let task?): panels.append(.menu(Menu(.status(task), cursor: task.status.rank)))
    case (.character("x"), let task?): return move(task, to: .abandoned)
    case (.character(let digit), _?) where ("1"..."9").contains(digit):
      return toggle(item: digit.wholeNumberValue ?? 1, of: id)
    case (.character("r"), _?): return [.change(.restore(id))]
    default:
      let positions = max(1, detailContent(of: id, scroll: 0).body.lines.count - panelHeight + 1)
      panels[panels.count - 1] = .detail(id, scroll: key.moving(scroll, among: positions, page: panelHeight))
    }
    return []
  }

  private func toggle(item number: Int, of id: RecordID) -> [Effect] {
    guard let item = openChecklist.dropFirst(number - 1).first else { return [] }
    return [.change(.edit(id, TaskEdit { $0.ticks = [number: !item.isDone] }))]
  }
}
