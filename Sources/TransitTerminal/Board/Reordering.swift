import TransitKit

extension BoardState {
  /// Takes the selected card to another row of its column, and shows that at once.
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
    guard lanes.allSatisfy({ $0.cards[column].contains(row) == $0.cards[column].contains(rows[column]) }) else {
      message = ("A card keeps to its lane. To change the lane, edit the task.", true)
      return []
    }
    let isRising = row < rows[column]
    loaded.content.tasks.removeAll { $0.id == task.id }
    let place = (content.tasks.firstIndex { $0.id == displaced.id } ?? 0) + (isRising ? 0 : 1)
    loaded.content.tasks.insert(task, at: place)
    regroup(selecting: task.id)
    return [.change(.place(task.id, in: task.status, beside: displaced.id, isAfter: !isRising))]
  }
}
