import TransitKit

/// What a panel shows, in its own coordinates.
struct PanelContent {
  var title: String
  var body = Frame()
  /// The first line to show, or nil to keep `focus` in view.
  var scroll: Int?
  var focus = 0
}

extension BoardState {
  /// The width inside a panel's border and margins.
  var panelWidth: Int { max(10, min(width, 92) - 4) }
  /// The most lines that a panel shows at once.
  var panelHeight: Int { max(1, height - 5) }

  func draw(_ panel: Panel, over frame: inout Frame) {
    let content: PanelContent
    switch panel {
    case .menu(let menu): content = self.content(of: menu)
    case .detail(let id, let scroll): content = detailContent(of: id, scroll: scroll)
    case .form(let form): content = form.content(width: panelWidth)
    case .picker(let picker): content = self.content(of: picker)
    case .opening: return
    }
    let all = content.body.lines
    let count = min(all.count, panelHeight)
    let first = max(0, min(content.scroll ?? content.focus - count / 2, all.count - count))
    let left = max(0, (width - panelWidth - 4) / 2)
    let top = 1 + (panelHeight - count) / 3
    func edge(_ start: String, _ label: Line, _ end: String) -> Line {
      let text = label.clipped(to: panelWidth)
      return Line(start + "─") + text + Line(repeating: "─", panelWidth + 1 - text.width) + Line(end)
    }
    let position = count < all.count ? Line(" \(first + 1)–\(first + count) of \(all.count) ", .dim) : ""
    let box =
      [edge("╭", Line(" \(content.title) ", .bold), "╮")]
      + all[first..<first + count].map { "│ " + $0.fitted(to: panelWidth) + " │" }
      + [edge("╰", position, "╯")]

    for row in frame.lines.indices.dropFirst() {
      let behind = frame.lines[row].restyled { _ in .dim }.fitted(to: width)
      guard box.indices.contains(row - top) else {
        frame.lines[row] = behind
        continue
      }
      frame.lines[row] =
        behind.slice(0..<left) + box[row - top] + behind.slice(min(width, left + panelWidth + 4)..<width)
    }
    // A click beside a panel closes it, and a click on its blank parts does nothing.
    frame.targets = [
      (0..<width, 0..<max(0, height - 1), .key(.escape)),
      (left..<left + panelWidth + 4, top..<top + box.count, .key(.control("l"))),
    ]
    for target in content.body.targets {
      let rows = target.y.clamped(to: first..<first + count)
      let shift = (x: left + 2, y: top + 1 - first)
      frame.targets.append(
        (
          target.x.lowerBound + shift.x..<target.x.upperBound + shift.x,
          rows.lowerBound + shift.y..<rows.upperBound + shift.y, target.action
        ))
    }
    frame.cursor = content.body.cursor.map { ($0.x + left + 2, $0.y + top + 1 - first) }
  }
}
