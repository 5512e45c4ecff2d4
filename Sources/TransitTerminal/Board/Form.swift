import TransitAPI
import TransitKit

/// A panel with text fields and pickers.
struct Form: Sendable {
  enum Purpose: Sendable {
    case addTask
    case editTask(RecordID, TaskForm, [WorkflowField])
    case comment(RecordID)
    case editComment(TaskComment)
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

  func labelWidth(in width: Int) -> Int { min(16, width / 3) }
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
