import TransitKit

extension BoardState {
  /// Swaps the selected card with the one above or below it, and shows that at once.
  ///
  /// Ranked cards come before all others. So where the two have no rank, the cards above them are ranked too, as they stand.
  mutating func reorder(by step: Int) -> [Effect] {
    let cards = columns[column]
    let upper = min(rows[column], rows[column] + step)
    guard let task = selected, upper >= 0, upper + 1 < cards.count else { return [] }
    let (sinking, rising) = (cards[upper], cards[upper + 1])
    guard TaskOrder.areInOneGroup(sinking, rising) else {
      message = ("Handoffs stay first, and abandoned tasks last.", true)
      return []
    }
    let unranked = cards[..<upper].filter { TaskOrder.areInOneGroup($0, sinking) && !isRanked($0) }
    let change: Change =
      isRanked(sinking)
      ? .rank([rising.id], start: .before(sinking.id)) : .rank(unranked.map(\.id) + [rising.id], start: .bottom)
    justRanked.formUnion(unranked.map(\.id) + [rising.id])
    let places = [sinking, rising].compactMap { card in content.tasks.firstIndex { $0.id == card.id } }
    loaded.content.tasks.swapAt(places[0], places[1])
    regroup(selecting: task.id)
    return [.change(change)]
  }

  private func isRanked(_ task: TaskSummary) -> Bool { task.rank != nil || justRanked.contains(task.id) }
}
