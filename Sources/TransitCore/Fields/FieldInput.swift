/// A value as an edit or a query gives it, before a store has checked it or looked up what it names.
package enum FieldInput: Sendable, Hashable {
  case text(String)
  case word(Word)
  case project(ProjectReference)
  case milestone(MilestoneReference)
  case task(TaskReference)
  case link(TaskLink.Kind, TaskReference)
  case position(RankPosition)
  case pair(key: String, value: String)

  package var text: String? { if case .text(let text) = self { text } else { nil } }
  package var project: ProjectReference? { if case .project(let project) = self { project } else { nil } }
  package var milestone: MilestoneReference? { if case .milestone(let milestone) = self { milestone } else { nil } }
  package var position: RankPosition? { if case .position(let position) = self { position } else { nil } }
  package var task: TaskReference? { if case .task(let task) = self { task } else { nil } }

  package var pair: (key: String, value: String)? {
    if case .pair(let key, let value) = self { (key, value) } else { nil }
  }

  package var word: Word? { if case .word(let word) = self { word } else { nil } }
}

extension TaskField {
  /// Reads one value, or one item of a set, as a person or a program gives it. For pairs, the text is a key.
  ///
  /// - Parameters:
  ///   - text: What was given.
  ///   - strictly: Whether a word must be spelled exactly.
  package func input(parsing text: String, strictly: Bool = false) throws(TransitError) -> FieldInput {
    switch kind {
    case .line, .prose, .number, .day, .lines, .pairs, .sprint: .text(text)
    case .word where self == .priority: try Priority(parsing: text, strictly: strictly).input
    case .word: .word(Word(text, .given(strictly: strictly)))
    case .project: .project(.named(text))
    case .milestone: .milestone(.named(text))
    case .task, .tasks: .task(try TaskReference(parsing: text))
    case .links: try Self.link(parsing: text, strictly: strictly)
    case .rank: throw .invalid("A rank cannot be typed. Put the task before or after another.")
    }
  }

  /// Reads `relates-to T-3`.
  private static func link(parsing text: String, strictly: Bool) throws(TransitError) -> FieldInput {
    let words = text.split(whereSeparator: \.isWhitespace).map(String.init)
    guard words.count >= 2, let task = words.last else {
      throw .invalid("\(text.quoted) is not a link. Expected a kind and a task, such as \"relates-to T-3\".")
    }
    let kind = try TaskLink.Kind(parsing: words.dropLast().joined(separator: " "), strictly: strictly)
    return .link(kind, try TaskReference(parsing: task))
  }
}

extension FieldWord {
  package var input: FieldInput { .word(word) }
}

/// What an edit does to one field. A single value is replaced by the one input that is added.
package struct FieldChange: Sendable, Hashable {
  /// Whether the field is emptied first.
  package var clears = false
  package var added: [FieldInput] = []
  package var removed: [FieldInput] = []

  package init(clears: Bool = false, added: [FieldInput] = []) {
    self.clears = clears
    self.added = added
  }
}

extension TaskField {
  /// A value after a change, checked against the limits. A field that names other records is the store's to change.
  package func value(_ old: FieldValue, after change: FieldChange, today: CalendarDay) throws(TransitError)
    -> FieldValue
  {
    let start = change.clears ? .empty : old
    switch (kind, change.added.last) {
    case (.lines, _): return try lines(start.texts, after: change)
    case (.pairs, _): return try pairs(start.pairs, after: change)
    case (.line, .text(let text)?) where text.trimmed.isEmpty && entry.presence == .optional: return .empty
    case (.line, .text(let text)?): return FieldValue(try Limits.line(text, as: entry.noun))
    case (.prose, .text(let text)?): return FieldValue(try Limits.text(text, as: entry.noun))
    case (.day, .text(let text)?): return .day(try CalendarDay(parsing: text, today: today))
    case (.word, .word(let given)?):
      guard let word = try Workflow.current.words(of: self)?.word(for: given) else { return start }
      return start.word.map { $0.name == word.name && !$0.isUnknown } == true ? start : .word(word)
    case (.number, .text(let text)?):
      let amount = try Amount(parsing: text, as: "the \(entry.noun)")
      guard amount.millionths >= 0 else { throw .invalid("The \(entry.noun) cannot be negative. Give 0 or more.") }
      return .number(amount)
    default: return start
    }
  }

  private func lines(_ old: [String], after change: FieldChange) throws(TransitError) -> FieldValue {
    var lines = Set(old).subtracting(change.removed.compactMap { $0.text?.trimmed })
    for case .text(let line) in change.added { lines.insert(try Limits.line(line, as: entry.noun)) }
    return FieldValue(lines)
  }

  private func pairs(_ old: [String: String], after change: FieldChange) throws(TransitError) -> FieldValue {
    var pairs = old
    for case .text(let key) in change.removed { pairs[pairs[key] == nil ? key.trimmed : key] = nil }
    for case .pair(let key, let value) in change.added {
      let key = try Limits.line(key, as: "\(entry.noun) key")
      guard old[key] != nil || !Stamps.isKey(key) else {
        throw .invalid("\(key.quoted) ends like the keys that Transit keeps stamps under. Choose another key.")
      }
      pairs[key] = try Limits.text(value, as: "\(entry.noun) value of \(key.quoted)")
    }
    return FieldValue(pairs)
  }

  /// The names under which `superseded` lists what a change writes.
  func supersededNames(writtenBy change: FieldChange) -> [String] {
    guard case .pairs = kind else { return [key] }
    let names = change.added.compactMap { $0.pair?.key } + change.removed.compactMap(\.text)
    return names.map { "\(key).\($0.trimmed)" }
  }
}
