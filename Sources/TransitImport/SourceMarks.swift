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
  static func update(_ ours: TaskRecord, from theirs: TaskRecord, key: String, contested: inout Int) -> TaskRecord {
    let marks = of(theirs)
    guard marks != ours.unknown[key] else { return ours }
    let known = Set(ours.unknown[key]?.string?.pieces(separatedBy: " ") ?? [])
    let source = theirs.stored
    var merged = ours.stored
    var superseded = ours.superseded
    for field in singles + Set(ours.metadata.keys).union(theirs.metadata.keys).map(StoredField.metadata) {
      let here = merged[field]
      let there = source[field]
      guard here != there, !known.contains(mark(field, there)) else { continue }
      let wasNeverMarked = here == nil || (here == .null && !alwaysMarked.contains(field.taskField))
      if wasNeverMarked || known.contains(mark(field, here)) {
        merged[field] = there
      } else if let text = field.text(of: there), superseded[field.name]?.contains(text) != true {
        contested += 1
        if field != .key("status") { superseded[field.name] = (superseded[field.name, default: []] + [text]).sortedSet }
      }
    }
    for field in sets {
      let here = merged[field]?.array ?? []
      let there = source[field]?.array ?? []
      merged[field] = .array(
        here.filter { there.contains($0) || !known.contains(mark(field, $0)) }
          + there.filter { !known.contains(mark(field, $0)) })
    }
    guard var task = try? TaskRecord(stored: merged) else { return ours }
    let status = task.status
    task.status = ours.status
    task.completionDate = ours.completionDate
    task.superseded = superseded
    task.move(to: status, at: theirs.lastStatusChangeDate)
    // A task that began here, and has come back the same, needs no marks.
    if task != ours || !known.isEmpty { task.unknown[key] = marks }
    return task
  }

  private static func mark(_ field: StoredField, _ value: JSON?) -> String {
    var fingerprint = Fingerprint()
    fingerprint.add(field.name)
    fingerprint.add(field.text(of: value) ?? "")
    return String(fingerprint.value >> 32, width: 8, radix: 16)
  }
}
