import TransitCore

/// Editable text with a cursor.
package struct TextField: Sendable, Equatable {
  let isMultiline: Bool
  private var characters: [Character]
  private var cursor: Int

  package init(_ text: String = "", multiline: Bool = false) {
    isMultiline = multiline
    characters = Array(text)
    cursor = characters.count
  }

  package var text: String { String(characters) }

  package mutating func insert(_ text: String) {
    // A combining mark or a joiner typed by itself becomes part of the character before it.
    let start = max(0, cursor - 1)
    let joined = Array(String(characters[start..<cursor]) + (isMultiline ? text : text.printable))
    characters.replaceSubrange(start..<cursor, with: joined)
    cursor = start + joined.count
  }

  /// Applies an editing key, and says whether it was one. Up and down are not, at the first and the last row.
  package mutating func press(_ key: Key, width: Int) -> Bool {
    let lineStart = characters[..<cursor].lastIndex(where: \.isNewline).map { $0 + 1 } ?? 0
    let lineEnd = characters[cursor...].firstIndex(where: \.isNewline) ?? characters.count
    let wordStart = cursor - characters[..<cursor].reversed().prefix(while: \.isWhitespace).count
    let previousWord = characters[..<wordStart].lastIndex(where: \.isWhitespace).map { $0 + 1 } ?? 0
    switch key {
    case .character(let character): insert(String(character))
    case .enter where isMultiline: insert("\n")
    case .left, .control("b"): cursor = max(0, cursor - 1)
    case .right, .control("f"): cursor = min(characters.count, cursor + 1)
    case .wordLeft: cursor = previousWord
    case .wordRight:
      cursor = characters[cursor...].drop(while: \.isWhitespace).firstIndex(where: \.isWhitespace) ?? characters.count
    case .home, .control("a"): cursor = lineStart
    case .end, .control("e"): cursor = lineEnd
    case .backspace: remove(max(0, cursor - 1)..<cursor)
    case .delete, .control("d"): remove(cursor..<min(characters.count, cursor + 1))
    case .control("w"): remove(previousWord..<cursor)
    case .control("u"): remove(lineStart..<cursor)
    case .control("k"): remove(cursor..<lineEnd)
    case .up, .down:
      let rows = rows(width: width)
      let place = layout(width: width).cursor
      guard isMultiline, case let target = place.y + (key == .up ? -1 : 1), rows.indices.contains(target) else {
        return false
      }
      let fitting = String(characters[rows[target]]).fitting(place.x).count
      cursor = min(
        rows[target].lowerBound + fitting, target + 1 < rows.count ? rows[target + 1].lowerBound - 1 : characters.count)
    default: return false
    }
    return true
  }

  /// The text in rows of a width, and where the cursor is among them.
  package func layout(width: Int) -> (rows: [String], cursor: (x: Int, y: Int)) {
    let rows = rows(width: width)
    let y = rows.lastIndex { $0.lowerBound <= cursor } ?? 0
    return (
      rows.map { String(characters[$0]).printable },
      (String(characters[rows[y].lowerBound..<cursor]).printable.cells, y)
    )
  }

  /// Rows break after a space where they can, and leave a cell for the cursor.
  private func rows(width: Int) -> [Range<Int>] {
    var rows: [Range<Int>] = []
    var start: Int = 0
    var used: Int = 0
    for (index, character) in characters.enumerated() {
      if character.isNewline {
        rows.append(start..<index)
        start = index + 1
        used = 0
        continue
      }
      if used + character.cells >= width, index > start {
        let cut = characters[start..<index].lastIndex(of: " ").map { $0 + 1 } ?? index
        rows.append(start..<cut)
        start = cut
        used = characters[cut..<index].reduce(0) { $0 + $1.cells }
      }
      used += character.cells
    }
    return rows + [start..<characters.count]
  }

  private mutating func remove(_ range: Range<Int>) {
    characters.removeSubrange(range)
    cursor = range.lowerBound
  }
}
