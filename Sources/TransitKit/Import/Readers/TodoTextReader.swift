import TransitCore
import TransitSystem

/// Reads a `todo.txt`: a task on each line, as in `x (A) 2026-03-05 2026-03-01 Call Ann +House @phone due:2026-03-04`.
enum TodoTextReader {
  /// Whether most lines have a mark that only this format has.
  static func isLikely(_ lines: [String]) -> Bool {
    let filled = lines.map(\.trimmed).filter { !$0.isEmpty }.prefix(200)
    let marked = filled.count { line in
      let words = line.pieces(separatedBy: " ")
      return words.count > 1
        && (words[0] == "x" || priority(words[0]) != nil || CalendarDay(words[0]) != nil
          || words.contains { tag($0) != nil || $0.hasPrefix("due:") })
    }
    return marked * 2 >= max(1, filled.count)
  }

  static func read(_ text: String) throws -> SourceContent {
    var content = SourceContent()
    for (index, line) in text.withLineFeeds.lines.enumerated() where !line.trimmed.isEmpty {
      try Interruption.check()
      var item = SourceItem(at: "line \(index + 1)")
      var words = line.split(whereSeparator: \.isWhitespace).map(String.init)[...]
      readStart(of: &words, into: &item)
      // A tag or a pair within the sentence is a part of it.
      var title = words
      while title.count > 1, let last = title.last, tag(last) != nil || pair(last) != nil { title.removeLast() }
      for index in words.indices {
        if let (sign, name) = tag(words[index]) {
          if sign == "+", item.project == nil { item.project = name } else { item.labels.append(name) }
        } else if let (key, value) = pair(words[index]), index >= title.endIndex || ["due", "t"].contains(key) {
          take(value, under: key, into: &item)
        }
      }
      item.title =
        (title.count > 1 ? Array(title) : words.filter { pair($0) == nil }).joined(separator: " ").nonEmpty ?? line
      if title.count < words.count { item.keep("line", words.joined(separator: " ")) }
      content.items.append(item)
    }
    return content
  }

  private static func readStart(of words: inout ArraySlice<String>, into item: inout SourceItem) {
    func day() -> String? {
      words.count > 1 && words.first.flatMap({ CalendarDay($0) }) != nil ? words.popFirst() : nil
    }
    func takePriority() {
      guard words.count > 1, let letter = words.first.flatMap(priority) else { return }
      words.removeFirst()
      give(priority: letter, to: &item)
    }
    if words.count > 1, words.first == "x" {
      words.removeFirst()
      item.forcedStatus = .first(.done)
      takePriority()
      item.ended = day()
    }
    takePriority()
    item.created = day()
  }

  private static func give(priority letter: String, to item: inout SourceItem) {
    item.priority = ["A": "high", "B": "medium"][letter] ?? "low"
    item.keep("priority", letter)
  }

  /// The parts of a word such as `due:2026-03-04`.
  private static func pair(_ word: String) -> (key: String, value: String)? {
    guard let (key, value) = word.cut(at: ":"), !value.isEmpty, !value.contains(":"), !"/\\".contains(value.prefix(1)),
      key.first?.isLowercase == true,
      key.allSatisfy({ $0.isLetter || $0 == "_" || $0 == "-" })
    else { return nil }
    return (key, value)
  }

  private static func take(_ value: String, under key: String, into item: inout SourceItem) {
    switch key {
    case "t": item.plan.add(value, to: .deferDate)
    case "pri": give(priority: value.uppercased(), to: &item)
    default: item.keep(key, value)
    }
  }

  private static func priority(_ word: String) -> String? {
    word.removingPrefix("(")?.removingSuffix(")").flatMap {
      $0.utf8.count == 1 && $0.first?.isUppercase == true ? $0 : nil
    }
  }

  private static func tag(_ word: String) -> (sign: Character, name: String)? {
    guard let sign = word.first, "+@".contains(sign), word.dropFirst().first?.isLetter == true else { return nil }
    return (sign, String(word.dropFirst()))
  }
}
