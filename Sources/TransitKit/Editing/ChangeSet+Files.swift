import TransitCore
import TransitSystem

/// The files and the commit message that a change set comes to.
extension ChangeSet {
  /// How many changes of each kind a commit message lists.
  private static let mostLines = 50

  func fileChanges() throws -> [FileChange] {
    // Only its own mending may be saved while the workflow has a mistake.
    if workflowChange == nil { try workflowAtStart.verify() }
    var changes = workflowChange.flatMap { $0.old == $0.new ? nil : [$0] } ?? []
    var takenPaths: Set<String> = []
    var taskPaths: [RecordID: String] = [:]
    var stamper = Stamper(for: self)

    /// Adds the changes that store a draft, and returns its path.
    @discardableResult
    func store<Record>(_ draft: Draft<Record>, newPath: (_ inFull: Bool) -> String) throws -> String? {
      func freePath() -> String {
        // Eight hex digits can collide, and a damaged file may sit at the path. Neither is overwritten.
        let short = importedPaths[draft.current.id] ?? newPath(false)
        let isFree = !files.hasFile(at: short) && takenPaths.insert(short).inserted
        return isFree ? short : newPath(true)
      }
      try Interruption.checkSignal()
      let stored = try FileChange.storing(stamper.stamped(draft), in: draft.original?.files ?? [], orAt: freePath())
      changes += stored
      return stored.first?.path
    }

    for draft in projectDrafts.changed { try store(draft) { StorePath.of(draft.current, inFull: $0) } }
    for draft in milestoneDrafts.changed { try store(draft) { StorePath.of(draft.current, inFull: $0) } }
    for draft in sprintDrafts.changed { try store(draft) { StorePath.of(draft.current, inFull: $0) } }
    for draft in tasks.changed {
      taskPaths[draft.current.id] = try store(draft) { StorePath.of(draft.current, inFull: $0) }
    }
    for draft in comments.changed {
      let taskID = draft.current.taskID
      let taskPath = taskPaths[taskID] ?? tasks.draft(taskID)?.original?.path ?? ""
      try store(draft) { StorePath.of(draft.current, taskPath: taskPath, inFull: $0) }
    }
    changes += addedViewEntries.map { FileChange(path: $0.path, old: nil, new: $0.file) }
    return try changes + otherFiles + attachmentChanges()
      + FileChange.removing(removedComments.flatMap(\.files) + removedSprints.flatMap(\.files))
  }

  var commitMessage: CommitMessage {
    var message = message ?? summary
    if let name = context.namedActor ?? actor { message.name(actor: name.printable.shortened(to: Limits.nameLength)) }
    message.author = context.origin?.author
    return message
  }

  private var summary: CommitMessage {
    let changedProjects = projectDrafts.changed.filter { $0.current != firstProject }
    let changedMilestones = milestoneDrafts.changed
    let changedTasks = tasks.changed
    let addedComments = comments.changed
    guard workflowChange == nil else { return CommitMessage("change the workflow") }
    var lines = sprintDrafts.changed.prefix(Self.mostLines).map {
      (verb: "sprint", text: "\($0.original == nil ? "add" : "edit") sprint \(CommitMessage.inert($0.current.name))")
    }
    for draft in changedProjects.prefix(Self.mostLines) {
      lines.append(CommitMessage.describe(from: draft.original?.record, to: draft.current))
    }
    for draft in changedMilestones.prefix(Self.mostLines) {
      lines.append(CommitMessage.describe(from: draft.original?.record, to: draft.current))
    }
    for draft in changedTasks.prefix(Self.mostLines) {
      lines.append(CommitMessage.describe(from: draft.original?.record, to: draft.current))
    }
    for draft in addedComments.prefix(Self.mostLines) {
      guard let task = tasks[draft.current.taskID] else { continue }
      let action = draft.original == nil ? "comment" : draft.current.isDeleted ? "delete a comment" : "edit a comment"
      lines.append(("comment", "\(action) on \(task.handle) (\(CommitMessage.inert(task.name)))"))
    }
    for task in removedComments.prefix(Self.mostLines).compactMap({ tasks[$0.record.taskID] }) {
      lines.append(("comment", "remove a comment on \(task.handle)"))
    }
    lines += removedSprints.map { ("sprint", "remove sprint \(CommitMessage.inert($0.record.name))") }
    let views = addedViewEntries.filter { !$0.name.isEmpty }
    lines += views.map { entry in
      let verb = entry.query == nil ? "remove" : "save"
      return (verb, "\(verb) the view \(CommitMessage.inert(entry.name))")
    }
    let recordCount = changedProjects.count + changedMilestones.count + sprintDrafts.changed.count + changedTasks.count
    let total = recordCount + addedComments.count + removedComments.count + removedSprints.count + views.count
    guard total > 0 || attachedFiles.isEmpty else { return CommitMessage("restore the content of an attachment") }
    guard total > 0 || otherFiles.isEmpty else { return CommitMessage("take in a change that alters no task") }
    if mergedDuplicates.count == 1, total > 1 {
      var merge = CommitMessage(changes: lines, total: total)
      merge.subject = mergedDuplicates[0]
      return merge
    }
    guard let firstProject else { return CommitMessage(changes: lines, total: total) }

    // The subject is for what the user asked for.
    let addition = CommitMessage.describe(from: nil, to: firstProject).text
    guard total > 0 else { return CommitMessage(addition) }
    var summary = CommitMessage(changes: lines, total: total)
    summary.body.append("- " + addition)
    return summary
  }
}
