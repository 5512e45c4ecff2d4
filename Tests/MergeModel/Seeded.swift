import TransitCore

/// A random number generator that repeats from a seed.
package struct Seeded: RandomNumberGenerator {
  private var state: Fingerprint

  package init(_ seed: Int) { state = Fingerprint(seed: UInt64(seed)) }

  package mutating func next() -> UInt64 {
    for _ in 0..<2 { state.add(0x5EED) }
    return state.value
  }

  package mutating func below(_ count: Int) -> Int { Int.random(in: 0..<count, using: &self) }
  package mutating func pick<Item>(_ items: [Item]) -> Item { items[below(items.count)] }
  package mutating func id() -> RecordID { RecordID(high: next(), low: next(), version: 4) }

  /// Text with the characters that break parsers and terminals.
  package mutating func text() -> String {
    let pieces = [
      "a", "b", "é", "日本", " ", "\"", "\\", "\n", "\r\n", "\t", "\u{0}", "\u{1B}[2J", "👩‍👩‍👧", "\u{9B}", "=", ",", "<", "'",
      "\u{301}",
    ]
    return "x" + (0..<below(8)).map { _ in pick(pieces) }.joined()
  }

  package mutating func task() -> TaskRecord {
    var task = TaskRecord(
      id: id(), name: "n", type: .bug, projectID: id(), creationDate: Timestamp(milliseconds: Int64(below(1 << 41))))
    for _ in 0..<below(12) { change(&task) }
    return task
  }

  /// One change to one field, as a user or a later release could make it.
  package mutating func change(_ task: inout TaskRecord) {
    switch below(14) {
    case 0: task.name = text()
    case 1: task.values[.description] = FieldValue(below(4) == 0 ? nil : text())
    case 2:
      var lines = task.description?.lines ?? []
      let start = below(lines.count + 1)
      lines.replaceSubrange(start..<min(lines.count, start + below(2)), with: ["line \(below(1 << 30))"])
      task.values[.description] = FieldValue(lines.joined(separator: "\n"))
    case 3: task.move(to: pick(TaskStatus.allCases), at: task.creationDate.adding(seconds: below(5)))
    case 4: task.type = pick(TaskType.allCases)
    case 5: task.values[.priority] = pick(Priority.allCases.map(\.value) + [.empty])
    case 6: task.values[.assignee] = pick([.text(text()), .empty])
    case 7: task.values[.labels] = FieldValue(Set(task.labels).symmetricDifference([pick(["a", "b", "é"])]))
    case 8: task.metadata[pick(["git.branch", "k", "日"])] = pick([text(), nil])
    case 9: task.renumber(1 + below(5))
    case 10: task.values[pick([.parent, .milestone])] = pick([.id(id()), .empty])
    case 11: task.values[pick([.dueDate, .deferDate])] = pick([.day(CalendarDay(ordinal: Int32(below(3)))), .empty])
    case 12:
      task.values[.links] = FieldValue(
        Set(task.links).symmetricDifference([TaskLink(pick(TaskLink.Kind.allCases), to: task.id)]))
    default: task.unknown[pick(["due", "z"])] = pick([["a": [1, .null]], .number("1.50e3"), .string(text())])
    }
  }
}
