import TransitCore
import TransitSystem

/// Reads a Markdown document, of which each checklist item is a task. An indented one is a subtask.
enum ChecklistReader {
  /// A line with a box.
  struct Entry {
    let indent: Int
    let mark: Character
    let text: String

    init?(_ line: String) {
      let space = line.prefix { $0 == " " || $0 == "\t" }
      var rest = line.dropFirst(space.count)
      let isNumbered = rest.first?.isNumber == true
      rest = rest.drop(while: \.isNumber)
      guard let bullet = rest.popFirst(), (isNumbered ? ".)" : "-*+").contains(bullet), rest.first?.isWhitespace == true
      else { return nil }
      rest = rest.drop(while: \.isWhitespace)
      guard rest.popFirst() == "[", let mark = rest.first == "]" ? " " : rest.popFirst(), " xX-/~>!?*".contains(mark),
        rest.popFirst() == "]",
        rest.first != "("
      else { return nil }
      // Kiro marks an optional task with a star.
      (indent, self.mark, text) = (
        space.reduce(0) { $0 + ($1 == " " ? 1 : 4) }, mark,
        String(rest.hasPrefix("* ") ? rest.dropFirst() : rest).trimmed
      )
    }
  }

  static func read(_ text: String) throws -> SourceContent {
    var content = SourceContent()
    let lines = text.withLineFeeds.lines
    let code = MarkdownOutline(of: lines).codeLines
    var ancestors: [(indent: Int, index: Int)] = []
    var details: [Int: [String]] = [:]
    var headings: [(level: Int, text: String)] = []
    var isInRemark = false
    for (number, line) in lines.enumerated() {
      try Interruption.check()
      isInRemark = isInRemark || (line.hasPrefix("<!--") && !code.contains(number))
      guard !isInRemark else {
        isInRemark = !line.contains("-->")
        continue
      }
      let indent = line.prefix { $0 == " " || $0 == "\t" }
      guard !code.contains(number), let entry = Entry(line), !entry.text.isEmpty else {
        if line.hasPrefix("#"), !code.contains(number) {
          let level = line.prefix { $0 == "#" }.count
          headings = headings.filter { $0.level < level } + [(level, String(line.dropFirst(level)).trimmed)]
        }
        if indent.isEmpty, !line.isEmpty { ancestors = [] }
        let depth = indent.reduce(0) { $0 + ($1 == " " ? 1 : 4) }
        if let owner = line.trimmed.isEmpty ? ancestors.last : ancestors.last(where: { $0.indent < depth }) {
          details[owner.index, default: []].append(line)
        }
        continue
      }
      while let last = ancestors.last, last.indent >= entry.indent { ancestors.removeLast() }
      var item = item(of: entry, at: "line \(number + 1)", under: headings)
      item.plan.add(String(content.items.count + 1), to: .rank)
      if let parent = ancestors.last.map({ content.items[$0.index] }) {
        item.parentPlace = parent.place
        item.plan.add(parent.id ?? parent.title, to: .parent)
      }
      ancestors.append((entry.indent, content.items.count))
      content.items.append(item)
    }
    guard !content.items.isEmpty else {
      throw TransitError.invalid("This document has no checklist. Write each task as a line like: - [ ] Fix the login")
    }
    for (index, lines) in details {
      let margin = lines.filter { !$0.trimmed.isEmpty }.map { $0.prefix(while: \.isWhitespace).count }.min() ?? 0
      content.items[index].description = lines.map { $0.dropFirst(margin) }.joined(separator: "\n").trimmed.nonEmpty
    }
    return content
  }

  /// Spec Kit starts an item with its id and tags: "T012 [P] [US1] Add the model (depends on T010, T011)".
  private static func item(of entry: Entry, at place: String, under headings: [(level: Int, text: String)])
    -> SourceItem
  {
    var item = SourceItem(at: place)
    var words = entry.text.pieces(separatedBy: " ")[...]
    if words.count > 1, let first = words.first.map({ $0.filter { !"*:".contains($0) } }), isID(first) {
      item.id = first
      words.removeFirst()
      while words.count > 1, let tag = words.first?.removingPrefix("[")?.removingSuffix("]")?.nonEmpty {
        item.labels.append(tag)
        words.removeFirst()
      }
    }
    // Kiro numbers its items, and numbers them again when one is put between.
    if words.count > 1, let number = words.first, number.contains("."), number.first?.isNumber == true,
      number.pieces(separatedBy: ".").allSatisfy({ $0.count < 3 && $0.allSatisfy(\.isNumber) }),
      number.hasSuffix(".") || entry.indent > 0
    {
      item.keep("number", words.removeFirst())
    }
    item.title = words.joined(separator: " ")
    if let start = entry.text.firstRange(of: "(depends on ") {
      item.blockers = entry.text[start.upperBound...].prefix { $0 != ")" }.split { ", ".contains($0) }.map(String.init)
        .flatMap(ids(in:))
    }
    // A board that is written as a document has a heading for each column.
    item.status =
      headings.last { Meanings.status($0.text) != nil && ($0.level > 1 || $0.text == headings.last?.text) }?.text
    let sections = headings.filter { Meanings.status($0.text) == nil && ($0.level > 1 || headings.count == 1) }
    item.heading = sections.map(\.text).joined(separator: " / ").nonEmpty
    item.keep("section", item.heading)
    switch entry.mark {
    case "x", "X": item.forcedStatus = .first(.done)
    case "/", "~": item.forcedStatus = .first(.working)
    case " ": if item.status.flatMap(Meanings.status)?.category == .done { item.forcedStatus = .first(.backlog) }
    default: item.status = "[\(entry.mark)]"
    }
    return item
  }

  /// One id, or those of a span such as `T001-T003`.
  private static func ids(in word: String) -> [String] {
    guard let (first, last) = word.cut(at: "-") ?? word.cut(at: "–"), isID(first), isID(last),
      let from = Int(first.dropFirst()), let to = Int(last.dropFirst()), (from..<from + 1000).contains(to)
    else { return isID(word) ? [word] : [] }
    return (from...to).map {
      "T" + String(repeating: "0", count: max(0, first.count - 1 - String($0).count)) + String($0)
    }
  }

  private static func isID(_ word: String) -> Bool {
    guard let rest = word.removingPrefix("T"), case let digits = rest.prefix(while: \.isNumber) else { return false }
    return (2...9).contains(digits.count) && rest.dropFirst(digits.count).count <= 2
  }
}
