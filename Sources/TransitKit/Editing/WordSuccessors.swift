import TransitCore

/// What each status, type and choice of one workflow becomes in the next.
struct WordSuccessors {
  private let old: Workflow
  private let new: Workflow
  private var mapped: [TaskField: [String: String]] = [:]

  /// By the name of each own field.
  private var mappedChoices: [String: [String: String]] = [:]

  private static let fields = [TaskField.status, .type]

  /// It fails if a word that some task has is left with no successor.
  init(from old: Workflow, to new: Workflow, mapping: [String: String], usedBy tasks: [TaskSummary]) throws {
    self.old = old
    self.new = new
    var counts: [TaskField: [String: Int]] = [:]
    for field in Self.fields {
      for case let word? in tasks.lazy.map({ $0.values[field].word }) {
        counts[field, default: [:]][Self.spelling(of: word), default: 0] += 1
      }
    }
    for (from, to) in mapping.sorted(by: { $0.key < $1.key }) where !mapChoice(from, to: to) {
      try map(from, to: to, among: counts)
    }
    let words = Self.fields.flatMap { field in
      (counts[field] ?? [:]).filter { name(after: $0.key, in: field) == nil }.sorted { $0.key < $1.key }.map {
        (noun: field.entry.noun, name: $0.key, count: $0.value)
      }
    }
    let stranded =
      words
      + old.fields.flatMap { field in
        field.choices.filter {
          new.field(named: field.name)?.place(of: $0) == nil && new.field(named: field.name) != nil
            && mappedChoices[field.name]?[$0] == nil
        }
        .map { choice in
          (noun: field.name, name: choice, count: tasks.count { $0.ownFields[field.name]?.looseKey == choice.looseKey })
        }.filter { $0.count > 0 }
      }
    guard stranded.isEmpty else {
      let list = stranded.map { "the \($0.noun) \($0.name.quoted) (\($0.count.counted("task")))" }.joined(
        separator: ", ")
      throw TransitError.invalid(
        "The new workflow lacks \(list). Nothing was changed. To say what takes the place of each, \(step: .mapWords, stranded.map(\.name))"
      )
    }
  }

  private static func spelling(of word: Word) -> String { word.isUnknown ? word.stored : word.name }

  /// Returns whether the two are choices of some field.
  private mutating func mapChoice(_ from: String, to: String) -> Bool {
    var isChoice = false
    for field in old.fields {
      guard let gone = field.choices.first(where: { $0.looseKey == from.looseKey }),
        let successor = new.field(named: field.name)?.choices.first(where: { $0.looseKey == to.looseKey })
      else { continue }
      mappedChoices[field.name, default: [:]][gone] = successor
      isChoice = true
    }
    return isChoice && Self.fields.allSatisfy { old.words(of: $0)?.word(named: from) == nil }
  }

  /// The new values of those of a task's own fields that change.
  func choices(after values: [String: String]) -> [String: String] {
    mappedChoices.reduce(into: [:]) { changed, field in
      changed[field.key] = field.value.first { $0.key.looseKey == values[field.key]?.looseKey }?.value
    }
  }

  private mutating func map(_ from: String, to: String, among used: [TaskField: [String: Int]]) throws {
    let sources = Self.fields.compactMap { field in
      ((old.words(of: field)?.names ?? []) + (used[field] ?? [:]).keys).first { $0.looseKey == from.looseKey }.map {
        (field: field, name: $0)
      }
    }
    guard let first = sources.first else {
      let names = old.statusWords.names + old.typeWords.names
      throw TransitError.invalid(
        "\(from.quoted) cannot be mapped: it is no status or type today, and no choice of a field that has \(to.quoted).\(Suggestion.sentence(for: from, among: names))"
      )
    }
    let source = sources.first { new.words(of: $0.field)?.word(named: to) != nil } ?? first
    mapped[source.field, default: [:]][source.name] = try new.words(of: source.field)?.word(parsing: to).name
  }

  private func name(after name: String, in field: TaskField) -> String? {
    mapped[field]?[name] ?? new.words(of: field)?.word(named: name)?.name
  }

  func name(after word: Word, in field: TaskField) -> String? { name(after: Self.spelling(of: word), in: field) }

  /// The successor of each word that any workflow has had, and the new one lacks. One that no task here has goes by its category.
  func former(_ field: TaskField, after earlier: [String: String]) -> [String: String] {
    var former = mapped[field] ?? [:]
    for word in old.problems.isEmpty ? old.words(of: field)?.all ?? [] : [] {
      former[word.name] =
        name(after: word, in: field)
        ?? (field == .status ? new.first(near: word.category).rawValue : new.usualType.rawValue)
    }
    let changed = former
    for (name, successor) in earlier where changed[name] == nil { former[name] = changed[successor] ?? successor }
    return former.filter { new.words(of: field)?.word(named: $0.key) == nil }
  }
}
