extension TaskStore {
  /// Makes several changes as one commit. If `body` throws, nothing changes.
  ///
  /// New tasks are numbered between `body` and the commit, with no lock held, because that can take a push. If
  /// another writer changes the store meanwhile, `body` runs a second time, so keep it free of other effects. It must
  /// not write through the store again: it would wait for itself.
  @discardableResult
  public func write<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    try operate { try $0.transact(body: body).value }
  }

  /// Adds a task, as ``Transaction/addTask(_:type:in:details:)`` does, and returns it with its number.
  ///
  /// If the remote cannot be reached the task is saved without a number, and the next sync gives it one.
  @discardableResult
  public func addTask(
    _ name: String, type: TaskType = .feature, in project: ProjectReference? = nil, details: TaskEdit = TaskEdit()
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

  /// Writes, then hands over the finished transaction, in which new tasks have their numbers.
  package func write<Value, Output>(
    _ body: (Transaction) throws -> Value, then report: (Value, Transaction) throws -> Output
  ) throws -> Output {
    try operate {
      let (value, transaction) = try $0.transact(body: body)
      return try report(value, transaction)
    }
  }

  private func changeTask(_ body: (Transaction) throws -> RecordID) throws -> TaskRecord {
    try write(body) { try $1.task($0) }
  }
}

extension Operation {
  func transact<Value>(commits: Bool? = nil, body: (Transaction) throws -> Value) throws -> (
    value: Value, transaction: Transaction
  ) {
    let ids = IDSupply(random: options.random)
    var transaction = Transaction(self, ids: ids)
    var (value, waiting, head) = try Writer.run(self, commits: commits) { writer in
      let value = try body(transaction)
      let waiting = transaction.newTasks
      if waiting.isEmpty { try writer.apply(transaction.fileChanges(), message: transaction.commitMessage) }
      return (value, waiting, waiting.isEmpty ? nil : try objects.resolve("HEAD"))
    }
    guard !waiting.isEmpty else { return (value, transaction) }

    var numbers: [RecordID: Int] = [:]
    var obstacle: NumberingObstacle?
    do {
      numbers = try Allocator(self, files: transaction.files).claim(waiting)
    } catch let error as NumberingObstacle {
      obstacle = error
    }
    try checkpoint("numbered")
    try Writer.run(self, commits: commits) { writer in
      if try objects.resolve("HEAD") != head || !transaction.isCurrent {
        transaction = Transaction(self, ids: ids)
        value = try body(transaction)
        waiting = transaction.newTasks
      }
      try transaction.assign(
        Dictionary(uniqueKeysWithValues: waiting.compactMap { task in numbers[task.id].map { (task.id, $0) } }))
      try writer.apply(transaction.fileChanges(), message: transaction.commitMessage)
    }
    if let obstacle { warn("Saved without a number: \(obstacle.reason) \(obstacle.wayOut)") }
    return (value, transaction)
  }
}
