import TransitKit

extension InboxItem {
  private var label: Line {
    let isUrgent = [.question, .lostEdit, .lostClaim].contains(kind)
    return Line(kind.rawValue, Style(isUrgent ? .bold : [], color: .amber))
  }

  /// - Parameter width: Where to wrap; nil gives the text whole.
  package func lines(width: Int?) -> [Line] {
    let heading = Line(task.handle, .bold) + " " + Line(task.name)
    let source = "  " + label + " " + Line(actor, Style(color: .cyan)) + Line("  " + date.localText, .dim)
    let body = text.trimmed.wrapped(to: width.map { $0 - 4 } ?? .max).map { "    " + Line($0) }
    let shown = width == nil || body.count <= 4 ? body : body.prefix(3) + [Line("    …", .dim)]
    return [heading.clipped(to: width ?? .max), source] + shown
  }

  /// On one line.
  var row: Line {
    label.fitted(to: 11) + Line(task.handle, .bold) + " " + Line(task.name).clipped(to: 24) + "  "
      + Line(actor, Style(color: .cyan)) + ": "
      + Line(text.shortened(to: 200))
  }
}
