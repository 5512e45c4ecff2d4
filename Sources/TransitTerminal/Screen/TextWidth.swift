import TransitCore
import TransitSystem

extension Character {
  /// How many terminal cells the character takes.
  package var cells: Int {
    let scalars = unicodeScalars
    guard let first = scalars.first else { return 0 }
    // Latin letters and box drawing are most of any screen, and need no look at Unicode's tables.
    if first.value < 0x300 || (0x2500...0x257F).contains(first.value), scalars.count == 1 { return 1 }
    let asksForEmoji = scalars.contains { $0 == "\u{FE0F}" || $0.properties.isEmojiModifier }
    if first.properties.isEmojiPresentation || (first.properties.isEmoji && asksForEmoji) { return 2 }
    return scalars.reduce(0) { $0 + $1.cells }
  }
}

extension String {
  /// How many terminal cells printable text takes.
  package var cells: Int { utf8.allSatisfy { $0 < 128 } ? utf8.count : reduce(0) { $0 + $1.cells } }

  /// The longest start of the text that fits in some cells.
  package func fitting(_ width: Int) -> String {
    var used = 0
    return String(
      prefix {
        used += $0.cells
        return used <= width
      })
  }

  /// The text cut to a width, with an ellipsis if anything is missing.
  package func clipped(to width: Int) -> String { cells <= width ? self : width < 1 ? "" : fitting(width - 1) + "…" }

  /// The text broken into printable lines of at most `width` cells, between words where it can be.
  package func wrapped(to width: Int) -> [String] {
    let width = max(2, width)
    return lines.flatMap { paragraph -> [String] in
      var lines: [String] = []
      var line: [Character] = []
      var used: Int = 0
      for character in paragraph.pieces(separatedBy: "\t").joined(separator: "    ").printable {
        if used + character.cells > width {
          let cut = character == " " ? line.count : line.lastIndex(of: " ").flatMap { $0 > 0 ? $0 : nil } ?? line.count
          lines.append(String(line[..<cut]))
          line = Array(line[cut...].drop { $0 == " " })
          used = line.reduce(0) { $0 + $1.cells }
          if character == " " { continue }
        }
        line.append(character)
        used += character.cells
      }
      return lines + (line.isEmpty && !lines.isEmpty ? [] : [String(line)])
    }
  }
}
