/// Changes that become one commit, or none if anything throws. Get one from ``TaskStore/write(_:)``.
///
/// A transaction sees its own changes. It is valid only inside the closure that receives it: afterwards every call
/// fails with `preconditionFailed`.
public final class Transaction {
  private var changes: ChangeSet?

  private init(_ changes: ChangeSet) { self.changes = changes }

  static func lending<Value>(_ changes: ChangeSet, to body: (Transaction) throws -> Value) rethrows -> Value {
    let transaction = Transaction(changes)
    defer { transaction.changes = nil }
    return try body(transaction)
  }

  func use<Value>(_ body: (ChangeSet) throws -> Value) throws -> Value {
    guard let changes else {
      throw TransitError(
        .preconditionFailed,
        "This transaction ended when its closure returned, so nothing more can be read or saved through it. "
          + "Start another write.")
    }
    return try translatingErrors { try body(changes) }
  }
}

// MARK: Reading

extension Transaction {
  /// A task as it is now, with this transaction's changes. A task added here has no number yet.
  public func task(_ task: some TaskNaming) throws -> TaskRecord { try use { try $0.task(task) } }

  /// The tasks that match a query, with this transaction's changes.
  public func tasks(matching query: TaskQuery = TaskQuery()) throws -> [TaskSummary] {
    try use { try $0.view.tasks(matching: query) }
  }

  /// A task with its comments and its blockers, with this transaction's changes.
  public func detail(of task: some TaskNaming) throws -> TaskDetail {
    try use { try $0.view.detail(of: task.taskReference) }
  }

  /// Every project, archived ones included, by name.
  public func projects() throws -> [Project] { try use { try $0.projects.all } }

  /// The project for a task that names none: the configured one, the only one, or the one about this repository.
  ///
  /// - Parameter folder: Where the user is, which can be another repository than the store's.
  public func defaultProject(workingIn folder: String? = nil) throws -> ProjectReference {
    try use { try $0.defaultProject(workingIn: folder) }
  }

  /// Whether this transaction has changed a task's fields.
  public func hasChanged(_ id: RecordID) throws -> Bool { try use { $0.hasChanged(id) } }

  /// Whether this transaction has changed the fields of any task or project.
  package func hasChanges() throws -> Bool {
    try use { !$0.tasks.changed.isEmpty || !$0.projectDrafts.changed.isEmpty }
  }

  /// The project that this transaction has added because the store had none.
  package func firstProject() throws -> Project? { try use { $0.firstProject } }

  package var guest: Guest? { get throws { try use { $0.context.guest } } }

  /// The store with this transaction's changes.
  package var view: StoreView { get throws { try use { try $0.view } } }
}

// MARK: Tasks

extension Transaction {
  /// Adds a task, by default in the workflow's first status, and returns its id. It gets its number when the transaction ends.
  ///
  /// - Parameters:
  ///   - name: One line of at most 500 characters.
  ///   - type: What kind of work it is.
  ///   - project: Its project. Nil means that of its parent or its milestone, or else the only one, or the one that
  ///     git config `transit.project` names. For a store that may have none, see ``addFirstProjectIfNeeded()``.
  ///   - details: Any other fields.
  @discardableResult
  public func addTask(
    _ name: String, type: TaskType? = nil, in project: ProjectReference? = nil, details: TaskEdit = TaskEdit()
  ) throws -> RecordID {
    try use { try $0.addTask(name, type: type, in: project, details: details) }
  }

  /// Adds a task for a user who is in some folder, which may decide its project. A store without projects gets one.
  package func addTask(_ name: String, details: TaskEdit, workingIn folder: String?) throws -> RecordID {
    try use { changes in
      if details.project == nil { try changes.addFirstProjectIfNeeded(workingIn: folder) }
      return try changes.addTask(name, type: nil, in: nil, details: details, workingIn: folder)
    }
  }

  /// Changes a task's fields. A change that changes nothing touches no date and makes no commit.
  public func edit(_ task: some TaskNaming, _ edit: TaskEdit) throws { try use { try $0.edit(task, edit) } }

  /// Gives a task a status, and returns the one that it had.
  ///
  /// - Parameters:
  ///   - task: The task to move.
  ///   - status: Its new status.
  ///   - expected: A status that the task must be in, or the move fails with `preconditionFailed`.
  @discardableResult
  public func move(_ task: some TaskNaming, to status: TaskStatus, ifStatus expected: TaskStatus? = nil) throws
    -> TaskStatus
  {
    try use { try $0.move(task, to: status, ifStatus: expected) }
  }

  /// Takes an abandoned task back to where new tasks start, and refuses any other.
  public func restore(_ task: some TaskNaming) throws { try use { try $0.restore(task) } }

  /// Adds a comment, by `author` or else by the store's actor.
  @discardableResult
  public func comment(on task: some TaskNaming, _ text: String, author: String? = nil) throws -> TaskComment {
    try use { try $0.comment(on: task, text, author: author) }
  }

  /// Gives a comment another text. `id` is its id, or 8 or more leading characters of that.
  public func editComment(_ id: String, on task: some TaskNaming, to text: String) throws {
    try use { try $0.editComment(id, on: task, to: text) }
  }

  /// Deletes a comment. No merge brings it back, though its text stays in the history.
  public func deleteComment(_ id: String, on task: some TaskNaming) throws {
    try use { try $0.deleteComment(id, on: task) }
  }

  /// Attaches a file of at most 10 MiB. If the task has another file of that name, this one gets a number.
  @discardableResult
  public func attach(_ content: [UInt8], named name: String, to task: some TaskNaming) throws -> Attachment {
    try use { try $0.attach(content, named: name, to: task) }
  }

  /// Takes an attachment off a task.
  public func removeAttachment(named name: String, from task: some TaskNaming) throws {
    try use { try $0.removeAttachment(named: name, from: task) }
  }

  /// Abandons a duplicate, and gives its subtasks, dependants, labels and attachments to another task.
  public func merge(_ duplicate: some TaskNaming, into original: some TaskNaming) throws {
    try use { try $0.merge(duplicate: duplicate, into: original) }
  }
}

// MARK: Projects

extension Transaction {
  /// Adds a project. A name that is taken is refused. Without a colour it gets an unused one from the palette.
  @discardableResult
  public func addProject(_ name: String, description: String, color: ProjectColor? = nil, gitRepo: String? = nil) throws
    -> Project
  {
    try use { try $0.addProject(name, description: description, color: color, gitRepo: gitRepo) }
  }

  /// Adds a project that is named for the repository, as `transit add` does, and returns it. It does nothing and returns
  /// nil if the store has a project, or git config `transit.project` names one.
  ///
  /// Clones of one remote make the same project, so their changes merge.
  @discardableResult
  public func addFirstProjectIfNeeded() throws -> Project? {
    try use { changes in
      guard changes.firstProject == nil else { return nil }
      try changes.addFirstProjectIfNeeded(workingIn: nil)
      return changes.firstProject
    }
  }

  /// Changes a project's fields, or archives it.
  @discardableResult
  public func editProject(_ project: ProjectReference, _ edit: ProjectEdit) throws -> Project {
    try use { try $0.editProject(project, edit) }
  }
}
