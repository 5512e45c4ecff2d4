/// The value of one field of a task. Nothing is ever an empty text or an empty collection: that is `empty`.
package enum FieldValue: Sendable, Hashable {
  case empty
  case text(String)
  case word(Word)
  case number(Amount)
  case day(CalendarDay)
  case id(RecordID)
  /// Sorted, and each once.
  case texts([String])
  /// Sorted, and each once.
  case ids([RecordID])
  /// Sorted, and each once.
  case links([TaskLink])
  case pairs([String: String])

  package init(_ text: String?) { self = text?.nonEmpty.map(FieldValue.text) ?? .empty }
  package init(_ texts: some Collection<String>) { self = texts.isEmpty ? .empty : .texts(texts.sortedSet) }
  package init(_ ids: some Collection<RecordID>) { self = ids.isEmpty ? .empty : .ids(Set(ids).sorted()) }
  package init(_ links: some Collection<TaskLink>) { self = links.isEmpty ? .empty : .links(Set(links).sorted()) }
  package init(_ pairs: [String: String]) { self = pairs.isEmpty ? .empty : .pairs(pairs) }

  package var isEmpty: Bool { if case .empty = self { true } else { false } }
  package var text: String? { if case .text(let text) = self { text } else { nil } }
  package var word: Word? { if case .word(let word) = self { word } else { nil } }
  /// A word that neither this release nor the workflow knows. It is kept, and reads as the field's default.
  package var unknownWord: String? { if case .word(let word) = self, word.isUnknown { word.stored } else { nil } }
  package var amount: Amount? { if case .number(let amount) = self { amount } else { nil } }
  package var day: CalendarDay? { if case .day(let day) = self { day } else { nil } }
  package var links: [TaskLink] { if case .links(let links) = self { links } else { [] } }
  package var id: RecordID? { if case .id(let id) = self { id } else { nil } }
  package var texts: [String] { if case .texts(let texts) = self { texts } else { [] } }
  package var pairs: [String: String] { if case .pairs(let pairs) = self { pairs } else { [:] } }

  /// The records that the value names.
  package var ids: [RecordID] {
    switch self {
    case .id(let id): [id]
    case .ids(let ids): ids
    case .links(let links): links.map(\.taskID)
    default: []
    }
  }
}

/// A value for each field.
package struct FieldValues: Sendable, Hashable {
  /// By the position of the field. It never ends in `empty`, so a list does not pay for fields that are not in use.
  private var slots: [FieldValue] = []

  package init() {}

  /// - Parameter slots: The values of the first fields, in the order of the table.
  package init(_ slots: [FieldValue]) {
    self.slots = slots
    trim()
  }

  package subscript(field: TaskField) -> FieldValue {
    get { field.rawValue < slots.count ? slots[field.rawValue] : .empty }
    set {
      while slots.count <= field.rawValue { slots.append(.empty) }
      slots[field.rawValue] = newValue
      trim()
    }
  }

  /// The words that this release does not know, with their fields.
  package var unknownWords: [(field: TaskField, word: String)] {
    guard slots.contains(where: { $0.unknownWord != nil }) else { return [] }
    return zip(TaskField.allCases, slots).compactMap { field, value in value.unknownWord.map { (field, $0) } }
  }

  /// The tasks that the values name.
  package var namedTasks: [RecordID] { TaskField.referringFields.flatMap { self[$0].ids } }

  /// The values that lists need. Of metadata, those are a workflow's own fields.
  func listed(in workflow: Workflow) -> FieldValues {
    var listed = FieldValues(zip(TaskField.allCases, slots).map { $0.entry.isListed ? $1 : .empty })
    if !workflow.fields.isEmpty { listed[.metadata] = workflow.ownFields(among: self[.metadata].pairs) }
    return listed
  }

  private mutating func trim() {
    while slots.last?.isEmpty == true { slots.removeLast() }
  }
}

extension Workflow {
  package func ownFields(among metadata: [String: String]) -> FieldValue {
    FieldValue(
      metadata.filter { pair in fields.contains { $0.name == pair.key } && pair.value.count <= Limits.nameLength })
  }
}

/// The typed face of a word that a field can hold.
package protocol FieldWord {
  var word: Word { get }
  init?(word: Word)
}

extension FieldWord {
  package var value: FieldValue { .word(word) }

  package init?(_ value: FieldValue) {
    guard let word = value.word else { return nil }
    self.init(word: word)
  }
}
