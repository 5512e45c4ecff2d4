// The typed face of the fields for planning.

extension TaskRecord {
  /// The task that it is a subtask of.
  public var parentID: RecordID? { values[.parent].id }
  /// The milestone that it leads to.
  public var milestoneID: RecordID? { values[.milestone].id }
  /// The day by which it should be done.
  public var dueDate: CalendarDay? { values[.dueDate].day }
  /// The day before which it is not offered as work.
  public var deferDate: CalendarDay? { values[.deferDate].day }
  /// Its links to other tasks, by kind.
  public var links: [TaskLink] { values[.links].links }
  /// Its place in the manual order. Ranks compare as strings, and mean nothing else.
  public var rank: String? { values[.rank].text }
  /// How much work it is, in the team's own unit.
  public var estimate: Double? { values[.estimate].amount?.double }
  /// The sprint that it is in.
  public var sprintID: RecordID? { values[.sprint].id }
  /// The task-list items of its description, outside code fences.
  public var checklist: [ChecklistItem] { Checklist(in: description).items }
}

extension TaskSummary {
  /// The task that it is a subtask of.
  public var parentID: RecordID? { values[.parent].id }
  /// The milestone that it leads to.
  public var milestoneID: RecordID? { values[.milestone].id }
  /// The day by which it should be done.
  public var dueDate: CalendarDay? { values[.dueDate].day }
  /// The day before which it is not offered as work.
  public var deferDate: CalendarDay? { values[.deferDate].day }
  /// Its place in the manual order. Ranks compare as strings, and mean nothing else.
  public var rank: String? { values[.rank].text }
  /// How much work it is, in the team's own unit.
  public var estimate: Double? { values[.estimate].amount?.double }
  /// The sprint that it is in.
  public var sprintID: RecordID? { values[.sprint].id }

  /// Whether it is active, and was due before a day.
  public func isOverdue(on day: CalendarDay) -> Bool { dueDate.map { $0 < day && !status.isTerminal } ?? false }

  /// Whether it is deferred to later than a day.
  public func isDeferred(on day: CalendarDay) -> Bool { deferDate.map { $0 > day } ?? false }
}

extension TaskEdit {
  /// A new parent. `.some(nil)` clears it.
  public var parent: TaskReference?? {
    get { self[input: .parent].map { $0?.task } }
    set { self[input: .parent] = newValue.map { $0.map(FieldInput.task) } }
  }

  /// A new milestone, which must be of the task's project. `.some(nil)` clears it.
  public var milestone: MilestoneReference?? {
    get { self[input: .milestone].map { $0?.milestone } }
    set { self[input: .milestone] = newValue.map { $0.map(FieldInput.milestone) } }
  }

  /// A new due date. `.some(nil)` clears it.
  public var dueDate: CalendarDay?? {
    get { self[day: .dueDate] }
    set { self[day: .dueDate] = newValue }
  }

  /// A new day before which the task is not offered. `.some(nil)` clears it.
  public var deferDate: CalendarDay?? {
    get { self[day: .deferDate] }
    set { self[day: .deferDate] = newValue }
  }

  /// A new place in the manual order. `.some(nil)` takes the task out of it.
  public var rank: RankPosition?? {
    get { self[input: .rank].map { $0?.position } }
    set { self[input: .rank] = newValue.map { $0.map(FieldInput.position) } }
  }

  /// A new estimate. `.some(nil)` clears it.
  public var estimate: Double?? {
    get { self[input: .estimate].map { $0?.text.flatMap { Double($0) } } }
    set { self[input: .estimate] = newValue.map { $0.map { .text(String($0)) } } }
  }

  /// A new sprint: its name or id, or `current`. `.some(nil)` clears it.
  public var sprint: String?? {
    get { self[input: .sprint].map { $0?.text } }
    set { self[input: .sprint] = newValue.map { $0.map(FieldInput.text) } }
  }

  /// Adds a link to another task.
  public mutating func link(_ kind: TaskLink.Kind, _ task: some TaskNaming) {
    self[.links].added.append(.link(kind, task.taskReference))
  }

  /// Removes every link between the task and another, whichever of them holds it.
  public mutating func unlink(_ task: some TaskNaming) { self[.links].removed.append(.task(task.taskReference)) }

  private subscript(day field: TaskField) -> CalendarDay?? {
    get { self[input: field].map { $0?.text.flatMap { CalendarDay($0) } } }
    set { self[input: field] = newValue.map { $0.map { .text($0.description) } } }
  }
}

extension TaskQuery {
  /// The subtasks of any of these tasks.
  public var parents: [TaskReference] {
    get { self[.parent].compactMap(\.task) }
    set { self[.parent] = newValue.map(FieldInput.task) }
  }

  /// Tasks of any of these milestones. A name stands for the milestones of every project that have it.
  public var milestones: [MilestoneReference] {
    get { self[.milestone].compactMap(\.milestone) }
    set { self[.milestone] = newValue.map(FieldInput.milestone) }
  }
}
