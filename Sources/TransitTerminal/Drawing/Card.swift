import TransitAPI
import TransitKit

/// Draws one task as a card.
enum Card {
  /// What the user is doing with a card.
  struct State: OptionSet {
    let rawValue: UInt8

    static let selected = State(rawValue: 1)
    static let marked = State(rawValue: 2)
    /// Another card would take its place if the mouse let go.
    static let underDrag = State(rawValue: 4)

    fileprivate var sign: String? { contains(.underDrag) ? "↕" : contains(.marked) ? "✓" : nil }
  }

  /// The card in one line: its number and name, and its most urgent marks where there is room.
  static func line(_ task: TaskSummary, in content: TaskBoard, width: Int, state: State) -> Line {
    let sign =
      state.sign.map { Line($0, Style(.bold, color: .green)) }
      ?? Line("▎", Theme.style(of: content.projects.color(of: task.projectID)))
    let name = Line(task.name, Theme.nameStyle(of: task))
    let isFlagged = task.workflow.flag(of: task.status) != nil
    let number = Line(
      task.number == nil ? task.workflow.prefix + "-•" : task.handle, isFlagged ? Theme.style(of: task.status) : .bold)
    var marks: [Line] = isFlagged ? [Line("►", Theme.style(of: task.status))] : []
    if task.priority == .high { marks.append(Line("▲", Style(color: .red))) }
    if task.isOverdue(on: content.today) { marks.append(Line("!", Style(.bold, color: .red))) }
    if content.waiting[task.id] != nil { marks.append(Line("⊘", Style(color: .red))) }
    if content.context.awaitsPerson(task) { marks.append(Line("?", Style(.bold, color: .amber))) }
    if width >= 36, let assignee = task.assignee {
      marks.append(Line("@" + assignee, Style(color: .cyan)).clipped(to: 8))
    }
    let body = (number + " " + name).spread(marks.reduce(Line()) { $0 + " " + $1 }, over: width - 1)
    return sign
      + (state.contains(.selected) ? body.restyled { Style($0.traits.subtracting(.dim).union(.reverse)) } : body)
  }

  static func lines(_ task: TaskSummary, in content: TaskBoard, width: Int, palette: Palette, state: State = [])
    -> [Line]
  {
    let isSelected = state.contains(.selected)
    let inner = max(2, width - 4)
    let isAbandoned = task.status.category == .abandoned
    let border = Theme.style(of: content.projects.color(of: task.projectID))
    let box = Array(isSelected ? "┏┓┗┛━┃" : "╭╮╰╯─│")

    var body: [Line] =
      task.workflow.flag(of: task.status).map {
        ("► " + $0).wrapped(to: inner).map { Line($0, Theme.style(of: task.status)) }
      }
      ?? []
    var name = task.name.printable.shortened(to: inner * 4).wrapped(to: inner)
    if name.count > 3 { name = name[..<2] + [(name[2] + " " + name[3]).clipped(to: inner)] }
    let nameStyle = Style(isSelected ? .bold : []).adding(isAbandoned ? .struck : [])
    body += name.map { Line($0, nameStyle) }
    var rows = [Theme.badge(task.type, in: isAbandoned ? .none : palette)]
    for extra in Theme.extras(of: task, in: content.context) {
      if rows[rows.count - 1].width + 1 + extra.width <= inner || rows.count >= 6 {
        rows[rows.count - 1] += " " + extra
      } else if extra.width > inner, let style = extra.spans.first?.style {
        rows += extra.text.wrapped(to: inner).prefix(2).map { Line($0, style) }
      } else {
        rows.append(extra)
      }
    }

    let (text, style) = Theme.number(task)
    let sign = Line(state.sign.map { " " + $0 } ?? "", Style(.bold, color: .green))
    let number = (sign + Line(" \(text) ", isSelected ? Style([.bold, .reverse]) : style)).clipped(to: width - 2)
    let room = width - number.width - 4
    let project =
      room < 2 ? Line() : Line(" \(content.projects.name(of: task.projectID).printable.clipped(to: room)) ", border)
    let top =
      Line(String(box[0]), border) + project + Line(repeating: box[4], width - 2 - project.width - number.width, border)
      + number
    let side = Line(String(box[5]), border)
    let card =
      [top + Line(String(box[1]), border)] + (body + rows).map { side + " " + $0.fitted(to: inner) + " " + side }
      + [Line(String(box[2]), border) + Line(repeating: box[4], width - 2, border) + Line(String(box[3]), border)]
    return isAbandoned && !isSelected ? card.map { $0.restyled { $0.adding(.dim) } } : card
  }

  /// The rule between the done and the abandoned cards.
  static func separator(before status: TaskStatus, width: Int) -> Line {
    (Line("╌╌ \(status.rawValue) ", .dim) + Line(repeating: "╌", width, .dim)).slice(0..<width)
  }
}

extension BoardColumn {
  /// Whether the cards with a status come under a rule of their own.
  func setsApart(_ status: TaskStatus) -> Bool {
    status.category == .abandoned && statuses.contains { $0.category != .abandoned }
  }

  /// `4`, or with a limit `3/3` or `4/3!`.
  func count(of tasks: [TaskSummary], isOver: Bool) -> String {
    String(tasks.count) + (limit.map { "/\($0)" } ?? "") + (isOver ? "!" : "")
  }

  /// The column's name, count and estimate, over a rule. Its limit goes by all tasks, and not only by those that are shown.
  func heading(over tasks: [TaskSummary], among all: [TaskSummary], width: Int) -> [Line] {
    let isOver = isOverLimit(among: all)
    let counter = Line(" " + count(of: tasks, isOver: isOver), isOver ? Style(.bold, color: .red) : .dim)
    let name = (title.cells + counter.width + 1 <= width ? title : shortTitle).clipped(
      to: max(4, width - counter.width - 1))
    let notes = [isOver ? Line(" over limit", Style(color: .red)) : nil, tasks.estimate.map { Line(" Σ\($0)", .dim) }]
    let line = notes.compactMap { $0 }.reduce(Line(" " + name, .bold) + counter) {
      $0.width + $1.width <= width ? $0 + $1 : $0
    }
    return [line, Line(repeating: "─", width, .dim)]
  }
}

/// Blocks of lines side by side, one cell apart.
func sideBySide(_ blocks: [[Line]], width: Int) -> [Line] {
  (0..<(blocks.map(\.count).max() ?? 0)).map { row in
    Line(joining: blocks.map { (row < $0.count ? $0[row] : Line()).fitted(to: width) }, separator: " ")
  }
}
