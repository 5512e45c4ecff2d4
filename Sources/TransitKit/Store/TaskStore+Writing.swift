import TransitSystem

extension TaskStore {
  /// Makes several changes as one commit. If `body` throws, nothing changes.
  ///
  /// Claims are won and new tasks are numbered with no lock held, because that can take a push. If someone else changes
  /// the store or the claims meanwhile, `body` runs again, so keep it free of other effects. A write
  /// or a sync through the store from inside `body` fails at once, with `repositoryBusy`. One on another thread waits
  /// its turn, so `body` must not wait for it.
  @discardableResult
  public func write<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    try write(body) { value, _ in value }
  }

  /// Runs `body` as ``write(_:)`` would, and throws its changes away. It takes no lock and uses no network.
  @discardableResult
  public func rehearse<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    try withParts { parts in
      try parts.transactor.showOutbox()
      return try parts.transactor.rehearse { try Transaction.lending($0, to: body) }
    }
  }

  /// Adds a task, as ``Transaction/addTask(_:type:in:details:)`` does, and returns it with its number.
  ///
  /// If the remote cannot be reached the task is saved without a number, and the next sync gives it one.
  @discardableResult
  public func addTask(
    _ name: String, type: TaskType? = nil, in project: ProjectReference? = nil, details: TaskEdit = TaskEdit()
  ) throws -> TaskRecord {
    try changeTask { try $0.addTask(name, type: type, in: project, details: details) }
  }

  /// Changes a task's fields, and returns the task.
  @discardableResult
  public func edit(_ task: some TaskNaming, _ edit: TaskEdit) throws -> TaskRecord {
    try changeTask {
      let id = try $0.task(task).id
      try $0.edit(id, edit)
      return id
    }
  }

  /// Gives a task a status, as ``Transaction/move(_:to:ifStatus:)`` does, and returns the task.
  @discardableResult
  public func move(_ task: some TaskNaming, to status: TaskStatus, ifStatus expected: TaskStatus? = nil) throws
    -> TaskRecord
  {
    try changeTask {
      let id = try $0.task(task).id
      try $0.move(id, to: status, ifStatus: expected)
      return id
    }
  }

  /// Adds a comment, by `author` or else by the store's actor.
  @discardableResult
  public func comment(on task: some TaskNaming, _ text: String, author: String? = nil) throws -> TaskComment {
    try write { try $0.comment(on: task, text, author: author) }
  }

  /// Adds a project, as ``Transaction/addProject(_:description:color:gitRepo:)`` does.
  @discardableResult
  public func addProject(_ name: String, description: String, color: ProjectColor? = nil, gitRepo: String? = nil) throws
    -> Project
  {
    try write { try $0.addProject(name, description: description, color: color, gitRepo: gitRepo) }
  }

  /// Writes, then hands over the finished transaction to read from. New tasks have their numbers there.
  package func write<Value, Output>(
    as purpose: Transactor.Purpose = .edit, _ body: (Transaction) throws -> Value,
    then report: (Value, Transaction) throws -> Output
  ) throws -> Output {
    try withParts(outbox: .takeAll) { parts in
      let outcome = try parts.transactor.run(as: purpose) { try Transaction.lending($0, to: body) }
      try parts.publishIfAsked()
      // The commit is made, so the caller must learn of it.
      return try Cancellation.ignoring { try Transaction.lending(outcome.changes) { try report(outcome.value, $0) } }
    }
  }

  private func changeTask(_ body: (Transaction) throws -> RecordID) throws -> TaskRecord {
    try write(body) { try $1.task($0) }
  }
}
