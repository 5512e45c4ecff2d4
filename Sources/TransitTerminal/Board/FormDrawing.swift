extension Form {
  func content(width: Int) -> PanelContent {
    var panel = PanelContent(title: title)
    for index in fields.indices { drawField(at: index, width: width, in: &panel) }
    drawNote(width: width, in: &panel)
    return panel
  }

  private func drawField(at index: Int, width: Int, in panel: inout PanelContent) {
    let field = fields[index]
    let isFocused = index == focus
    let indent = labelWidth(in: width)
    let top = panel.body.lines.count
    let firstTarget = panel.body.targets.count
    let rows =
      field.options.isEmpty
      ? textRows(at: index, width: width, in: &panel) : optionRows(at: index, width: width, in: &panel)
    let name = Line(isFocused ? "› " : "  ", .bold) + Line(field.label, isFocused ? .bold : .dim)
    let label = name.fitted(to: indent - 1) + " "
    panel.body.lines += rows.enumerated().map { ($0 == 0 ? label : .spaces(indent)) + $1.trimmed }
    // The field as a whole lies under its options.
    panel.body.targets.insert((0..<width, top..<panel.body.lines.count, .row(index)), at: firstTarget)
  }

  /// The rows of a text field that comes next in the panel. If it has the focus, the panel's cursor goes there.
  private func textRows(at index: Int, width: Int, in panel: inout PanelContent) -> [Line] {
    let field = fields[index]
    let indent = labelWidth(in: width)
    let layout = field.text.layout(width: width - indent)
    let blanks = field.text.isMultiline && field.label != Self.metadataValue ? max(0, 3 - layout.rows.count) : 0
    var rows = (layout.rows + Array(repeating: "", count: blanks)).map { Line($0) }
    if index == focus {
      let y = panel.body.lines.count + layout.cursor.y
      panel.body.cursor = (indent + layout.cursor.x, y)
      panel.focus = y
    } else if field.value.isEmpty {
      rows[0] = Line("…", .dim)
    }
    return rows
  }

  /// The rows of a picker that comes next in the panel. Each option becomes one of the panel's targets.
  private func optionRows(at index: Int, width: Int, in panel: inout PanelContent) -> [Line] {
    let field = fields[index]
    let isFocused = index == focus
    let indent = labelWidth(in: width)
    var rows = [Line()]
    for (position, option) in field.options.enumerated() {
      let isChosen = position == field.chosen
      let traits: Style.Traits = !isChosen ? [] : isFocused ? [.bold, .reverse] : .bold
      let style = Style(traits, color: option.color.map(Style.Color.rgb))
      let label = Line((isChosen ? "● " : "○ ") + option.label, style).clipped(to: width - indent)
      if rows[rows.count - 1].width + label.width > width - indent { rows.append(Line()) }
      let x = indent + rows[rows.count - 1].width
      let y = panel.body.lines.count + rows.count - 1
      panel.body.targets.append((x..<x + label.width, y..<y + 1, .option(row: index, position)))
      rows[rows.count - 1] += label + "  "
      if isFocused, isChosen { panel.focus = y }
    }
    return rows
  }

  /// What is said under the fields.
  private var note: String? {
    if isAskingToDiscard { return "Press Esc again to discard what you typed." }
    return isSaving ? "Saving…" : failure.map { "! " + $0 }
  }

  private func drawNote(width: Int, in panel: inout PanelContent) {
    guard let note else { return }
    panel.body.lines += [""] + note.wrapped(to: width).map { Line($0, isSaving ? .dim : Style(color: .red)) }
    guard !isSaving else { return }
    panel.focus = panel.body.lines.count
    panel.body.cursor = nil
  }
}
