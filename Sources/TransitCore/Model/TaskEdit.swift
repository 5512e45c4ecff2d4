/// Changes to a task. What is nil or empty is left as it is.
public struct TaskEdit: Sendable, Hashable {
  private var changes: [TaskField: FieldChange] = [:]

  /// Creates an edit: `TaskEdit { $0.priority = .high }`.
  public init(_ configure: (inout TaskEdit) -> Void = { _ in }) { configure(&self) }

  package subscript(field: TaskField) -> FieldChange {
    get { changes[field] ?? FieldChange() }
    set { changes[field] = newValue == FieldChange() ? nil : newValue }
  }

  /// The fields that it changes, in the order of the table.
  package var fields: [TaskField] { TaskField.allCases.filter { changes[$0] != nil } }

  /// Gives a field the value that a text stands for, or adds that item to it. An empty text clears a field that can be.
  ///
  /// - Parameters:
  ///   - text: The value as it was typed.
  ///   - field: The field to change.
  ///   - strictly: Whether a word must be spelled exactly.
  package mutating func give(_ text: String, to field: TaskField, strictly: Bool = false) throws(TransitError) {
    if text.isEmpty, field.entry.presence == .optional {
      self[field].clears = true
    } else {
      self[field].added.append(try field.input(parsing: text, strictly: strictly))
    }
  }

  /// Removes the item that a text stands for from a set, or a key from pairs.
  package mutating func remove(_ text: String, from field: TaskField) throws(TransitError) {
    self[field].removed.append(try field.input(parsing: text))
  }

  /// Applies every change that does not refer to another record.
  package func applyValues(to task: inout TaskRecord, at now: Timestamp) throws(TransitError) {
    for field in fields {
      let change = self[field]
      if field == .status {
        if let status { task.move(to: status, at: now) }
        continue
      }
      if !field.kind.isReference { task.values[field] = try field.value(task.values[field], after: change) }
      // Writing a field settles it, even with the value that it has: that is how a person accepts the winner.
      for name in field.supersededNames(writtenBy: change) { task.superseded[name] = nil }
    }
  }

  subscript(text field: TaskField) -> String? {
    get { self[field].added.last?.text ?? (self[field].clears ? "" : nil) }
    set { self[field] = FieldChange(added: newValue.map { [.text($0)] } ?? []) }
  }

  /// Nil leaves the field as it is, and `.some(nil)` clears it.
  subscript<Word: FieldWord>(word field: TaskField) -> Word?? {
    get {
      guard let input = self[field].added.last else { return self[field].clears ? .some(nil) : nil }
      return .some(input.word())
    }
    set {
      switch newValue {
      case nil: self[field] = FieldChange()
      case .some(nil): self[field] = FieldChange(clears: true)
      case .some(let word?): self[field] = FieldChange(added: [FieldInput(word)])
      }
    }
  }
}
