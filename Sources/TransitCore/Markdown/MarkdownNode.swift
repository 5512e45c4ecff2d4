import CTransitMarkdown

/// A part of a text in GitHub's Markdown, as cmark-gfm reads it. It holds no pointer, and knows no way of showing it.
package struct MarkdownNode: Sendable {
  package enum Kind: Sendable, Equatable {
    case document, paragraph, quote, rule, table, tableCell
    case heading(level: Int)
    /// `start` is nil for bullets.
    case list(start: Int?, isTight: Bool)
    /// `isTicked` is nil for an item without a box. `line` is where it starts in the text, from 1.
    case item(isTicked: Bool?, line: Int)
    case codeBlock(String)
    case tableRow(isHeader: Bool)
    case text(String)
    case code(String)
    /// Markup that is never to be obeyed.
    case html(String, isBlock: Bool)
    case lineBreak, emphasis, strong, struck
    case link(String)
    case image(String)
  }

  /// What nests deeper is kept as plain text, so that no reader of the tree can run out of stack.
  private static let maximumDepth = 24
  /// The parser's time can grow faster than its input.
  private static let mostBytes = 64 << 10
  private static let registration: Void = cmark_gfm_core_extensions_ensure_registered()

  package let kind: Kind
  package private(set) var children: [MarkdownNode] = []

  /// Nil for a text that is too long to format, and is to be shown as it is.
  package init?(parsing text: String) {
    Self.registration
    guard text.utf8.count <= Self.mostBytes, let parser = cmark_parser_new(CMARK_OPT_DEFAULT) else { return nil }
    defer { cmark_parser_free(parser) }
    for name in ["table", "strikethrough", "autolink", "tasklist"] {
      if let syntax = cmark_find_syntax_extension(name) { cmark_parser_attach_syntax_extension(parser, syntax) }
    }
    cmark_parser_feed(parser, text, text.utf8.count)
    guard let root = cmark_parser_finish(parser) else { return nil }
    defer { cmark_node_free(root) }
    self.init(root, depth: 0)
  }

  /// Its words without any formatting.
  package var plainText: String {
    switch kind {
    case .text(let text), .code(let text), .codeBlock(let text), .html(let text, _): text
    case .lineBreak: " "
    default: children.map(\.plainText).joined()
    }
  }

  private typealias Pointer = OpaquePointer

  private init(_ node: Pointer, depth: Int) {
    guard depth < Self.maximumDepth else {
      kind = .text(Self.flattened(node))
      return
    }
    kind = Self.kind(of: node)
    var next = cmark_node_first_child(node)
    while let child = next {
      children.append(MarkdownNode(child, depth: depth + 1))
      next = cmark_node_next(child)
    }
  }

  private static func string(_ text: UnsafePointer<CChar>?) -> String { text.map { String(cString: $0) } ?? "" }

  private static func flattened(_ node: Pointer) -> String {
    let walk = cmark_iter_new(node)
    defer { cmark_iter_free(walk) }
    var words: [String] = []
    while cmark_iter_next(walk) != CMARK_EVENT_DONE {
      if let literal = cmark_node_get_literal(cmark_iter_get_node(walk)) { words.append(string(literal)) }
    }
    return words.joined(separator: " ")
  }

  private static func kind(of node: Pointer) -> Kind {
    let literal = string(cmark_node_get_literal(node))
    let line = Int(cmark_node_get_start_line(node))
    switch string(cmark_node_get_type_string(node)) {
    case "document": return .document
    case "paragraph": return .paragraph
    case "block_quote": return .quote
    case "thematic_break": return .rule
    case "heading": return .heading(level: Int(cmark_node_get_heading_level(node)))
    case "list":
      let isOrdered = cmark_node_get_list_type(node) == CMARK_ORDERED_LIST
      return .list(
        start: isOrdered ? Int(cmark_node_get_list_start(node)) : nil, isTight: cmark_node_get_list_tight(node) != 0)
    case "item": return .item(isTicked: nil, line: line)
    case "tasklist": return .item(isTicked: cmark_gfm_extensions_get_tasklist_item_checked(node), line: line)
    case "code_block": return .codeBlock(literal)
    case "html_block": return .html(literal, isBlock: true)
    case "html_inline": return .html(literal, isBlock: false)
    case "table": return .table
    case "table_header": return .tableRow(isHeader: true)
    case "table_row": return .tableRow(isHeader: false)
    case "table_cell": return .tableCell
    case "code": return .code(literal)
    // Issue trackers keep a writer's line ends, and notes are written to expect that.
    case "softbreak", "linebreak": return .lineBreak
    case "emph": return .emphasis
    case "strong": return .strong
    case "strikethrough": return .struck
    case "link": return .link(string(cmark_node_get_url(node)))
    case "image": return .image(string(cmark_node_get_url(node)))
    default: return .text(literal)
    }
  }
}
