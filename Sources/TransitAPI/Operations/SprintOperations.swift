import TransitKit

private let naming = Parameter.sprint(clearable: false)

// Days are as they were typed, since the store's clock says which day `monday` is.

package struct CreateSprint: WriteOperation {
  package static let signature = Signature(
    "create-sprint", "Add a sprint.",
    takes: ["name", "startDate", "endDate"].map { Parameter($0, .string, required: true) },
    effect: .adds, tool: .unlisted())

  private let name: String
  private let start: String
  private let end: String

  package init(_ name: String, from start: String, to end: String) {
    (self.name, self.start, self.end) = (name, start, end)
  }

  package init(_ input: Input) {
    self.init(input.string("name") ?? "", from: input.string("startDate") ?? "", to: input.string("endDate") ?? "")
  }

  package func apply(in transaction: Transaction) throws -> Sprint {
    try transaction.addSprint(name, from: transaction.day(start), to: transaction.day(end))
  }
}

package struct EditSprint: WriteOperation {
  package static let signature = Signature(
    "update-sprint", "Change a sprint's name or days.",
    takes: naming + ["name", "startDate", "endDate"].map { Parameter($0, .string) } + [.expected], effect: .overwrites,
    tool: .unlisted())

  private let sprint: String
  private let name: String?
  private let start: String?
  private let end: String?
  private var expectation = Expectation()

  package init(_ sprint: String, name: String?, start: String?, end: String?) {
    (self.sprint, self.name, self.start, self.end) = (sprint, name, start, end)
  }

  package init(_ input: Input) throws {
    self.init(
      try input.requiredSprint, name: input.string("name"), start: input.string("startDate"),
      end: input.string("endDate"))
    expectation = Expectation(input)
  }

  package func apply(in transaction: Transaction) throws -> Sprint {
    try expectation.verify(in: .object(transaction.view.detail(ofSprint: sprint).fields))
    return try transaction.editSprint(
      sprint, name: name, start: start.map(transaction.day), end: end.map(transaction.day))
  }
}

package struct CloseSprint: WriteOperation {
  package static let signature = Signature(
    "close-sprint", "Close a sprint, and carry its active tasks to another.",
    takes: naming + [Parameter("carryTo", .string)],
    effect: .changes, tool: .unlisted())

  private let sprint: String
  private let next: String?

  package init(_ sprint: String, carryingTo next: String?) { (self.sprint, self.next) = (sprint, next) }

  package init(_ input: Input) throws { self.init(try input.requiredSprint, carryingTo: input.string("carryTo")) }

  package func apply(in transaction: Transaction) throws -> Sprint {
    try transaction.closeSprint(sprint, carryingTo: next)
  }
}

package struct ShowSprint: ReadOperation {
  package static let signature = Signature(
    "show-sprint", "A sprint, by default the current one, with its figures and tasks.", takes: naming + [.fields],
    effect: .reads,
    tool: .unlisted())

  private let sprint: String

  package init(_ sprint: String?) { self.sprint = sprint ?? Sprint.current }

  package init(_ input: Input) { self.init(input.sprint) }

  package func answer(from view: StoreView) throws -> SprintDetail { try view.detail(ofSprint: sprint) }

  package func json(of detail: SprintDetail, in view: StoreView, for fields: FieldSelection?) throws -> JSON {
    var object = detail.fields
    object["tasks"] = try view.json(detail.tasks, for: fields)
    return .object(object)
  }
}

package struct QuerySprints: ReadOperation {
  package static let signature = Signature(
    "query-sprints", "List the sprints.", effect: .reads, tool: .unlisted(resultKey: "sprints"))

  package init() {}
  package init(_ input: Input) {}

  package func answer(from view: StoreView) throws -> [SprintDetail] { try view.details(of: view.projects.sprints) }

  package func json(of sprints: [SprintDetail], in view: StoreView, for fields: FieldSelection?) -> JSON {
    .array(sprints.map { .object($0.fields) })
  }
}

extension WriteOperation where Output == Sprint {
  package func json(of sprint: Sprint, in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    .object(try transaction.view.details(of: [sprint])[0].fields)
  }
}

extension Transaction {
  fileprivate func day(_ text: String) throws -> CalendarDay { try CalendarDay(parsing: text, today: view.today) }
}

extension Input {
  fileprivate var requiredSprint: String {
    get throws {
      guard let sprint else { throw TransitError.invalid("The sprint is missing. Give \"sprintId\" or \"sprint\".") }
      return sprint
    }
  }
}
