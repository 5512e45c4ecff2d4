import TransitAPI
import TransitKit

/// The board as text that is printed once.
package enum PrintedBoard {
  private static let narrowestColumn = 19
  private static let mostCards = 50

  /// Paper cannot scroll sideways, so columns that do not fit go below the others.
  package static func lines(_ content: TaskBoard, title: String?, width: Int, palette: Palette) -> [Line] {
    let width = max(12, width)
    var lines = [
      Line(joining: [Line("Transit", .bold), Line(title ?? "", .dim)], separator: Line(" · ", .dim)).clipped(to: width),
      Line(),
    ]
    let older = content.olderCounts.values.reduce(0, +)
    if content.tasks.isEmpty {
      let advice = "The board is empty. Add a task with: transit add \"Its name\""
      lines += advice.wrapped(to: width).map { Line($0) } + [Line()]
    }
    let columns = content.workflow.columns
    let fitting = max(1, (width + 1) / (narrowestColumn + 1))
    let rowCount = (columns.count + fitting - 1) / fitting
    let across = (columns.count + rowCount - 1) / rowCount
    let columnWidth = min(48, (width + 1) / across - 1)
    let groups = Dictionary(grouping: content.tasks, by: \.status.word.column)
    let blocks = columns.map {
      block($0, groups[$0.index] ?? [], in: content, width: columnWidth, palette: palette)
    }
    for start in stride(from: 0, to: blocks.count, by: across) {
      lines += (start > 0 ? [Line()] : []) + sideBySide(Array(blocks[start...].prefix(across)), width: columnWidth)
    }
    guard older > 0 else { return lines }
    let footer =
      "\(older.counted("older task")) ended more than 48 hours ago. List with: transit list is:ended"
    return lines + [Line()] + footer.wrapped(to: width).map { Line($0, .dim) }
  }

  private static func block(
    _ column: BoardColumn, _ tasks: [TaskSummary], in content: TaskBoard, width: Int, palette: Palette
  ) -> [Line] {
    var lines = column.heading(over: tasks, among: tasks, width: width)
    let firstAbandoned = tasks.firstIndex { column.setsApart($0.status) }
    for (index, task) in tasks.prefix(mostCards).enumerated() {
      if index == firstAbandoned { lines.append(Card.separator(before: task.status, width: width)) }
      lines += Card.lines(task, in: content, width: width, palette: palette)
    }
    let note =
      tasks.isEmpty
      ? column.emptyText : tasks.count > mostCards ? "… and \(tasks.count - mostCards) more. See: transit list" : nil
    return lines + (note?.wrapped(to: width - 2).map { Line(" " + $0, .dim) } ?? [])
  }
}
