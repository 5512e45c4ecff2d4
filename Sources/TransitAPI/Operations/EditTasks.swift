import TransitKit

package struct EditTasks: WriteOperation {
  private static let fields = TaskField.all(leading: [.name, .description, .type, .project, .status])

  package static let signature = Signature(
    "update-task", "Change the given fields of a task. An empty value clears one.",
    takes: [.task] + fields.flatMap(\.editParameters) + [.removeMetadata, .addItems] + Parameter.ticks + [
      .comment, .noBridge, .expected, .fields,
    ], effect: .overwrites)

  private let selection: TaskSelection
  private let edit: TaskEdit
  private let note: Note?
  private var expectation = Expectation()

  package init(_ selection: TaskSelection, _ edit: TaskEdit, noting note: Note? = nil) {
    self.selection = selection
    self.edit = edit
    self.note = note
  }

  package init(_ input: Input) throws {
    let edit = try input.edit(of: Self.fields)
    self.init(try TaskSelection(input), edit, noting: Note(input))
    expectation = Expectation(input)
  }

  package func apply(in transaction: Transaction) throws -> [RecordID] {
    let ids = try selection.tasks(in: transaction).map(\.id)
    for id in ids {
      try expectation.verify(in: transaction.view.json(of: id))
      try transaction.edit(id, edit)
      try note?.leave(on: id, in: transaction)
    }
    return ids
  }

  package func json(of ids: [RecordID], in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    try ids.first.map { try transaction.view.json(of: $0, for: fields) } ?? .null
  }
}

struct EditMetadata: TaskOperation {
  static let signature = Signature(
    "update-metadata", "Set or remove metadata keys of a task.",
    takes: [.task, Parameter("metadata", .pairs(nullable: true), required: true), .removeMetadata, .fields],
    effect: .overwrites)

  private let task: TaskReference
  private let edit: TaskEdit

  init(_ input: Input) throws {
    task = try input.task
    edit = try input.edit(of: [.metadata])
  }

  func apply(in transaction: Transaction) throws -> RecordID { try transaction.edited(task, edit) }
}

struct TickItem: TaskOperation {
  static let signature = Signature(
    "tick-item", "Tick a checklist item, if its number still stands for a text.",
    takes: [
      .task, Parameter("number", .integer, required: true), Parameter("text", .string, required: true),
      Parameter("done", .boolean), .fields,
    ], effect: .overwrites, tool: .unlisted())

  private let task: TaskReference
  private let number: Int
  private let text: String?
  private let isDone: Bool

  init(_ input: Input) throws {
    task = try input.task
    number = input["number"]?.integer ?? 0
    guard number > 0 else { throw TransitError.invalid("\"number\" is \(number). Items are counted from 1.") }
    text = input.string("text")
    isDone = input["done"] != false
  }

  func apply(in transaction: Transaction) throws -> RecordID {
    guard try transaction.task(task).checklist.dropFirst(number - 1).first?.text == text else {
      throw TransitError(.preconditionFailed, "The checklist has changed meanwhile, so nothing was ticked. Try again.")
    }
    return try transaction.edited(task, TaskEdit { $0.ticks = [number: isDone] })
  }
}

struct RestoreValue: TaskOperation {
  static let signature = Signature(
    "restore-value", "Give a field a value as superseded shows it.",
    takes: [
      .task, Parameter("field", .string, required: true), Parameter("value", .string, required: true, clearable: true),
      .fields,
    ],
    effect: .overwrites, tool: .unlisted())

  private let task: TaskReference
  private var edit = TaskEdit()

  init(_ input: Input) throws {
    task = try input.task
    let value = input["value"]?.string
    switch StoredField(input.string("field") ?? "") {
    case .metadata(let key) where value == nil: edit.removedMetadata = [key]
    case .metadata(let key): edit.metadata[key] = value
    case let stored:
      guard let field = stored.taskField, field != .metadata else {
        throw TransitError.invalid("\(stored.name.quoted) is not a field that can be set here.")
      }
      try edit.give(value ?? "", to: field)
    }
  }

  func apply(in transaction: Transaction) throws -> RecordID { try transaction.edited(task, edit) }
}

extension Transaction {
  fileprivate func edited(_ task: TaskReference, _ change: TaskEdit) throws -> RecordID {
    let id = try self.task(task).id
    try edit(id, change)
    return id
  }
}
