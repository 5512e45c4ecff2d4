import TransitAPI
import TransitKit
import TransitTerminal

private let task = Operand(name: "TASK", kind: .task)
private let other = Operand(name: "OTHER", kind: .task)

extension Command {
  static let link = Command(
    name: "link", summary: "Link a task to another",
    details:
      "The kinds are: \(TaskLink.Kind.words.joined(separator: ", ")). A link blocks nothing; for that, edit --blocked-by.",
    operands: [task, Operand(name: "KIND", kind: .words(TaskLink.Kind.words)), other], writes: true,
    example: "link T-2 duplicates T-1"
  ) { call in
    let kind = try TaskLink.Kind(parsing: call.operands[1])
    let other = try TaskReference(parsing: call.operands[2])
    try call.apply(TaskEdit { $0.link(kind, other) }, to: call.task, report: "Linked \(other) with")
  }

  static let unlink = Command(
    name: "unlink", summary: "Remove the links between two tasks", details: "Their order does not matter.",
    operands: [task, other], writes: true, example: "unlink T-2 T-1"
  ) { call in
    let other = try TaskReference(parsing: call.operands[1])
    try call.perform(EditTasks(.named([call.task]), TaskEdit { $0.unlink(other) })) { ids, transaction in
      let id = ids[0]
      let verb = try transaction.hasChanges() ? "Unlinked \(other) from " : "No link joins \(other) and "
      try call.console.print(json: transaction.view.json(of: id), text: [Line(verb) + transaction.task(id).headline])
    }
  }
}
