import TransitKit

package struct CreateProject: WriteOperation {
  package static let signature = Signature(
    "create-project", "Add a project. Only do so when asked.",
    takes: [
      Parameter("name", .string, required: true), Parameter("description", .string, required: true),
      Parameter("color", .string, "#rrggbb"), Parameter("gitRepo", .string),
    ], effect: .adds)

  private let details: ProjectEdit

  package init(_ details: ProjectEdit) { self.details = details }

  package init(_ input: Input) throws { self.init(try input.projectEdit()) }

  package func apply(in transaction: Transaction) throws -> Project {
    try transaction.addProject(
      details.name ?? "", description: details.description ?? "", color: details.color, gitRepo: details.gitRepo)
  }
}

package struct EditProject: WriteOperation {
  package static let signature = Signature(
    "update-project", "Change or archive a project.",
    takes: [
      .projectID, .projectName, Parameter("name", .string), Parameter("description", .string),
      Parameter("color", .string), Parameter("gitRepo", .string, clearable: true), Parameter("archived", .boolean),
      .expected,
    ], effect: .overwrites, tool: .unlisted())

  private let project: ProjectReference
  private let edit: ProjectEdit
  private var expectation = Expectation()

  package init(_ project: ProjectReference, _ edit: ProjectEdit) {
    self.project = project
    self.edit = edit
  }

  package init(_ input: Input) throws {
    guard let project = input.project else {
      throw TransitError.invalid("The project is missing. Give \"projectId\" or \"project\".")
    }
    self.init(project, try input.projectEdit())
    expectation = Expectation(input)
  }

  package func apply(in transaction: Transaction) throws -> Project {
    try expectation.verify(in: json(of: transaction.view.projects.find(project), in: transaction, for: nil))
    return try transaction.editProject(project, edit)
  }
}

package struct QueryProjects: ReadOperation {
  package static let signature = Signature(
    "query-projects", "List the projects.", effect: .reads, tool: .init(resultKey: "projects"))

  private let includesArchived: Bool

  package init(includingArchived: Bool) { includesArchived = includingArchived }

  package init(_ input: Input) { self.init(includingArchived: true) }

  package func answer(from view: StoreView) -> [Project] {
    includesArchived ? view.projects.all : view.projects.current
  }

  package func json(of projects: [Project], in view: StoreView, for fields: FieldSelection?) throws -> JSON {
    .array(try view.json(projects))
  }
}

extension WriteOperation where Output == Project {
  package func json(of project: Project, in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    try transaction.view.json([project])[0]
  }
}

extension Input {
  fileprivate func projectEdit() throws -> ProjectEdit {
    var edit = ProjectEdit()
    edit.name = string("name")
    edit.description = string("description")
    edit.color = try string("color").map { try ProjectColor(parsing: $0) }
    edit.gitRepo = string("gitRepo")
    edit.isArchived = self["archived"]?.bool
    return edit
  }
}
