import TransitKit

extension Intent {
  package static let all = [
    createTask, updateStatus, queryTasks, getTask, updateTask, updateMetadata, addComment, nextTask, claimTask,
    releaseTask,
    queryClaims, createProject, updateProject, queryProjects, createMilestone, updateMilestone, queryMilestones,
  ]

  private static let detailsOfNewTasks = TaskField.all(leading: [.description, .metadata]).filter {
    ![.name, .type].contains($0)
  }

  package static let createTask = Intent(
    name: "create-task",
    parameters: [Parameter("name", .string, required: true), Parameter("type", .word(TaskType.words), required: true)]
      + detailsOfNewTasks.flatMap(\.creationParameters) + [.checklist, .addItems.unadvertised, .fields.unadvertised]
  ) { input in
    var details = try input.edit(of: detailsOfNewTasks)
    details.type = try input.requiredWord("type") as TaskType
    return .write { [details] transaction in
      let id = try transaction.addTask(input.string("name") ?? "", details: details, workingIn: ".")
      guard input.keptFields == nil else { return try transaction.view.json(of: id, for: input.keptFields) }
      return ["taskId": JSON(id), "displayId": .null, "status": .string(try transaction.task(id).status.rawValue)]
    }
  }

  package static let updateStatus = Intent(
    name: "update-status",
    parameters: [
      .task, Parameter("status", .word(TaskStatus.words), required: true),
      Parameter("ifStatus", .string, "Fail unless it has this status"), .comment, .noBridge, .fields.unadvertised,
    ]
  ) { input in
    let status: TaskStatus = try input.requiredWord("status")
    let expected: TaskStatus? = try input.word("ifStatus")
    return .write { transaction in
      let task = try transaction.task(input.task)
      let previous = try transaction.move(task, to: status, ifStatus: expected)
      try input.leaveComment(from: "comment", on: task.id, in: transaction)
      guard input.keptFields == nil else { return try transaction.view.json(of: task.id, for: input.keptFields) }
      return [
        "taskId": JSON(task.id), "displayId": JSON(task.number), "previousStatus": .string(previous.rawValue),
        "status": .string(status.rawValue),
      ]
    }
  }

  package static let queryTasks = Intent(
    name: "query-tasks",
    parameters: TaskField.filters.flatMap(\.filterParameters) + [
      .query, Parameter("overdue", .boolean), .branches, .fields,
    ]
  ) { input in
    var query = TaskQuery.all
    try input.filter(&query)
    query.isOverdue = input["overdue"]?.bool
    return reading(input) { [query] in try $0.json($0.tasks(matching: query), for: input.fields) }
  }

  package static let getTask = Intent(name: "get-task", parameters: [.task, .branches, .fields]) { input in
    let task = try input.task
    let step = reading(input) { try $0.json(of: task, for: input.keptFields) }
    return Step(alone: { try $0.look(at: task, from: input.viewpoint) { try $0.json(of: task) } }, within: step.within)
  }

  private static let editableFields = TaskField.all(leading: [.name, .description, .type, .project, .status])

  package static let updateTask = Intent(
    name: "update-task",
    parameters: [.task] + editableFields.flatMap(\.editParameters) + [.removeMetadata, .addItems] + Parameter.ticks + [
      .comment, .noBridge, .expected, .fields,
    ]
  ) { input in
    let edit = try input.edit(of: editableFields)
    return try changing(input) { transaction, id in
      try input.verifyExpected(of: transaction.view.json(of: id))
      try transaction.edit(id, edit)
      try input.leaveComment(from: "comment", on: id, in: transaction)
    }
  }

  package static let updateMetadata = Intent(
    name: "update-metadata",
    parameters: [.task, Parameter("metadata", .pairs(nullable: true), required: true), .removeMetadata, .fields]
  ) { input in try changing(input) { try $0.edit($1, input.edit(of: [.metadata])) } }

  package static let addComment = Intent(
    name: "add-comment",
    parameters: [.task, Parameter("text", .string, required: true), Parameter("author", .string), .noBridge, .fields]
  ) { input in
    try changing(input) { try input.leaveComment(from: "text", on: $1, in: $0) }
  }

  /// A step that reads the working files, or all branches if the input asks for that.
  private static func reading(_ input: Input, _ body: @escaping (StoreView) throws -> JSON) -> Step {
    Step { store in
      try store.read(at: input.viewpoint, body)
    } within: { transaction in
      guard input.viewpoint == .workingFiles else {
        throw TransitError.invalid("A batch sees only its own branch. Ask for \"branches\" outside it.")
      }
      return try body(transaction.view)
    }
  }

  /// A step that changes the input's task and gives it back.
  private static func changing(_ input: Input, _ change: @escaping (Transaction, RecordID) throws -> Void) throws
    -> Step
  {
    let task = try input.task
    return .write { transaction in
      let id = try transaction.task(task).id
      try change(transaction, id)
      return try transaction.view.json(of: id, for: input.keptFields)
    }
  }
}

extension Input {
  /// Adds the comment that a key holds, if the input has that key.
  fileprivate func leaveComment(from key: String, on task: RecordID, in transaction: Transaction) throws {
    guard let text = string(key) else { return }
    let comment = try transaction.comment(on: task, text, author: string("author"))
    if self[Parameter.noBridge.name] == true { try transaction.keepFromForge(comment) }
  }
}
