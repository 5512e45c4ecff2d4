import TransitCore

/// The rules for fields that name other records.
extension ChangeSet {
  /// The value of such a field after a change.
  func references(in field: TaskField, of task: TaskRecord, after change: FieldChange) throws -> FieldValue {
    let old = task.values[field]
    switch field.kind {
    case .project: return try project(old, after: change)
    case .milestone:
      guard let reference = change.added.last?.milestone else { return change.clears ? .empty : old }
      return .id(try milestone(reference, for: task).id)
    case .sprint: return try sprint(old, after: change)
    case .task:
      guard let reference = change.added.last?.task else { return change.clears ? .empty : old }
      return .id(try self.task(reference).id)
    case .links: return try links(of: task, after: change)
    default: return try taskSet(old, after: change)
    }
  }

  private func taskSet(_ old: FieldValue, after change: FieldChange) throws -> FieldValue {
    var ids = Set(change.clears ? [] : old.ids)
    for reference in change.removed.compactMap(\.task) { ids.subtract(try tasks(named: reference, among: ids)) }
    for reference in change.added.compactMap(\.task) { ids.insert(try task(reference).id) }
    return FieldValue(ids)
  }

  /// A task that is gone can still be named by its id.
  private func tasks(named reference: TaskReference, among ids: some Sequence<RecordID>) throws -> [RecordID] {
    let named = ids.filter { reference.matches(id: $0, number: nil) }
    return named.isEmpty ? [try task(reference).id] : named
  }

  private func project(_ old: FieldValue, after change: FieldChange) throws -> FieldValue {
    guard let reference = change.added.last?.project else { return change.clears ? .empty : old }
    let isUnchanged = try projects.find(reference).id == old.id
    return isUnchanged ? old : .id(try openProject(reference).id)
  }

  private func links(of task: TaskRecord, after change: FieldChange) throws -> FieldValue {
    var links = Set(change.clears ? [] : task.links)
    for input in change.removed {
      switch input {
      case .link(let kind, let reference):
        links.subtract(try tasks(named: reference, among: links.map(\.taskID)).map { TaskLink(kind, to: $0) })
      case .task(let reference):
        for id in try tasks(named: reference, among: links.map(\.taskID)) {
          links = links.filter { $0.taskID != id }
          try removeLinks(from: id, to: task.id)
        }
      default: break
      }
    }
    for case .link(let kind, let reference) in change.added {
      let other = try self.task(reference)
      guard other.id != task.id else {
        throw TransitError.invalid("\(task.handle) cannot be linked to itself. Name another task.")
      }
      let isSaidAlready = kind == .relatesTo && other.links.contains(TaskLink(kind, to: task.id))
      if !isSaidAlready { links.insert(TaskLink(try TaskLink.Kind(parsing: kind.rawValue), to: other.id)) }
    }
    return FieldValue(links)
  }

  private func removeLinks(from holder: RecordID, to target: RecordID) throws {
    guard var task = try existingTask(holder), task.links.contains(where: { $0.taskID == target }) else { return }
    task.values[.links] = FieldValue(task.links.filter { $0.taskID != target })
    tasks.put(task)
  }
}
