import TransitCore

/// The rules for fields that name other records.
extension ChangeSet {
  /// The value of such a field after a change.
  func references(in field: TaskField, of task: TaskRecord, after change: FieldChange) throws -> FieldValue {
    let old = task.values[field]
    guard field.kind.target == .task else { return try project(old, after: change) }

    var ids = Set(change.clears ? [] : old.ids)
    for reference in change.removed.compactMap(\.task) {
      // A task that is gone can still be removed by its id.
      let named = ids.filter { reference.matches(id: $0, number: nil) }
      ids.subtract(named.isEmpty ? [try self.task(reference).id] : named)
    }
    for reference in change.added.compactMap(\.task) {
      let other = try self.task(reference)
      if field == .blockedBy, !old.ids.contains(other.id) { try refuseCycle(from: task, through: other) }
      ids.insert(other.id)
    }
    return FieldValue(ids)
  }

  private func project(_ old: FieldValue, after change: FieldChange) throws -> FieldValue {
    guard let reference = change.added.last?.project else { return change.clears ? .empty : old }
    let isUnchanged = try projects.find(reference).id == old.id
    return isUnchanged ? old : .id(try openProject(reference).id)
  }

  package func refuseCycle(from task: TaskRecord, through blocker: TaskRecord) throws {
    var reachedFrom: [RecordID: TaskRecord] = [:]
    var frontier = [blocker]
    while let current = frontier.popLast() {
      if current.id == task.id {
        let chain = sequence(first: current) { $0.id == blocker.id ? nil : reachedFrom[$0.id] }.reversed()
        let cycle = ([task] + chain).map(\.handle).joined(separator: " → ")
        throw TransitError.invalid("\(task.handle) cannot wait for \(blocker.handle): that makes a cycle (\(cycle)).")
      }
      for id in current.blockedBy where reachedFrom[id] == nil && id != blocker.id {
        reachedFrom[id] = current
        if let next = try existingTask(id) { frontier.append(next) }
      }
    }
  }
}
