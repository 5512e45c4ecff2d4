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
    if try transaction.detail(of: task).comments.last?.text.trimmed != text.trimmed {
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
