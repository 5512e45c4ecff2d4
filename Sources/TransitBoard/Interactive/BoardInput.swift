import TransitKit
import TransitTerminal

/// Keys and the mouse on the board itself.
extension BoardState {
  mutating func press(_ key: Key) -> [Effect] {
    switch panels.last {
    case .menu(let menu): return press(key, in: menu)
    case .detail(let id, let scroll): return press(key, inDetailOf: id, scroll: scroll)
    case .form(let form): return press(key, in: form)
    case .opening: return []
    case nil: break
    }
    if isTypingSearch, search.press(key, width: .max) { return [] }
    let wasTyping = isTypingSearch
    isTypingSearch = false
    switch key.withArrowsForLetters {
    case .left, .backTab: column = max(0, column - 1)
    case .right, .tab: column = min(4, column + 1)
    case .character(let digit) where ("1"..."5").contains(digit): column = (digit.wholeNumberValue ?? 1) - 1
    case .character("<"), .character(">"):
      guard let task = selected, let target = BoardColumn(rawValue: column + (key == .character("<") ? -1 : 1)) else {
        break
      }
      return move(task, to: target.firstStatus)
    case .character("K"): return reorder(by: -1)
    case .character("J"): return reorder(by: 1)
    case .enter: if let task = selected, !wasTyping { panels.append(.detail(task.id, scroll: 0)) }
    case .escape:
      if search.text.isEmpty { filter = [] }
      search = TextField()
      loaded.matches = nil
      regroup()
    case .character("a"):
      panels.append(
        .form(content.projects.current.isEmpty ? Form(project: nil, among: [], thenAddsTask: true) : addForm))
    case .character("e"): if let task = selected { panels.append(.opening(task.id)) }
    case .character("c"): if let task = selected { panels.append(.form(Form(commentOn: task))) }
    case .character("m"): if let task = selected { panels.append(.menu(Menu(.status(task), cursor: task.status.rank))) }
    case .character("f"): panels.append(.menu(Menu(.filter)))
    case .character("/"): isTypingSearch = true
    case .character("b"): showsBranches.toggle()
    case .character("u"): return [.change(.undo)]
    case .character("s"): return [.sync]
    case .character("o"): panels.append(.menu(Menu(.archive)))
    case .character(","): panels.append(.menu(Menu(.settings)))
    case .character("?"): panels.append(.menu(Menu(.help)))
    case .character("q"): return [.quit]
    default: rows[column] = key.moving(rows[column], among: columns[column].count, page: max(1, boardHeight / 5))
    }
    return []
  }

  var addForm: Form { Form(addingTo: content.projects.current, preferring: selected?.projectID ?? filter.first) }

  mutating func point(_ mouse: Mouse) -> [Effect] {
    let under = min(firstColumn + visibleColumns - 1, firstColumn + max(0, mouse.x) / (columnWidth + 1))
    switch mouse.kind {
    case .wheelUp, .wheelDown:
      guard panels.isEmpty else { return (0..<3).flatMap { _ in scrollPanel(up: mouse.kind == .wheelUp) } }
      scroll(under, by: mouse.kind == .wheelUp ? -1 : 1)
    case .press:
      message = nil
      return frame().action(x: mouse.x, y: mouse.y).map { perform($0) } ?? []
    case .drag:
      // In the narrowest layout the other columns are their tabs.
      guard case .column(let tab)? = frame().action(x: mouse.x, y: mouse.y) else {
        drag = drag.map { ($0.task, under, true) }
        break
      }
      drag = drag.map { ($0.task, tab, true) }
    case .release:
      guard let held = drag.take(), let task = selected, task.id == held.task else { break }
      if held.over != column, let target = BoardColumn(rawValue: held.over) {
        return move(task, to: target.firstStatus)
      }
      if !held.hasMoved, under == column { panels.append(.detail(task.id, scroll: 0)) }
      if !held.hasMoved, under != column, let target = BoardColumn(rawValue: under) {
        return move(task, to: target.firstStatus)
      }
    }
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
    case .column(let index): column = index
    case .card(let index, let row):
      column = index
      rows[index] = row
      isTypingSearch = false
      drag = selected.map { ($0.id, index, false) }
    case .row(let row):
      guard case .menu(var menu) = panels.last else {
        updateForm { $0.focus = row }
        break
      }
      menu.cursor = row
      return press(menu.kind == .filter ? .character(" ") : .enter, in: menu)
    case .option(let row, let option): updateForm { $0.choose(option, in: row) }
    }
    return []
  }
}

extension Key {
  var withArrowsForLetters: Key {
    guard case .character(let letter) = self else { return self }
    return ["h": .left, "j": .down, "k": .up, "l": .right, "g": .home, "G": .end][letter] ?? self
  }

  /// Where the key takes a cursor in a list. Any other key leaves it.
  func moving(_ position: Int, among count: Int, page: Int) -> Int {
    let steps: [Key: Int] = [.up: -1, .down: 1, .pageUp: -page, .pageDown: page, .home: -count, .end: count]
    return max(0, min(count - 1, position + (steps[withArrowsForLetters] ?? 0)))
  }
}
