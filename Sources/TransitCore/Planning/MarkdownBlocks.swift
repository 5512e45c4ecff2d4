/// Follows quotes, list items and code fences through the lines of a Markdown text.
///
/// As in CommonMark, a fence belongs to the quotes and items that it opened in, and ends when one of them does.
struct MarkdownBlocks {
  /// Where one line stands.
  struct Place {
    /// Whether it is in a fenced block, or is one of its fences.
    var isCode = false
    /// Whether it goes on with a quote, a list item or a fenced block from the lines above.
    var isContinuation = false
    /// Whether it is text that would join a paragraph on the line above.
    var isPlainText = false
    /// The fence that is open after it, outside any quote or item. Only a closing fence ends such a one.
    var outermostFence: String?
  }

  private typealias Bytes = ArraySlice<UInt8>

  private enum Container {
    case quote
    /// A list item, with the indentation of its content.
    case item(width: Int)
  }

  private struct Fence {
    let marks: Bytes
    let indent: Int

    init?(opening text: Bytes) {
      let body = text.drop { $0 == .space }
      guard let mark = body.first, mark == .backtick || mark == UInt8(ascii: "~") else { return nil }
      marks = body.prefix { $0 == mark }
      indent = text.count - body.count
      let isInlineCode = mark == .backtick && body.dropFirst(marks.count).contains(.backtick)
      guard marks.count >= 3, !isInlineCode else { return nil }
    }

    func isClosed(by text: Bytes) -> Bool {
      let body = text.drop { $0 == .space }
      guard text.count - body.count <= indent + 3, body.starts(with: marks) else { return false }
      return body.drop { $0 == marks.first }.allSatisfy { $0 == .space }
    }
  }

  /// Deeper quotes and items are read as text, so that no line costs more than this many steps.
  private static let greatestDepth = 32

  private var containers: [Container] = []
  private var fence: Fence?
  private var isInParagraph = false

  mutating func read(_ line: String) -> Place {
    var rest = Self.spaced(line)
    let entered = containers.prefix { Self.enter($0, &rest) }.count
    var place = Place(isContinuation: entered > 0)
    if let open = fence, entered == containers.count {
      if open.isClosed(by: rest) { fence = nil }
      place.isCode = true
      place.isContinuation = true
    } else {
      var opened: [Container] = []
      while entered + opened.count < Self.greatestDepth, let container = Self.open(&rest) { opened.append(container) }
      fence = Fence(opening: rest)
      let isText = fence == nil && Self.isParagraphText(rest)
      place.isCode = fence != nil
      place.isPlainText = isText && opened.isEmpty
      if place.isPlainText, isInParagraph {
        // A paragraph goes on without the marks and indentation of what holds it.
        place.isContinuation = !containers.isEmpty
      } else {
        containers = containers.prefix(entered) + opened
      }
      isInParagraph = isText
    }
    if containers.isEmpty { place.outermostFence = fence.map { String(bytes: $0.marks) } }
    return place
  }

  /// Takes a container's mark or indentation off a line, and says whether the line had it.
  private static func enter(_ container: Container, _ rest: inout Bytes) -> Bool {
    let body = rest.drop { $0 == .space }
    switch container {
    case .quote:
      guard body.first == UInt8(ascii: ">") else { return false }
      rest = body.dropFirst(body.dropFirst().first == .space ? 2 : 1)
    case .item(let width):
      guard body.isEmpty || rest.count - body.count >= width else { return false }
      rest = rest.dropFirst(width)
    }
    return true
  }

  /// Takes the mark of a new container off a line.
  private static func open(_ rest: inout Bytes) -> Container? {
    if enter(.quote, &rest) { return .quote }
    guard let content = MarkdownLine.afterListMarker(in: rest.drop { $0 == .space }) else { return nil }
    defer { rest = content }
    return .item(width: rest.count - content.count)
  }

  /// Whether it is neither blank, nor a heading, nor a rule.
  private static func isParagraphText(_ text: Bytes) -> Bool {
    let body = text.drop { $0 == .space }
    let afterHashes = body.drop { $0 == UInt8(ascii: "#") }
    let isHeading = afterHashes.count < body.count && (afterHashes.first ?? .space) == .space
    return !isHeading && !body.allSatisfy("-*_ ".utf8.contains)
  }

  /// A line without its carriage return, and with spaces for tabs.
  private static func spaced(_ line: String) -> Bytes {
    var bytes: [UInt8] = []
    for byte in line.utf8 where byte != .carriageReturn {
      if byte == .tab { bytes += repeatElement(.space, count: 4 - bytes.count % 4) } else { bytes.append(byte) }
    }
    return bytes[...]
  }
}
