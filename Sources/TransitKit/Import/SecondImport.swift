import TransitCore

/// What importing a task again does to it.
enum SecondImport {
  /// Our task with what has changed at the source since the last import, except where it was edited here too.
  static func update(_ ours: TaskRecord, from theirs: TaskRecord, since baseline: Baseline, contested: inout Int)
    -> TaskRecord
  {
    let marks = baseline.marks(of: theirs)
    guard marks != ours.unknown[baseline.key] else { return ours }
    let source = theirs.stored
    var merged = ours.stored
    var losers = ours.losers
    for field in SourceMarks.singles + Set(ours.metadata.keys).union(theirs.metadata.keys).map(StoredField.metadata) {
      switch baseline.merge(of: field).outcome(ours: merged[field], theirs: source[field]) {
      case .ours: break
      case .theirs: merged[field] = source[field]
      case .conflict:
        guard let text = field.text(of: source[field]), losers[field.name]?.contains(text) != true else { continue }
        contested += 1
        if field != .key("status") { losers.add(text, to: field.name) }
      }
    }
    for field in SourceMarks.sets {
      let items = baseline.merge(of: field).items(ours: merged[field]?.array ?? [], theirs: source[field]?.array ?? [])
      merged[field] = .array(items.compactMap { $0 })
    }
    guard var task = try? ours.replacingValues(with: merged) else { return ours }
    task.losers = losers
    task.restateStatus(asChangeFrom: ours, at: theirs.lastStatusChangeDate)
    if task != ours || baseline.isAlwaysRenewed { task.unknown[baseline.key] = marks }
    return task
  }
}
