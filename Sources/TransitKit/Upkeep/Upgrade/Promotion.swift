import TransitCore

/// Makes fields of the plans that format 1, which had no such fields, kept as metadata.
///
/// It reads them as an import does, so that an upgrade and an import end in the same values in either order.
struct Promotion {
  let reading: PlanReader
  private(set) var tasks: [TaskRecord]
  /// The positions of the tasks that were given a field.
  let changed: Set<Int>

  init(_ old: [TaskRecord], projects: ProjectDirectory, rules: PlanReader.Rules) throws {
    reading = try PlanReader(old, plans: old.map { SourcePlan(keptIn: $0.metadata) }, projects: projects, rules: rules)
    changed = Set(reading.uses.map(\.index))
    tasks = old
    for use in reading.uses {
      let before = tasks[use.index]
      tasks[use.index].values[use.field] = use.value
      if use.isWhole { tasks[use.index].metadata[use.source.metadataKey] = nil }
      SourceMarks.transfer(use.source.metadataKey, of: before, to: use.field, in: &tasks[use.index])
    }
  }
}

extension SourceMarks {
  /// Notes that what the source said under a metadata key is now a field's value, so that the next import finds no change.
  fileprivate static func transfer(_ key: String, of old: TaskRecord, to field: TaskField, in task: inout TaskRecord) {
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
}
