import TransitCore

/// The rules for adding and changing tasks.
extension ChangeSet {
  /// - Parameters:
  ///   - name: Its name.
  ///   - type: What kind of work it is.
  ///   - project: Nil takes the one that the details name or imply, and else the default.
  ///   - details: Its other fields.
  ///   - folder: Where the user is, for the default project.
  package func addTask(
    _ name: String, type: TaskType?, in project: ProjectReference?, details: TaskEdit, workingIn folder: String? = nil
  ) throws -> RecordID {
    let name = try Limits.line(name, as: "name")
    let parent = try (details.parent ?? nil).map { try task($0) }
    let named = project ?? details.project ?? parent.map { .id($0.projectID) }
    let projectID = try openProject(named ?? impliedProject(of: details.milestone ?? nil, workingIn: folder)).id
    let (id, date) = newIdentity()
    let workflow = Workflow.current
    let kind = try type.map { TaskType(word: try workflow.typeWords.word(for: $0.word)) } ?? workflow.usualType
    var blank = TaskRecord(id: id, name: name, type: kind, projectID: projectID, creationDate: date)
    if let parent { try inheritMilestone(of: parent, in: &blank, details: details) }
    var new = try edited(blank, by: details)
    try noteRepository(of: &new, after: blank.status)
    noteMove(of: new, from: nil)
    try put(new)
    return id
  }

  package func edit(_ task: some TaskNaming, _ edit: TaskEdit) throws {
    let old = try self.task(task)
    var new = try edited(old, by: edit)
    if edit.gives(.status) || edit.gives(.assignee) { assignments[old.id] = (callsActor, isForced) }
    if !edit.gives(.assignee) { try freeIfSentBack(&new, from: old) }
    try noteStatus(of: &new, after: old.status)
    try put(new)
  }

  /// Returns the status that the task had.
  @discardableResult
  package func move(_ task: some TaskNaming, to status: TaskStatus, ifStatus expected: TaskStatus? = nil) throws
    -> TaskStatus
  {
    try Workflow.current.verify()
    let status = try Workflow.current.status(for: status)
    let expected = try expected.map(Workflow.current.status(for:))
    var task = try self.task(task)
    let previous = task.status
    if let expected, expected != previous {
      throw TransitError(
        .preconditionFailed, "\(task.handle) is \(previous.rawValue), not \(expected.rawValue), so nothing was changed."
      )
    }
    let old = task
    assignments[task.id] = (callsActor, isForced)
    task.move(to: status, at: now)
    task.losers[TaskField.status.key] = nil
    try freeIfSentBack(&task, from: old)
    try noteStatus(of: &task, after: previous)
    tasks.put(task)
    return previous
  }

  package func restore(_ task: some TaskNaming) throws {
    let task = try self.task(task)
    guard task.status.category == .abandoned else {
      throw TransitError(
        .preconditionFailed,
        advising: "\(task.handle) is \(task.status.rawValue), and only an abandoned task can be restored. "
          + "To give it another status, \(step: .moveTask, task.handle)")
    }
    try move(task, to: .first(.backlog))
  }

  private func noteStatus(of task: inout TaskRecord, after previous: TaskStatus) throws {
    try noteRepository(of: &task, after: previous)
    noteEnding(of: task, after: previous)
    noteMove(of: task, from: previous)
  }

  /// Work that is finished with no claim to say where it was done, was done where it is finished.
  private func noteRepository(of task: inout TaskRecord, after previous: TaskStatus) throws {
    guard !task.hasClaimMark, task.status != previous else { return }
    if previous.category == .done { task.metadata[ClaimMark.repository] = nil }
    guard context.code.isForeign, task.status.category == .done, task.metadata[ClaimMark.repository] == nil else {
      return
    }
    task.metadata[ClaimMark.repository] = try projects[task.projectID]?.repositoryName ?? context.code.name
  }

  private func edited(_ old: TaskRecord, by edit: TaskEdit) throws -> TaskRecord {
    var task = old
    try task.workflow.verify()
    try edit.checkingOwnFields(of: task.workflow, today: now.localDay).applyValues(
      to: &task, at: now, today: now.localDay)
    for field in edit.fields where field.kind.isReference {
      task.values[field] = try references(in: field, of: task, after: edit[field])
    }
    if let position = edit.rank ?? nil { task.values[.rank] = .text(try rank(of: task, at: position)) }
    if task.projectID != old.projectID { try leaveForeignMilestone(&task) }
    try noteLeavingSprint(&task, since: old)
    try refuseCycles(in: task, since: old)
    try noteParent(of: task, since: old)
    return task
  }
}
