import TransitCore

/// What the source of an imported task last said, as a short hash of each value.
///
/// With it a later import can tell a change at the source from an edit made here, in any clone.
enum SourceMarks {
  private static let singles = TaskField.allCases.filter { !$0.kind.hasItems }.map { StoredField.key($0.key) }
  private static let sets = TaskField.allCases.filter { $0.entry.merge == .byItem }.map { StoredField.key($0.key) }

  /// The fields that have a mark even when they are empty. Marking others so would make every earlier import seem changed.
  private static let alwaysMarked: [TaskField?] = [.description, .priority, .assignee]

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
      let here = merged[field]
      let there = source[field]
      guard here != there, !baseline.said.contains(mark(field, there)) else { continue }
      let wasNeverMarked = here == nil || (here == .null && !alwaysMarked.contains(field.taskField))
      if wasNeverMarked || baseline.unedited.contains(mark(field, here)) {
        merged[field] = there
      } else if let text = field.text(of: there), losers[field.name]?.contains(text) != true {
        contested += 1
        if field != .key("status") { losers.add(text, to: field.name) }
      }
    }
    for field in sets {
      let here = merged[field]?.array ?? []
      let there = source[field]?.array ?? []
      merged[field] = .array(
        here.filter { there.contains($0) || !baseline.unedited.contains(mark(field, $0)) }
          + there.filter { !baseline.said.contains(mark(field, $0)) })
    }
    guard var task = try? ours.replacingValues(with: merged) else { return ours }
    task.losers = losers
    task.restateStatus(asChangeFrom: ours, at: theirs.lastStatusChangeDate)
    if task != ours || baseline.isAlwaysRenewed { task.unknown[baseline.key] = marks }
    return task
  }

  /// Notes that what the source said under a metadata key is now a field's value, so that the next import finds no change.
  static func transfer(_ key: String, of old: TaskRecord, to field: TaskField, in task: inout TaskRecord) {
    let oldMark = mark(metadata: key, of: old)
    let newMarks = marks(field, task.values[field]) + (task.metadata[key] == nil ? [] : [oldMark])
    let replaced = [oldMark] + marks(field, old.values[field])
    func transferred(_ text: String) -> String {
      (text.pieces(separatedBy: " ").filter { !replaced.contains($0) } + newMarks).sorted().joined(separator: " ")
    }
    for marksKey in [Baseline.trackerKey, Baseline.ownKey] {
      guard let current = task.unknown[marksKey]?.string else { continue }
      let former = task.superseded[marksKey]
      let isCurrent = parse(current).contains(oldMark)
      guard isCurrent || parse(former?.joined(separator: " ")).contains(oldMark) else { continue }
      task.unknown[marksKey] = .string(transferred(current))
      task.losers[marksKey] = former?.map(transferred).sortedSet
      // The marks that won may be a later import's, so the value that they gave is not dropped.
      let displaced = field.stored(old.values[field]).string
      if !isCurrent, old.values[field] != task.values[field], let displaced {
        task.losers.add(displaced, to: field.key)
      }
    }
  }

  /// The marks in a text that holds some.
  static func parse(_ text: String?) -> Set<String> { Set(text?.pieces(separatedBy: " ") ?? []) }

  static func mark(_ field: TaskField, _ value: FieldValue) -> String { mark(.key(field.key), field.stored(value)) }

  /// A set has a mark for each item.
  private static func marks(_ field: TaskField, _ value: FieldValue) -> [String] {
    guard field.entry.merge == .byItem else { return [mark(field, value)] }
    return (field.stored(value).array ?? []).map { mark(.key(field.key), $0) }
  }

  static func mark(metadata key: String, of task: TaskRecord) -> String {
    mark(.metadata(key), JSON(task.metadata[key]))
  }

  static func mark(_ field: StoredField, _ value: JSON?) -> String { ImportMarks.mark(field, value) }
}
