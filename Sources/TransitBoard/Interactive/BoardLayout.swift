import TransitKit
import TransitTerminal

/// Where the columns and cards go.
extension BoardState {
  private static let narrowestColumn = 24

  /// One column is shown under tabs.
  var visibleColumns: Int { max(1, min(5, (width + 1) / (Self.narrowestColumn + 1))) }
  var columnWidth: Int { max(8, (width + 1) / visibleColumns - 1) }
  /// The first row of cards: below the header and the column headings.
  var boardTop: Int { 3 }
  /// The rows for cards: above the message line and the keys.
  var boardHeight: Int { max(1, height - boardTop - 2) }

  /// A card, with the separator above it if it is the first abandoned one.
  func card(_ index: Int, _ row: Int) -> [Line] {
    let task = columns[index][row]
    let startsAbandoned = task.status == .abandoned && (row == 0 || columns[index][row - 1].status != .abandoned)
    let lines = Card.lines(
      task, in: content, width: columnWidth, palette: palette, isSelected: index == column && row == rows[index])
    return (startsAbandoned ? [Card.separator(width: columnWidth)] : []) + lines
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
    firstColumn = max(0, column - visibleColumns + 1, min(firstColumn, column, 5 - visibleColumns))
    guard !columns[column].isEmpty else { return }
    let lowest = top(showing: columns[column].count - 1, in: column)
    tops[column] = max(top(showing: rows[column], in: column), min(tops[column], rows[column], lowest))
  }

  /// Scrolls a column, and takes its selection along if that would leave the screen.
  mutating func scroll(_ index: Int, by step: Int) {
    guard !columns[index].isEmpty else { return }
    tops[index] = max(0, min(tops[index] + step, top(showing: columns[index].count - 1, in: index)))
    rows[index] = max(rows[index], tops[index])
    while rows[index] > tops[index], top(showing: rows[index], in: index) > tops[index] { rows[index] -= 1 }
  }
}
