import TransitKit

/// Keys on the board itself.
extension BoardState {
  mutating func press(_ key: Key) -> [Effect] {
    switch panels.last {
    case .menu(let menu): return press(key, in: menu)
    case .detail(let id, let scroll): return press(key, inDetailOf: id, scroll: scroll)
    case .form(let form): return press(key, in: form)
    case .picker(let picker): return press(key, in: picker)
    case .opening: return []
    case nil: break
    }
    if isTypingSearch, pressInQueryBox(key) { return [] }
    let wasTyping = isTypingSearch
    isTypingSearch = false
    switch key.withArrowsForLetters {
    case .left, .backTab: select(column: column - 1)
    case .right, .tab: select(column: column + 1)
    case .character(let digit) where (1...columns.count).contains(digit.isASCII ? digit.wholeNumberValue ?? 0 : 0):
      select(column: (digit.wholeNumberValue ?? 1) - 1)
    case .character("<"), .character(">"):
      guard let target = layout.first(where: { $0.index == column + (key == .character("<") ? -1 : 1) }) else { break }
      return move(targets, toColumn: target)
    case .character("K"): return reorder(to: rows[column] - 1)
    case .character("J"): return reorder(to: rows[column] + 1)
    case .enter: if let task = selected, !wasTyping { open(task.id) }
    case .escape: widen(fromQueryBox: wasTyping)
    case .character(" "): toggleMark()
    case .character("*"): toggleMarksOfColumn()
    case .character("a"): panels.append(.form(addForm))
    case .character("e"): if let task = selected { panels.append(.opening(task.id)) }
    case .character("c"): if let task = selected { panels.append(.form(Form(commentOn: task))) }
    case .character("m"):
      if let first = targets.first { panels.append(.menu(Menu(.status(targets), cursor: first.status.word.position))) }
    case .character("A"): pick(.assignee)
    case .character("L"): pick(.labels)
    case .character("M"): pick(.milestone)
    case .character("f"): panels.append(.menu(Menu(.filter)))
    case .character("/"): isTypingSearch = true
    case .character("v"): panels.append(.menu(Menu(.views)))
    case .character("z"): isCompact.toggle()
    case .character("w"): showNextLanes()
    case .character("b"): showsBranches.toggle()
    case .character("u"): return [.change(.undo)]
    case .character("s"): return [.sync]
    case .character("i"): panels.append(.menu(Menu(.inbox)))
    case .character("o"): panels.append(.menu(Menu(.archive)))
    case .character(","): panels.append(.menu(Menu(.settings)))
    case .character("?"): panels.append(.menu(Menu(.help)))
    case .character("q"): return [.quit]
    default:
      rows[column] = key.moving(
        rows[column], among: columns[column].count, page: max(1, boardHeight / (hasOneLineCards ? 1 : 5)))
    }
    return []
  }

  var addForm: Form {
    Form(addingTo: content.projects.current, in: content.workflow, preferring: selected?.projectID ?? filter.first)
  }

  mutating func open(_ id: RecordID) {
    selectedItem = nil
    panels.append(.detail(id, scroll: 0))
  }

  /// A card that is in the column already keeps its status, which may be a handoff.
  mutating func move(_ tasks: [TaskSummary], toColumn target: BoardColumn) -> [Effect] {
    move(tasks.filter { !target.statuses.contains($0.status) }, to: target.firstStatus)
  }

  /// Lets go of one thing at a time: the marks, the query, the projects.
  private mutating func widen(fromQueryBox: Bool) {
    guard marked.isEmpty || fromQueryBox else {
      marked = []
      return
    }
    if search.text.isEmpty, !fromQueryBox { filter = [] }
    search = TextField()
    loaded.matches = nil
    loaded.queryProblem = nil
    regroup()
  }

  private mutating func toggleMark() {
    guard let task = selected else { return }
    marked.formSymmetricDifference([task.id])
    rows[column] = min(rows[column] + 1, columns[column].count - 1)
  }

  private mutating func toggleMarksOfColumn() {
    let ids = columns[column].map(\.id)
    if marked.isSuperset(of: ids) { marked.subtract(ids) } else { marked.formUnion(ids) }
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
