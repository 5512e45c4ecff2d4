import TransitCore

/// Tells rows with one title and no id apart by the titles of their parents.
///
/// Their ids derive from an ordinal, which in a first import is the row's position among them. Stores hold those ids,
/// so a later import gives each row the ordinal of the task that came from under the same parent.
struct RepeatedTitles {
  /// Holds the title of a task's parent at the source, which no edit here changes.
  static let parentKey = "import.listedUnder"

  let changes: ChangeSet
  let existing: Set<RecordID>

  static func id(from words: [String], ordinal: Int) throws -> RecordID {
    try RecordID(derivedFrom: ordinal == 1 ? words : words + [String(ordinal)])
  }

  /// The ordinal of each row that has these identifying words, given the title of each one's parent.
  func ordinals(for words: [String], under parents: [String?]) throws -> [Int] {
    let stored = try storedTasks(for: words)
    var waiting: [String?: [Int]] = [:]
    for (index, task) in stored.enumerated().reversed() {
      waiting[try parentTitle(of: task), default: []].append(index)
    }
    let matches = parents.map { waiting[$0]?.popLast() }

    // Where one side does not say what the parent is, the order decides.
    let unmatched = waiting.values.joined().sorted()
    var ofUnknownParent = unmatched.filter { sourceParent(of: stored[$0]) == nil }[...]
    var ofKnownParent = unmatched.filter { sourceParent(of: stored[$0]) != nil }[...]
    var highest = stored.count
    return zip(parents, matches).map { parent, match in
      if let index = match ?? ofUnknownParent.popFirst() { return index + 1 }
      if parent == nil, let index = ofKnownParent.popFirst() { return index + 1 }
      highest += 1
      return highest
    }
  }

  /// The tasks whose ids derive from these words, in the order of their ordinals.
  func storedTasks(for words: [String]) throws -> [TaskRecord] {
    var tasks: [TaskRecord] = []
    while true {
      let id = try Self.id(from: words, ordinal: tasks.count + 1)
      guard existing.contains(id), let task = try changes.existingTask(id) else { return tasks }
      tasks.append(task)
    }
  }

  private func sourceParent(of task: TaskRecord) -> String? {
    task.metadata[Self.parentKey] ?? SourcePlan(keptIn: task.metadata)[.parent].first?.text
  }

  private func parentTitle(of task: TaskRecord) throws -> String? {
    if let title = sourceParent(of: task) { return title }
    return try task.parentID.flatMap { try changes.existingTask($0)?.name }
  }
}
