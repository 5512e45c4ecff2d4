/// What a key or a click means.
enum Action: Equatable {
  /// The same as pressing a key.
  case key(Key)
  case card(column: Int, row: Int)
  case column(Int)
  /// A row of the top panel.
  case row(Int)
  /// A checklist item of the open task, from 1.
  case item(Int)
  /// One option of a form's picker.
  case option(row: Int, Int)
}

/// One drawn screen, with what a click on each part of it does.
package struct Frame {
  package var lines: [Line] = []
  package var cursor: (x: Int, y: Int)?
  /// Later targets lie over earlier ones.
  var targets: [(x: Range<Int>, y: Range<Int>, action: Action)] = []

  func action(x: Int, y: Int) -> Action? { targets.last { $0.x.contains(x) && $0.y.contains(y) }?.action }

  /// Lays labels side by side on a row, each a target, and returns them as one line.
  mutating func buttons(_ items: [(Line, Action?)], x: Int, y: Int, gap: Int = 2) -> Line {
    var line = Line()
    for (label, action) in items {
      if line.width > 0 { line += .spaces(gap) }
      if let action { targets.append((x + line.width..<x + line.width + label.width, y..<y + 1, action)) }
      line += label
    }
    return line
  }
}
