import TransitCore

/// The header of a Markdown file. It looks like YAML, but real ones are not always valid, so this reads only what they use.
package struct FrontMatter {
  /// Each key with its one value, or the items of its list.
  package private(set) var fields: [(key: String, values: [String])] = []
  package let body: String

  /// The first value of a key, which is given as its `looseKey`.
  subscript(key: String) -> String? { fields.first { $0.key.looseKey == key }?.values.first }

  /// Nil if the text does not start with a header between two `---` lines.
  package init?(document text: String) {
    let lines = text.withLineFeeds.lines.drop(while: \.trimmed.isEmpty)
    guard lines.first?.trimmed == "---",
      let end = lines.dropFirst().firstIndex(where: { $0.hasPrefix("---") && $0.trimmed == "---" })
    else { return nil }
    self.init(lines: lines[lines.startIndex + 1..<end], body: lines[(end + 1)...].joined(separator: "\n"))
  }

  package init(lines: ArraySlice<String>, body: String = "") {
    self.body = body
    var rest = lines
    while let line = rest.popFirst() {
      guard let (key, start) = Self.entry(in: line) else { continue }
      let following = rest.prefix { $0.first?.isLetter != true && Self.entry(in: $0) == nil }
      rest = rest.dropFirst(following.count)
      let value = Self.value(start.trimmed, of: key)
      let more = following.map(\.trimmed).filter { !$0.isEmpty }
      let unremarked = more.filter { !$0.hasPrefix("#") }
      if value.count <= 3, let style = value.first, style == ">" || style == "|" {
        fields.append((key.trimmed, [more.joined(separator: style == ">" ? " " : "\n")]))
      } else if value.isEmpty || value.hasPrefix("#"), unremarked.first?.hasPrefix("-") == true {
        var items: [String] = []
        for line in more {
          if let item = line.removingPrefix("-") {
            items.append(Self.withoutRemark(item.trimmed))
          } else if !items.isEmpty, !line.hasPrefix("# ") {
            items[items.count - 1] += " " + line
          }
        }
        fields.append((key.trimmed, items.compactMap { Self.scalar($0.trimmed.removingPrefix(">-") ?? $0) }))
      } else {
        let whole = ([value] + unremarked).joined(separator: " ").trimmed
        let list = key.looseKey == "title" ? nil : whole.removingPrefix("[")?.removingSuffix("]").map(Self.items)
        fields.append((key.trimmed, (list ?? [whole]).compactMap(Self.scalar)))
      }
    }
  }

  /// The key that a line starts with, and what follows its colon.
  private static func entry(in line: String) -> (key: String, rest: String)? {
    guard let first = line.first else { return nil }
    if first.isLetter { return line.cut(at: ":").map { ($0.before, $0.after) } }
    let isQuoted = first == "\"" || first == "'"
    guard isQuoted || first.isNumber || "_$".contains(first) else { return nil }
    let ending = isQuoted ? "\(first): " : ": "
    let text = String(line.dropFirst(isQuoted ? 1 : 0)) + " "
    guard let colon = text.firstRange(of: ending), let key = String(text[..<colon.lowerBound]).trimmed.nonEmpty else {
      return nil
    }
    return (key, String(text[colon.upperBound...]))
  }

  private static func value(_ text: String, of key: String) -> String {
    // Prose such as "Fix the #main channel" is rarely quoted.
    let isProse = ["title", "description"].contains(key.looseKey)
    let isQuoted = text.hasPrefix("\"") || text.hasPrefix("'")
    return isProse && !isQuoted ? text : withoutRemark(text)
  }

  /// A value without the `# remark` after it. A number such as `#12`, and a whole value such as `#fff`, are no remarks.
  private static func withoutRemark(_ text: String) -> String {
    if text == "#" || text.hasPrefix("# ") { return "" }
    let characters = Array(text)
    let start = closingPosition(in: characters) + 1
    guard start < characters.count else { return text }
    for position in start..<characters.count where characters[position] == "#" {
      let isNumber = characters.dropFirst(position + 1).first?.isNumber == true
      if characters[position - 1].isWhitespace, !isNumber { return String(characters[..<position]).trimmed }
    }
    return text
  }

  /// Where the quote or bracket that a value opens with is closed; 0 if it opens with neither.
  private static func closingPosition(in characters: [Character]) -> Int {
    guard let opening = characters.first, "\"'[".contains(opening) else { return 0 }
    if opening == "[" { return characters.lastIndex(of: "]") ?? characters.count }
    let escape: Character = opening == "'" ? "'" : "\\"
    var position = 1
    while position < characters.count {
      let next = characters.dropFirst(position + 1).first
      let isEscape = characters[position] == escape && (opening == "\"" || next == "'")
      if !isEscape, characters[position] == opening { break }
      position += isEscape ? 2 : 1
    }
    return position
  }

  /// The items of an inline list. A comma inside quotes does not separate.
  private static func items(_ text: String) -> [String] {
    var items = [""]
    var quote: Character?
    for character in text {
      if character == ",", quote == nil {
        items.append("")
        continue
      }
      if character == quote {
        quote = nil
      } else if quote == nil, "'\"".contains(character), items[items.count - 1].trimmed.isEmpty {
        quote = character
      }
      items[items.count - 1].append(character)
    }
    return items
  }

  private static func scalar(_ raw: String) -> String? {
    let text = raw.trimmed
    if let inner = text.removingPrefix("'")?.removingSuffix("'") { return inner.replacing("''", with: "'").nonEmpty }
    if let inner = text.removingPrefix("\"")?.removingSuffix("\"") {
      return ((try? JSON(parsing: text.bytes))?.string ?? unescaped(inner) ?? inner).nonEmpty
    }
    return text == "null" || text == "~" ? nil : text.nonEmpty
  }

  private static let escapes: [Unicode.Scalar: Unicode.Scalar] = [
    "0": "\0", "a": "\u{7}", "b": "\u{8}", "t": "\t", "\t": "\t", "n": "\n", "v": "\u{B}", "f": "\u{C}", "r": "\r",
    "e": "\u{1B}", " ": " ", "\"": "\"", "/": "/", "\\": "\\", "N": "\u{85}", "_": "\u{A0}", "L": "\u{2028}",
    "P": "\u{2029}",
  ]
  private static let hexadecimalWidths: [Unicode.Scalar: Int] = ["x": 2, "u": 4, "U": 8]

  /// Decodes YAML's escapes. Nil if a backslash starts none, as in a Windows path.
  private static func unescaped(_ text: String) -> String? {
    var units: [UInt16] = []
    var rest = Array(text.unicodeScalars)[...]
    while let scalar = rest.popFirst() {
      guard scalar == "\\" else {
        units += scalar.utf16
        continue
      }
      guard let letter = rest.popFirst() else { return nil }
      if let meant = escapes[letter] {
        units += meant.utf16
        continue
      }
      guard let width = hexadecimalWidths[letter], rest.count >= width,
        let value = UInt32(String(String.UnicodeScalarView(rest.prefix(width))), radix: 16)
      else { return nil }
      rest = rest.dropFirst(width)
      if let unit = UInt16(exactly: value) {
        units.append(unit)
      } else {
        guard let meant = Unicode.Scalar(value) else { return nil }
        units += meant.utf16
      }
    }
    return String(decoding: units, as: UTF16.self)
  }
}
