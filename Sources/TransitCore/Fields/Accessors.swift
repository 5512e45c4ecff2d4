// The typed face of each field: on a record, on a summary if lists need it, on an edit, and on a query if it filters.

extension TaskRecord {
  /// One line of at most 500 characters.
  public package(set) var name: String {
    get { values[.name].text ?? "" }
    set { values[.name] = FieldValue(newValue) }
  }

  /// Where the task stands.
  public package(set) var status: TaskStatus {
    get { TaskStatus(values[.status]) ?? workflow.start }
    set { values[.status] = workflow.nearest(to: newValue).value }
  }

  /// What kind of work it is.
  public package(set) var type: TaskType {
    get { TaskType(values[.type]) ?? workflow.usualType }
    set {
      values[.type] =
        (workflow.typeWords.word(stored: newValue.rawValue).map { workflow.types[$0.position] } ?? workflow.usualType)
        .value
    }
  }

  /// The project it belongs to.
  public package(set) var projectID: RecordID {
    get { values[.project].id ?? .zero }
    set { values[.project] = .id(newValue) }
  }

  /// How urgent it is, if anyone said.
  public var priority: Priority? { Priority(values[.priority]) }
  /// Who works on it, if anyone.
  public var assignee: String? { values[.assignee].text }
  /// Its labels, sorted.
  public var labels: [String] { values[.labels].texts }
  /// The tasks it waits for, sorted. It is blocked while any of them is active.
  public var blockedBy: [RecordID] { values[.blockedBy].ids }
  /// Free text, or nil if there is none.
  public var description: String? { values[.description].text }

  /// Free pairs, by convention under `git.`, `ci.` and `agent.`.
  public package(set) var metadata: [String: String] {
    get { values[.metadata].pairs }
    set { values[.metadata] = FieldValue(newValue) }
  }
}

extension TaskSummary {
  /// The task's name.
  public var name: String { values[.name].text ?? "" }
  /// Where the task stands.
  public var status: TaskStatus { TaskStatus(values[.status]) ?? workflow.start }
  /// What kind of work it is.
  public var type: TaskType { TaskType(values[.type]) ?? workflow.usualType }
  /// The project it belongs to.
  public var projectID: RecordID { values[.project].id ?? .zero }
  /// How urgent it is, if anyone said.
  public var priority: Priority? { Priority(values[.priority]) }
  /// Who works on it, if anyone.
  public var assignee: String? { values[.assignee].text }
  /// Its labels, sorted.
  public var labels: [String] { values[.labels].texts }
  /// The tasks it waits for, ended ones included.
  public var blockedBy: [RecordID] { values[.blockedBy].ids }
}

extension TaskEdit {
  /// A new name.
  public var name: String? {
    get { self[text: .name] }
    set { self[text: .name] = newValue }
  }

  /// A new status.
  public var status: TaskStatus? {
    get { self[word: .status] ?? nil }
    set { self[word: .status] = newValue.map(Optional.some) }
  }

  /// A new type.
  public var type: TaskType? {
    get { self[word: .type] ?? nil }
    set { self[word: .type] = newValue.map(Optional.some) }
  }

  /// A new priority. `.some(nil)` clears it.
  public var priority: Priority?? {
    get { self[word: .priority] }
    set { self[word: .priority] = newValue }
  }

  /// A new assignee. An empty one clears it.
  public var assignee: String? {
    get { self[text: .assignee] }
    set { self[text: .assignee] = newValue }
  }

  /// Whether to remove every label before adding any.
  public var clearsLabels: Bool {
    get { self[.labels].clears }
    set { self[.labels].clears = newValue }
  }

  /// Labels to add.
  public var addedLabels: [String] {
    get { self[.labels].added.compactMap(\.text) }
    set { self[.labels].added = newValue.map(FieldInput.text) }
  }

  /// Labels to remove.
  public var removedLabels: [String] {
    get { self[.labels].removed.compactMap(\.text) }
    set { self[.labels].removed = newValue.map(FieldInput.text) }
  }

  /// The project to move the task to.
  public var project: ProjectReference? {
    get { self[.project].added.last?.project }
    set { self[.project].added = newValue.map { [.project($0)] } ?? [] }
  }

  /// Whether to remove every blocker before adding any.
  public var clearsBlockers: Bool {
    get { self[.blockedBy].clears }
    set { self[.blockedBy].clears = newValue }
  }

  /// Tasks to wait for.
  public var addedBlockers: [TaskReference] {
    get { self[.blockedBy].added.compactMap(\.task) }
    set { self[.blockedBy].added = newValue.map(FieldInput.task) }
  }

  /// Tasks to stop waiting for.
  public var removedBlockers: [TaskReference] {
    get { self[.blockedBy].removed.compactMap(\.task) }
    set { self[.blockedBy].removed = newValue.map(FieldInput.task) }
  }

  /// A new description. An empty one clears it.
  public var description: String? {
    get { self[text: .description] }
    set { self[text: .description] = newValue }
  }

  /// Metadata to set.
  public var metadata: [String: String] {
    get { Dictionary(self[.metadata].added.compactMap(\.pair)) { _, last in last } }
    set { self[.metadata].added = newValue.sorted { $0.key < $1.key }.map(FieldInput.pair) }
  }

  /// Metadata keys to remove.
  public var removedMetadata: [String] {
    get { self[.metadata].removed.compactMap(\.text) }
    set { self[.metadata].removed = newValue.map(FieldInput.text) }
  }
}

extension TaskQuery {
  /// Tasks in any of these statuses. ``TaskStatus/first(_:)`` stands for all of a category here.
  public var statuses: [TaskStatus] {
    get {
      let workflow = Workflow.current
      return self[words: .status].flatMap { (given: TaskStatus) in
        given.word.isPlaceholder ? workflow.statuses(in: given.category) : [(try? workflow.status(for: given)) ?? given]
      }
    }
    set { self[words: .status] = newValue }
  }

  /// Tasks of any of these types.
  public var types: [TaskType] {
    get { self[words: .type] }
    set { self[words: .type] = newValue }
  }

  /// Tasks with any of these priorities.
  public var priorities: [Priority] {
    get { self[words: .priority] }
    set { self[words: .priority] = newValue }
  }

  /// Tasks assigned to any of these, without case. An empty name stands for nobody.
  public var assignees: [String] {
    get { self[texts: .assignee] }
    set { self[texts: .assignee] = newValue }
  }

  /// Tasks with any of these labels.
  public var labels: [String] {
    get { self[texts: .labels] }
    set { self[texts: .labels] = newValue }
  }

  /// Tasks in any of these projects.
  public var projects: [ProjectReference] {
    get { self[.project].compactMap(\.project) }
    set { self[.project] = newValue.map(FieldInput.project) }
  }
}
