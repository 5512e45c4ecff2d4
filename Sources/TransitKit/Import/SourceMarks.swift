import TransitCore

/// What the source of an imported task last said, as a short hash of each value.
///
/// With it a later import can tell a change at the source from an edit made here, in any clone.
enum SourceMarks {
  private static let singles = TaskField.allCases.filter { !$0.kind.hasItems }.map { StoredField.key($0.key) }
  private static let sets = TaskField.allCases.filter { $0.entry.merge == .byItem }.map { StoredField.key($0.key) }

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

  /// Our task with what has changed at the source since the last import, except where it was edited here too.
  static func update(_ ours: TaskRecord, from theirs: TaskRecord, since baseline: Baseline, contested: inout Int)
    -> TaskRecord
  {
    let marks = baseline.marks(of: theirs)
    guard marks != ours.unknown[baseline.key] else { return ours }
    let source = theirs.stored
    var merged = ours.stored
    var losers = ours.losers
    for field in singles + Set(ours.metadata.keys).union(theirs.metadata.keys).map(StoredField.metadata) {
      switch baseline.merge(of: field).outcome(ours: merged[field], theirs: source[field]) {
      case .ours: break
      case .theirs: merged[field] = source[field]
      case .conflict:
        guard let text = field.text(of: source[field]), losers[field.name]?.contains(text) != true else { continue }
        contested += 1
        if field != .key("status") { losers.add(text, to: field.name) }
      }
    }
    for field in sets {
      let items = baseline.merge(of: field).items(ours: merged[field]?.array ?? [], theirs: source[field]?.array ?? [])
      merged[field] = .array(items.compactMap { $0 })
    }
    guard var task = try? ours.replacingValues(with: merged) else { return ours }
    task.losers = losers
    task.restateStatus(asChangeFrom: ours, at: theirs.lastStatusChangeDate)
    if task != ours || baseline.isAlwaysRenewed { task.unknown[baseline.key] = marks }
    return task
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
