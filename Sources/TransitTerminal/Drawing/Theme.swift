import TransitAPI
import TransitKit

/// The colours and marks of tasks, the same in lists, on the board and on the page. Colour is never the only signal.
package enum Theme {
  package static func style(of status: TaskStatus) -> Style {
    switch status.category {
    case .backlog: .plain
    case .ready, .review: Style(.bold, color: .amber)
    case .working: Style(color: .cyan)
    case .done: Style(color: .green)
    case .abandoned: .dim
    }
  }

  package static func style(of color: ProjectColor) -> Style { Style(color: .rgb(color.rgb)) }

  /// How a task's name is written in a list.
  package static func nameStyle(of task: TaskSummary) -> Style {
    task.status.category == .abandoned ? Style([.dim, .struck]) : .plain
  }

  static func badge(_ type: TaskType, in palette: Palette) -> Line {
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
    task.number == nil ? (task.workflow.prefix + "-• " + task.id.short, .dim) : (task.handle, .bold)
  }

  /// The optional fields that a task uses, each with a mark.
  package static func extras(of task: TaskSummary, in context: ListContext, mostLabels: Int = .max) -> [Line] {
    var extras: [Line] = []
    if let priority = task.priority {
      let mark = priority == .high ? "▲" : priority == .low ? "▼" : "■"
      extras.append(Line("\(mark) \(priority.rawValue)", priority == .high ? Style(color: .red) : .dim))
    }
    if let assignee = task.assignee { extras.append(Line("@" + assignee, Style(color: .cyan))) }
    extras += task.labels.prefix(mostLabels).map { Line("#" + $0, .dim) }
    if task.labels.count > mostLabels { extras.append(Line("and \(task.labels.count - mostLabels) more", .dim)) }
    for field in task.workflow.fields {
      if let value = task.ownFields[field.name] {
        extras.append(Line("\(field.name):\(value.shortened(to: 40))", .dim))
      }
    }
    extras += planningMarks(of: task, in: context)
    if let waiting = context.waiting[task.id] {
      extras.append(Line("waits for " + waiting.map(\.handle).joined(separator: ", "), Style(color: .red)))
    }
    if context.awaitsPerson(task) { extras.append(Line("? waits for a person", Style(.bold, color: .amber))) }
    if task.failedAttempts > 0, !task.status.isTerminal { extras.append(Line("\(task.failedAttempts) failed", .dim)) }
    if let state = context.verified[task.id] { extras.append(mark(state)) }
    if let branch = context.branches[task.id] { extras.append(Line("on " + branch, Style(color: .green))) }
    return extras
  }

  package static func mark(_ state: Verification.State) -> Line {
    switch state {
    case .passed: Line("✓ verified", Style(color: .green))
    case .failed: Line("✗ verification failed", Style(color: .red))
    case .stale: Line("~ verification stale", Style(color: .amber))
    }
  }

  package static func due(_ day: CalendarDay, isOverdue: Bool) -> Line {
    isOverdue ? Line("! overdue \(day)", Style(.bold, color: .red)) : Line("due \(day)", .dim)
  }

  /// A bar of ten cells, with the counts.
  package static func bar(_ progress: TaskProgress) -> Line {
    let filled = progress.total == 0 ? 0 : progress.done * 10 / progress.total
    return Line(repeating: "█", filled, Style(color: .green)) + Line(repeating: "░", 10 - filled, .dim)
      + Line(" \(progress)")
  }

  private static func planningMarks(of task: TaskSummary, in context: ListContext) -> [Line] {
    var marks: [Line] = []
    func style(of progress: TaskProgress) -> Style { progress.remaining == 0 ? Style(color: .green) : .plain }
    if let day = task.dueDate, !task.status.isTerminal {
      marks.append(due(day, isOverdue: task.isOverdue(on: context.today)))
    }
    if let progress = context.subtaskProgress[task.id], progress.total > 0 {
      marks.append(Line("\(progress) subtasks", style(of: progress)))
    }
    if task.checklistProgress.total > 0 {
      marks.append(Line("\(task.checklistProgress) items", style(of: task.checklistProgress)))
    }
    if let milestone = context.projects.milestone(task.milestoneID) {
      marks.append(Line("◆ " + milestone.name, Style(color: .amber)))
    }
    if let sprint = context.projects.sprint(task.sprintID) {
      marks.append(Line("↻ " + sprint.name, Style(color: .cyan)))
    }
    if let estimate = task.values[.estimate].amount { marks.append(Line("≈\(estimate)", .dim)) }
    if let day = task.deferDate, task.isDeferred(on: context.today) { marks.append(Line("deferred to \(day)", .dim)) }
    return marks + task.values.unknownWords.map { Line("? \($0.field.key) \($0.word.excerpt)", Style(color: .amber)) }
  }
}
