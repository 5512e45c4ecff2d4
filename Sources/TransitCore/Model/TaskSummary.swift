/// A task without its long fields, as lists and the board show it. Each field is as in ``TaskRecord``.
public struct TaskSummary: Sendable, Equatable, Identifiable {
  /// The identity, which never changes.
  public let id: RecordID
  /// The 42 of T-42, or nil until the counter has given one.
  public let number: Int?
  /// The task's name.
  public let name: String
  /// Where the task stands.
  public let status: TaskStatus
  /// What kind of work it is.
  public let type: TaskType
  /// The project it belongs to.
  public let projectID: RecordID
  /// How urgent it is, if anyone said.
  public let priority: Priority?
  /// Who works on it, if anyone.
  public let assignee: String?
  /// Its labels, sorted.
  public let labels: [String]
  /// The tasks it waits for, ended ones included.
  public let blockedBy: [RecordID]
  /// When it was added.
  public let creationDate: Timestamp
  /// When its status last changed.
  public let lastStatusChangeDate: Timestamp
  /// When it was done or abandoned; nil while it is active.
  public let completionDate: Timestamp?

  package init(
    id: RecordID, number: Int?, name: String, status: TaskStatus, type: TaskType, projectID: RecordID,
    priority: Priority?, assignee: String?, labels: [String], blockedBy: [RecordID], creationDate: Timestamp,
    lastStatusChangeDate: Timestamp, completionDate: Timestamp?
  ) {
    self.id = id
    self.number = number
    self.name = name
    self.status = status
    self.type = type
    self.projectID = projectID
    self.priority = priority
    self.assignee = assignee
    self.labels = labels
    self.blockedBy = blockedBy
    self.creationDate = creationDate
    self.lastStatusChangeDate = lastStatusChangeDate
    self.completionDate = completionDate
  }

  /// The summary as a move would leave it.
  package func moved(to status: TaskStatus, at now: Timestamp) -> TaskSummary {
    var task = TaskRecord(id: id, name: name, type: type, projectID: projectID, creationDate: creationDate)
    task.number = number
    task.status = self.status
    task.lastStatusChangeDate = lastStatusChangeDate
    task.completionDate = completionDate
    task.priority = priority
    task.assignee = assignee
    task.labels = labels
    task.blockedBy = blockedBy
    task.move(to: status, at: now)
    return task.summary
  }

  /// `T-42`, or the short id while there is no number. Either can name the task in a command.
  public var handle: String { number.map { "T-\($0)" } ?? id.short }
}
