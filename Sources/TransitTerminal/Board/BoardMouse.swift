import TransitKit

/// A card that the mouse holds.
struct Drag: Sendable {
  let task: RecordID
  /// The column that it is over.
  var over: Int
  /// The card that it is over, if that is another of its own column.
  var row: Int?
  var hasMoved = false
}

/// The mouse.
extension BoardState {
  mutating func point(_ mouse: Mouse) -> [Effect] {
    switch mouse.kind {
    case .wheelUp, .wheelDown:
      guard panels.isEmpty else { return (0..<3).flatMap { _ in scrollPanel(up: mouse.kind == .wheelUp) } }
      scroll(column(at: mouse.x), by: mouse.kind == .wheelUp ? -1 : 1)
    case .press:
      message = nil
      return frame().action(x: mouse.x, y: mouse.y).map { perform($0) } ?? []
    case .drag:
      follow(mouse)
      drag?.hasMoved = true
    case .release:
      follow(mouse)
      return drop()
    }
    return []
  }

  private func column(at x: Int) -> Int {
    min(firstColumn + visibleColumns - 1, firstColumn + max(0, x) / (columnWidth + 1))
  }

  private mutating func follow(_ mouse: Mouse) {
    guard drag != nil else { return }
    let action = frame().action(x: mouse.x, y: mouse.y)
    // A column that is off the screen is reached by its tab.
    let target = if case .column(let tab) = action { tab } else { column(at: mouse.x) }
    drag?.over = target
    drag?.row = nil
    guard target == column else { return }
    if case .card(_, let row) = action, row != rows[column] { drag?.row = row }
  }

  private mutating func drop() -> [Effect] {
    guard let held = drag.take(), let task = selected, task.id == held.task else { return [] }
    if held.over != column, let target = layout.dropFirst(held.over).first {
      return move(marked.contains(task.id) ? targets : [task], toColumn: target)
    }
    if let row = held.row { return reorder(to: row) }
    if !held.hasMoved { open(task.id) }
    return []
  }

  private mutating func scrollPanel(up: Bool) -> [Effect] {
    if case .form = panels.last { return [] }
    return press(up ? .up : .down)
  }

  private mutating func perform(_ action: Action) -> [Effect] {
    switch action {
    case .key(let key):
      if case .character = key { isTypingSearch = false }
      return press(key)
    case .column(let index): select(column: index)
    case .card(let index, let row):
      column = index
      rows[index] = row
      isTypingSearch = false
      drag = selected.map { Drag(task: $0.id, over: index) }
    case .row(let row): return choose(row: row)
    case .item(let number): return toggle(item: number)
    case .option(let row, let option): updateForm { $0.choose(option, in: row) }
    }
    return []
  }

  private mutating func choose(row: Int) -> [Effect] {
    switch panels.last {
    case .menu(var menu):
      menu.cursor = row
      return press(menu.kind == .filter ? .character(" ") : .enter, in: menu)
    case .picker(var picker):
      picker.cursor = row
      return press(.enter, in: picker)
    default:
      updateForm { $0.focus = row }
      return []
    }
  }
}
