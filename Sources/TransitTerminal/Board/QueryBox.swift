import TransitKit

/// The line in which a query is typed.
extension BoardState {
  private static let label = Line(" Query: ", .bold)

  /// Says whether the key was for the box.
  mutating func pressInQueryBox(_ key: Key) -> Bool {
    guard key == .tab || key == .backTab else {
      completing = nil
      return search.press(key, width: .max)
    }
    let typed = completing?.typed ?? search.text
    let (stem, endings) = loaded.completion.candidates(for: typed)
    guard !endings.isEmpty else { return true }
    let step = key == .tab ? 1 : endings.count - 1
    let index = completing.map { ($0.index + step) % endings.count } ?? (key == .tab ? 0 : endings.count - 1)
    search = TextField(stem + endings[index])
    // With only one completion, the next Tab goes on to its value.
    completing = endings.count == 1 ? nil : (typed, index)
    return true
  }

  /// The box, below its completions or what is wrong with it.
  func queryLines(_ frame: inout Frame) -> [Line] {
    let layout = search.layout(width: max(2, width - Self.label.width - 1))
    if isTypingSearch { frame.cursor = (Self.label.width + layout.cursor.x, height - 2) }
    let count = Line(loaded.matches == nil ? "" : " \(columns.joined().count.counted("card")) ", .dim)
    let box = Self.label + Line(layout.rows[layout.cursor.y])
    return remarks + [box.width + count.width < width ? box.spread(count, over: width) : box]
  }

  private var remarks: [Line] {
    let endings = isTypingSearch ? loaded.completion.candidates(for: completing?.typed ?? search.text).endings : []
    guard endings.isEmpty else {
      let first = max(0, (completing?.index ?? 0) - 2)
      let offered = endings.enumerated().dropFirst(first).prefix(40).map {
        Line($1, $0 == completing?.index ? Style(.reverse) : .dim)
      }
      return [" " + Line(joining: offered, separator: "  ")]
    }
    let style = Style(color: isTypingSearch ? .amber : .red)
    return loaded.queryProblem?.wrapped(to: width - 2).prefix(6).map { Line(" " + $0, style) } ?? []
  }
}
