import TransitKit

extension Intent {
  package static let createProject = Intent(
    name: "create-project",
    parameters: [
      Parameter("name", .string, required: true), Parameter("description", .string, required: true),
      Parameter("color", .string, "#rrggbb"), Parameter("gitRepo", .string),
    ]
  ) { input in
    let color = try input.string("color").map { try ProjectColor(parsing: $0) }
    return .write { transaction in
      let project = try transaction.addProject(
        input.string("name") ?? "", description: input.string("description") ?? "", color: color,
        gitRepo: input.string("gitRepo"))
      return try transaction.view.json([project])[0]
    }
  }

  package static let queryProjects = Intent(name: "query-projects", parameters: []) { _ in
    .read { .array(try $0.json($0.projects.all)) }
  }

  package static let updateProject = Intent(
    name: "update-project",
    parameters: [
      .projectID, .projectName, Parameter("name", .string), Parameter("description", .string),
      Parameter("color", .string),
      Parameter("gitRepo", .string, clearable: true), Parameter("archived", .boolean), .expected,
    ]
  ) { input in
    guard let project = input.project else {
      throw TransitError.invalid("The project is missing. Give \"projectId\" or \"project\".")
    }
    var edit = ProjectEdit()
    edit.name = input.string("name")
    edit.description = input.string("description")
    edit.color = try input.string("color").map { try ProjectColor(parsing: $0) }
    edit.gitRepo = input.string("gitRepo")
    edit.isArchived = input["archived"]?.bool
    return .write { [edit] transaction in
      let view = try transaction.view
      try input.verifyExpected(of: view.json([view.projects.find(project)])[0])
      let edited = try transaction.editProject(project, edit)
      return try transaction.view.json([edited])[0]
    }
  }
}
