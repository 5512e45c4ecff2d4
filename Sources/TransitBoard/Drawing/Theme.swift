import TransitKit
import TransitPresentation
import TransitTerminal

/// The colours and marks of tasks, the same in lists, on the board and on the page. Colour is never the only signal.
package enum Theme {
  package static func style(of status: TaskStatus) -> Style {
    switch status {
    case .readyForImplementation, .readyForReview: Style(.bold, color: .amber)
    case .inProgress: Style(color: .cyan)
    case .done: Style(color: .green)
    case .abandoned: .dim
    case .idea, .planning, .spec: .plain
    }
  }

  package static func style(of color: ProjectColor) -> Style { Style(color: .rgb(color.rgb)) }

  package static func badge(_ type: TaskType, in palette: Palette) -> Line {
    guard palette.hasColor else { return Line("[\(type.rawValue)]") }
    return Line(" \(type.rawValue) ", Style(color: .rgb(0xFFFFFF), background: .rgb(type.color)))
  }

  /// A project's colour, with its initial.
  package static func swatch(_ project: Project, in palette: Palette) -> Line {
    let initial = String(project.name.trimmed.uppercased().prefix(1))
    guard palette.hasColor else { return Line("[\(initial)]") }
    let red = project.color.rgb >> 16
    let green = project.color.rgb >> 8 & 255
    let blue = project.color.rgb & 255
    let brightness: UInt32 = (3 * red + 6 * green + blue) / 10
    return Line(
      " \(initial) ", Style(.bold, color: .rgb(brightness > 160 ? 0 : 0xFFFFFF), background: .rgb(project.color.rgb)))
  }

  /// `T-42`, or `T-•` and the short id.
  package static func number(_ task: TaskSummary) -> (text: String, style: Style) {
    task.number == nil ? ("T-• " + task.id.short, .dim) : (task.handle, .bold)
  }

  /// The optional fields that a task uses, each with a mark.
  package static func extras(of task: TaskSummary, waiting: [String]?, branch: String?) -> [Line] {
    var extras: [Line] = []
    if let priority = task.priority {
      let mark = priority == .high ? "▲" : priority == .low ? "▼" : "■"
      extras.append(Line("\(mark) \(priority.rawValue)", priority == .high ? Style(color: .red) : .dim))
    }
    if let assignee = task.assignee { extras.append(Line("@" + assignee, Style(color: .cyan))) }
    extras += task.labels.map { Line("#" + $0, .dim) }
    if let waiting { extras.append(Line("waits for " + waiting.joined(separator: ", "), Style(color: .red))) }
    if let branch { extras.append(Line("on " + branch, Style(color: .green))) }
    return extras
  }
}
