extension Transaction {
  /// Adds a task in status `idea`, and returns its id. It gets its number when the transaction ends.
  ///
  /// - Parameters:
  ///   - name: One line of at most 500 characters.
  ///   - type: What kind of work it is.
  ///   - project: Its project. Nil means the only one, or the one that git config `transit.project` names.
  ///   - details: Any other fields, except a status.
  @discardableResult
  public func addTask(
    _ name: String, type: TaskType = .feature, in project: ProjectReference? = nil, details: TaskEdit = TaskEdit()
  ) throws -> RecordID {
    guard details.status ?? .idea == .idea else {
      throw TransitError.invalid("A new task starts in idea. Add it, then move it.")
    }
    let name = try Limits.line(name, as: "name")
    let projectID = try translatingErrors { try openProject(project ?? details.project ?? defaultProject()).id }
    let (id, date) = newIdentity()
    tasks.put(
      try edited(TaskRecord(id: id, name: name, type: type, projectID: projectID, creationDate: date), by: details))
    return id
  }

  /// Changes a task's fields. A change that changes nothing touches no date and makes no commit.
  public func edit(_ task: some TaskNaming, _ edit: TaskEdit) throws {
    tasks.put(try edited(self.task(task), by: edit))
  }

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
    var task = try self.task(task)
    let previous = task.status
    if let expected, expected != previous {
      throw TransitError(
        .preconditionFailed, "\(task.handle) is \(previous.rawValue), not \(expected.rawValue), so nothing was changed."
      )
    }
    task.move(to: status, at: now)
    tasks.put(task)
    return previous
  }

  /// Takes an abandoned task back to `idea`, and refuses any other.
  public func restore(_ task: some TaskNaming) throws {
    let task = try self.task(task)
    guard task.status == .abandoned else {
      throw TransitError(
        .preconditionFailed,
        "\(task.handle) is \(task.status.rawValue), and only an abandoned task can be restored. "
          + "To give it another status, run: transit move \(task.handle) STATUS")
    }
    try move(task, to: .idea)
  }

  /// Adds a comment, by `author` or else by the store's actor.
  @discardableResult
  public func comment(on task: some TaskNaming, _ text: String, author: String? = nil) throws -> TaskComment {
    guard !text.trimmed.isEmpty else { throw TransitError.invalid("The comment is empty. Give it some text.") }
    let taskID = try self.task(task).id
    let author = try translatingErrors { try Limits.line(author ?? operation.actor, as: "author") }
    let (id, date) = newIdentity()
    let comment = TaskComment(
      id: id, taskID: taskID, author: author, creationDate: date, text: try Limits.text(text, as: "comment"))
    comments.put(comment)
    return comment
  }

  private func edited(_ task: TaskRecord, by edit: TaskEdit) throws -> TaskRecord {
    var task = task
    try edit.applyValues(to: &task, at: now)
    if let project = edit.project, try projects.find(project).id != task.projectID {
      task.projectID = try openProject(project).id
    }
    var blockers = Set(edit.clearsBlockers ? [] : task.blockedBy)
    for reference in edit.removedBlockers {
      // A blocker whose task is gone can still be removed by its id.
      let named = blockers.filter { reference.matches(id: $0, number: nil) }
      blockers.subtract(named.isEmpty ? [try self.task(reference).id] : named)
    }
    for reference in edit.addedBlockers {
      let blocker = try self.task(reference)
      if !task.blockedBy.contains(blocker.id) { try refuseCycle(from: task, through: blocker) }
      blockers.insert(blocker.id)
    }
    task.blockedBy = blockers.sorted()
    return task
  }

  func refuseCycle(from task: TaskRecord, through blocker: TaskRecord) throws {
    var reachedFrom: [RecordID: TaskRecord] = [:]
    var frontier = [blocker]
    while let current = frontier.popLast() {
      if current.id == task.id {
        let chain = sequence(first: current) { $0.id == blocker.id ? nil : reachedFrom[$0.id] }.reversed()
        let cycle = ([task] + chain).map(\.handle).joined(separator: " → ")
        throw TransitError.invalid("\(task.handle) cannot wait for \(blocker.handle): that makes a cycle (\(cycle)).")
      }
      for id in current.blockedBy where reachedFrom[id] == nil && id != blocker.id {
        reachedFrom[id] = current
        if let next = try translatingErrors({ try existingTask(id) }) { frontier.append(next) }
      }
    }
  }
}
