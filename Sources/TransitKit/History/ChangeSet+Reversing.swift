import TransitCore

extension RecordChange {
  /// The first project is shared with other clones' first tasks, so it outlives the one that it came with.
  var isUndoable: Bool {
    if old == nil { return !latest.isUntouchedFirstProject }
    return new == nil || !undoableFields.isEmpty
  }

  /// A number is never taken back.
  var undoableFields: [Field] {
    fields.filter { $0.field != .key("displayId") && $0.field != .key("superseded") }
  }
}

/// Takes back what a commit did to one record.
extension ChangeSet {
  func reverse(_ change: RecordChange) throws {
    switch change.latest {
    case _ where change.new == nil: try bringBack(change.latest)
    case .task(let added) where change.old == nil: try abandon(added)
    case .task(let edited): try revert(edited, by: change)
    case .milestone(let milestone) where change.old == nil:
      try editMilestone(.id(milestone.id), MilestoneEdit { $0.status = .abandoned })
    case .milestone(let edited):
      let current = try projects.findMilestone(.id(edited.id))
      let milestone: Milestone = try reverted(current, by: change, as: .milestone(current))
      try editMilestone(.id(milestone.id), MilestoneEdit { $0.name = milestone.name })
      put(milestone)
    case .sprint(let added) where change.old == nil: try remove(added)
    case .sprint(let edited):
      let current = try projects.findSprint(edited.id.description, on: now.localDay)
      put(try reverted(current, by: change, as: .sprint(current)))
    case .project(let project) where change.old == nil:
      try editProject(.id(project.id), ProjectEdit { $0.isArchived = true })
    case .project(let edited):
      let current = try projects.find(.id(edited.id))
      let project: Project = try reverted(current, by: change, as: .project(current))
      try editProject(.id(project.id), ProjectEdit { $0.name = project.name })
      put(project)
    case .comment(let comment) where change.old == nil: try remove(comment)
    case .comment(let comment): try revert(comment, to: change.old?.comment ?? comment)
    }
  }

  private func abandon(_ added: TaskRecord) throws {
    let current = try task(added)
    guard current.unknown[BridgeKeys.issue] == nil else {
      throw TransitError(
        .preconditionFailed,
        "Cannot undo: \(current.handle) now has an issue on a forge, which would be closed. Abandon the task if you mean that."
      )
    }
    try require(.key("status"), of: .task(current), toBe: TaskField.status.stored(added.values[.status]))
    try move(current, to: .first(.abandoned))
  }

  private func revert(_ edited: TaskRecord, by change: RecordChange) throws {
    let current = try task(edited)
    var task: TaskRecord = try reverted(current, by: change, as: .task(current))
    task.restateStatus(asChangeFrom: current, at: now)
    if task.status != current.status, let earlier = change.old?.task?.completionDate { task.completionDate = earlier }
    try refuseCycles(in: task, since: current)
    try put(task)
  }

  private func remove(_ sprint: Sprint) throws {
    let tasks = try view.detail(ofSprint: sprint.id.description).tasks
    guard tasks.isEmpty else {
      throw TransitError(
        .preconditionFailed, "Cannot undo: the sprint \(sprint.name.quoted) has tasks now: \(tasks.handles).")
    }
    removedSprints += sprintDrafts.draft(sprint.id)?.original.map { [$0] } ?? []
  }

  private func remove(_ comment: TaskComment) throws {
    var current = try unchanged(comment)
    // The bridge may have sent it, and takes back only a comment that is marked as deleted.
    if try existingTask(current.taskID)?.isLinkedToIssue == true {
      current.delete()
      return comments.put(current)
    }
    removedComments += comments.draft(current.id)?.original.map { [$0] } ?? []
  }

  /// No merge lets a deleted comment live, so what comes back is a copy with an id of its own.
  private func revert(_ comment: TaskComment, to earlier: TaskComment) throws {
    var current = try unchanged(comment)
    if comment.isDeleted {
      current = earlier
      current.id = newIdentity().id
      current.stamps = Stamps()
    }
    current.text = earlier.text
    comments.put(current)
  }

  /// A comment as it is now, or the copy that an undo has made of it.
  private func unchanged(_ comment: TaskComment) throws -> TaskComment {
    let same = try trackedComments(on: comment.taskID).filter {
      ($0.author, $0.creationDate, $0.text, $0.isDeleted) == (
        comment.author, comment.creationDate, comment.text, comment.isDeleted
      )
    }
    guard let current = same.first(where: { $0.id == comment.id }) ?? same.first else {
      throw TransitError(.preconditionFailed, "Cannot undo: that comment has been changed or removed since.")
    }
    return current
  }

  /// Restores a record whose file was removed by hand, unless it is back already.
  private func bringBack(_ record: AnyRecord) throws {
    switch record {
    case .task(let task): if try existingTask(task.id) == nil { try put(task) }
    case .milestone(let milestone): if try projects.milestone(milestone.id) == nil { put(milestone) }
    case .sprint(let sprint): if try projects.sprint(sprint.id) == nil { put(sprint) }
    case .project(let project): if try projects[project.id] == nil { put(project) }
    case .comment(let comment):
      _ = try existingTask(comment.taskID)
      for missing in try newComments(among: [comment], on: comment.taskID) { comments.put(missing) }
    }
  }

  private func reverted<Record: StoredRecord>(_ current: Record, by change: RecordChange, as any: AnyRecord) throws
    -> Record
  {
    var stored = current.stored
    for field in change.undoableFields {
      try require(field.field, of: any, toBe: field.to)
      // A task's file has every field, so there a null stays.
      let keepsNull = field.field.taskField != nil && any.task != nil
      stored[field.field] = field.from == .null && !keepsNull ? nil : field.from
    }
    var record = try current.replacingValues(with: stored)
    for field in change.undoableFields { record.losers[field.field.name] = nil }
    return record
  }

  private func require(_ field: StoredField, of record: AnyRecord, toBe value: JSON) throws {
    let current = record.record.stored[field] ?? .null
    guard current != value else { return }
    let now = field.text(of: current)?.quoted ?? "empty"
    let then = field.text(of: value)?.quoted ?? "empty"
    throw TransitError(
      .preconditionFailed,
      advising:
        "Cannot undo: \(field.name.printable) of \(record.title) has changed since, from \(then) to \(now). To set it, \(step: .editTask, record.title)."
    )
  }
}
