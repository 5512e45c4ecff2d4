import TransitAPI
import TransitKit

private let editing = Option("edit", value: "ID", "Give this comment the text; show prints each comment's id")
private let deleting = Option("delete", value: "ID", "Delete this comment")

extension Command {
  static let comment = Command(
    name: "comment", summary: "Add a note to a task, or edit or delete one",
    details: "A text of - reads standard input. The history keeps what is edited or deleted; for a secret, use redact.",
    operands: [Operand(name: "TASK", kind: .task), Operand(name: "TEXT", count: 0...1)],
    options: [editing, deleting, .noBridge], writes: true, example: "comment T-1 \"Only Safari is affected\""
  ) { call in
    let given = call.operands.dropFirst().first
    guard !call.has(.noBridge) || !(call.has(editing) || call.has(deleting)) else {
      throw call.arguments.failure(
        "--no-bridge is for a new comment. An edit or a deletion goes wherever its comment has gone.")
    }
    if let id = call[deleting] {
      guard given == nil, !call.has(editing) else {
        throw call.arguments.failure("--delete takes only the comment's id, and no text.")
      }
      return try call.perform(DeleteComment(id, on: call.task), report: "Deleted the comment on")
    }
    guard let given else { throw call.arguments.failure("TEXT is missing. Usage: \(call.arguments.command.usage)") }
    let (task, text) = (try call.task, try call.text(given, as: "comment"))
    if let id = call[editing] {
      return try call.perform(EditComment(id, on: task, to: text), report: "Edited the comment on")
    }
    try call.perform(AddComment(Note(text, staysOffForge: call.has(.noBridge)), on: task), report: "Commented on")
  }
}
