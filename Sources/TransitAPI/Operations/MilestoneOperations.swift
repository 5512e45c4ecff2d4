import TransitKit

/// A change to a milestone. Its due date is as it was typed, since the store's clock says which day `friday` is.
package struct MilestoneChange: Sendable, Equatable {
  static let parameters = [
    Parameter("description", .string, clearable: true),
    Parameter("dueDate", .string, "2026-03-01 or 3d", clearable: true),
  ]

  private var edit = MilestoneEdit()
  private let dueDate: String?

  package init(name: String? = nil, description: String? = nil, status: Milestone.Status? = nil, dueDate: String? = nil)
  {
    edit.name = name
    edit.description = description
    edit.status = status
    self.dueDate = dueDate
  }

  fileprivate init(_ input: Input) throws {
    self.init(
      name: input.string("name"), description: input.string("description"),
      status: try input.string("status").map { try Milestone.Status(parsing: $0) }, dueDate: input.string("dueDate"))
  }

  fileprivate func edit(in transaction: Transaction) throws -> MilestoneEdit {
    var edit = edit
    if let dueDate { try edit.setDueDate(parsing: dueDate, today: transaction.view.today) }
    return edit
  }
}

package struct CreateMilestone: WriteOperation {
  package static let signature = Signature(
    "create-milestone", "Add a milestone.",
    takes: [Parameter("name", .string, required: true), .projectID.unadvertised, .projectName]
      + MilestoneChange.parameters, effect: .adds)

  private let name: String
  private let project: ProjectReference?
  private let details: MilestoneChange

  package init(_ name: String, in project: ProjectReference?, details: MilestoneChange) {
    self.name = name
    self.project = project
    self.details = details
  }

  package init(_ input: Input) throws {
    self.init(input.string("name") ?? "", in: input.project, details: try MilestoneChange(input))
  }

  package func apply(in transaction: Transaction) throws -> Milestone {
    try transaction.addMilestone(name, in: project, details: details.edit(in: transaction), workingIn: ".")
  }
}

package struct EditMilestone: WriteOperation {
  package static let signature = Signature(
    "update-milestone", "Change or end a milestone.",
    takes: Parameter.milestone(clearable: false) + [
      .projectID.unadvertised, .projectName, Parameter("name", .string, "A new name"),
      Parameter("status", .word(Milestone.Status.words)), .expected,
    ] + MilestoneChange.parameters, effect: .overwrites)

  private let milestone: MilestoneReference
  private let change: MilestoneChange
  private var expectation = Expectation()

  package init(_ milestone: MilestoneReference, _ change: MilestoneChange) {
    self.milestone = milestone
    self.change = change
  }

  package init(_ input: Input) throws {
    guard var milestone = input.milestone ?? nil else {
      throw TransitError.invalid("The milestone is missing. Give \"milestoneId\" or \"milestone\".")
    }
    milestone.project = input.project
    self.init(milestone, try MilestoneChange(input))
    expectation = Expectation(input)
  }

  package func apply(in transaction: Transaction) throws -> Milestone {
    let edit = try change.edit(in: transaction)
    try expectation.verify(in: json(of: transaction.view.projects.findMilestone(milestone), in: transaction, for: nil))
    return try transaction.editMilestone(milestone, edit)
  }
}

package struct QueryMilestones: ReadOperation {
  package static let signature = Signature(
    "query-milestones", "List the milestones.", takes: [.projectID.unadvertised, .projectName], effect: .reads,
    tool: .init(resultKey: "milestones"))

  package let viewpoint: Viewpoint
  private let projects: [ProjectReference]
  private let includesAll: Bool

  package init(in projects: [ProjectReference], includingAll: Bool, from viewpoint: Viewpoint = .workingFiles) {
    self.projects = projects
    self.viewpoint = viewpoint
    includesAll = includingAll
  }

  package init(_ input: Input) { self.init(in: input.project.map { [$0] } ?? [], includingAll: true) }

  package func answer(from view: StoreView) throws -> [Milestone] {
    try view.milestones(in: projects, includingAll: includesAll)
  }

  package func json(of milestones: [Milestone], in view: StoreView, for fields: FieldSelection?) throws -> JSON {
    .array(try view.json(milestones))
  }
}

extension WriteOperation where Output == Milestone {
  package func json(of milestone: Milestone, in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    try transaction.view.json([milestone])[0]
  }
}
