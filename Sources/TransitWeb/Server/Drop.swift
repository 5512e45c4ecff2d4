import TransitKit

/// Cards that were let go somewhere on the board, as one commit.
struct Drop {
  /// Each task with the status that the user saw, so that a drop never undoes a move that was made meanwhile.
  private let cards: [(task: TaskReference, status: TaskStatus)]
  private let column: BoardColumn
  /// The card that they were put beside; nil leaves them where the board's order puts them.
  private let neighbour: TaskReference?
  private let isAfterNeighbour: Bool
  /// The change that takes them to another lane.
  private var edit = TaskEdit()

  init(_ input: JSON) throws {
    cards = try (input["tasks"].array ?? []).map {
      (try $0.task("taskId"), try TaskStatus(parsing: $0["status"].string ?? ""))
    }
    guard let column = input["column"].integer.flatMap(BoardColumn.init(rawValue:)) else {
      throw TransitError.invalid("There is no such column.")
    }
    self.column = column
    isAfterNeighbour = input["after"] != .null
    neighbour = try (input["after"].string ?? input["before"].string).map { try TaskReference(parsing: $0) }
    if let field = input["lane"]["field"].string.flatMap(TaskField.init(queryName:)) {
      try edit.give(input["lane"]["value"].string ?? "", to: field)
    }
  }

  func apply(to store: TaskStore) throws {
    try store.write { transaction in
      for (task, status) in cards {
        // A card that is in the column already keeps its status, which may be a handoff.
        try transaction.move(task, to: BoardColumn(status) == column ? status : column.firstStatus, ifStatus: status)
        try transaction.edit(task, edit)
      }
      // Ended tasks stay in the order that they ended in.
      if let neighbour, column != .ended { try rank(beside: transaction.task(neighbour).id, in: transaction) }
    }
  }

  /// Ranked cards come before all others. So the unranked cards above the place are ranked too, as they stand.
  private func rank(beside neighbour: RecordID, in transaction: Transaction) throws {
    let dropped = try cards.map { try transaction.task($0.task).summary }
    let all = try transaction.view.board().tasks.filter { BoardColumn($0.status) == column }
    guard let first = dropped.first, let index = all.firstIndex(where: { $0.id == neighbour }) else { return }
    let moving = dropped.filter { TaskOrder.areInOneGroup($0, first) }.map(\.id)
    let above = all.prefix(index + (isAfterNeighbour ? 1 : 0)).filter {
      TaskOrder.areInOneGroup($0, first) && !moving.contains($0.id)
    }
    let wanted = above.map(\.id) + moving
    guard !all.filter({ TaskOrder.areInOneGroup($0, first) }).map(\.id).starts(with: wanted) else { return }
    let ranked = above.prefix { $0.rank != nil }
    var position = ranked.last.map { RankPosition.after($0.id) } ?? .top
    for id in wanted.dropFirst(ranked.count) {
      try transaction.edit(id, TaskEdit { $0.rank = position })
      position = .after(id)
    }
  }
}
