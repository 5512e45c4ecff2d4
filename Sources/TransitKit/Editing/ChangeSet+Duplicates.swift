import TransitCore

/// The rule for merging a duplicate into another task.
///
/// Its comments stay where they are, and the other task shows them. So one that arrives later from another clone shows too.
extension ChangeSet {
  func merge(duplicate named: some TaskNaming, into other: some TaskNaming) throws {
    let (duplicate, original) = (try task(named), try task(other))
    guard duplicate.id != original.id else {
      throw TransitError.invalid("\(original.handle) cannot be merged into itself. Name another task.")
    }
    guard original.status.category != .abandoned else {
      throw TransitError(
        .preconditionFailed,
        "\(original.handle) is \(original.status.rawValue), so nothing was merged into it. Restore it first, or name the task that carries on its work."
      )
    }
    let referrers = try DraftedFiles(self).referrers(to: duplicate.id)
    let subtasks = referrers.filter { $0.parentID == duplicate.id }.map(\.id)
    let dependants = referrers.filter { $0.blockedBy.contains(duplicate.id) }.map(\.id)
    // The original may lie below the duplicate, and then takes its place.
    if try ancestors(of: original).contains(duplicate.id) {
      try edit(original, TaskEdit { $0.parent = .some(duplicate.parentID.map(TaskReference.id)) })
    }
    for id in dependants { try edit(id, TaskEdit { $0.removedBlockers = [.id(duplicate.id)] }) }
    for id in subtasks where id != original.id { try edit(id, TaskEdit { $0.parent = .id(original.id) }) }
    for id in dependants where id != original.id { try edit(id, TaskEdit { $0.addedBlockers = [.id(original.id)] }) }
    try edit(
      original,
      TaskEdit {
        $0.addedLabels = duplicate.labels
        $0[.links].removed = [.link(.duplicates, .id(duplicate.id))]
      })
    try edit(
      duplicate,
      TaskEdit {
        $0.clearsLabels = true
        $0.link(.duplicates, original)
      })
    try moveAttachments(from: duplicate.id, to: original.id)
    if duplicate.status.category != .abandoned { try move(duplicate, to: .first(.abandoned)) }
    mergedDuplicates.append("merge \(duplicate.handle) into \(original.handle) (\(CommitMessage.inert(original.name)))")
  }

  private func ancestors(of task: TaskRecord) throws -> Set<RecordID> {
    var found: Set<RecordID> = []
    var next = task.parentID
    while let id = next, found.insert(id).inserted { next = try existingTask(id)?.parentID }
    return found
  }

  private func moveAttachments(from source: RecordID, to target: RecordID) throws {
    var (giver, taker) = (try task(source), try task(target))
    for attachment in giver.attachments { taker.add(attachment) }
    giver.values[.attachments] = FieldValue(giver.values[.attachments].texts.filter { Attachment(line: $0) == nil })
    try put(giver)
    try put(taker)
  }
}
