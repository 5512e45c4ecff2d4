import TransitAPI
import TransitKit
import TransitTerminal

private let ifStatus = Option(
  "if-status", value: "STATUS", kind: .status, "Fail, and change nothing, unless every task is in this status")
private let merged = Option("merged", "Close the tasks that a commit on the default branch closes (Fixes T-42)")
private let changeOptions = [ifStatus, .comment, .matching, .dryRun, .force]

extension Command {
  static let move = Command(
    name: "move", summary: "Give tasks a status",
    details:
      "\"transit workflow\" lists the statuses. By default they are: \(Workflow.standard.statusWords.names.joined(separator: ", ")). "
      + "Several tasks make one commit, and - reads them from standard input.",
    operands: [
      Operand(name: "TASK", kind: .taskOrStatus, count: 0...Int.max), Operand(name: "STATUS", kind: .taskOrStatus),
    ], options: changeOptions,
    writes: true, example: "move T-1 \(Workflow.standard.first(near: .working))"
  ) { call in
    guard call.operands.count > 1 || call.has(.matching) else {
      throw call.arguments.failure("STATUS is missing. Usage: \(call.arguments.command.usage)")
    }
    try call.move(call.operands.dropLast(), to: TaskStatus(given: call.operands.last ?? ""))
  }

  static let done = Command(
    name: "done", summary: "Finish tasks",
    details:
      "--merged goes by the remote's default branch, if there is one, and moves a task to the workflow's onMerge, once. A task that was reopened after its commit reached that is left alone. It is also called close.",
    operands: [.tasks], options: [merged] + changeOptions,
    writes: true,
    example: "done T-1"
  ) { call in
    guard call.has(merged) == (call.operands.isEmpty && !call.has(.matching)) else {
      throw call.arguments.failure("Name the tasks to finish, or give --merged alone.")
    }
    guard call.has(merged) else { return try call.move(call.operands[...], to: .first(.done)) }
    if call.has(ifStatus) {
      throw call.arguments.failure("--if-status needs named tasks, so it cannot go with --merged.")
    }
    let note = try call[.comment].map { try call.text($0, as: "comment") }
    try call.run(CloseMergedTasks(noting: note, isDryRun: call.has(.dryRun))) { tasks in
      guard tasks.isEmpty || Workflow.current.onMerge.isTerminal else {
        return tasks.map {
          Line(call.has(.dryRun) ? "Would move " : "Moved ") + $0.headline + Line(" to \(Workflow.current.onMerge)")
        }
      }
      return tasks.isEmpty
        ? [
          Workflow.current.requirements(of: Workflow.current.onMerge).isEmpty
            ? "No commit on the default branch closes an active task. If it has a remote, only what is pushed counts."
            : "No task was moved."
        ]
        : tasks.map { Line(call.has(.dryRun) ? "Would close " : "Closed ") + $0.headline }
    }
    if call.has(.dryRun) { call.console.note("That was a dry run, so nothing was changed.") }
  }

  static let abandon = Command(
    name: "abandon", summary: "Give up tasks; nothing is ever deleted", operands: [.tasks], options: changeOptions,
    writes: true, example: "abandon T-1"
  ) { call in try call.move(call.operands[...], to: .first(.abandoned)) }

  static let restore = Command(
    name: "restore", summary: "Take abandoned tasks back to the first status", operands: [.tasks],
    options: [.comment, .matching, .dryRun, .force],
    writes: true,
    example: "restore T-1"
  ) { call in try call.changeStatus(by: RestoreTasks(call.selection(of: call.operands[...]), noting: call.note())) }
}

extension Invocation {
  fileprivate func move(_ names: ArraySlice<String>, to status: TaskStatus) throws {
    let expected = self[ifStatus].map { TaskStatus(given: $0) }
    try changeStatus(by: MoveTasks(selection(of: names), to: status, noting: note()) { _ in expected })
  }

  fileprivate func changeStatus<Move: WriteOperation>(by move: Move) throws where Move.Output == [TaskRecord] {
    try perform(move) { before, transaction in
      let after = try before.map { try transaction.task($0) }
      let lines = zip(before, after).map { old, new in
        let status = Line(new.status.rawValue, Theme.style(of: new.status))
        let former = old.values[.status].unknownWord?.excerpt ?? old.status.rawValue
        return new.headline
          + (old.values[.status] == new.values[.status] ? " is already " + status : Line(": \(former) → ") + status)
      }
      try console.print(json: transaction.view.json(after.map(\.summary), for: console.fields), text: lines)
      if lines.isEmpty { console.note("No task matches, so nothing was changed.") }
    }
  }
}
