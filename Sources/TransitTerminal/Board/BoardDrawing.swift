import TransitAPI
import TransitKit

extension BoardState {
  /// The whole screen.
  package func frame() -> Frame {
    var frame = Frame()
    frame.lines = [header(&frame)]
    if hasTabs { frame.lines.append(tabs(&frame)) }
    frame.lines += hasHeadings ? headings(&frame) : [Line(repeating: "─", width, .dim)]
    if laneField == nil {
      frame.lines += sideBySide(
        (firstColumn..<firstColumn + visibleColumns).map { cards(of: $0, &frame) }, width: columnWidth)
    } else {
      frame.lines += laneLines(&frame)
    }
    if let advice = advice {
      for (offset, text) in advice.wrapped(to: width - 4).enumerated() where 4 + offset < boardHeight {
        frame.lines[boardTop + 4 + offset] = .spaces((width - text.cells) / 2) + Line(text, .bold)
      }
    }
    if let panel = panels.last(where: { if case .opening = $0 { false } else { true } }) { draw(panel, over: &frame) }
    let notes = messageLines(&frame)
    frame.lines = frame.lines.prefix(max(1, height - 1 - notes.count)) + notes + [footer(&frame)]
    frame.lines = frame.lines.prefix(height).map { $0.clipped(to: width) }
    return frame
  }

  private var advice: String? {
    guard columns.allSatisfy(\.isEmpty) else { return nil }
    return content.tasks.isEmpty
      ? "The board is empty. Press a to add a task." : "No task on the board matches. Press Esc to see them all."
  }

  private func header(_ frame: inout Frame) -> Line {
    let isRoomy = width >= 90
    let filterLabel = filter.isEmpty ? Line("Filter") : Line("Filter (\(filter.count))", Style(.bold, color: .amber))
    var items: [(Character, Line)] = [("f", filterLabel), ("a", "Add"), (",", "Settings")]
    if !inbox.isEmpty { items.insert(("i", Line("Inbox (\(inbox.count))", Style(.bold, color: .amber))), at: 0) }
    let labels = items.map { key, label -> (Line, Action?) in
      ((isRoomy ? Line("\(key) ", .dim) : "") + label, .key(.character(key)))
    }
    let shown = width >= 56 ? labels : Array(labels.dropLast(filter.isEmpty ? 3 : 2))
    let right = frame.buttons(shown, x: width - shown.reduce(-1) { $0 + $1.0.width + 2 }, y: 0) + " "
    let branch =
      (loaded.status.branch ?? "detached HEAD") + (showsBranches ? " + branches" : "")
      + (laneField.map { " by " + $0.name } ?? "")
    return (Line(" Transit ", Style([.bold, .reverse])) + " " + Line(branch) + "  " + syncLabel).spread(
      " " + right, over: width)
  }

  private var syncLabel: Line {
    let status = loaded.status
    switch sync {
    case .running: return Line("↻ syncing", Style(color: .cyan))
    case .failed(let error):
      return Line("! " + error.commandLineHint, Style(color: error.code == .needsGit ? .amber : .red))
    case .idle:
      guard status.remote != nil else { return Line("no remote", .dim) }
      let counts = [("↑", status.unpushed), ("↓", status.unmerged)].filter { $0.1 > 0 }.map {
        Line("\($0)\($1)", Style(color: .amber))
      }
      let state =
        !status.syncsAutomatically ? Line("sync off", .dim) : !status.isPublished ? Line("not pushed yet", .dim) : ""
      return counts.isEmpty && state.width == 0
        ? Line("✓ synced", Style(color: .green)) : Line(joining: [state] + counts, separator: " ")
    }
  }

  private func headings(_ frame: inout Frame) -> [Line] {
    let visible = firstColumn..<firstColumn + visibleColumns
    let y = boardTop - 2
    let blocks = visible.map { index -> [Line] in
      let x = (index - firstColumn) * (columnWidth + 1)
      frame.targets.append((x..<x + columnWidth, y..<boardTop + boardHeight, .column(index)))
      var lines = layout[index].heading(over: columns[index], among: content.tasks, width: columnWidth - 2)
      lines[1] = Line(
        repeating: index == (drag?.over ?? column) ? "━" : "─", columnWidth,
        index == (drag?.over ?? column) ? .plain : .dim)
      if index == visible.first, index > 0 {
        lines[0] = Line("‹", .bold) + lines[0]
        frame.targets.append((x..<x + 1, y..<y + 1, .column(index - 1)))
      }
      if index == visible.last, index < columns.count - 1 {
        lines[0] = lines[0].spread(Line("›", .bold), over: columnWidth)
        frame.targets.append((x + columnWidth - 2..<x + columnWidth, y..<y + 1, .column(index + 1)))
      }
      return lines
    }
    return sideBySide(blocks, width: columnWidth)
  }

  /// Every column's count. Those on the screen stand out. Titles are cut as far as need be, and then the farthest tabs go.
  private func tabs(_ frame: inout Frame) -> Line {
    let current = drag?.over ?? column
    let margin = hasHeadings ? 1 : 0
    func labels(cutTo length: Int) -> [Line] {
      layout.map { each in
        let isOver = each.isOverLimit(among: content.tasks)
        let count = each.count(of: columns[each.index], isOver: isOver)
        let color = isOver ? Style.Color.red : nil
        guard each.index != current else {
          return Line("[\(each.shortTitle.clipped(to: max(4, width - 12))) \(count)]", Style(.bold, color: color))
        }
        let isVisible = (firstColumn..<firstColumn + visibleColumns).contains(each.index)
        return Line(
          each.shortTitle.prefix(length) + (length > 1 ? " " : "") + count,
          Style(isVisible || isOver ? [] : .dim, color: color))
      }
    }
    func room(for labels: some Collection<Line>, gap: Int = 1) -> Int {
      width - margin - labels.reduce(-gap) { $0 + $1.width + gap }
    }
    let all = [.max, 7, 5, 4, 3].lazy.map(labels).first { room(for: $0) >= 0 } ?? labels(cutTo: 1)
    var shown = all[...]
    while shown.count > 1, room(for: shown) < 0 {
      shown = current - shown.startIndex > shown.endIndex - 1 - current ? shown.dropFirst() : shown.dropLast()
    }
    let gap = room(for: shown, gap: 2) >= 0 && width >= 46 ? 2 : 1
    return .spaces(margin) + frame.buttons(shown.indices.map { (shown[$0], .column($0)) }, x: margin, y: 1, gap: gap)
  }

  private func cards(of index: Int, _ frame: inout Frame) -> [Line] {
    let x = (index - firstColumn) * (columnWidth + 1)
    var lines =
      columns[index].isEmpty
      ? layout[index].emptyText.wrapped(to: columnWidth - 2).map { Line(" " + $0, .dim) } : []
    var row = tops[index]
    while row < columns[index].count, case let card = card(index, row),
      lines.isEmpty || lines.count + card.count < boardHeight
    {
      frame.targets.append(
        (
          x..<x + columnWidth, boardTop + lines.count..<boardTop + lines.count + card.count,
          .card(column: index, row: row)
        ))
      lines += card
      row += 1
    }
    lines = (lines + Array(repeating: Line(), count: boardHeight)).prefix(boardHeight).map { $0 }
    let hidden = [("↑", tops[index]), ("↓", columns[index].count - row)].filter { $0.1 > 0 }.map { "\($0) \($1) more" }
    if !hidden.isEmpty { lines[boardHeight - 1] = Line(" " + hidden.joined(separator: "  "), .dim) }
    return lines
  }

  /// A message, the search or the count of older tasks. A long message takes the rows that it needs.
  private func messageLines(_ frame: inout Frame) -> [Line] {
    if let message {
      let style = message.isError ? Style(color: .red) : Style(color: .green)
      return ((message.isError ? "! " : "✓ ") + message.text).wrapped(to: width - 2).prefix(4).map {
        Line(" " + $0, style)
      }
    }
    guard panels.isEmpty else { return [Line()] }
    if let drag, drag.over != column {
      return [Line(" Let go to move it to \(layout[drag.over].firstStatus.rawValue).", .bold)]
    }
    if drag?.row != nil { return [Line(" Let go to put it here.", .bold)] }
    let marks = marked.isEmpty ? [] : [Line(" ✓ \(marked.count.counted("card")) marked", Style(.bold, color: .green))]
    if isTypingSearch || !search.text.isEmpty { return marks + queryLines(&frame) }
    guard marks.isEmpty else { return marks }
    let older = content.olderCounts.filter { filter.isEmpty || filter.contains($0.key) }.values.reduce(0, +)
    return [
      older == 0
        ? Line()
        : Line().spread(Line("\(older.counted("older task")) ended. Press o to list them. ", .dim), over: width)
    ]
  }

  private func footer(_ frame: inout Frame) -> Line {
    var hints = keyHints
    func label(_ hint: Hint) -> Line { Line(hint.keys, .bold) + Line(" " + hint.meaning, .dim) }
    // The last two are the way to help and the way out, so it is the ones before them that give way.
    while hints.count > 2, hints.reduce(0, { $0 + label($1).width + 2 }) > width { hints.remove(at: hints.count - 3) }
    return " " + frame.buttons(hints.map { (label($0), $0.key.map(Action.key)) }, x: 1, y: height - 1)
  }

  private var keyHints: [Hint] {
    switch panels.last {
    case .menu(let menu): return menu.hints
    case .detail: return detailHints
    case .form(let form): return form.hints
    case .picker(let picker): return picker.hints
    case .opening, nil: break
    }
    if isTypingSearch {
      return [Hint("Tab", "complete", .tab), Hint("Enter", "keep", .enter), Hint("Esc", "clear", .escape)]
    }
    guard marked.isEmpty else {
      let changes = [
        Hint("< >", "move", nil), Hint("m", "status"), Hint("A", "assign"), Hint("L", "label"), Hint("M", "milestone"),
      ]
      return changes + [Hint("Space", "mark", .character(" ")), Hint("Esc", "unmark", .escape), Hint("?", "keys")]
    }
    let onCard = selected == nil ? [] : [Hint("Enter", "open", .enter), Hint("< >", "move", nil), Hint("e", "edit")]
    let narrowed = search.text.isEmpty && filter.isEmpty ? [] : [Hint("Esc", "show all", .escape)]
    return narrowed + [Hint("a", "add")] + onCard
      + [
        Hint("/", "query"), Hint("Space", "mark", .character(" ")), Hint("v", "views"), Hint("z", "compact"),
        Hint("w", "lanes"), Hint("f", "filter"), Hint("u", "undo"), Hint("s", "sync"), Hint("b", "branches"),
        Hint("?", "keys"), Hint("q", "quit"),
      ]
  }
}

/// A key and what it does, for the footer.
struct Hint {
  let keys: String
  let meaning: String
  /// What a click on it presses.
  let key: Key?

  init(_ keys: String, _ meaning: String, _ key: Key?) {
    self.keys = keys
    self.meaning = meaning
    self.key = key
  }
  init(_ letter: Character, _ meaning: String) { self.init(String(letter), meaning, .character(letter)) }
}
