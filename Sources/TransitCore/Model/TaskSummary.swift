/// A task without its long fields, as lists and the board show it. Each field is as in ``TaskRecord``.
public struct TaskSummary: Sendable, Hashable, Identifiable {
  /// The identity, which never changes.
  public let id: RecordID
  /// The 42 of T-42, or nil until the counter has given one.
  public let number: Int?
  package let values: FieldValues
  package let workflow: Workflow
  /// When it was added.
  public let creationDate: Timestamp
  /// When its status last changed.
  public let lastStatusChangeDate: Timestamp
  /// When it was done or abandoned; nil while it is active.
  public let completionDate: Timestamp?
  /// How many items of its checklist are ticked.
  public package(set) var checklistProgress: TaskProgress

  package init(
    id: RecordID, number: Int?, values: FieldValues, workflow: Workflow, creationDate: Timestamp,
    lastStatusChangeDate: Timestamp,
    completionDate: Timestamp?, checklistProgress: TaskProgress
  ) {
    self.id = id
    self.number = number
    self.values = values
    self.workflow = workflow
    self.creationDate = creationDate
    self.lastStatusChangeDate = lastStatusChangeDate
    self.completionDate = completionDate
    self.checklistProgress = checklistProgress
  }

  /// A record with the summary's fields and no others.
  var record: TaskRecord {
    var task = TaskRecord(id: id, values: values, creationDate: creationDate)
    task.number = number
    task.workflow = workflow
    task.lastStatusChangeDate = lastStatusChangeDate
    task.completionDate = completionDate
    return task
  }

  package func setting(_ field: TaskField, to value: FieldValue) -> TaskSummary {
    var task = record
    task.values[field] = value
    var summary = task.summary
    summary.checklistProgress = checklistProgress
    return summary
  }

  /// The summary as a move would leave it.
  package func moved(to status: TaskStatus, at now: Timestamp) -> TaskSummary {
    var task = record
    task.move(to: status, at: now)
    var summary = task.summary
    summary.checklistProgress = checklistProgress
    return summary
  }

  /// The values of its workflow's own fields, by name.
  public var ownFields: [String: String] { values[.metadata].pairs }

  /// When an ended task ended, even if a hand edit left out its completion date.
  package var endDate: Timestamp { completionDate ?? lastStatusChangeDate }

  /// `T-42`, or the short id while there is no number. Either can name the task in a command.
  public var handle: String { number.map(workflow.handle) ?? id.short }
}
