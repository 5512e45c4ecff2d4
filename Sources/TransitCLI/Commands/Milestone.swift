import TransitAPI
import TransitKit
import TransitTerminal

private let project = Option("project", short: "p", value: "PROJECT", kind: .project, "Its project, by name or id")
private let due = TaskField.dueDate.option
private let newName = Option("name", value: "NAME", "A new name")
private let newStatus = Option(
  "status", short: "s", value: "STATUS", choices: Milestone.Status.words, "open, done or abandoned")
private let named = [Operand(name: "MILESTONE", kind: .milestone)]

extension Command {
  static let milestoneAdd = Command(
    name: "milestone add", summary: "Add a milestone to a project",
    details: "The project defaults as it does for a task.",
    operands: [Operand(name: "NAME")], options: [project, .description, due], writes: true,
    example: "milestone add v1.0 --due 2026-03-01"
  ) { call in
    let creation = CreateMilestone(call.operands[0], in: call.namedProject, details: try call.milestoneChange())
    try call.changeMilestone(by: creation, report: "Added")
  }

  static let milestoneList = Command(
    name: "milestone list", summary: "List the open milestones, with their progress",
    options: [
      .inProjects, Option("all", short: "a", "Include ended milestones and archived projects"), .at, .branches,
    ], example: "milestone list"
  ) { call in
    let projects = call.arguments.all(.inProjects).map(ProjectReference.named)
    let query = QueryMilestones(in: projects, includingAll: call.has(.all), from: try call.viewpoint())
    let milestones = try call.answer(query) { milestones, view in
      try view.lines(of: milestones).map { $0.clipped(to: call.console.terminalWidth ?? .max) }
    }
    guard milestones.isEmpty, !call.console.isJSON else { return }
    call.console.note(
      "There are no \(call.has(.all) ? "" : "open ")milestones. Add one with: transit milestone add NAME")
  }

  static let milestoneShow = Command(
    name: "milestone show", summary: "Show a milestone, with its burn-up and its tasks", operands: named,
    options: [project, .at, .branches],
    example: "milestone show v1.0"
  ) { call in
    try call.read { view in
      let detail = try view.details(of: [view.projects.findMilestone(call.milestone)])[0]
      guard !call.console.isJSON else { return try call.console.print(view.json(detail)) }
      let heading = detail.tasks.isEmpty ? [] : ["", Line("Tasks", .bold)]
      try call.console.print(view.lines(of: detail, width: call.console.terminalWidth) + heading)
      let advice = "It has no tasks. Add one with: transit edit TASK --milestone \(detail.milestone.name.shellWord)"
      try call.console.print(detail.tasks, in: view, whenEmpty: advice)
    }
  }

  static let milestoneEdit = Command(
    name: "milestone edit", summary: "Change a milestone",
    details: "An empty value clears the description or the due date.", operands: named,
    options: [project, newName, .description, due, newStatus], writes: true, example: "milestone edit v1.0 --due friday"
  ) { call in
    let change = try call.milestoneChange()
    guard change != MilestoneChange() else {
      throw call.arguments.failure("Say what to change: --name, -d, --due or --status.")
    }
    try call.changeMilestone(by: EditMilestone(call.milestone, change), report: "Updated")
  }

  static let milestoneDone = ending(as: .done, "done", summary: "Mark a milestone as reached", report: "Finished")
  static let milestoneAbandon = ending(as: .abandoned, "abandon", summary: "Give up a milestone", report: "Abandoned")

  private static func ending(as status: Milestone.Status, _ verb: String, summary: String, report: String) -> Command {
    Command(
      name: "milestone " + verb, summary: summary,
      details: "Its tasks stay as they are. To open it again: milestone edit --status open",
      operands: named, options: [project], writes: true, example: "milestone \(verb) v1.0"
    ) { call in
      try call.changeMilestone(by: EditMilestone(call.milestone, MilestoneChange(status: status)), report: report)
    }
  }
}

extension Invocation {
  fileprivate var namedProject: ProjectReference? { self[project].map(ProjectReference.named) }
  fileprivate var milestone: MilestoneReference { .named(operands[0], in: namedProject) }

  fileprivate func milestoneChange() throws -> MilestoneChange {
    MilestoneChange(
      name: self[newName], description: try self[.description].map { try text($0, as: "description") },
      status: try self[newStatus].map { try Milestone.Status(parsing: $0) }, dueDate: self[due])
  }

  fileprivate func changeMilestone<Change: WriteOperation>(by change: Change, report: String) throws
  where Change.Output == Milestone {
    try perform(change) { milestone, transaction in
      try console.print(
        json: change.json(of: milestone, in: transaction, for: nil),
        text: [Line(report + " milestone ") + Line(milestone.name, .bold)])
    }
  }
}
