import TransitCore

/// One row of styled text. Text is made printable on the way in, so no line can hold an escape sequence.
package struct Line: Hashable, Sendable, ExpressibleByStringInterpolation {
  package struct Span: Hashable, Sendable {
    package let text: String
    package var style: Style
    package let width: Int
  }

  package private(set) var spans: [Span] = []

  package init() {}

  package init(_ text: String, _ style: Style = .plain) {
    let text = text.printable
    if !text.isEmpty { spans = [Span(text: text, style: style, width: text.cells)] }
  }

  package init(stringLiteral text: String) { self.init(text) }

  /// A run of one character that is one cell wide.
  package init(repeating character: Character, _ count: Int, _ style: Style = .plain) {
    if count > 0 { spans = [Span(text: String(repeating: character, count: count), style: style, width: count)] }
  }

  package init(joining lines: [Line], separator: Line) {
    spans = Array(lines.filter { !$0.spans.isEmpty }.map(\.spans).joined(separator: separator.spans))
  }

  package static func spaces(_ count: Int) -> Line { Line(repeating: " ", count) }

  package static func + (a: Line, b: Line) -> Line {
    var line = a
    line += b
    return line
  }

  package static func += (a: inout Line, b: Line) { a.spans += b.spans }

  package var width: Int { spans.reduce(0) { $0 + $1.width } }
  package var text: String { spans.map(\.text).joined() }

  /// The cells in a range. Half of a wide character becomes a space.
  func slice(_ range: Range<Int>) -> Line {
    var line = Line()
    var column = 0
    for span in spans where column < range.upperBound {
      if column >= range.lowerBound && column + span.width <= range.upperBound {
        line.spans.append(span)
      } else if column + span.width > range.lowerBound {
        var text = ""
        var position = column
        for character in span.text where position < range.upperBound {
          let inside = (position..<position + character.cells).clamped(to: range).count
          text += inside == character.cells && inside > 0 ? String(character) : String(repeating: " ", count: inside)
          position += character.cells
        }
        line += Line(text, span.style)
      }
      column += span.width
    }
    return line
  }

  /// The line cut to a width, with an ellipsis if anything is missing.
  package func clipped(to limit: Int) -> Line {
    guard width > limit else { return self }
    let start = slice(0..<max(0, limit - 1))
    return limit < 1 ? Line() : start + Line("…", start.spans.last?.style ?? .plain)
  }

  /// The line cut or padded to exactly a width.
  package func fitted(to limit: Int) -> Line {
    let line = clipped(to: limit)
    return line + .spaces(limit - line.width)
  }

  /// This line at the left and another at the right of a width. The left one gives way.
  func spread(_ right: Line, over width: Int) -> Line {
    fitted(to: max(0, width - right.width)) + right.clipped(to: width)
  }

  /// The line broken into lines of at most some cells, between words where it can be.
  package func wrapped(to limit: Int) -> [Line] {
    guard width > limit else { return [self] }
    var rest = spans.flatMap { span in span.text.map { (character: $0, style: span.style) } }[...]
    var lines: [Line] = []
    while !rest.isEmpty {
      var used = 0
      var row = rest.prefix { cell in
        used += cell.character.cells
        return used <= max(2, limit)
      }
      if row.isEmpty { row = rest.prefix(1) }
      let isInWord = row.endIndex < rest.endIndex && rest[row.endIndex].character != " "
      if isInWord, let space = row.dropFirst().lastIndex(where: { $0.character == " " }) { row = row[..<space] }
      rest = rest[row.endIndex...].drop { $0.character == " " }
      lines.append(Line(cells: row))
    }
    return lines
  }

  private init(cells: ArraySlice<(character: Character, style: Style)>) {
    var rest = cells
    while let style = rest.first?.style {
      let run = rest.prefix { $0.style == style }
      self += Line(String(run.map(\.character)), style)
      rest = rest[run.endIndex...]
    }
  }

  func restyled(_ change: (Style) -> Style) -> Line {
    var line = self
    for index in spans.indices { line.spans[index].style = change(spans[index].style) }
    return line
  }

  /// The line without plain spaces at its end.
  package var trimmed: Line {
    var line = self
    while let last = line.spans.last, last.style == .plain, last.text.utf8.allSatisfy({ $0 == .space }) {
      line.spans.removeLast()
    }
    return line
  }
}

/// Rows of cells in aligned columns, two spaces apart. The last cell of a row is not padded.
package func table(_ rows: [[Line]], indent: Int = 0) -> [Line] {
  let columns = rows.map(\.count).max() ?? 0
  let widths = (0..<columns).map { column in rows.map { column < $0.count - 1 ? $0[column].width : 0 }.max() ?? 0 }
  return rows.map { row in
    (zip(row.dropLast(), widths).reduce(.spaces(indent)) { $0 + $1.0 + .spaces($1.1 - $1.0.width + 2) }
      + (row.last ?? Line())).trimmed
  }
}
