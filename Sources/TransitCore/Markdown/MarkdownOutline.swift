import CTransitMarkdown

/// Where the blocks of a Markdown text are, as cmark-gfm reads it. Lines count from 0.
package struct MarkdownOutline {
  /// The lines inside code fences.
  package private(set) var codeLines: Set<Int> = []
  /// The lines that start a paragraph outside any list or quote.
  private(set) var paragraphStarts: Set<Int> = []
  /// The marks of a fence that is open at the end, outside any list or quote. Only a closing fence ends such a one.
  private(set) var openFence: String?
  /// The lines of each outermost block. Each item of a list is one.
  private var blocks: [ClosedRange<Int>] = []

  /// The start of a line decides its block, and the parser's time can grow faster than a line does.
  private static let mostBytesOfLine = 120

  package init(of lines: [String]) {
    // The last paragraph is code if a fence is still open.
    let text = (lines + ["", "end"]).flatMap { Self.start(of: $0) + [CChar(UInt8.lineFeed)] }
    guard let root = cmark_parse_document(text, text.count, CMARK_OPT_DEFAULT) else { return }
    defer { cmark_node_free(root) }
    let walk = cmark_iter_new(root)
    defer { cmark_iter_free(walk) }
    while case let event = cmark_iter_next(walk), event != CMARK_EVENT_DONE {
      if event == CMARK_EVENT_ENTER, let node = cmark_iter_get_node(walk) { note(node, under: root) }
    }
  }

  /// The last line of the outermost block that holds a line. It can be a blank one.
  func endOfBlock(at line: Int) -> Int { blocks.last { $0.contains(line) }?.upperBound ?? line }

  private mutating func note(_ node: OpaquePointer, under root: OpaquePointer) {
    let start = Int(cmark_node_get_start_line(node)) - 1
    let type = cmark_node_get_type(node)
    let parent = cmark_node_parent(node)
    let isOutermost = type == CMARK_NODE_ITEM ? cmark_node_parent(parent) == root : parent == root
    if isOutermost, type != CMARK_NODE_LIST {
      blocks.append(start...max(start, Int(cmark_node_get_end_line(node)) - 1))
    }
    if isOutermost, type == CMARK_NODE_PARAGRAPH { paragraphStarts.insert(start) }

    var (length, indent, mark): (Int32, Int32, CChar) = (0, 0, 0)
    guard cmark_node_get_fenced(node, &length, &indent, &mark) != 0 else { return }
    // The node's own last line is one too far where a quote or an item ends the fence.
    let count = cmark_node_get_literal(node).map { String(cString: $0).utf8.count { $0 == .lineFeed } } ?? 0
    codeLines.formUnion(start...start + count)
    if node == cmark_node_last_child(root) { openFence = String(bytes: repeatElement(UInt8(mark), count: Int(length))) }
  }

  /// Links and HTML are left out, since they start no block that matters and can be slow to parse.
  private static func start(of line: String) -> [CChar] {
    line.utf8.prefix(mostBytesOfLine).filter { $0 != .carriageReturn }.map {
      CChar(bitPattern: "[<".utf8.contains($0) ? UInt8(ascii: "x") : $0)
    }
  }
}
