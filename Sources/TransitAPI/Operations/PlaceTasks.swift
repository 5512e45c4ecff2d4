import TransitKit

/// Puts cards somewhere on the board. Its output is the tasks that it had to rank.
package struct PlaceTasks: WriteOperation {
  package static let signature = Signature(
    "place-tasks", "Put cards in a column of the board, beside another card.",
    takes: [
      Parameter("tasks", .list(.task), required: true), Parameter("ifStatuses", .list(.word(TaskStatus.words))),
      Parameter("column", .word(TaskStatus.words), "A status of the column", required: true),
      Parameter("before", .task), Parameter("after", .task), Parameter("laneField", .string),
      Parameter("laneValue", .string), .fields,
    ], effect: .overwrites, tool: .unlisted(resultKey: "tasks"))

  private let tasks: [TaskReference]
  /// The status that the user saw on each, so that this never undoes a move that was made meanwhile.
  private let expectedStatuses: [TaskStatus]
  private let column: BoardColumn
  /// The card that they go beside; nil leaves them where the board's order puts them.
  private let neighbour: TaskReference?
  private let isAfterNeighbour: Bool
  /// The change that takes them to another lane.
  private var edit = TaskEdit()

  /// Moves one card within its column.
  package init(_ task: RecordID, in status: TaskStatus, beside neighbour: RecordID, isAfter: Bool) {
    tasks = [.id(task)]
    expectedStatuses = [status]
    column = BoardColumn(status)
    self.neighbour = .id(neighbour)
    isAfterNeighbour = isAfter
  }

  package init(_ input: Input) throws {
    tasks = try input.tasks("tasks")
    expectedStatuses = try input.words("ifStatuses")
    column = BoardColumn(try input.requiredWord("column"))
    let neighbours = try input.tasks("before") + input.tasks("after")
    guard neighbours.count < 2 else { throw TransitError.invalid("Give only one of \"before\" and \"after\".") }
    guard input["ifStatuses"] == nil || expectedStatuses.count == tasks.count else {
      throw TransitError.invalid("\"ifStatuses\" needs one status for each of \"tasks\".")
    }
    neighbour = neighbours.first
    isAfterNeighbour = input["after"] != nil
    guard input["laneField"] ?? input["laneValue"] != nil else { return }
    guard let field = input.string("laneField").flatMap(TaskField.init(queryName:)), field != .status else {
      throw TransitError.invalid("\"laneField\" must be a field other than the status, as a query names it.")
    }
    try edit.give(input.string("laneValue") ?? "", to: field)
  }

  package func apply(in transaction: Transaction) throws -> [RecordID] {
    for (index, reference) in tasks.enumerated() {
      let task = try transaction.task(reference)
      // A card that is in the column already keeps its status, which may be a handoff.
      let status = BoardColumn(task.status) == column ? task.status : column.firstStatus
      try transaction.move(task, to: status, ifStatus: expectedStatuses.dropFirst(index).first)
      try transaction.edit(task, edit)
    }
    // Ended tasks stay in the order that they ended in.
    guard let neighbour, column != .ended else { return [] }
    return try transaction.rank(tasks, beside: neighbour, isAfter: isAfterNeighbour)
  }

  package func json(of ranked: [RecordID], in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    try transaction.json(listing: tasks, for: fields)
  }
}
