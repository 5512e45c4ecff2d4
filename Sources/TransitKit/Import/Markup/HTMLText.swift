import TransitCore

/// Turns the HTML of a tracker's editor into Markdown. A tag that no editor writes, as in `List<T>`, stays as text.
struct HTMLText {
  private struct Element {
    let name: String
    let tag: String
    var text = ""
    /// Its items or its cells.
    var parts: [String] = []
  }

  private static let blocks: Set = [
    "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "pre", "blockquote", "table", "tr", "td", "th",
  ]
  private static let marks = ["b": "**", "strong": "**", "i": "_", "em": "_", "s": "~~", "strike": "~~", "del": "~~"]
  private static let known = blocks.union(marks.keys).union([
    "a", "code", "br", "hr", "img", "span", "font", "u", "sub", "sup", "tbody", "thead", "colgroup", "col", "html",
    "body", "style", "o:p",
  ])
  private static let entities = ["nbsp": " ", "amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'"]
  /// Each level copies its text once.
  private static let deepest = 40

  private var open = [Element(name: "", tag: "")]

  /// Text without a tag is returned as it is.
  static func markdown(_ html: String) -> String {
    var reader = HTMLText()
    var hasTag = false
    let pieces = html.pieces(separatedBy: "<")
    reader.add(pieces[0])
    for piece in pieces.dropFirst() {
      let (tag, text) = piece.cut(at: ">") ?? ("", "")
      let name = tag.drop { $0 == "/" }.prefix { !$0.isWhitespace && $0 != "/" }.lowercased()
      guard known.contains(name) || tag.hasPrefix("!--") else {
        reader.add("<" + piece)
        continue
      }
      hasTag = true
      if tag.hasPrefix("/") { reader.close(name) } else if known.contains(name) { reader.begin(name, tag: tag) }
      reader.add(text)
    }
    while reader.open.count > 1 { reader.closeLast() }
    return hasTag ? reader.open[0].text.trimmed : html
  }

  private var isInCode: Bool { open.contains { $0.name == "pre" } }

  private mutating func add(_ raw: String) {
    guard !isInCode else {
      open[open.count - 1].text += Self.decoded(raw)
      return
    }
    // Markdown would take it for a tag again.
    let plain = open.contains { $0.name == "code" } ? raw : raw.replacing("&lt;", with: "\\<")
    let words = Self.decoded(plain).split(omittingEmptySubsequences: false, whereSeparator: \.isWhitespace)
    append(
      words.enumerated().filter { !$1.isEmpty || $0 == 0 || $0 == words.count - 1 }.map(\.1).joined(separator: " "))
  }

  private mutating func append(_ text: String) {
    let isAfterSpace = open[open.count - 1].text.utf8.last.map { $0 <= .space } ?? false
    open[open.count - 1].text += isAfterSpace ? text.removingPrefix(" ") ?? text : text
  }

  private mutating func append(block: String) {
    guard !block.isEmpty else { return }
    while open[open.count - 1].text.last?.isWhitespace == true { open[open.count - 1].text.removeLast() }
    let gap = open[open.count - 1].name == "li" ? "\n" : "\n\n"
    open[open.count - 1].text += gap + block + gap
  }

  private mutating func begin(_ name: String, tag: String) {
    switch name {
    case "br": open[open.count - 1].text += "\n"
    case "hr": append(block: "---")
    case "img":
      append("!" + Markdown.link(Self.attribute("alt", in: tag) ?? "picture", to: Self.attribute("src", in: tag) ?? ""))
    case "col", "tbody", "thead", "span", "font": break
    default:
      if ["li", "p", "td", "tr"].contains(name), open.last?.name == name { closeLast() }
      if open.count < Self.deepest { open.append(Element(name: name, tag: tag)) }
    }
  }

  private mutating func close(_ name: String) {
    guard let depth = open.lastIndex(where: { $0.name == name }), depth > 0 else { return }
    while open.count > depth { closeLast() }
  }

  private mutating func closeLast() {
    let element = open.removeLast()
    let text = element.text.trimmed
    func inPlace(_ markdown: String) -> String {
      (element.text.hasPrefix(" ") ? " " : "") + markdown + (element.text.hasSuffix(" ") ? " " : "")
    }
    guard !isInCode else {
      open[open.count - 1].text += element.text + (Self.blocks.contains(element.name) ? "\n" : "")
      return
    }
    switch element.name {
    case "style": break
    case "pre": append(block: Markdown.fenced(element.text))
    case "blockquote": append(block: text.lines.map { "> " + $0 }.joined(separator: "\n"))
    case "li" where ["ul", "ol"].contains(open.last?.name): open[open.count - 1].parts.append(text)
    case "td" where open.last?.name == "tr", "th" where open.last?.name == "tr":
      open[open.count - 1].parts.append(
        text.split(whereSeparator: \.isNewline).joined(separator: " ").replacing("|", with: "\\|"))
    case "tr" where open.last?.name == "table":
      let rule = open[open.count - 1].parts.isEmpty ? [Markdown.row(element.parts.map { _ in "---" })] : []
      open[open.count - 1].parts += [Markdown.row(element.parts)] + rule
    case "ul", "ol":
      let items = element.parts.enumerated().map { index, item in
        let mark = element.name == "ol" ? "\(index + 1). " : "- "
        return mark + item.lines.joined(separator: "\n" + String(repeating: " ", count: mark.count))
      }
      let list = (items + (text.isEmpty ? [] : [text])).joined(separator: "\n")
      // Some editors put a list within a list beside its item, and not in it.
      guard let last = open[open.count - 1].parts.indices.last, ["ul", "ol"].contains(open.last?.name) else {
        return append(block: list)
      }
      open[open.count - 1].parts[last] += "\n" + list
    case "a":
      let address = Self.attribute("href", in: element.tag).flatMap { $0.hasPrefix("#") || $0 == text ? nil : $0 }
      append(inPlace(address.map { Markdown.link(text, to: $0) } ?? text))
    case "code": append(inPlace(text.isEmpty ? "" : Markdown.code(text)))
    case let name where Self.blocks.contains(name):
      let level = name.removingPrefix("h").flatMap { Int($0) }
      let whole = (element.parts + (text.isEmpty ? [] : [text])).joined(separator: "\n")
      append(block: level.map { String(repeating: "#", count: $0) + " " + whole } ?? whole)
    case let name:
      let mark = text.isEmpty || text.contains("\n") ? "" : Self.marks[name] ?? ""
      append(mark.isEmpty ? element.text : inPlace(mark + text + mark))
    }
  }

  private static func attribute(_ name: String, in tag: String) -> String? {
    guard let start = tag.firstRange(of: " \(name)="), case let rest = tag[start.upperBound...], let quote = rest.first
    else { return nil }
    return decoded(
      String("\"'".contains(quote) ? rest.dropFirst().prefix { $0 != quote } : rest.prefix { !$0.isWhitespace })
    ).nonEmpty
  }

  /// Markdown knows the other entities itself.
  private static func decoded(_ text: String) -> String {
    let pieces = text.pieces(separatedBy: "&")
    return pieces.dropFirst().reduce(into: pieces[0]) { text, piece in
      let (name, rest) = piece.cut(at: ";") ?? ("", "")
      let number =
        name.lowercased().removingPrefix("#x").map { UInt32($0, radix: 16) }
        ?? name.removingPrefix("#").flatMap { UInt32($0) }
      let meant = entities[name] ?? number.flatMap { $0 == 0 ? nil : Unicode.Scalar($0) }.map { String($0) }
      text += meant.map { $0 + rest } ?? "&" + piece
    }
  }
}
