import TransitCore
import TransitGit

/// The rule for taking in an outbox's entry: it is merged by its stamps, so taking it again changes nothing.
extension ChangeSet {
  /// The entry changes a record that is not here. Adding that could bring back what was removed on purpose.
  struct MissingRecord: Error {
    let title: String
  }

  private static let fencedFields = ClaimMark.fields + TaskField.ofSetbacks.map { StoredField.key($0.key) }

  /// Makes an entry's changes to records and views. It changes nothing if it throws ``MissingRecord``.
  ///
  /// - Parameters:
  ///   - entry: What to take.
  ///   - isFenced: Whether to leave out what its writer did to a task whose claim it has lost.
  func merge(_ entry: OutboxEntry, isFenced: Bool) throws {
    let added = Set(entry.changes.filter { $0.old == nil }.compactMap { $0.new?.id })
    for case (let old, let new?) in entry.changes.map({ ($0.old, $0.new) }) {
      if let task = new.comment?.taskID, !added.contains(task), try existingTask(task) == nil {
        throw MissingRecord(title: "the task \(task.short)")
      }
      if old != nil, try record(like: new) == nil { throw MissingRecord(title: new.title) }
    }
    for change in entry.changes {
      guard let theirs = change.new else {
        try change.old.map(remove)
        continue
      }
      guard let ours = try record(like: theirs) else {
        place(theirs)
        continue
      }
      var merged = try RecordMerge.merge(base: change.old, ours: ours, theirs: theirs)
      if isFenced, !merged.isIdentical(to: ours), let old = change.old, let task = ours.task,
        try !mayChangeClaim(of: task, from: old, to: theirs)
      {
        merged = try RecordMerge.merge(base: old, ours: ours, theirs: theirs.restoring(Self.fencedFields, from: old))
      }
      if !merged.isIdentical(to: ours) { place(merged) }
    }
    for content in entry.attachedFiles { try keep(attached: content) }
    guard !entry.views.isEmpty else { return }
    let known = Set(try (files.viewEntries() + addedViewEntries).map(\.id))
    addedViewEntries += entry.views.filter { !known.contains($0.id) }
  }

  /// The same, with all else that the entry does, for a commit.
  func takeIn(_ entry: OutboxEntry) throws {
    if let (old, new) = entry.workflow {
      let own = workflowAtStart.file ?? WorkflowDefinition.standard.file
      guard let merged = WorkflowMerge.merged(base: old ?? WorkflowDefinition.standard.file, ours: own, theirs: new)
      else {
        throw TransitError(.damagedFile, "Its workflow cannot be merged with the one here.")
      }
      put(Workflow(file: merged))
    }
    try merge(entry, isFenced: true)
    for task in try entry.releases.compactMap(existingTask) {
      claims.need = max(claims.need, .telling)
      claims.subjects.insert(task.id)
      guard let claim = try claimState().book[task.id], claim.since.seconds <= entry.origin.author.seconds else {
        continue
      }
      if try isLetThrough(task, movingTo: claim.from) { _ = try release(task) }
    }
  }

  private func mayChangeClaim(of task: TaskRecord, from old: AnyRecord, to new: AnyRecord) throws -> Bool {
    guard let before = old.task, let after = new.task,
      before.status != after.status || before.assignee != after.assignee
    else { return true }
    return try isLetThrough(task, movingTo: after.status)
  }

  private func isLetThrough(_ task: TaskRecord, movingTo status: TaskStatus) throws -> Bool {
    let holder = try context.holder()
    // The clone may not have heard yet that the claim is lost.
    if try claimState().book[task.id]?.isHeld(by: holder) == true { claims.need = .leave }
    claims.subjects.insert(task.id)
    guard !isForced, let reason = try loss(of: task, by: holder, movingTo: status) else {
      assignments[task.id] = (nil, isForced)
      return true
    }
    remarks.append(
      "\(holder.name.printable) had lost its claim on \(task.handle): \(reason.printable). Its change of the status or the assignee is left out, and the rest is kept."
    )
    return false
  }

  private func record(like record: AnyRecord) throws -> AnyRecord? {
    switch record {
    case .task: try existingTask(record.id).map(AnyRecord.task)
    case .comment(let comment):
      try (comments[comment.id] ?? stored(comment).map { comments.track($0) }).map(AnyRecord.comment)
    case .project, .milestone, .sprint: try projects.record(record.id).flatMap { $0.kind == record.kind ? $0 : nil }
    }
  }

  private func stored(_ comment: TaskComment) throws -> Stored<TaskComment>? {
    guard try existingTask(comment.taskID) != nil, let task = tasks.draft(comment.taskID)?.original else { return nil }
    return try files.storedComments(on: task).first { $0.record.id == comment.id }
  }

  private func place(_ record: AnyRecord) {
    merged.insert(record.id)
    switch record {
    case .task(let task): tasks.put(task, isWritten: true)
    case .project(let project): put(project)
    case .milestone(let milestone): put(milestone)
    case .sprint(let sprint): put(sprint)
    case .comment(let comment):
      comments.put(comment)
      if comment.kind == .answer { answered.insert(comment.taskID) }
    }
  }

  /// As an undo does, it removes only comments and sprints, and none that has been changed since.
  private func remove(_ record: AnyRecord) throws {
    if let comment = record.comment, let file = try stored(comment), file.record == comment {
      removedComments.append(file)
    }
    if let sprint = record.sprint { removedSprints += try files.sprints().filter { $0.record == sprint } }
  }
}
