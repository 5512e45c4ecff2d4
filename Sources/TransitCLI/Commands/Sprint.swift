import TransitAPI
import TransitKit
import TransitTerminal

private let firstDay = Option("start", value: "DATE", kind: .day, "Its first day: 2026-03-02, monday or 3d")
private let lastDay = Option("end", value: "DATE", kind: .day, "Its last day")
private let newName = Option("name", value: "NAME", "A new name")
private let carryTo = Option("carry-to", value: "SPRINT", kind: .sprint, "Take its active tasks to this sprint")
private let named = [Operand(name: "SPRINT", kind: .sprint)]

extension Command {
  static let sprintAdd = Command(
    name: "sprint add", summary: "Add a sprint", details: "It spans every project. Put tasks in it with edit --sprint.",
    operands: [Operand(name: "NAME")], options: [firstDay, lastDay], writes: true,
    example: "sprint add S1 --start today --end 13d"
  ) { call in
    guard let start = call[firstDay], let end = call[lastDay] else {
      throw call.arguments.failure("A sprint needs its days. Give --start DATE and --end DATE.")
    }
    try call.changeSprint(by: CreateSprint(call.operands[0], from: start, to: end), report: "Added")
  }

  static let sprintList = Command(
    name: "sprint list", summary: "List the sprints, with the velocity", example: "sprint list"
  ) { call in
    let sprints = try call.answer(QuerySprints()) { sprints, _ in sprints.lines }
    if sprints.isEmpty, !call.console.isJSON {
      call.console.note("There are no sprints. Add one with: transit sprint add NAME --start DATE --end DATE")
    }
  }

  static let sprintShow = Command(
    name: "sprint show", summary: "Show a sprint, with its burn-down and its tasks",
    details: "The default is the current one.",
    operands: [Operand(name: "SPRINT", kind: .sprint, count: 0...1)], example: "sprint show current"
  ) { call in
    let operation = ShowSprint(call.operands.first)
    try call.store.answer(operation) { detail, view in
      guard !call.console.isJSON else {
        return try call.console.print(operation.json(of: detail, in: view, for: call.console.fields))
      }
      try call.console.print(detail.lines + (detail.tasks.isEmpty ? [] : ["", Line("Tasks", .bold)]))
      let advice =
        detail.sprint.isClosed ? "" : " Add one with: transit edit TASK --sprint \(detail.sprint.name.shellWord)"
      try call.console.print(detail.tasks, in: view, whenEmpty: "It has no tasks." + advice)
    }
  }

  static let sprintEdit = Command(
    name: "sprint edit", summary: "Change a sprint's name or days", operands: named,
    options: [newName, firstDay, lastDay], writes: true,
    example: "sprint edit S1 --end 20d"
  ) { call in
    guard [newName, firstDay, lastDay].contains(where: call.has) else {
      throw call.arguments.failure("Say what to change: --name, --start or --end.")
    }
    try call.changeSprint(
      by: EditSprint(call.operands[0], name: call[newName], start: call[firstDay], end: call[lastDay]),
      report: "Updated")
  }

  static let sprintClose = Command(
    name: "sprint close", summary: "Close a sprint, and keep its figures as they are", operands: named,
    options: [carryTo, .dryRun],
    writes: true, example: "sprint close S1"
  ) { call in
    try call.changeSprint(
      by: CloseSprint(call.operands[0], carryingTo: call[carryTo]), report: call.has(.dryRun) ? "Would close" : "Closed"
    )
  }
}

extension Invocation {
  fileprivate func changeSprint<Change: WriteOperation>(by change: Change, report: String) throws
  where Change.Output == Sprint {
    try perform(change) { sprint, transaction in
      let outcome = sprint.result.map { ": \($0.text(of: $0.done)) done, \($0.text(of: $0.carriedOver)) unfinished" }
      try console.print(
        json: change.json(of: sprint, in: transaction, for: nil),
        text: [Line(report + " sprint ") + Line(sprint.name, .bold) + Line(outcome ?? ", \(sprint.days)")])
    }
  }
}
