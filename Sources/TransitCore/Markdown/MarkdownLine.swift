/// One line of Markdown, as far as task lists go.
struct MarkdownLine {
  struct Box {
    /// Where the mark between the brackets is, in bytes.
    let offset: Int
    let isTicked: Bool
    let text: String
  }

  private let bytes: [UInt8]
  /// What follows any indentation and quote marks.
  private let body: ArraySlice<UInt8>

  init(_ text: String) {
    bytes = text.bytes
    body = bytes.drop { Self.isBlank($0) || $0 == UInt8(ascii: ">") }
  }

  var isBlank: Bool { bytes.allSatisfy(Self.isBlank) }
  var isIndented: Bool { bytes.first.map(Self.isBlank) == true }

  var box: Box? {
    guard let rest = Self.afterListMarker(in: body), rest.count > 4 else { return nil }
    let start = rest.startIndex
    guard rest[start] == .openBracket, " xX".utf8.contains(rest[start + 1]), rest[start + 2] == .closeBracket,
      Self.isBlank(rest[start + 3]), let text = String(bytes: rest.dropFirst(4)).trimmed.nonEmpty
    else { return nil }
    return Box(offset: start + 1, isTicked: rest[start + 1] != .space, text: text)
  }

  /// What follows `-`, `*`, `+`, `1.` or `1)` and its blanks; nil if the line starts no list item.
  private static func afterListMarker(in body: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
    let digits = body.prefix(while: \.isDigit)
    let signs = digits.isEmpty ? "-*+" : ".)"
    let rest = body.dropFirst(digits.count)
    guard let sign = rest.first, signs.utf8.contains(sign), rest.dropFirst().first.map(Self.isBlank) == true else {
      return nil
    }
    return rest.dropFirst().drop(while: Self.isBlank)
  }

  private static func isBlank(_ byte: UInt8) -> Bool { byte == .space || byte == .tab || byte == .carriageReturn }
}
