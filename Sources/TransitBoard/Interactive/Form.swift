import TransitKit
import TransitPresentation
import TransitTerminal

/// A panel with text fields and pickers.
struct Form: Sendable {
  enum Purpose: Sendable {
    case addTask
    case editTask(RecordID, TaskForm)
    case comment(RecordID)
    case project(Project?)
  }

  struct Option: Sendable, Equatable {
    let label: String
    let value: String
    var color: UInt32?
  }

  struct Field: Sendable, Equatable {
    let label: String
    var text = TextField()
    /// The options of a picker; none for a text field.
    var options: [Option] = []
    var chosen = 0

    var value: String { options.isEmpty ? text.text : options[chosen].value }

    init(_ label: String, _ value: String = "", multiline: Bool = false) {
      self.label = label
      text = TextField(value, multiline: multiline)
    }

    /// A value that is not among the options becomes one, so that saving does not change it.
    init(_ label: String, _ value: String, options: [Option]) {
      self.label = label
      self.options = options.contains { $0.value == value } ? options : options + [Option(label: value, value: value)]
      chosen = self.options.firstIndex { $0.value == value } ?? 0
    }
  }

  static let metadataKey = "Metadata key"
  static let metadataValue = "  its value"

  let purpose: Purpose
  let title: String
  var fields: [Field]
  /// The fields as the form opened.
  let initial: [Field]
  var focus: Int
  var failure: String?
  var isSaving = false
  var isAskingToDiscard = false

  init(_ purpose: Purpose, title: String, fields: [Field], focus: Int = 0) {
    self.purpose = purpose
    self.title = title
    self.fields = fields
    self.initial = fields
    self.focus = focus
  }

  var hints: [Hint] {
    let field = fields[focus]
    let own =
      !field.options.isEmpty
      ? [Hint("←→", "choose", nil)] : field.text.isMultiline ? [Hint("Ctrl-O", "$EDITOR", .control("o"))] : []
    return [Hint("Tab", "next field", .tab)] + own + [
      Hint(field.text.isMultiline ? "Ctrl-S" : "Enter", "save", .control("s")), Hint("Esc", "cancel", .escape),
    ]
  }

  mutating func choose(_ option: Int, in row: Int) {
    focus = row
    fields[row].chosen = option
  }

  mutating func paste(_ text: String) {
    if fields[focus].options.isEmpty { fields[focus].text.insert(text) }
    offerMetadataRow()
  }

  mutating func replaceText(_ text: String) { fields[focus].text = TextField(text, multiline: true) }

  /// Applies a key that edits a field or moves between them.
  mutating func edit(with key: Key, width: Int) {
    let count = fields[focus].options.count
    if count == 0, fields[focus].text.press(key, width: width - labelWidth(in: width)) { return offerMetadataRow() }
    switch key {
    case .tab, .down: focus = (focus + 1) % fields.count
    case .backTab, .up: focus = (focus + fields.count - 1) % fields.count
    case .left where count > 0: fields[focus].chosen = (fields[focus].chosen + count - 1) % count
    case .right where count > 0, .character(" ") where count > 0:
      fields[focus].chosen = (fields[focus].chosen + 1) % count
    case .character(let letter) where count > 0:
      let order = (1...count).map { (fields[focus].chosen + $0) % count }
      fields[focus].chosen =
        order.first { fields[focus].options[$0].label.lowercased().hasPrefix(letter.lowercased()) }
        ?? fields[focus].chosen
    default: break
    }
  }

  /// Keeps an empty pair at the end of the metadata, to type the next one into.
  private mutating func offerMetadataRow() {
    guard fields.count >= 2, fields[fields.count - 2].label == Self.metadataKey, !fields[fields.count - 2].value.isEmpty
    else { return }
    fields += [Field(Self.metadataKey), Field(Self.metadataValue, multiline: true)]
  }

  private func labelWidth(in width: Int) -> Int { min(16, width / 3) }

  func content(width: Int, palette: Palette) -> PanelContent {
    var panel = PanelContent(title: title)
    let indent = labelWidth(in: width)
    for (index, field) in fields.enumerated() {
      let top = panel.body.lines.count
      let isFocused = index == focus
      let slot = panel.body.targets.count
      var rows: [Line] = []
      if field.options.isEmpty {
        let layout = field.text.layout(width: width - indent)
        let blanks = field.text.isMultiline && field.label != Self.metadataValue ? max(0, 3 - layout.rows.count) : 0
        rows = (layout.rows + Array(repeating: "", count: blanks)).map { Line($0) }
        if field.value.isEmpty, !isFocused { rows[0] = Line("…", .dim) }
        if isFocused {
          panel.body.cursor = (indent + layout.cursor.x, top + layout.cursor.y)
          panel.focus = top + layout.cursor.y
        }
      } else {
        rows = [Line()]
        for (position, option) in field.options.enumerated() {
          let traits: Style.Traits = position != field.chosen ? [] : isFocused ? [.bold, .reverse] : .bold
          let style = Style(traits, color: option.color.map(Style.Color.rgb))
          let label = Line((position == field.chosen ? "● " : "○ ") + option.label, style).clipped(to: width - indent)
          if rows[rows.count - 1].width + label.width > width - indent { rows.append(Line()) }
          let x = indent + rows[rows.count - 1].width
          let y = top + rows.count - 1
          panel.body.targets.append((x..<x + label.width, y..<y + 1, .option(row: index, position)))
          rows[rows.count - 1] += label + "  "
          if isFocused, position == field.chosen { panel.focus = y }
        }
      }
      let name =
        (Line(isFocused ? "› " : "  ", .bold) + Line(field.label, isFocused ? .bold : .dim)).fitted(to: indent - 1)
        + " "
      panel.body.lines += rows.enumerated().map { ($0 == 0 ? name : .spaces(indent)) + $1.trimmed }
      panel.body.targets.insert((0..<width, top..<panel.body.lines.count, .row(index)), at: slot)
    }
    let note =
      isAskingToDiscard
      ? "Press Esc again to discard what you typed." : isSaving ? "Saving…" : failure.map { "! " + $0 }
    if let note {
      panel.body.lines += [""] + note.wrapped(to: width).map { Line($0, isSaving ? .dim : Style(color: .red)) }
      if !isSaving {
        panel.focus = panel.body.lines.count
        panel.body.cursor = nil
      }
    }
    return panel
  }
}

extension BoardState {
  mutating func updateForm(_ change: (inout Form) -> Void) {
    guard case .form(var form) = panels.last else { return }
    change(&form)
    panels[panels.count - 1] = .form(form)
  }

  mutating func press(_ key: Key, in original: Form) -> [Effect] {
    var form = original
    form.isAskingToDiscard = false
    form.failure = nil
    var effects: [Effect] = []
    let field = form.fields[form.focus]
    if key == .escape {
      guard !original.isAskingToDiscard, form.fields.map(\.value) != form.initial.map(\.value) else {
        panels.removeLast()
        return []
      }
      form.isAskingToDiscard = true
    } else if key == .control("s") || (key == .enter && !field.text.isMultiline) {
      do {
        effects = [.change(try form.change())]
        form.isSaving = true
      } catch {
        form.failure = error.commandLineHint
      }
    } else if key == .control("o"), field.text.isMultiline {
      effects = [.openEditor(field.value)]
    } else {
      form.edit(with: key, width: panelWidth)
    }
    panels[panels.count - 1] = .form(form)
    return effects
  }

  /// Closes the form that was being saved, or shows it why it was not. Says whether there was one.
  @discardableResult
  mutating func finishForm(failure: String?) -> Bool {
    guard pendingChanges == 0, case .form(let form) = panels.last, form.isSaving else { return false }
    guard failure == nil else {
      typedAhead = []
      updateForm {
        $0.isSaving = false
        $0.failure = failure
      }
      return true
    }
    panels.removeLast()
    return true
  }
}
