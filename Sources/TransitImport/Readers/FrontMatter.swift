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
      guard line.first?.isLetter == true, let (key, start) = line.cut(at: ":") else { continue }
      let following = rest.prefix { $0.first?.isLetter != true }
      rest = rest.dropFirst(following.count)
      // A title such as "Fix #12" is rarely quoted.
      let value = key.looseKey == "title" ? start.trimmed : Self.withoutRemark(start)
      let more = following.map(\.trimmed).filter { !$0.isEmpty }
      if value.count <= 3, let style = value.first, style == ">" || style == "|" {
        fields.append((key.trimmed, [more.joined(separator: style == ">" ? " " : "\n")]))
      } else if value.isEmpty, more.first?.hasPrefix("-") == true {
        let items = more.reduce(into: [String]()) { items, line in
          if let item = line.removingPrefix("-") { items.append(item) } else { items[items.count - 1] += " " + line }
        }
        fields.append((key.trimmed, items.compactMap { Self.scalar($0.trimmed.removingPrefix(">-") ?? $0) }))
      } else {
        let whole = ([value] + more.filter { !$0.hasPrefix("#") }).joined(separator: " ").trimmed
        let list = key.looseKey == "title" ? nil : whole.removingPrefix("[")?.removingSuffix("]").map(Self.items)
        fields.append((key.trimmed, (list ?? [whole]).compactMap(Self.scalar)))
      }
    }
  }

  /// A value without the `# remark` after it.
  private static func withoutRemark(_ text: String) -> String {
    let closing = text.lastIndex { "\"']".contains($0) } ?? text.startIndex
    return String(text[..<(text[closing...].firstRange(of: " # ")?.lowerBound ?? text.endIndex)]).trimmed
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
      return ((try? JSON(parsing: text.bytes))?.string ?? inner).nonEmpty
    }
    return text == "null" || text == "~" ? nil : text.nonEmpty
  }
}
