import TransitCore

/// The rules of the manual order. It is one order for the whole store, so a task keeps its place in any column.
extension ChangeSet {
  /// The rank that puts a task at a position. One that is there already keeps the rank that it has.
  func rank(of task: TaskRecord, at position: RankPosition) throws -> String {
    let (lower, upper) = try bounds(of: position, for: task)
    if let rank = task.rank, lower?.precedes(rank) ?? true, upper.map(rank.precedes) ?? true { return rank }
    return Rank.between(lower, and: upper, for: task.id)
  }

  private func bounds(of position: RankPosition, for task: TaskRecord) throws -> (lower: String?, upper: String?) {
    func last(before bound: String? = nil) throws -> String? { try index.rank(before: bound, without: task.id) }
    switch position.kind {
    case .top: return (nil, try index.rank(after: nil, without: task.id))
    case .bottom: return (try last(), nil)
    case .before(let reference):
      let upper = try anchor(reference, for: task).rank
      return (try last(before: upper), upper)
    case .after(let reference):
      var anchor = try anchor(reference, for: task)
      if let lower = anchor.rank { return (lower, try index.rank(after: lower, without: task.id)) }
      // Ranked tasks come before all others, so a task can follow only one that is ranked.
      anchor.values[.rank] = .text(Rank.between(try last(), and: nil, for: anchor.id))
      try put(anchor)
      return (anchor.rank, nil)
    }
  }

  private func anchor(_ reference: TaskReference, for task: TaskRecord) throws -> TaskRecord {
    let anchor = try self.task(reference)
    guard anchor.id != task.id else {
      throw TransitError.invalid("\(task.handle) cannot be ranked beside itself. Name another task.")
    }
    return anchor
  }

  /// Puts cards beside another of their column, and returns the tasks that got a rank.
  ///
  /// Ranked cards come before all others. So the unranked cards above the place are ranked too, as they stand.
  func rank(_ cards: [TaskReference], beside neighbour: TaskReference, isAfter: Bool) throws -> [RecordID] {
    var seen: Set<RecordID> = []
    let placed = try cards.map { try task($0).summary }.filter { seen.insert($0.id).inserted }
    guard let first = placed.first else { return [] }
    let column = try view.board().tasks.filter { $0.status.word.column == first.status.word.column }
    let neighbour = try task(neighbour).id
    guard let index = column.firstIndex(where: { $0.id == neighbour }) else { return [] }
    let moving = placed.filter { TaskOrder.areInOneGroup($0, first) }.map(\.id)
    let above = column.prefix(index + (isAfter ? 1 : 0)).filter {
      TaskOrder.areInOneGroup($0, first) && !moving.contains($0.id)
    }
    let wanted = above.map(\.id) + moving
    guard !column.filter({ TaskOrder.areInOneGroup($0, first) }).map(\.id).starts(with: wanted) else { return [] }
    let ranked = above.prefix { $0.rank != nil }
    let unranked = Array(wanted.dropFirst(ranked.count))
    var position = ranked.last.map { RankPosition.after($0.id) } ?? .top
    for id in unranked {
      try edit(id, TaskEdit { $0.rank = position })
      position = .after(id)
    }
    return unranked
  }
}
