/// One line of a description that is a Markdown task-list item: `- [ ] Write the tests`.
public struct ChecklistItem: Sendable, Hashable, Codable {
  /// What follows the box.
  public let text: String
  /// Whether the box is ticked.
  public let isDone: Bool
}

/// How many of some things are done.
public struct TaskProgress: Sendable, Hashable, Codable, CustomStringConvertible {
  /// How many are done.
  public package(set) var done = 0
  /// How many there are. Abandoned tasks do not count.
  public package(set) var total = 0

  package init(done: Int = 0, total: Int = 0) {
    self.done = done
    self.total = total
  }

  package init(of statuses: some Sequence<TaskStatus>) {
    for status in statuses { count(status) }
  }

  /// The progress as `2/5`.
  public var description: String { "\(done)/\(total)" }

  package var remaining: Int { total - done }
  package var json: JSON { ["done": JSON(done), "total": JSON(total)] }

  package mutating func count(_ status: TaskStatus) {
    if status.category != .abandoned { total += 1 }
    if status.category == .done { done += 1 }
  }
}

/// The task-list items of a description, outside code fences. Changing them leaves every other byte as it is.
package struct Checklist {
  private struct Entry {
    let line: Int
    let box: MarkdownLine.Box
  }

  private var lines: [String]
  private var entries: [Entry] = []

  package init(in description: String?) {
    lines = description?.lines ?? []
    entries = lines.enumerated().compactMap { line, text in MarkdownLine(text).box.map { Entry(line: line, box: $0) } }
    guard !entries.isEmpty, description?.utf8.contains(where: "`~".utf8.contains) == true else { return }
    let code = MarkdownOutline(of: lines).codeLines
    entries.removeAll { code.contains($0.line) }
  }

  package var items: [ChecklistItem] { entries.map { ChecklistItem(text: $0.box.text, isDone: $0.box.isTicked) } }
  /// The line of each item, from 1.
  package var lineNumbers: [Int] { entries.map { $0.line + 1 } }
  package var description: String { lines.joined(separator: "\n") }

  package static func progress(in description: String?) -> TaskProgress {
    guard let description, description.utf8.contains(.openBracket) else { return TaskProgress() }
    let entries = Checklist(in: description).entries
    return TaskProgress(done: entries.count(where: \.box.isTicked), total: entries.count)
  }

  /// Ticks or clears the box of an item, counted from 1.
  package mutating func set(_ number: Int, done isDone: Bool, of handle: String) throws(TransitError) {
    guard number >= 1, number <= entries.count else {
      let choices =
        entries.isEmpty ? "Its description has no line like \"- [ ] An item\"." : "Expected 1 to \(entries.count)."
      throw .invalid("\(handle) has no checklist item \(number). \(choices)")
    }
    let entry = entries[number - 1]
    guard entry.box.isTicked != isDone else { return }
    var bytes = lines[entry.line].bytes
    bytes[entry.box.offset] = isDone ? UInt8(ascii: "x") : .space
    lines[entry.line] = String(bytes: bytes)
  }

  /// Adds items after the last one, or else at the end.
  package mutating func add(_ texts: [String]) throws(TransitError) {
    guard !texts.isEmpty else { return }
    let new = try texts.map { text throws(TransitError) in "- [ ] " + (try Limits.line(text, as: "checklist item")) }
    let outline = MarkdownOutline(of: lines)
    if let last = entries.last {
      let end = lastLine(ofItemAt: last.line, in: outline)
      lines.insert(contentsOf: new + (outline.paragraphStarts.contains(end + 1) ? [""] : []), at: end + 1)
    } else {
      while lines.last?.trimmed.isEmpty == true { lines.removeLast() }
      if let fence = outline.openFence { lines.append(fence) }
      lines += lines.isEmpty ? new : [""] + new
    }
    self = Checklist(in: description)
  }

  /// The last line that belongs to an item, or that a new item above it would take for its own.
  private func lastLine(ofItemAt start: Int, in outline: MarkdownOutline) -> Int {
    let endOfBlock = outline.endOfBlock(at: start)
    var end = start
    for index in lines.indices.dropFirst(start + 1) {
      let line = MarkdownLine(lines[index])
      if line.isBlank { continue }
      guard line.isIndented || index <= endOfBlock else { break }
      end = index
    }
    return end
  }

  static func isItem(_ line: String) -> Bool { MarkdownLine(line).box != nil }

  /// Whether two lines are one item, ticked or not.
  static func areOneItem(_ first: String, _ second: String) -> Bool {
    guard let text = MarkdownLine(first).box?.text else { return false }
    return MarkdownLine(second).box?.text == text
  }
}
