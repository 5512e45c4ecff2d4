import TransitCore
import TransitKit

extension StoreView {
  /// A task as it appears alone, with the trees of its Markdown for a page to draw.
  func pageJSON(of task: some TaskNaming) throws -> JSONObject {
    var object = try json(of: task).object ?? JSONObject()
    let description = object["description"]?.string
    object["descriptionTree"] = description.map {
      MarkdownNode.json(of: $0, boxesOnLines: Checklist(in: $0).lineNumbers)
    }
    let comments = (object["comments"]?.array ?? []).compactMap(\.object).map { comment -> JSON in
      var drawn = comment
      drawn["tree"] = comment["text"]?.string.map { MarkdownNode.json(of: $0) }
      return .object(drawn)
    }
    object["comments"] = .array(comments)
    return object
  }
}

extension MarkdownNode {
  /// A tree of `{kind, text, children}`, in which nothing is markup. Null for a text that is to be shown as it is.
  ///
  /// - Parameters:
  ///   - text: The Markdown.
  ///   - lines: The lines of its checklist items, whose boxes get their numbers.
  package static func json(of text: String, boxesOnLines lines: [Int] = []) -> JSON {
    MarkdownNode(parsing: text)?.json(numbers: Dictionary(uniqueKeysWithValues: zip(lines, 1...))) ?? .null
  }

  private func json(numbers: [Int: Int]) -> JSON {
    var object: JSONObject =
      switch kind {
      case .document: ["kind": "document"]
      case .paragraph: ["kind": "paragraph"]
      case .quote: ["kind": "quote"]
      case .rule: ["kind": "rule"]
      case .table: ["kind": "table"]
      case .tableRow(let isHeader): ["kind": isHeader ? "headerRow" : "row"]
      case .tableCell: ["kind": "cell"]
      case .heading(let level): ["kind": "heading", "number": JSON(level)]
      case .list(let start, _): ["kind": start == nil ? "bullets" : "numbers", "number": JSON(start)]
      case .item(let isTicked, let line):
        ["kind": "item", "done": isTicked.map(JSON.bool) ?? .null, "number": JSON(numbers[line])]
      case .codeBlock(let text): ["kind": "codeBlock", "text": .string(text)]
      case .html(let text, let isBlock): ["kind": isBlock ? "verbatim" : "text", "text": .string(text)]
      case .text(let text): ["kind": "text", "text": .string(text)]
      case .code(let text): ["kind": "code", "text": .string(text)]
      case .lineBreak: ["kind": "break"]
      case .emphasis: ["kind": "emphasis"]
      case .strong: ["kind": "strong"]
      case .struck: ["kind": "struck"]
      case .link(let address): ["kind": "link", "address": .string(address)]
      case .image(let address): ["kind": "image", "address": .string(address)]
      }
    if !children.isEmpty { object["children"] = .array(children.map { $0.json(numbers: numbers) }) }
    return .object(object)
  }
}
