import TransitKit

/// Puts cards somewhere on the board. Its output is the tasks that it had to rank.
package struct PlaceTasks: WriteOperation {
  package static let signature = Signature(
    "place-tasks", "Put cards in a column of the board, beside another card.",
    takes: [
      Parameter("tasks", .list(.task), required: true), Parameter("ifStatuses", .list(.status)),
      Parameter("column", .status, "A status of the column", required: true),
      Parameter("before", .task), Parameter("after", .task), Parameter("laneField", .string),
      Parameter("laneValue", .string), .fields,
    ], effect: .overwrites, tool: .unlisted(resultKey: "tasks"))

  private let tasks: [TaskReference]
  /// The status that the user saw on each, so that this never undoes a move that was made meanwhile.
  private let expectedStatuses: [TaskStatus]
  /// Any status of the column.
  private let target: TaskStatus
  /// The card that they go beside; nil leaves them where the board's order puts them.
  private let neighbour: TaskReference?
  private let isAfterNeighbour: Bool
  /// The field that the lanes go by, and its value in the lane that they go to.
  private var lane: (field: String, value: String)?

  /// Moves one card within its column.
  package init(_ task: RecordID, in status: TaskStatus, beside neighbour: RecordID, isAfter: Bool) {
    tasks = [.id(task)]
    expectedStatuses = [status]
    target = status
    self.neighbour = .id(neighbour)
    isAfterNeighbour = isAfter
  }

  package init(_ input: Input) throws {
    tasks = try input.tasks("tasks")
    expectedStatuses = input.statuses("ifStatuses")
    target = input.status("column")
    let neighbours = try input.tasks("before") + input.tasks("after")
    guard neighbours.count < 2 else { throw TransitError.invalid("Give only one of \"before\" and \"after\".") }
    guard input["ifStatuses"] == nil || expectedStatuses.count == tasks.count else {
      throw TransitError.invalid("\"ifStatuses\" needs one status for each of \"tasks\".")
    }
    neighbour = neighbours.first
    isAfterNeighbour = input["after"] != nil
    guard input["laneField"] ?? input["laneValue"] != nil else { return }
    lane = (input.string("laneField") ?? "", input.string("laneValue") ?? "")
  }

  private func changeOfLane(in workflow: Workflow) throws -> TaskEdit {
    var edit = TaskEdit()
    guard let lane else { return edit }
    if let field = TaskField(queryName: lane.field), field != .status {
      try edit.give(lane.value, to: field)
    } else if let field = workflow.field(named: lane.field) {
      edit.metadata[field.name] = lane.value
    } else {
      throw TransitError.invalid("\"laneField\" must be a field other than the status, as a query names it.")
    }
    return edit
  }

  package func apply(in transaction: Transaction) throws -> [RecordID] {
    let workflow = try transaction.view.workflow
    let column = workflow.column(of: try workflow.status(for: target))
    let edit = try changeOfLane(in: workflow)
    for (index, reference) in tasks.enumerated() {
      let task = try transaction.task(reference)
      // A card that is in the column already keeps its status, which may be a handoff.
      let status = column.statuses.contains(task.status) ? task.status : column.firstStatus
      try transaction.move(task, to: status, ifStatus: expectedStatuses.dropFirst(index).first)
      try transaction.edit(task, edit)
    }
    // Ended tasks stay in the order that they ended in.
    guard let neighbour, !column.holdsOnlyEnded else { return [] }
    return try transaction.rank(tasks, beside: neighbour, isAfter: isAfterNeighbour)
  }

  package func json(of ranked: [RecordID], in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    try transaction.json(listing: tasks, for: fields)
  }
}
