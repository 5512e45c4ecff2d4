import TransitCore

extension Character {
  /// How many terminal cells the character takes.
  package var cells: Int {
    let scalars = unicodeScalars
    guard let first = scalars.first else { return 0 }
    // Latin letters and box drawing are most of any screen, and need no look at Unicode's tables.
    if first.value < 0x300 || (0x2500...0x257F).contains(first.value), scalars.count == 1 { return 1 }
    if first.properties.isEmojiPresentation || (first.properties.isEmoji && scalars.contains("\u{FE0F}")) { return 2 }
    return scalars.reduce(0) { $0 + $1.cells }
  }
}

extension Unicode.Scalar {
  fileprivate var cells: Int {
    switch value {
    case 0x1160...0x11FF, 0x1F3FB...0x1F3FF: 0
    case 0x3099, 0x309A: 0
    case 0x1100...0x115F, 0x2E80...0x303E, 0x3041...0x33FF, 0x3400...0x4DBF, 0x4E00...0xA4CF, 0xA960...0xA97F,
      0xAC00...0xD7A3,
      0xF900...0xFAFF, 0xFE10...0xFE19, 0xFE30...0xFE6F, 0xFF01...0xFF60, 0xFFE0...0xFFE6, 0x1F200...0x1F2FF,
      0x20000...0x3FFFD:
      2
    default: [.nonspacingMark, .enclosingMark, .format].contains(properties.generalCategory) ? 0 : 1
    }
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
