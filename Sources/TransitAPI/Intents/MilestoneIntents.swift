import TransitKit

extension Intent {
  private static let milestoneDetails = [
    Parameter("description", .string, clearable: true),
    Parameter("dueDate", .string, "2026-03-01, friday or 3d", clearable: true),
  ]

  package static let createMilestone = Intent(
    name: "create-milestone",
    parameters: [Parameter("name", .string, required: true), .projectID.unadvertised, .projectName] + milestoneDetails
  ) { input in
    changingMilestone(by: input) { transaction, details in
      try transaction.addMilestone(input.string("name") ?? "", in: input.project, details: details, workingIn: ".")
    }
  }

  package static let updateMilestone = Intent(
    name: "update-milestone",
    parameters: Parameter.milestone(clearable: false) + [
      .projectID.unadvertised, .projectName, Parameter("name", .string, "A new name"),
      Parameter("status", .word(Milestone.Status.words)), .expected,
    ] + milestoneDetails
  ) { input in
    guard var reference = input.milestone ?? nil else {
      throw TransitError.invalid("The milestone is missing. Give \"milestoneId\" or \"milestone\".")
    }
    reference.project = input.project
    return changingMilestone(by: input) { [reference] transaction, edit in
      let view = try transaction.view
      try input.verifyExpected(of: view.json([view.projects.findMilestone(reference)])[0])
      return try transaction.editMilestone(reference, edit)
    }
  }

  package static let queryMilestones = Intent(
    name: "query-milestones", parameters: [.projectID.unadvertised, .projectName]
  ) {
    input in
    .read { .array(try $0.json($0.milestones(in: input.project.map { [$0] } ?? [], includingAll: true))) }
  }

  private static func changingMilestone(
    by input: Input, _ change: @escaping (Transaction, MilestoneEdit) throws -> Milestone
  ) -> Step {
    .write { transaction in
      var edit = MilestoneEdit()
      edit.name = input.string("name")
      edit.description = input.string("description")
      edit.status = try input.string("status").map { try Milestone.Status(parsing: $0) }
      if let text = input.string("dueDate") { try edit.setDueDate(parsing: text, today: transaction.view.today) }
      let milestone = try change(transaction, edit)
      return try transaction.view.json([milestone])[0]
    }
  }
}
