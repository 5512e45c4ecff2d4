import TransitCore

/// What two clones can merge into, though neither would write it.
extension Inventory {
  /// An id in a task's field that names nothing here.
  struct LooseReference {
    let entry: Entry
    let field: TaskField
    let target: RecordID
    /// Whether to clear it. A blocker or a link does no harm, and a damaged file may be the record that is missing.
    let isMendable: Bool

    var noun: String { field.kind.target == .task && field != .parent ? "task" : field.entry.noun }
  }

  struct Cycle {
    /// The file that holds the cut.
    let entry: Entry
    let cut: Dependencies.Edge
    /// The tasks' handles, in brief.
    let path: String
  }

  var looseReferences: [LooseReference] {
    let known = Dictionary(grouping: entries, by: \.record.kind).mapValues { Set($0.map(\.record.id)) }
    let referring = TaskField.allCases.filter(\.kind.isReference)
    return tasks.flatMap { entry, task in
      referring.flatMap { field in
        let missing = task.values[field].ids.filter { field.kind.target.flatMap { known[$0] }?.contains($0) != true }
        let isMendable = damage.isEmpty && (field == .parent || field == .milestone)
        return missing.map { LooseReference(entry: entry, field: field, target: $0, isMendable: isMendable) }
      }
    }
  }

  /// The tasks that are in a milestone of another project than their own.
  var foreignMilestones: [(entry: Entry, milestone: Milestone)] {
    let projects = projects
    return tasks.compactMap { entry, task in
      guard let milestone = projects.milestone(task.milestoneID), milestone.projectID != task.projectID else {
        return nil
      }
      return (entry, milestone)
    }
  }

  /// Every clone cuts the same edges, and a blocker rather than a parent.
  var cycles: [Cycle] {
    let tasks = tasks
    let byID = Dictionary(tasks.map { ($0.task.id, $0) }) { first, _ in first }
    return Dependencies.cycles(among: tasks.map(\.task)) { $0.field == .blockedBy }.compactMap { cycle in
      guard let holder = byID[cycle.cut.task] else { return nil }
      let start = cycle.tasks.firstIndex(of: cycle.cut.task) ?? 0
      let handles = (cycle.tasks[start...] + cycle.tasks[...start]).map { byID[$0]?.task.handle ?? $0.short }
      return Cycle(entry: holder.entry, cut: cycle.cut, path: Dependencies.brief(handles))
    }
  }
}
