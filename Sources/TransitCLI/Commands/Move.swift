import TransitBoard
import TransitIntents
import TransitKit
import TransitTerminal

private let ifStatus = Option(
  "if-status", value: "STATUS", kind: .status, "Fail, and change nothing, unless every task is in this status")
private let merged = Option("merged", "Close the tasks that a commit on the default branch closes (Fixes T-42)")
private let someTasks = Operand(name: "TASK", kind: .task, count: 1...Int.max)

extension Command {
  static let move = Command(
    name: "move", summary: "Give tasks a status",
    details: "The statuses are: \(TaskStatus.words.joined(separator: ", ")). Several tasks make one commit.",
    operands: [
      Operand(name: "TASK", kind: .taskOrStatus, count: 1...Int.max), Operand(name: "STATUS", kind: .taskOrStatus),
    ], options: [ifStatus, .comment],
    writes: true, example: "move T-1 in-progress"
  ) { call in try call.move(call.operands.dropLast(), to: TaskStatus(parsing: call.operands.last ?? "")) }

  static let done = Command(
    name: "done", summary: "Finish tasks",
    details: "With --merged, a task that was reopened after its commit reached the default branch is left alone.",
    operands: [Operand(name: "TASK", kind: .task, count: 0...Int.max)], options: [merged, ifStatus, .comment],
    writes: true,
    example: "done T-1"
  ) { call in
    guard call.has(merged) == call.operands.isEmpty else {
      throw call.arguments.failure("Name the tasks to finish, or give --merged alone.")
    }
    guard call.has(merged) else { return try call.move(call.operands[...], to: .done) }
    guard !call.has(.comment) else {
      throw call.arguments.failure("--comment needs named tasks, so it cannot go with --merged.")
    }
    let store = try call.store
    let tasks = try store.closeMergedTasks()
    try call.console.print(
      json: store.read { try $0.json(tasks.map(\.summary), for: call.console.fields) },
      text: tasks.isEmpty
        ? ["No commit on the default branch closes an active task."] : tasks.map { "Closed " + $0.headline })
  }

  static let abandon = Command(
    name: "abandon", summary: "Give up tasks; nothing is ever deleted", operands: [someTasks],
    options: [ifStatus, .comment],
    writes: true, example: "abandon T-1"
  ) { call in try call.move(call.operands[...], to: .abandoned) }

  static let restore = Command(
    name: "restore", summary: "Take abandoned tasks back to idea", operands: [someTasks], options: [.comment],
    writes: true,
    example: "restore T-1"
  ) {
    call in try call.changeStatus(of: call.operands[...]) { try $0.restore($1) }
  }
}

extension Invocation {
  fileprivate func move(_ names: ArraySlice<String>, to status: TaskStatus) throws {
    let expected: TaskStatus? = try word(ifStatus)
    try changeStatus(of: names) { try $0.move($1, to: status, ifStatus: expected) }
  }

  fileprivate func changeStatus(of names: ArraySlice<String>, _ change: (Transaction, TaskRecord) throws -> Void) throws
  {
    let references = try names.map { try TaskReference(parsing: $0) }
    let note = try comment()
    try store.write { transaction in
      var seen: Set<RecordID> = []
      let tasks = try references.map { try transaction.task($0) }.filter { seen.insert($0.id).inserted }
      for task in tasks {
        try change(transaction, task)
        if let note { try transaction.comment(on: task, note) }
      }
      return tasks
    } then: { before, transaction in
      let after = try before.map { try transaction.task($0) }
      let lines = zip(before, after).map { old, new in
        let status = Line(new.status.rawValue, Theme.style(of: new.status))
        let former = old.values[.status].unknownWord?.printable ?? old.status.rawValue
        return new.headline
          + (old.values[.status] == new.values[.status] ? " is already " + status : Line(": \(former) → ") + status)
      }
      try console.print(json: transaction.view.json(after.map(\.summary), for: console.fields), text: lines)
    }
  }
}
