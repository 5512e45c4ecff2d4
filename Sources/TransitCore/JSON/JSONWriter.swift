/// Writes JSON text. Control characters are always escaped, so the output is safe on a terminal.
package struct JSONWriter {
  package enum Layout {
    /// One line without spaces.
    case compact
    /// One line with a space after each comma and colon.
    case inline
    /// One item a line, indented by two spaces a level.
    case block(depth: Int)
    /// The same for the outermost items, each of which is then inline.
    case rows(depth: Int)
  }

  package private(set) var bytes: [UInt8] = []

  package init() {}

  package mutating func raw(_ text: String) { bytes.append(contentsOf: text.utf8) }

  package mutating func write(_ value: JSON, _ layout: Layout) {
    switch value {
    case .null: raw("null")
    case .bool(let flag): raw(flag ? "true" : "false")
    case .number(let text): raw(text)
    case .string(let text): string(text)
    case .array(let items): sequence(items, "[", "]", layout) { $0.write($1, $2) }
    case .object(let object):
      sequence(object.members, "{", "}", layout) { writer, member, inner in
        writer.string(member.key)
        if case .compact = inner { writer.raw(":") } else { writer.raw(": ") }
        writer.write(member.value, inner)
      }
    }
  }

  package mutating func string(_ text: String) {
    var text = text
    bytes.append(.quote)
    text.withUTF8 { source in
      var start = 0
      var index = 0
      while index < source.count {
        var code = source[index]
        // U+0080 to U+009F are controls too, and some terminals obey them.
        let isWideControl = code == 0xC2 && source[index + 1] < 0xA0
        index += 1
        guard code < .space || code == .quote || code == .backslash || code == .delete || isWideControl else {
          continue
        }
        bytes.append(contentsOf: source[start..<index - 1])
        if isWideControl {
          code = source[index]
          index += 1
        }
        start = index
        switch code {
        case .quote: raw("\\\"")
        case .backslash: raw("\\\\")
        case .tab: raw("\\t")
        case .lineFeed: raw("\\n")
        case .carriageReturn: raw("\\r")
        default: raw("\\u" + String(code, width: 4, radix: 16))
        }
      }
      bytes.append(contentsOf: source[start...])
    }
    bytes.append(.quote)
  }

  private mutating func sequence<Item>(
    _ items: [Item], _ open: String, _ close: String, _ layout: Layout, each: (inout JSONWriter, Item, Layout) -> Void
  ) {
    raw(open)
    for (index, item) in items.enumerated() {
      if index > 0 { raw(",") }
      switch layout {
      case .block(let depth):
        newLine(depth + 1)
        each(&self, item, .block(depth: depth + 1))
      case .rows(let depth):
        newLine(depth + 1)
        each(&self, item, .inline)
      case .inline, .compact:
        if case .inline = layout, index > 0 { raw(" ") }
        each(&self, item, layout)
      }
    }
    switch layout {
    case .block(let depth), .rows(let depth): if !items.isEmpty { newLine(depth) }
    case .inline, .compact: break
    }
    raw(close)
  }

  private mutating func newLine(_ depth: Int) {
    bytes.append(.lineFeed)
    bytes.append(contentsOf: repeatElement(.space, count: depth * 2))
  }
}

extension JSON {
  /// The value as text, ending in a line feed.
  package func line(_ layout: JSONWriter.Layout = .compact) -> [UInt8] {
    var writer = JSONWriter()
    writer.write(self, layout)
    writer.raw("\n")
    return writer.bytes
  }

  package var compactText: String { String(bytes: line().dropLast()) }
}
