import TransitKit

extension Intent {
  package static let all = [
    createTask, updateStatus, queryTasks, getTask, updateTask, updateMetadata, addComment, nextTask, createProject,
    queryProjects, createMilestone, updateMilestone, queryMilestones,
  ]

  private static let task = Parameter("task", .task, required: true)

  private static let laterFieldsOfNewTasks = TaskField.allCases.filter {
    ![.name, .status, .type, .project, .description, .metadata, .rank].contains($0)
  }

  package static let createTask = Intent(
    name: "create-task",
    parameters: [
      Parameter("name", .string, "One line", required: true), Parameter("type", .word(TaskType.words), required: true),
      .projectID, .projectName,
      Parameter("description", .string), Parameter("metadata", .pairs(nullable: false)),
    ] + laterFieldsOfNewTasks.flatMap(\.creationParameters) + [.addItems]
  ) { input in
    guard input.project != nil || input["parentId"] != nil || input.milestone != nil else {
      throw TransitError.invalid("The project is missing. Give \"projectId\" or \"project\".")
    }
    let type: TaskType = try input.requiredWord("type")
    let details = try input.edit(of: [.description, .metadata] + laterFieldsOfNewTasks)
    return .write { transaction in
      let id = try transaction.addTask(input.string("name") ?? "", type: type, in: input.project, details: details)
      return ["taskId": JSON(id), "displayId": .null, "status": .string(try transaction.task(id).status.rawValue)]
    }
  }

  package static let updateStatus = Intent(
    name: "update-status",
    parameters: [
      task, Parameter("status", .word(TaskStatus.words), required: true),
      Parameter("ifStatus", .word(TaskStatus.words), "Fail unless the task is in this status"),
    ]
  ) { input in
    let status: TaskStatus = try input.requiredWord("status")
    let expected: TaskStatus? = try input.word("ifStatus")
    return .write { transaction in
      let task = try transaction.task(input.task)
      let previous = try transaction.move(task, to: status, ifStatus: expected)
      return [
        "displayId": JSON(task.number), "previousStatus": .string(previous.rawValue),
        "status": .string(status.rawValue),
      ]
    }
  }

  package static let queryTasks = Intent(
    name: "query-tasks",
    parameters: TaskField.filters.flatMap(\.filterParameters) + [Parameter("overdue", .boolean)]
  ) { input in
    var query = TaskQuery.all
    try input.filter(&query)
    query.isOverdue = input["overdue"]?.bool
    return .read { try $0.json($0.tasks(matching: query)) }
  }

  package static let getTask = Intent(name: "get-task", parameters: [task]) { input in
    .read { try $0.json(of: input.task) }
  }

  private static let editableFields = TaskField.all(leading: [.name, .description, .type, .project, .status])

  package static let updateTask = Intent(
    name: "update-task", parameters: [task] + editableFields.flatMap(\.editParameters) + [.addItems] + Parameter.ticks
  ) { input in
    let edit = try input.edit(of: editableFields)
    return changing(try input.task) { try $0.edit($1, edit) }
  }

  package static let updateMetadata = Intent(
    name: "update-metadata", parameters: [task, Parameter("metadata", .pairs(nullable: true), required: true)]
  ) { input in changing(try input.task) { try $0.edit($1, input.edit(of: [.metadata])) } }

  package static let addComment = Intent(
    name: "add-comment", parameters: [task, Parameter("text", .string, required: true), Parameter("author", .string)]
  ) { input in
    changing(try input.task) { try $0.comment(on: $1, input.string("text") ?? "", author: input.string("author")) }
  }

  package static let nextTask = Intent(
    name: "next-task",
    parameters: [
      Parameter("status", .word(TaskStatus.words), "Default: ready-for-implementation"), Parameter("claim", .boolean),
      Parameter("actor", .string, "Who claims"),
    ]
  ) { input in
    let status: TaskStatus = try input.word("status") ?? .readyForImplementation
    guard input["claim"] == true else {
      return .read { view in try view.nextTask(in: status).map(view.json(of:)) ?? .null }
    }
    return .write { transaction in
      try transaction.claimNextTask(in: status, by: input.string("actor")).map { try transaction.view.json(of: $0) }
        ?? .null
    }
  }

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

  /// A step that changes one task and gives it back whole.
  private static func changing(_ task: TaskReference, _ change: @escaping (Transaction, RecordID) throws -> Void)
    -> Step
  {
    .write { transaction in
      let id = try transaction.task(task).id
      try change(transaction, id)
      return try transaction.view.json(of: id)
    }
  }
}
