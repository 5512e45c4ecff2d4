/// A task with every stored field. Its comments are stored apart.
public struct TaskRecord: Sendable, Equatable, Identifiable {
  /// The identity, which never changes.
  public package(set) var id: RecordID
  /// The 42 of T-42, or nil until the counter has given one.
  public package(set) var number: Int?
  /// One line of at most 500 characters.
  public package(set) var name: String
  /// Free text, or nil if there is none.
  public package(set) var description: String?
  /// Where the task stands.
  public package(set) var status: TaskStatus = .idea
  /// What kind of work it is.
  public package(set) var type: TaskType
  /// The project it belongs to.
  public package(set) var projectID: RecordID
  /// How urgent it is, if anyone said.
  public package(set) var priority: Priority?
  /// Who works on it, if anyone.
  public package(set) var assignee: String?
  /// Its labels, sorted.
  public package(set) var labels: [String] = []
  /// The tasks it waits for, sorted. It is blocked while any of them is active.
  public package(set) var blockedBy: [RecordID] = []
  /// Free pairs, by convention under `git.`, `ci.` and `agent.`.
  public package(set) var metadata: [String: String] = [:]
  /// When it was added.
  public package(set) var creationDate: Timestamp
  /// When its status last changed.
  public package(set) var lastStatusChangeDate: Timestamp
  /// When it was done or abandoned; nil while it is active.
  public package(set) var completionDate: Timestamp?
  /// Numbers that it had before a collision was repaired, sorted.
  public package(set) var formerNumbers: [Int] = []
  /// Values that lost a merge, by field name, kept until that field is next edited.
  public package(set) var superseded: [String: [String]] = [:]
  /// Keys that this release does not know, kept as they are.
  package var unknown: [String: JSON] = [:]

  package init(id: RecordID, name: String, type: TaskType, projectID: RecordID, creationDate: Timestamp) {
    self.id = id
    self.name = name
    self.type = type
    self.projectID = projectID
    self.creationDate = creationDate
    lastStatusChangeDate = creationDate
  }

  /// The fields that lists and the board show.
  public var summary: TaskSummary {
    TaskSummary(
      id: id, number: number, name: name, status: status, type: type, projectID: projectID, priority: priority,
      assignee: assignee, labels: labels, blockedBy: blockedBy, creationDate: creationDate,
      lastStatusChangeDate: lastStatusChangeDate, completionDate: completionDate)
  }

  /// `T-42`, or the short id while there is no number. Either can name the task in a command.
  public var handle: String { number.map { "T-\($0)" } ?? id.short }

  /// The status engine: every status change, from any front end, is this one.
  package mutating func move(to newStatus: TaskStatus, at now: Timestamp) {
    guard newStatus != status else { return }
    status = newStatus
    superseded["status"] = nil
    // Always later than the change it replaces, so that it wins a merge whatever the clocks say.
    lastStatusChangeDate = max(now, Timestamp(milliseconds: lastStatusChangeDate.milliseconds + 1))
    completionDate = newStatus.isTerminal ? lastStatusChangeDate : nil
  }

  /// Gives the task a number, and remembers the one that it had.
  package mutating func renumber(_ newNumber: Int) {
    formerNumbers = Set(formerNumbers + (number.map { [$0] } ?? [])).subtracting([newNumber]).sorted()
    number = newNumber
  }
}
