import TransitKit

/// The detail view: every field of a task, its comments and its history.
extension BoardState {
  private var openTask: TaskSummary? { loaded.needs.task == needs.task ? loaded.sheet?.detail.task.summary : nil }

  /// The task as the user sees it now, which is the board's version until the sheet has been read.
  private func task(_ id: RecordID) -> TaskSummary? { content.tasks.first { $0.id == id } ?? openTask }

  private var openChecklist: [ChecklistItem] { openTask == nil ? [] : loaded.sheet?.detail.task.checklist ?? [] }

  var detailHints: [Hint] {
    let ending = openTask?.status.category == .abandoned ? Hint("r", "restore") : Hint("x", "abandon")
    let ticking = openChecklist.isEmpty ? [] : [Hint("Tab", "item", .tab), Hint("Space", "tick", .character(" "))]
    return [Hint("e", "edit"), Hint("m", "status"), Hint("c", "comment")] + ticking
      + (openTask == nil || openComments.isEmpty ? [] : [Hint("C", "edit comments")]) + [
        ending, Hint("↑↓", "scroll", nil),
        Hint("Esc", "back", .escape),
      ]
  }

  func detailContent(of id: RecordID, scroll: Int) -> PanelContent {
    var content = PanelContent(title: task(id)?.handle ?? "Task", scroll: scroll)
    guard loaded.needs.task == id, var sheet = loaded.sheet else {
      content.body.lines = [
        Line(loaded.needs.task == id ? "This task is no longer here." : task(id)?.name ?? "", .bold)
      ]
      return content
    }
    let history = loaded.history?.flatMap { $0.lines(namingTasks: false) } ?? [Line("Reading…", .dim)]
    sheet.selectedItem = selectedItem
    let layout = sheet.layout(width: panelWidth, palette: palette)
    content.body.targets = zip(1..., layout.itemRows).map { (0..<panelWidth, $1, .item($0)) }
    content.body.lines =
      layout.lines + ["", Line("History", .bold)]
      + (history.isEmpty ? [Line("Not committed on this branch.", .dim)] : history).map { "  " + $0 }
    return content
  }

  mutating func press(_ key: Key, inDetailOf id: RecordID, scroll: Int) -> [Effect] {
    switch (key, task(id)) {
    case (.escape, _), (.enter, _), (.character("q"), _): panels.removeLast()
    case (.character("e"), _?):
      panels.append(openTask == nil ? .opening(id) : loaded.sheet.map { .form(Form(editing: $0)) } ?? .opening(id))
    case (.character("c"), let task?): panels.append(.form(Form(commentOn: task)))
    case (.character("C"), _?) where openTask != nil:
      panels.append(.menu(Menu(.comments, cursor: max(0, openComments.count - 1))))
    case (.character("m"), let task?): panels.append(.menu(Menu(.status([task]), cursor: task.status.word.position)))
    case (.character("x"), let task?):
      do { return move([task], to: try content.workflow.status(for: .first(.abandoned))) } catch {
        message = (error.commandLineHint, true)
      }
    case (.character(let digit), _?) where ("1"..."9").contains(digit):
      return toggle(item: digit.wholeNumberValue ?? 1)
    case (.tab, _?), (.backTab, _?): selectItem(by: key == .tab ? 1 : -1, of: id, scroll: scroll)
    case (.character(" "), _?):
      guard let selectedItem else {
        selectItem(by: 1, of: id, scroll: scroll)
        break
      }
      return toggle(item: selectedItem)
    case (.character("r"), _?): return [.change(.restore(id))]
    default:
      let positions = max(1, detailContent(of: id, scroll: 0).body.lines.count - panelHeight + 1)
      panels[panels.count - 1] = .detail(id, scroll: key.moving(scroll, among: positions, page: panelHeight))
    }
    return []
  }

  /// Goes to another checklist item, and scrolls to it.
  private mutating func selectItem(by step: Int, of id: RecordID, scroll: Int) {
    let count = openChecklist.count
    guard count > 0 else { return }
    let number = selectedItem.map { ($0 - 1 + step + count) % count + 1 } ?? (step > 0 ? 1 : count)
    selectedItem = number
    guard let rows = detailContent(of: id, scroll: scroll).body.targets.first(where: { $0.action == .item(number) })?.y
    else { return }
    panels[panels.count - 1] = .detail(id, scroll: min(rows.lowerBound, max(scroll, rows.upperBound - panelHeight)))
  }

  func toggle(item number: Int) -> [Effect] {
    guard let id = openTask?.id, let item = openChecklist.dropFirst(number - 1).first else { return [] }
    return [.change(.edit(id, TaskEdit { $0.ticks = [number: !item.isDone] }))]
  }
}
