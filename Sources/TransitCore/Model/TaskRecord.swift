/// A task with every stored field. Its comments are stored apart.
public struct TaskRecord: Sendable, Hashable, Identifiable {
  /// The identity, which never changes.
  public package(set) var id: RecordID
  /// The 42 of T-42, or nil until the counter has given one.
  public package(set) var number: Int?
  package var values = FieldValues()
  /// When it was added.
  public package(set) var creationDate: Timestamp
  /// When its status last changed.
  public package(set) var lastStatusChangeDate: Timestamp
  /// When it was done or abandoned; nil while it is active.
  public package(set) var completionDate: Timestamp?
  /// Numbers that it had before a collision was repaired, sorted.
  public package(set) var formerNumbers: [Int] = []
  /// Values that lost a merge, by field name, kept until that field is next edited.
  public var superseded: [String: [String]] { losers.texts }
  /// The names of the fields whose clearing lost a merge. JSON shows each as a null in `superseded`.
  public var supersededClearings: [String] { losers.clearings }
  package var losers = Losers()
  package var stamps = Stamps()
  /// Keys that this release does not know, kept as they are.
  package var unknown: [String: JSON] = [:]
  package var layout = KeyLayout()
  /// That of the store that it was read from.
  package var workflow = Workflow.current

  package init(id: RecordID, values: FieldValues, creationDate: Timestamp) {
    self.id = id
    self.values = values
    self.creationDate = creationDate
    lastStatusChangeDate = creationDate
  }

  /// A new task, with the default of every other field.
  package init(id: RecordID, name: String, type: TaskType, projectID: RecordID, creationDate: Timestamp) {
    self.init(id: id, values: FieldValues(), creationDate: creationDate)
    for field in TaskField.allCases { values[field] = field.defaultValue }
    self.name = name
    self.type = type
    self.projectID = projectID
  }

  /// The fields that lists and the board show.
  public var summary: TaskSummary {
    TaskSummary(
      id: id, number: number, values: values.listed(in: workflow), workflow: workflow, creationDate: creationDate,
      lastStatusChangeDate: lastStatusChangeDate, completionDate: completionDate,
      checklistProgress: Checklist.progress(in: description))
  }

  /// `T-42`, or the short id while there is no number. Either can name the task in a command.
  public var handle: String { number.map(workflow.handle) ?? id.short }

  /// The status engine: every status change, from any front end, is this one.
  package mutating func move(to newStatus: TaskStatus, at now: Timestamp) {
    guard case let wanted = workflow.nearest(to: newStatus), wanted != status || values[.status].unknownWord != nil
    else { return }
    move(toValue: wanted.value, at: now)
  }

  /// The same for a status that may be unknown to this release.
  package mutating func move(toValue newStatus: FieldValue, at now: Timestamp) {
    guard newStatus != values[.status] else { return }
    values[.status] = newStatus
    losers["status"] = nil
    // Always later than the change it replaces, so that it wins a merge whatever the clocks say.
    lastStatusChangeDate = max(now, Timestamp(milliseconds: lastStatusChangeDate.milliseconds + 1))
    completionDate = status.isTerminal ? lastStatusChangeDate : nil
  }

  /// For a version that was put together from stored values: makes its status a change from another version's.
  package mutating func restateStatus(asChangeFrom other: TaskRecord, at now: Timestamp) {
    let wanted = values[.status]
    values[.status] = other.values[.status]
    completionDate = other.completionDate
    move(toValue: wanted, at: now)
  }

  /// Gives the task a number, and remembers the one that it had.
  package mutating func renumber(_ newNumber: Int) {
    formerNumbers = Set(formerNumbers + (number.map { [$0] } ?? [])).subtracting([newNumber]).sorted()
    number = newNumber
  }
}

extension TaskRecord: TaskNaming {
  /// This task, by its id.
  public var taskReference: TaskReference { .id(id) }
}
