import TransitKit

/// Its output is the tasks as they were.
package struct MoveTasks: WriteOperation {
  package static let signature = Signature(
    "update-status", "Set a task's status.",
    takes: [
      .task, Parameter("status", .status, required: true),
      Parameter("ifStatus", .string, "Fail unless it has this status"), .comment, .noBridge, .fields.unadvertised,
    ], effect: .overwrites, usesNetwork: true, tool: .init(name: "update_task_status"))

  private let selection: TaskSelection
  private let status: TaskStatus
  private let note: Note?
  private let expectedStatus: @Sendable (RecordID) -> TaskStatus?

  /// `expectedStatus` is the one that the user saw, so that a move never undoes another that was made meanwhile.
  package init(
    _ selection: TaskSelection, to status: TaskStatus, noting note: Note? = nil,
    ifStatus expectedStatus: @escaping @Sendable (RecordID) -> TaskStatus?
  ) {
    self.selection = selection
    self.status = status
    self.note = note
    self.expectedStatus = expectedStatus
  }

  package init(_ input: Input) throws {
    let status = input.status("status")
    let expected = input.statuses("ifStatus").first
    self.init(try TaskSelection(input), to: status, noting: Note(input)) { _ in expected }
  }

  package func apply(in transaction: Transaction) throws -> [TaskRecord] {
    let status = try transaction.view.workflow.status(for: status)
    let tasks = try selection.tasks(in: transaction)
    for task in tasks {
      try transaction.move(task, to: status, ifStatus: expectedStatus(task.id))
      try task.status == status
        ? note?.leaveUnlessLatest(on: task.id, in: transaction) : note?.leave(on: task.id, in: transaction)
    }
    return tasks
  }

  package func json(of tasks: [TaskRecord], in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    guard let task = tasks.first else { return .null }
    guard fields == nil else { return try transaction.view.json(of: task.id, for: fields) }
    return [
      "taskId": JSON(task.id), "displayId": JSON(task.number), "previousStatus": .string(task.status.rawValue),
      "status": .string(try transaction.view.workflow.status(for: status).rawValue),
    ]
  }
}

/// Its output is the tasks as they were.
package struct RestoreTasks: WriteOperation {
  package static let signature = Signature(
    "restore-task", "Take an abandoned task back to the first status.", takes: [.task, .comment, .noBridge, .fields],
    effect: .overwrites, tool: .unlisted())

  private let selection: TaskSelection
  private let note: Note?

  package init(_ selection: TaskSelection, noting note: Note? = nil) {
    self.selection = selection
    self.note = note
  }

  package init(_ input: Input) throws { self.init(try TaskSelection(input), noting: Note(input)) }

  package func apply(in transaction: Transaction) throws -> [TaskRecord] {
    let tasks = try selection.tasks(in: transaction)
    for task in tasks {
      try transaction.restore(task)
      try note?.leave(on: task.id, in: transaction)
    }
    return tasks
  }

  package func json(of tasks: [TaskRecord], in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    try tasks.first.map { try transaction.view.json(of: $0.id, for: fields) } ?? .null
  }
}

package struct CloseMergedTasks: StoreOperation {
  package static let signature = Signature(
    "close-merged", "Move on the tasks that a commit on the default branch closes.",
    takes: [Parameter("comment", .string), Parameter("dryRun", .boolean), .fields],
    effect: .overwrites, usesNetwork: true, tool: .unlisted(resultKey: "tasks"))

  private let note: String?
  private let isDryRun: Bool

  package init(noting note: String?, isDryRun: Bool) {
    self.note = note
    self.isDryRun = isDryRun
  }

  package init(_ input: Input) { self.init(noting: input.string("comment"), isDryRun: input["dryRun"] == true) }

  package func run(on store: TaskStore) throws -> [TaskRecord] {
    try store.closeMergedTasks(noting: note, dryRun: isDryRun)
  }

  package func json(of tasks: [TaskRecord], on store: TaskStore, for fields: FieldSelection?) throws -> JSON {
    try store.read { try $0.json(tasks.map(\.summary), for: fields) }
  }
}
