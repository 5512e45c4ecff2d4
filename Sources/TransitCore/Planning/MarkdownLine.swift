/// One line of Markdown, as far as fences and task lists go.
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

  /// Whether it goes on with the list item above it.
  var isContinuation: Bool { bytes.first.map(Self.isBlank) == true && body.contains { !Self.isBlank($0) } }

  /// The backticks or tildes with which it opens a code block, perhaps as the start of a list item.
  var openingFence: String? {
    let start = afterListMarker ?? body
    guard let mark = start.first, mark == .backtick || mark == UInt8(ascii: "~") else { return nil }
    let run = start.prefix { $0 == mark }
    let isInlineCode = mark == .backtick && start.dropFirst(run.count).contains(.backtick)
    return run.count >= 3 && !isInlineCode ? String(bytes: run) : nil
  }

  func closes(_ fence: String) -> Bool {
    body.starts(with: fence.utf8) && body.drop { $0 == fence.utf8.first }.allSatisfy(Self.isBlank)
  }

  var box: Box? {
    guard let rest = afterListMarker, rest.count > 4 else { return nil }
    let start = rest.startIndex
    guard rest[start] == .openBracket, " xX".utf8.contains(rest[start + 1]), rest[start + 2] == .closeBracket,
      Self.isBlank(rest[start + 3]), let text = String(bytes: rest.dropFirst(4)).trimmed.nonEmpty
    else { return nil }
    return Box(offset: start + 1, isTicked: rest[start + 1] != .space, text: text)
  }

  /// What follows `-`, `*`, `+`, `1.` or `1)` and its blanks; nil if the line starts no list item.
  private var afterListMarker: ArraySlice<UInt8>? {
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
