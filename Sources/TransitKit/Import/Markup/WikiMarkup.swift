import TransitCore

/// Turns Jira's wiki markup into Markdown. What it does not know stays as it is.
struct WikiMarkup {
  /// Names, by account.
  let people: [String: String]

  func markdown(_ text: String) -> String {
    var lines: [String] = []
    var rest = text.bytes[...]
    var isQuoted = false
    var previous = Previous.other
    while !rest.isEmpty {
      let line = rest.prefix { $0 != .lineFeed }
      guard let block = Self.firstBlockTag(in: line) else {
        rest = rest.dropFirst(line.count + 1)
        lines += converted(String(bytes: line), after: &previous).map { isQuoted ? "> " + $0 : $0 }
        continue
      }
      if let before = String(bytes: line[..<block.range.lowerBound]).trimmed.nonEmpty {
        lines += converted(before, after: &previous).map { isQuoted ? "> " + $0 : $0 }
      }
      rest = rest[block.range.upperBound...]
      if block.name == "quote" || block.name == "panel" {
        if isQuoted { lines.append("") }
        isQuoted.toggle()
        if let title = block.option.pieces(separatedBy: "|").compactMap({ $0.removingPrefix("title=") }).first {
          lines.append("> **\(title)**")
        }
      } else {
        let closing = block.name == "```" ? block.name : "{\(block.name)}"
        let end = rest.firstRange(of: closing.utf8) ?? rest.endIndex..<rest.endIndex
        let code = String(bytes: rest[..<end.lowerBound])
        lines.append(
          block.name == "```"
            ? "```" + code + (end.isEmpty ? "" : "```") : Markdown.fenced(code, language: block.option))
        rest = rest[end.upperBound...]
      }
      if rest.first == .lineFeed { rest.removeFirst() }
      previous = .other
    }
    return lines.joined(separator: "\n").trimmed
  }

  private enum Previous { case item, row, other }

  /// The first `{code:java}`, `{noformat}`, `{quote}` or `{panel}`, or a fence that is Markdown already.
  private static func firstBlockTag(in line: ArraySlice<UInt8>) -> (name: String, option: String, range: Range<Int>)? {
    if line.starts(with: "```".utf8) { return ("```", "", line.startIndex..<line.startIndex + 3) }
    for start in line.indices
    where line[start] == .openBrace && (start == line.startIndex || line[start - 1] != .openBrace) {
      guard let end = line[start...].prefix(200).firstIndex(of: UInt8(ascii: "}")),
        case let tag = String(bytes: line[start + 1..<end])
      else { continue }
      let (name, option) = tag.cut(at: ":") ?? (tag, "")
      if ["code", "noformat", "quote", "panel"].contains(name) { return (name, option, start..<end + 1) }
    }
    return nil
  }

  private func converted(_ original: String, after previous: inout Previous) -> [String] {
    let line = original.trimmed
    let (mark, rest) = line.cut(at: " ") ?? (line, "")
    let former = exchange(&previous, with: .other)
    if let level = mark.removingPrefix("h")?.removingSuffix(".").flatMap({ Int($0) }), (1...6).contains(level) {
      return [String(repeating: "#", count: level) + " " + inline(rest.trimmed)]
    }
    if mark == "bq." { return ["> " + inline(rest), ""] }
    if line == "----" { return ["", "---"] }
    if !rest.isEmpty, (1...8).contains(mark.utf8.count), mark == "-" || mark.allSatisfy("*#".contains),
      mark.count == 1 || former == .item
    {
      previous = .item
      let indent = mark.dropLast().map { $0 == "#" ? "   " : "  " }.joined()
      return [indent + (mark.last == "#" ? "1. " : "- ") + inline(rest)]
    }
    guard line.hasPrefix("|"), line.hasSuffix("|"), line.utf8.count > 2 else {
      return (former == .row && !line.isEmpty ? [""] : []) + [inline(original)]
    }
    previous = .row
    let cells = inline(line.replacing("||", with: "|")).pieces(separatedBy: "|").dropFirst().dropLast().map(\.trimmed)
    guard former != .row else { return cells.allSatisfy { $0.hasPrefix("---") } ? [] : [Markdown.row(cells)] }
    return ["", Markdown.row(cells), Markdown.row(cells.map { _ in "---" })]
  }

  private static let emphases: [UInt8: String] = [UInt8(ascii: "*"): "**", .hyphen: "~~", UInt8(ascii: "+"): "_"]
  /// Markup ends this near to its start, which keeps the time linear.
  private static let reach = 1000

  private func inline(_ text: String) -> String {
    let bytes = text.bytes
    var output: [UInt8] = []
    var closings: [Int: String] = [:]
    var index = 0
    while index < bytes.count {
      if let closing = closings.removeValue(forKey: index) {
        output += closing.utf8
      } else if let (markdown, end) = span(
        in: bytes[index...].prefix(Self.reach), after: index > 0 ? bytes[index - 1] : .space)
      {
        output += markdown.utf8
        index = end - 1
      } else if let mark = Self.emphases[bytes[index]], let end = Self.endOfEmphasis(at: index, in: bytes),
        closings[end] == nil
      {
        output += mark.utf8
        closings[end] = mark
      } else {
        output.append(bytes[index])
      }
      index += 1
    }
    return String(bytes: output)
  }

  /// Code, a link, a picture or a colour at the start of some bytes, with where it ends.
  private func span(in bytes: ArraySlice<UInt8>, after before: UInt8) -> (markdown: String, end: Int)? {
    func enclosed(_ opening: String, _ closing: String) -> (text: String, end: Int)? {
      guard bytes.starts(with: opening.utf8), case let rest = bytes.dropFirst(opening.utf8.count),
        let end = rest.firstRange(of: closing.utf8)
      else { return nil }
      return (String(bytes: rest[..<end.lowerBound]), end.upperBound)
    }
    guard bytes.first.map("{[!`h".utf8.contains) == true else { return nil }
    if let (code, end) = enclosed("{{{}", "{}}}") ?? enclosed("{{", "}}") ?? enclosed("`", "`"), !code.isEmpty {
      return (Markdown.code(code), end)
    }
    // Jira's editor puts braces round a mark that stands within a word.
    if let (sign, end) = enclosed("{", "}"), let mark = ["*": "**", "_": "_", "-": "~~", "+": "_"][sign] {
      return (mark, end)
    }
    if let (option, end) = enclosed("{color", "}"), option.isEmpty || option.hasPrefix(":") { return ("", end) }
    if bytes.starts(with: "http".utf8),
      case let address = bytes.prefix(while: { $0 > .space && !"*|".utf8.contains($0) })
    {
      return (String(bytes: address), address.endIndex)
    }
    if !before.isASCIIAlphanumeric, let (inner, end) = enclosed("!", "!"),
      case let file = inner.cut(at: "|")?.before ?? inner,
      file.first?.isWhitespace == false,
      ["png", "jpg", "jpeg", "gif", "webp", "svg"].contains(where: { file.lowercased().hasSuffix("." + $0) })
    {
      return ("!" + Markdown.link(file, to: file), end)
    }
    guard let (inner, end) = enclosed("[", "]") else { return nil }
    if let person = inner.removingPrefix("~"), case let account = person.removingPrefix("accountid:") ?? person {
      return ("@" + (people[account] ?? account), end)
    }
    if let file = inner.removingPrefix("^") { return (file, end) }
    let parts = inner.pieces(separatedBy: "|").map(\.trimmed)
    if parts.count == 2, parts[1].hasPrefix("#") { return (parts[0], end) }
    guard
      let address = parts.prefix(2).last(where: { ["http://", "https://", "mailto:"].contains(where: $0.hasPrefix) }),
      !address.contains(" ")
    else { return nil }
    return (parts[0] == address ? "<\(address)>" : Markdown.link(parts[0], to: address), end)
  }

  /// A mark counts only at the edges of words, and never beside another of its kind.
  private static func endOfEmphasis(at start: Int, in bytes: [UInt8]) -> Int? {
    let mark = bytes[start]
    func isOutside(_ index: Int) -> Bool {
      !bytes.indices.contains(index) || bytes[index] <= .space || "([|_.,;:!?)]\"'".utf8.contains(bytes[index])
    }
    func isInside(_ index: Int) -> Bool {
      bytes.indices.contains(index) && bytes[index] > .space && bytes[index] != mark
    }
    guard isOutside(start - 1), isInside(start + 1), let end = bytes[(start + 1)...].prefix(reach).firstIndex(of: mark)
    else { return nil }
    return isInside(end - 1) && isOutside(end + 1) ? end : nil
  }
}
