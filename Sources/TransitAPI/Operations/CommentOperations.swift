import TransitKit

/// A comment that an operation leaves.
package struct Note: Sendable {
  let text: String
  private let author: String?
  private let staysOffForge: Bool

  package init(_ text: String, by author: String? = nil, staysOffForge: Bool = false) {
    self.text = text
    self.author = author
    self.staysOffForge = staysOffForge
  }

  /// Nil if the input lacks the key.
  init?(_ input: Input, key: String = Parameter.comment.name) {
    guard let text = input.string(key) else { return nil }
    self.init(text, by: input.string("author"), staysOffForge: input[Parameter.noBridge.name] == true)
  }

  /// For a change that had been made already. Its note may have been too, by a command whose answer was lost.
  func leaveUnlessLatest(on task: RecordID, in transaction: Transaction) throws {
    if try transaction.detail(of: task).ownComments.last?.text.trimmed != text.trimmed {
      try leave(on: task, in: transaction)
    }
  }

  func leave(on task: RecordID, in transaction: Transaction) throws {
    let comment = try transaction.comment(on: task, text, author: author)
    if staysOffForge { try transaction.keepFromForge(comment) }
  }
}

package struct AddComment: TaskOperation {
  package static let signature = Signature(
    "add-comment", "Leave a note on a task.",
    takes: [
      .task, Parameter("text", .string, required: true), Parameter("author", .string).unadvertised, .noBridge, .fields,
    ],
    effect: .adds, tool: .init(usualFields: ["taskId", "displayId", "status"]))

  private let task: TaskReference
  private let note: Note

  package init(_ note: Note, on task: TaskReference) {
    self.task = task
    self.note = note
  }

  package init(_ input: Input) throws { self.init(Note(input, key: "text") ?? Note(""), on: try input.task) }

  package func apply(in transaction: Transaction) throws -> RecordID {
    let id = try transaction.task(task).id
    try note.leave(on: id, in: transaction)
    return id
  }
}

private let commentID = Parameter("commentId", .string, required: true)

package struct EditComment: TaskOperation {
  package static let signature = Signature(
    "update-comment", "Give a comment another text.",
    takes: [.task, commentID, Parameter("text", .string, required: true), Parameter("ifText", .string), .fields],
    effect: .overwrites, tool: .unlisted())

  private let task: TaskReference
  private let comment: String
  private let text: String
  /// The text that the user saw, so that this never undoes an edit that was made meanwhile.
  private let expectedText: String?

  package init(_ comment: String, on task: TaskReference, to text: String, ifText expectedText: String? = nil) {
    (self.comment, self.task, self.text, self.expectedText) = (comment, task, text, expectedText)
  }

  package init(_ input: Input) throws {
    self.init(
      input.string(commentID.name) ?? "", on: try input.task, to: input.string("text") ?? "",
      ifText: input.string("ifText"))
  }

  package func apply(in transaction: Transaction) throws -> RecordID {
    let detail = try transaction.detail(of: task)
    if let expectedText, let prefix = IDPrefix(comment),
      detail.comments.contains(where: { prefix.matches($0.id) && $0.text != expectedText })
    {
      throw TransitError(
        .preconditionFailed, "The comment has been edited meanwhile, so nothing was changed. Read it again.")
    }
    try transaction.editComment(comment, on: detail.id, to: text)
    return detail.id
  }
}

package struct DeleteComment: TaskOperation {
  package static let signature = Signature(
    "delete-comment", "Delete a comment.", takes: [.task, commentID, .fields], effect: .changes, tool: .unlisted())

  private let task: TaskReference
  private let comment: String

  package init(_ comment: String, on task: TaskReference) { (self.comment, self.task) = (comment, task) }

  package init(_ input: Input) throws { self.init(input.string(commentID.name) ?? "", on: try input.task) }

  package func apply(in transaction: Transaction) throws -> RecordID {
    try transaction.deleteComment(comment, on: task)
    return try transaction.task(task).id
  }
}
