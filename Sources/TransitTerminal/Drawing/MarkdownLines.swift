import TransitCore
import TransitKit

/// Markdown as the lines of a terminal. No word is dropped: HTML and the addresses of links show as text.
enum MarkdownLines {
  static func lines(of text: String, width: Int) -> [Line] {
    guard let root = MarkdownNode(parsing: text), !root.children.isEmpty else {
      return text.wrapped(to: width).map { Line($0) }
    }
    return blocks(root.children, width: width, isTight: false)
  }

  private static func blocks(_ nodes: [MarkdownNode], width: Int, isTight: Bool) -> [Line] {
    Array(nodes.map { block($0, width: max(8, width)) }.joined(separator: isTight ? [] : [Line()]))
  }

  private static func block(_ node: MarkdownNode, width: Int) -> [Line] {
    switch node.kind {
    case .heading(let level):
      return paragraph(node, style: Style(level == 1 ? [.bold, .underline] : .bold), width: width)
    case .quote: return blocks(node.children, width: width - 2, isTight: false).map { Line("│ ", .dim) + $0 }
    case .rule: return [Line(repeating: "─", min(width, 40), .dim)]
    case .list(let start, let isTight): return list(node.children, start: start, isTight: isTight, width: width)
    case .codeBlock(let text): return verbatim(text, style: codeStyle, width: width - 2).map { "  " + $0 }
    case .html(let text, true): return verbatim(text, style: .dim, width: width)
    case .table: return rows(of: node, width: width)
    default: return paragraph(node, style: .plain, width: width)
    }
  }

  private static let codeStyle = Style(color: .cyan)

  private static func verbatim(_ text: String, style: Style, width: Int) -> [Line] {
    (text.removingSuffix("\n") ?? text).wrapped(to: width).map { Line($0, style) }
  }

  private static func list(_ items: [MarkdownNode], start: Int?, isTight: Bool, width: Int) -> [Line] {
    let rows = items.enumerated().map { index, item -> [Line] in
      var marker = Line(start.map { "\($0 + index). " } ?? "• ")
      if case .item(let isTicked?, _) = item.kind {
        marker = (start == nil ? Line() : marker) + Line(isTicked ? "[x] " : "[ ] ")
      }
      let isBare = item.children.isEmpty
      let body = isBare ? [Line(item.plainText)] : blocks(item.children, width: width - marker.width, isTight: isTight)
      return body.enumerated().map { ($0 == 0 ? marker : .spaces(marker.width)) + $1 }
    }
    return Array(rows.joined(separator: isTight ? [] : [Line()]))
  }

  private static func rows(of node: MarkdownNode, width: Int) -> [Line] {
    let cells = node.children.map { row in
      row.children.map {
        Line(joining: inline($0, style: row.kind == .tableRow(isHeader: true) ? .bold : .plain), separator: " ")
      }
    }
    let aligned = table(cells)
    let widest = aligned.map(\.width).max() ?? 0
    guard widest <= width else {
      return cells.flatMap { Line(joining: $0, separator: Line(" │ ", .dim)).wrapped(to: width) }
    }
    return aligned.prefix(1) + [Line(repeating: "─", widest, .dim)] + aligned.dropFirst()
  }

  private static func paragraph(_ node: MarkdownNode, style: Style, width: Int) -> [Line] {
    inline(node, style: style).flatMap { $0.wrapped(to: width) }
  }

  /// One line for each that the writer ended.
  private static func inline(_ node: MarkdownNode, style: Style) -> [Line] {
    var lines = [Line()]
    func add(_ text: String, _ style: Style) { lines[lines.count - 1] += Line(text, style) }
    func visit(_ node: MarkdownNode, _ style: Style) {
      var inner = style
      switch node.kind {
      case .text(let text): add(text, style)
      case .code(let text): add(text, codeStyle.adding(style.traits))
      case .html(let text, _): add(text, style)
      case .lineBreak: lines.append(Line())
      case .emphasis: inner = style.adding(.italic)
      case .strong: inner = style.adding(.bold)
      case .struck: inner = style.adding(.struck)
      case .link: inner = style.adding(.underline)
      case .image: add("image: ", .dim)
      default: break
      }
      for child in node.children { visit(child, inner) }
      switch node.kind {
      case .link(let address), .image(let address):
        let isShown = [address, address.removingPrefix("mailto:"), address.removingPrefix("http://")].contains(
          node.plainText)
        if !isShown { add(" (\(address))", .dim) }
      default: break
      }
    }
    visit(node, style)
    return lines
  }
}
