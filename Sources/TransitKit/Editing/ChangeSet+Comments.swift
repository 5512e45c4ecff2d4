import TransitCore

/// The rules for adding, editing and deleting comments.
extension ChangeSet {
  @discardableResult
  package func comment(on task: some TaskNaming, _ text: String, author: String?, as kind: TaskComment.Kind? = nil)
    throws -> TaskComment
  {
    let text = try Self.commentText(text)
    let task = try self.task(task)
    try context.guest?.verify(isNamed: author)
    actor = actor ?? author?.trimmed.nonEmpty
    let author = try Limits.line(author ?? context.holder(named: callsActor).name, as: "author")
    let (id, date) = newIdentity()
    var comment = TaskComment(id: id, taskID: task.id, author: author, creationDate: date, text: text)
    comment.kind = kind
    comment.address(toIssueOf: task)
    comments.put(comment)
    return comment
  }

  func editComment(_ id: String, on task: some TaskNaming, to text: String) throws {
    var comment = try changeableComment(id, on: task)
    comment.text = try Self.commentText(text)
    comment.losers["text"] = nil
    comments.put(comment)
  }

  func deleteComment(_ id: String, on task: some TaskNaming) throws {
    var comment = try changeableComment(id, on: task)
    comment.delete()
    comments.put(comment)
  }

  /// A task's comments as they are now, deleted ones too, each ready to be changed.
  func trackedComments(on id: RecordID) throws -> [TaskComment] {
    _ = try existingTask(id)
    for stored in try tasks.draft(id)?.original.map(files.storedComments(on:)) ?? [] { comments.track(stored) }
    return comments.comments(on: id)
  }

  private static func commentText(_ text: String) throws -> String {
    guard !text.trimmed.isEmpty else { throw TransitError.invalid("The comment is empty. Give it some text.") }
    return try Limits.text(text, as: "comment")
  }

  /// The one of the comments that a task shows whose id starts so.
  private func changeableComment(_ id: String, on named: some TaskNaming) throws -> TaskComment {
    let detail = try view.detail(of: named.taskReference)
    let prefix = IDPrefix(id.trimmed)
    let fitting = detail.comments.filter { prefix?.matches($0.id) == true }
    guard let comment = fitting.first else {
      let latest = detail.comments.suffix(5).map { "\($0.id.short) (\($0.text.shortened(to: 30).quoted))" }
      let known = latest.isEmpty ? "It has no comments." : "Its latest are: \(latest.joined(separator: ", "))."
      throw TransitError(.commentNotFound, "\(detail.task.handle) has no comment \(id.quoted). \(known)")
    }
    guard fitting.count == 1 else {
      throw TransitError.invalid("\(id.quoted) fits \(fitting.count) comments. Give the whole id.")
    }
    if let guest = context.guest, !guest.isNamed(comment.author) {
      throw TransitError(.forbidden, "That comment is by \(comment.author.printable). You can change only your own.")
    }
    _ = try trackedComments(on: comment.taskID)
    return comment
  }
}
