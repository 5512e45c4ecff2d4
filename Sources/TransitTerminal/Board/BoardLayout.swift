import TransitKit

/// Where the columns and cards go.
extension BoardState {
  private static let narrowestColumn = 24

  /// One column is shown under tabs.
  var visibleColumns: Int { max(1, min(columns.count, (width + 1) / (Self.narrowestColumn + 1))) }
  var columnWidth: Int { max(8, (width + 1) / visibleColumns - 1) }
  /// Whether a row of tabs gives the counts of all columns, because only some fit.
  var hasTabs: Bool { visibleColumns < columns.count }
  var hasHeadings: Bool { visibleColumns > 1 || !hasTabs }
  var layout: [BoardColumn] { content.workflow.columns }
  /// The first row of cards: below the header and the column headings.
  var boardTop: Int { hasTabs && hasHeadings ? 4 : 3 }
  var hasOneLineCards: Bool { isCompact || laneField != nil }
  /// The rows for cards: above the message line and the keys.
  var boardHeight: Int { max(1, height - boardTop - 2) }

  /// A card, with the separator above it if it is the first abandoned one.
  func card(_ index: Int, _ row: Int) -> [Line] {
    let task = columns[index][row]
    let startsAbandoned =
      layout[index].setsApart(task.status) && (row == 0 || columns[index][row - 1].status.category != .abandoned)
    var state: Card.State = index == column && row == rows[index] ? .selected : []
    if marked.contains(task.id) { state.insert(.marked) }
    if index == column, drag?.row == row { state.insert(.underDrag) }
    guard !hasOneLineCards else { return [Card.line(task, in: content, width: columnWidth, state: state)] }
    let lines = Card.lines(task, in: content, width: columnWidth, palette: palette, state: state)
    return (startsAbandoned ? [Card.separator(before: task.status, width: columnWidth)] : []) + lines
  }

  /// Shows as many columns with active work as fit. Among equals, it prefers those around the work in progress.
  mutating func openWhereTheWorkIs() {
    let usual = max(0, content.workflow.first(near: .working).word.column + 1 - visibleColumns)
    func worth(from first: Int) -> (active: Int, any: Int, nearness: Int) {
      let filled = (first..<first + visibleColumns).filter { !columns[$0].isEmpty }
      return (filled.count { !layout[$0].holdsOnlyEnded }, min(1, filled.count), -abs(first - usual))
    }
    firstColumn = (0...columns.count - visibleColumns).max { worth(from: $0) < worth(from: $1) } ?? usual
    column = (firstColumn..<firstColumn + visibleColumns).first { !columns[$0].isEmpty } ?? firstColumn
  }

  /// The first card to draw so that a later one just fits at the bottom.
  private func top(showing row: Int, in index: Int) -> Int {
    // The last line of a column is kept for the count of the cards below.
    var top = row
    var used = card(index, row).count + 1
    while top > 0, case let next = used + card(index, top - 1).count, next <= boardHeight {
      top = top - 1
      used = next
    }
    return top
  }

  mutating func revealSelection() {
    firstColumn = max(0, column - visibleColumns + 1, min(firstColumn, column, columns.count - visibleColumns))
    guard laneField == nil else { return revealSelectionInLanes() }
    guard !columns[column].isEmpty else { return }
    let lowest = top(showing: columns[column].count - 1, in: column)
    tops[column] = max(top(showing: rows[column], in: column), min(tops[column], rows[column], lowest))
  }

  /// Scrolls a column, and takes its selection along if that would leave the screen.
  mutating func scroll(_ index: Int, by step: Int) {
    guard laneField == nil else {
      rows[column] = max(0, min(columns[column].count - 1, rows[column] + step * 3))
      return
    }
    guard !columns[index].isEmpty else { return }
    tops[index] = max(0, min(tops[index] + step, top(showing: columns[index].count - 1, in: index)))
    rows[index] = max(rows[index], tops[index])
    while rows[index] > tops[index], top(showing: rows[index], in: index) > tops[index] { rows[index] -= 1 }
  }
}
