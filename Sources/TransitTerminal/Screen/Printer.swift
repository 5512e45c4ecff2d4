import TransitCore

/// Turns styled text into the bytes that a terminal takes.
package struct Printer {
  package let palette: Palette
  package private(set) var bytes: [UInt8] = []
  private var escapes: [Style: String] = [:]

  package init(_ palette: Palette) { self.palette = palette }

  /// Adds bytes as they are. It is for control sequences and other formats, never for a user's text.
  package mutating func raw(_ text: String) { bytes.append(contentsOf: text.utf8) }

  /// Adds any text, made printable, and pads it to a width.
  package mutating func put(_ text: String, _ style: Style = .plain, width: Int = 0) {
    let text = text.printable
    putPrintable(text, style)
    if width > 0 { bytes.append(contentsOf: repeatElement(.space, count: max(0, width - text.cells))) }
  }

  package mutating func put(_ line: Line) { for span in line.spans { putPrintable(span.text, span.style) } }

  package mutating func endLine() { bytes.append(.lineFeed) }

  package mutating func put(lines: [Line]) {
    for line in lines {
      put(line.trimmed)
      endLine()
    }
  }

  mutating func putPrintable(_ text: String, _ style: Style) {
    guard palette != .none, style != .plain else { return raw(text) }
    let escape = escapes[style] ?? style.escape(in: palette)
    escapes[style] = escape
    raw(escape)
    raw(text)
    if !escape.isEmpty { raw("\u{1B}[0m") }
  }
}
