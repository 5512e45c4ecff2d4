/// Changes to a task. What is nil or empty is left as it is.
public struct TaskEdit: Sendable, Hashable {
  /// Items to add to the checklist in the description.
  public var addedItems: [String] = []
  /// Checklist items to tick, or with false to clear, by their number from 1.
  public var ticks: [Int: Bool] = [:]
  private var changes: [TaskField: FieldChange] = [:]

  /// Creates an edit: `TaskEdit { $0.priority = .high }`.
  public init(_ configure: (inout TaskEdit) -> Void = { _ in }) { configure(&self) }

  package subscript(field: TaskField) -> FieldChange {
    get { changes[field] ?? FieldChange() }
    set { changes[field] = newValue == FieldChange() ? nil : newValue }
  }

  /// The fields that it changes, in the order of the table.
  package var fields: [TaskField] { TaskField.allCases.filter { changes[$0] != nil } }

  /// Whether it gives a field a value or an item.
  package func gives(_ field: TaskField) -> Bool { !self[field].added.isEmpty }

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
  package func applyValues(to task: inout TaskRecord, at now: Timestamp, today: CalendarDay) throws(TransitError) {
    for field in fields {
      let change = self[field]
      if field == .status {
        guard let status else { continue }
        task.move(to: try task.workflow.status(for: status), at: now)
      } else if !field.kind.isReference {
        task.values[field] = try field.value(task.values[field], after: change, today: today)
      }
      // Writing a field settles it, even with the value that it has: that is how a person accepts the winner.
      for name in field.supersededNames(writtenBy: change) { task.losers[name] = nil }
    }
    if !addedItems.isEmpty || !ticks.isEmpty { try applyChecklist(to: &task) }
  }

  /// A tick is no judgement on a description that lost a merge, so that stays superseded.
  private func applyChecklist(to task: inout TaskRecord) throws(TransitError) {
    var checklist = Checklist(in: task.description)
    try checklist.add(addedItems)
    for (number, isDone) in ticks.sorted(by: { $0.key < $1.key }) {
      try checklist.set(number, done: isDone, of: task.handle)
    }
    task.values[.description] = FieldValue(try Limits.text(checklist.description, as: "description"))
  }

  /// Nil leaves the field as it is, and `.some(nil)` clears it.
  subscript(input field: TaskField) -> FieldInput?? {
    get { self[field].added.last.map(Optional.some) ?? (self[field].clears ? .some(nil) : nil) }
    set {
      switch newValue {
      case nil: self[field] = FieldChange()
      case .some(nil): self[field] = FieldChange(clears: true)
      case .some(let input?): self[field] = FieldChange(added: [input])
      }
    }
  }

  subscript(text field: TaskField) -> String? {
    get { self[field].added.last?.text ?? (self[field].clears ? "" : nil) }
    set { self[field] = FieldChange(added: newValue.map { [.text($0)] } ?? []) }
  }

  subscript<Face: FieldWord>(word field: TaskField) -> Face?? {
    get { self[input: field].map { $0?.word.flatMap(Face.init(word:)) } }
    set { self[input: field] = newValue.map { $0?.input } }
  }
}

extension TaskEdit {
  /// The same with the values of a workflow's own fields checked, and spelled as they are stored.
  package func checkingOwnFields(of workflow: Workflow, today: CalendarDay) throws(TransitError) -> TaskEdit {
    var edit = self
    edit[.metadata].added = []
    for (key, value) in self[.metadata].added.compactMap(\.pair) {
      guard let field = workflow.field(named: key) else {
        edit[.metadata].added.append(.pair(key: key, value: value))
        continue
      }
      if value.trimmed.isEmpty {
        edit[.metadata].removed.append(.text(field.name))
      } else {
        edit[.metadata].added.append(.pair(key: field.name, value: try field.value(parsing: value, today: today)))
      }
    }
    return edit
  }
}
