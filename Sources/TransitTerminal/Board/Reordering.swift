import TransitKit

extension BoardState {
  /// Takes the selected card to another row of its column, and shows that at once.
  ///
  /// Ranked cards come before all others. So where it lands among cards without a rank, those above it are ranked too, as they stand.
  mutating func reorder(to row: Int) -> [Effect] {
    guard let task = selected, row != rows[column], columns[column].indices.contains(row) else { return [] }
    let displaced = columns[column][row]
    guard TaskOrder.areInOneGroup(task, displaced) else {
      message = ("Handoffs stay first, and abandoned tasks last.", true)
      return []
    }
    guard !task.status.isTerminal else {
      message = ("Ended tasks stay in the order that they ended in.", true)
      return []
    }
    guard laneField.map({ task.values[$0] == displaced.values[$0] }) ?? true else {
      message = ("A card keeps to its lane. To change the lane, edit the task.", true)
      return []
    }
    let isRising = row < rows[column]
    loaded.content.tasks.removeAll { $0.id == task.id }
    let place = (content.tasks.firstIndex { $0.id == displaced.id } ?? 0) + (isRising ? 0 : 1)
    let change = ranking(task, beside: displaced, isRising: isRising, below: content.tasks[..<place])
    loaded.content.tasks.insert(task, at: place)
    regroup(selecting: task.id)
    return [.change(change)]
  }

  private mutating func ranking(
    _ task: TaskSummary, beside displaced: TaskSummary, isRising: Bool, below above: ArraySlice<TaskSummary>
  ) -> Change {
    let needsOthers = !isRanked(displaced)
    let unranked = needsOthers ? above.filter { TaskOrder.areInOneGroup($0, task) && !isRanked($0) } : []
    let ids = unranked.map(\.id) + [task.id]
    justRanked.formUnion(ids)
    return .rank(ids, start: needsOthers ? .bottom : isRising ? .before(displaced.id) : .after(displaced.id))
  }

  private func isRanked(_ task: TaskSummary) -> Bool { task.rank != nil || justRanked.contains(task.id) }
}
