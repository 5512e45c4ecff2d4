import TransitCore

/// Comma-separated values, with any one-byte separator and any line ends.
package enum CSV {
  package struct Row: Equatable {
    package let line: Int
    package let cells: [String]
  }

  /// More than any spreadsheet has. Empty cells beyond it are dropped, so that a file of commas takes no memory.
  private static let mostCells = 100_000

  /// The rows that are not blank, up to a limit.
  package static func rows(_ bytes: [UInt8], separator: UInt8, limit: Int = .max) throws(ParseError) -> [Row] {
    var rows: [Row] = []
    var cells: [String] = []
    var cell: [UInt8] = []
    var index = 0
    var line = 1
    var rowLine = 1
    while index <= bytes.count, rows.count < limit {
      let byte = index < bytes.count ? bytes[index] : .lineFeed
      index += 1
      if byte == .quote, cell.allSatisfy({ $0 == .space }) {
        cell = []
        while true {
          guard let quote = bytes[index...].firstIndex(of: .quote) else {
            throw ParseError(line: line, "a quote is never closed")
          }
          cell += bytes[index..<quote]
          index = quote + 1
          guard index < bytes.count, bytes[index] == .quote else { break }
          cell.append(.quote)
          index += 1
        }
        line += cell.count { $0 == .lineFeed }
      } else if byte == separator || byte == .lineFeed || byte == .carriageReturn {
        if cells.count < mostCells {
          cells.append(String(bytes: cell))
        } else if !cell.isEmpty {
          throw ParseError(line: line, "a row has more than \(mostCells) cells")
        }
        cell.removeAll(keepingCapacity: true)
        guard byte != separator else { continue }
        if byte == .carriageReturn, index < bytes.count, bytes[index] == .lineFeed { index += 1 }
        if !cells.allSatisfy(\.trimmed.isEmpty) { rows.append(Row(line: rowLine, cells: cells)) }
        cells = []
        line += 1
        rowLine = line
      } else {
        cell.append(byte)
      }
    }
    return rows
  }

  /// One row, with every cell that a spreadsheet could run as a formula marked as text.
  package static func line(_ cells: [String]) -> String {
    cells.map { cell in
      let text = needsGuard(cell) ? "'" + cell : cell
      // Semicolons and tabs are quoted too, because a spreadsheet in another locale splits at them.
      let needsQuotes =
        text.utf8.contains { $0 < .space || $0 == .quote || $0 == .comma || $0 == .semicolon } || text != text.trimmed
      return needsQuotes ? "\"" + text.pieces(separatedBy: "\"").joined(separator: "\"\"") + "\"" : text
    }.joined(separator: ",") + "\r\n"
  }

  /// A cell without the mark that `line` may have put before it.
  package static func unguarded(_ cell: String) -> String {
    cell.removingPrefix("'").flatMap { needsGuard($0) ? $0 : nil } ?? cell
  }

  private static func needsGuard(_ cell: String) -> Bool {
    [.tab, .carriageReturn].contains(cell.utf8.first)
      || cell.trimmed.unicodeScalars.first.map("=+-@'＝＋－＠".unicodeScalars.contains) == true
  }
}
