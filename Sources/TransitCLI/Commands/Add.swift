import TransitAPI
import TransitKit
import TransitTerminal

private let discoveredFrom = Option(
  "discovered-from", value: "TASK", kind: .task, "Link it to the task whose work brought it up")

extension Command {
  static let add = Command(
    name: "add", summary: "Add a task",
    details:
      "It starts in the workflow's first status, unless --status says otherwise. The type defaults to feature, or else the first. The project defaults to transit.project, the only one, "
      + "or the one whose repository is a remote of the current folder. If there is no project yet, one is added, named for the repository. "
      + "A subtask starts in its parent's project and milestone. It is also called new.",
    operands: [Operand(name: "NAME")], options: TaskField.ofNewTasks.map(\.option) + [.item, discoveredFrom, .force],
    writes: true,
    example: "add \"Fix login redirect\" -t bug -p Website --priority high"
  ) { call in
    var edit = try call.taskEdit()
    if let source = call[discoveredFrom] { edit.link(.discoveredFrom, try TaskReference(parsing: source)) }
    try call.perform(CreateTask(call.operands[0], details: edit), report: "Added")
  }

}

extension Invocation {
  /// Changes one task, and prints it.
  func perform(_ operation: some TaskOperation, report: String) throws {
    try perform(operation) { id, transaction in
      try console.print(json: transaction.view.json(of: id), text: [Line(report + " ") + transaction.task(id).headline])
    }
  }
}
