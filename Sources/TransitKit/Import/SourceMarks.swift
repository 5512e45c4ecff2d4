import TransitCore

/// What the source of an imported task last said, as a short hash of each value.
///
/// With it a later import can tell a change at the source from an edit made here, in any clone.
enum SourceMarks {
  static let singles = TaskField.allCases.filter { !$0.kind.hasItems }.map { StoredField.key($0.key) }
  /// Only one format holds attachments, so their absence from a source says nothing.
  static let sets = TaskField.allCases.filter { $0.entry.merge == .byItem && $0 != .attachments }.map {
    StoredField.key($0.key)
  }

  /// The fields that have a mark even when they are empty. Marking others so would make every earlier import seem changed.
  static let alwaysMarked: [TaskField?] = [.description, .priority, .assignee]

  static func of(_ task: TaskRecord) -> JSON {
    let stored = task.stored
    let marked = singles.filter { $0.text(of: stored[$0]) != nil || alwaysMarked.contains($0.taskField) }
    let marks =
      (marked + task.metadata.keys.map(StoredField.metadata)).map { mark($0, stored[$0]) }
      + sets.flatMap { field in (stored[field]?.array ?? []).map { mark(field, $0) } }
    return .string(marks.sorted().joined(separator: " "))
  }

  /// The marks in a text that holds some.
  static func parse(_ text: String?) -> Set<String> { Set(text?.pieces(separatedBy: " ") ?? []) }

  static func mark(_ field: TaskField, _ value: FieldValue) -> String { mark(.key(field.key), field.stored(value)) }

  /// A set has a mark for each item.
  static func marks(_ field: TaskField, _ value: FieldValue) -> [String] {
    guard field.entry.merge == .byItem else { return [mark(field, value)] }
    return (field.stored(value).array ?? []).map { mark(.key(field.key), $0) }
  }

  static func mark(metadata key: String, of task: TaskRecord) -> String {
    mark(.metadata(key), JSON(task.metadata[key]))
  }

  static func mark(_ field: StoredField, _ value: JSON?) -> String { ImportMarks.mark(field, value) }
}
