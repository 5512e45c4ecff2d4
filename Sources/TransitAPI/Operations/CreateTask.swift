import TransitKit

package struct CreateTask: TaskOperation {
  private static let detailFields = TaskField.all(leading: [.description, .metadata]).filter {
    ![.name, .type].contains($0)
  }

  package static let signature = Signature(
    "create-task", "Add a task.",
    takes: [Parameter("name", .string, required: true), Parameter("type", .word(of: .type), required: true)]
      + detailFields.flatMap(\.creationParameters) + [
        .checklist, Parameter("discoveredFrom", .task), .addItems.unadvertised, .fields.unadvertised,
      ],
    effect: .adds, usesNetwork: true, tool: .init(hasApp: true))

  private let name: String
  private let details: TaskEdit
  private let folder: String?

  /// `folder` is where the user is, which may decide the project.
  package init(_ name: String, details: TaskEdit, workingIn folder: String? = ".") {
    self.name = name
    self.details = details
    self.folder = folder
  }

  package init(_ input: Input) throws {
    var details = try input.edit(of: Self.detailFields)
    details.type = TaskType(given: input.string("type") ?? "", strictly: true)
    for source in try input.tasks("discoveredFrom") { details.link(.discoveredFrom, source) }
    self.init(input.string("name") ?? "", details: details)
  }

  package func apply(in transaction: Transaction) throws -> RecordID {
    try transaction.addTask(name, details: details, workingIn: folder)
  }

  package func json(of id: RecordID, in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    guard fields == nil else { return try transaction.view.json(of: id, for: fields) }
    let task = try transaction.task(id)
    return ["taskId": JSON(id), "displayId": JSON(task.number), "status": .string(task.status.rawValue)]
  }
}
