import TransitGit

extension TaskStore {
  /// Reverses the user's last change that has not been undone, as a new commit, and returns what it did.
  package func undo() throws -> StoreDiff {
    try operate { operation in
      guard options.commits != false else {
        throw TransitError.invalid(
          "An undo is a commit, which is how the next one knows to go further back. Run it without --no-commit.")
      }
      let transaction = try operation.transact(commits: true) { transaction in
        let (commit, changes) = try operation.lastUndoableChange()
        for change in changes { try transaction.reverse(change) }
        var message = CommitMessage("undo \(commit.short): \(transaction.commitMessage.subject)")
        message.body = ["\(undoTrailer)\(commit)"]
        transaction.message = message
      }.transaction
      let changes =
        transaction.tasks.changed.map {
          RecordChange(old: $0.original.map { .task($0.record) }, new: .task($0.current))
        }
        + transaction.projectDrafts.changed.map {
          RecordChange(old: $0.original.map { .project($0.record) }, new: .project($0.current))
        }
        + transaction.removedComments.map { RecordChange(old: .comment($0.record), new: nil) }
      return try StoreDiff(changes.compactMap { $0 }) { id, kind in
        kind == .task
          ? try transaction.existingTask(id).map(AnyRecord.task) : try transaction.projects[id].map(AnyRecord.project)
      }
    }
  }
}

/// Marks a commit as an undo. The files alone cannot tell one from a person changing their mind.
private let undoTrailer = "Transit-Undo: "

extension Operation {
  fileprivate func lastUndoableChange() throws -> (commit: ObjectID, changes: [RecordChange]) {
    let email = try repository.identity().author.email
    let head = try objects.resolve("HEAD")
    // Undos and what they undid nest like brackets. Counting them works after a rebase has renamed every commit.
    var undone = 0
    for page in 0... {
      let options = [
        "--no-merges", "--date-order", "--no-use-mailmap", "--fixed-strings", "--author=<\(email)>",
        "--skip=\(page * 20)", "-n", "20",
      ]
      let entries = try head.map { try repository.log(options + ["\($0)", "--", StorePath.root]) } ?? []
      if entries.isEmpty { break }
      for entry in entries where try objects.holdsOnlyTasks(entry.commit) {
        if try objects.commit(entry.commit).message.lines.contains(where: { $0.hasPrefix(undoTrailer) }) {
          undone += 1
          continue
        }
        // The first commit of a shallow clone seems to add everything.
        guard entry.parents.count == (try objects.commit(entry.commit).parents.count) else { continue }
        let changes = try changes(
          in: entry.files.map { ($0.path, $0.old.first ?? nil, $0.new) }, reportingDamage: false
        )
        .filter { $0.new == nil || $0.old == nil || ($0.latest.comment == nil && !$0.undoableFields.isEmpty) }
        guard !changes.isEmpty else { continue }
        if undone == 0 { return (entry.commit, changes) }
        undone -= 1
      }
    }
    warnIfShallow()
    throw TransitError(
      .preconditionFailed, "There is nothing to undo: this branch has no more task changes by \(email.printable).")
  }
}

extension RecordChange {
  /// A number is never taken back.
  fileprivate var undoableFields: [Field] {
    fields.filter { $0.field != .key("displayId") && $0.field != .key("superseded") }
  }
}

extension Transaction {
  fileprivate func reverse(_ change: RecordChange) throws {
    switch change.latest {
    case _ where change.new == nil: try bringBack(change.latest)
    case .task(let added) where change.old == nil:
      let current = try task(added)
      try require(.key("status"), of: .task(current), toBe: .string(added.status.rawValue))
      try move(current, to: .abandoned)
    case .task(let edited):
      let current = try task(edited)
      var task: TaskRecord = try reverted(current, by: change, as: .task(current))
      let status = task.status
      task.status = current.status
      task.completionDate = current.completionDate
      task.move(to: status, at: now)
      for id in task.blockedBy where !current.blockedBy.contains(id) {
        try existingTask(id).map { try refuseCycle(from: task, through: $0) }
      }
      tasks.put(task)
    case .project(let project) where change.old == nil:
      try editProject(.id(project.id), ProjectEdit { $0.isArchived = true })
    case .project(let edited):
      let current = try projects.find(.id(edited.id))
      let project: Project = try reverted(current, by: change, as: .project(current))
      try editProject(.id(project.id), ProjectEdit { $0.name = project.name })
      put(project)
    case .comment(let comment):
      _ = try existingTask(comment.taskID)
      let stored = try tasks.draft(comment.taskID)?.original.map(files.storedComments(on:))?.first {
        $0.record.id == comment.id
      }
      guard let stored, stored.record == comment else {
        throw TransitError(.preconditionFailed, "Cannot undo: that comment has been changed or removed since.")
      }
      removedComments.append(stored)
    }
  }

  /// Restores a record whose file was removed by hand, unless it is back already.
  private func bringBack(_ record: AnyRecord) throws {
    switch record {
    case .task(let task): if try existingTask(task.id) == nil { tasks.put(task) }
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
      stored[field.field] = field.from == .null ? nil : field.from
    }
    return try Record(stored: stored)
  }

  private func require(_ field: StoredField, of record: AnyRecord, toBe value: JSON) throws {
    let current = record.record.stored[field] ?? .null
    guard current != value else { return }
    let now = field.text(of: current)?.quoted ?? "empty"
    let then = field.text(of: value)?.quoted ?? "empty"
    throw TransitError(
      .preconditionFailed,
      "Cannot undo: \(field.name.printable) of \(record.title) has changed since, from \(then) to \(now). Set it with \"transit edit\"."
    )
  }
}
