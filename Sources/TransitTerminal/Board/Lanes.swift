import TransitKit

/// A band across all columns, for the cards that have one value of a field. Its cards take one line each.
struct Lane: Sendable {
  enum Field: Equatable {
    case common(TaskField)
    case own(WorkflowField)

    var name: String {
      switch self {
      case .common(let field): field.queryName
      case .own(let field): field.name
      }
    }

    fileprivate func groups(of tasks: [TaskSummary], in loaded: Loaded) -> [TaskGroup] {
      switch self {
      case .common(let field):
        TaskGroup.all(of: tasks, by: field, projects: loaded.content.projects, named: loaded.parents)
      case .own(let field): TaskGroup.all(of: tasks, by: field)
      }
    }
  }

  static func fields(in workflow: Workflow) -> [Field] {
    [.milestone, .assignee, .parent].map(Field.common) + workflow.fields.map(Field.own)
  }

  let title: String
  let tasks: [TaskSummary]
  /// The row of its heading, among those of all lanes.
  let top: Int
  /// The rows that its cards have in each column.
  let cards: [Range<Int>]

  var height: Int { 1 + (cards.map(\.count).max() ?? 0) }

  static func all(of tasks: [TaskSummary], by field: Field, in loaded: Loaded) -> [Lane] {
    var lanes: [Lane] = []
    for group in field.groups(of: tasks, in: loaded) {
      let cards = loaded.content.workflow.columns.map { column in
        let start = lanes.last?.cards[column.index].upperBound ?? 0
        return start..<start + group.tasks.count { $0.status.word.column == column.index }
      }
      lanes.append(
        Lane(title: group.title, tasks: group.tasks, top: lanes.last.map { $0.top + $0.height } ?? 0, cards: cards))
    }
    return lanes
  }
}

extension BoardState {
  private var laneRows: Int { lanes.last.map { $0.top + $0.height } ?? 0 }
  /// The last row is kept for the counts of what is off the screen.
  private var visibleLaneRows: Int { max(1, boardHeight - 1) }

  mutating func showNextLanes() {
    let fields = Lane.fields(in: content.workflow)
    let next = laneField.flatMap(fields.firstIndex).map { $0 + 1 } ?? 0
    laneField = fields.dropFirst(next).first
    let wasAtTop = rows[column] == 0
    laneTop = 0
    regroup()
    if wasAtTop { rows = rows.map { _ in 0 } }
  }

  /// Goes to another column. Among lanes, it takes the card there that is nearest to the same height.
  mutating func select(column wanted: Int) {
    let height = laneRow(ofCard: rows[column], in: column) ?? laneCursor
    column = max(0, min(columns.count - 1, wanted))
    let nearby = lanes.filter { !$0.cards[column].isEmpty }.map { lane in
      let offset = max(0, min(lane.cards[column].count - 1, height - lane.top - 1))
      return (row: lane.cards[column].lowerBound + offset, distance: abs(lane.top + 1 + offset - height))
    }
    if let nearest = nearby.min(by: { $0.distance < $1.distance }) { rows[column] = nearest.row }
  }

  mutating func revealSelectionInLanes() {
    if let row = laneRow(ofCard: rows[column], in: column) {
      laneCursor = row
      // The row above may be the lane's heading.
      laneTop = max(row - visibleLaneRows + 1, min(laneTop, row - 1))
    }
    laneTop = max(0, min(laneTop, laneRows - visibleLaneRows))
  }

  func laneLines(_ frame: inout Frame) -> [Line] {
    let window = laneTop..<laneTop + visibleLaneRows
    var lines: [Line] = []
    for lane in lanes {
      for row in (lane.top..<lane.top + lane.height).clamped(to: window) {
        // The first row always names its lane, so that a long one keeps its heading in sight.
        lines.append(
          row == lane.top || lines.isEmpty
            ? heading(of: lane) : cards(at: row - lane.top - 1, of: lane, y: boardTop + lines.count, &frame))
      }
    }
    let hidden = [("↑", laneTop), ("↓", laneRows - window.upperBound)].filter { $0.1 > 0 }.map {
      "\($0) \($1.counted("more row"))"
    }
    lines += Array(repeating: Line(), count: visibleLaneRows - lines.count)
    return Array((lines + [Line(" " + hidden.joined(separator: "  "), .dim)]).prefix(boardHeight))
  }

  private func laneRow(ofCard row: Int, in index: Int) -> Int? {
    lanes.first { $0.cards[index].contains(row) }.map { $0.top + 1 + row - $0.cards[index].lowerBound }
  }

  private func heading(of lane: Lane) -> Line {
    let title =
      Line("▾ " + lane.title, Style(.bold, color: .amber)).clipped(to: max(4, width - 8))
      + Line(" \(lane.tasks.count) ", .dim)
    return title + Line(repeating: "╌", width - title.width, .dim)
  }

  private func cards(at offset: Int, of lane: Lane, y: Int, _ frame: inout Frame) -> Line {
    let cells = (firstColumn..<firstColumn + visibleColumns).map { index -> [Line] in
      guard let row = lane.cards[index].dropFirst(offset).first else { return [Line()] }
      let x = (index - firstColumn) * (columnWidth + 1)
      frame.targets.append((x..<x + columnWidth, y..<y + 1, .card(column: index, row: row)))
      return card(index, row)
    }
    return sideBySide(cells, width: columnWidth).first ?? Line()
  }
}
