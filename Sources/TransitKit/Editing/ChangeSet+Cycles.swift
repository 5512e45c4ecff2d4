import TransitCore

/// The rule that no task waits for itself, through blockers and parents together.
extension ChangeSet {
  /// Refuses a version of a task if a blocker or parent that an earlier version lacks closes a cycle.
  package func refuseCycles(in task: TaskRecord, since old: TaskRecord) throws {
    let newBlockers = task.blockedBy.filter { !old.blockedBy.contains($0) }
    let newParent = task.parentID == old.parentID ? nil : task.parentID
    // Only through a parent can anything wait for a task that is not there yet.
    let canBeAwaited = tasks[task.id] != nil || task.parentID != nil
    guard canBeAwaited, !newBlockers.isEmpty || newParent != nil else { return }
    if try isLoose(task) { return }
    let dependencies = dependencies(with: task)
    if let parent = newParent {
      let upward = try dependencies.chain(from: .start(parent), to: .start(task.id)).map { [task.id] + $0 }
      let cycle = try upward ?? dependencies.chain(from: .finish(task.id), to: .finish(parent)).map { $0 + [task.id] }
      if let cycle { throw try refusal(of: task, being: "be a subtask of", parent, in: cycle) }
    }
    for blocker in newBlockers where !isKnownToPass(task, blocker: blocker) {
      var met: Set<RecordID> = []
      if let chain = try dependencies.chain(from: .finish(blocker), to: .start(task.id), meeting: { met.insert($0) }) {
        throw try refusal(of: task, being: "wait for", blocker, in: [task.id] + chain)
      }
      if awaited.count >= 16 { awaited = [:] }
      awaited[blocker] = met.contains(task.id) ? nil : (met, tasks.touchCount)
    }
  }

  /// Whether the last search from a blocker still holds, and did not come by a task. Many tasks can then share one search.
  private func isKnownToPass(_ task: TaskRecord, blocker: RecordID) -> Bool {
    guard let (met, touches) = awaited[blocker] else { return false }
    let isApart = (tasks.touched(since: touches) + [task]).allSatisfy {
      !met.contains($0.id) && $0.parentID.map(met.contains) != true
    }
    if isApart { awaited[blocker]?.touches = tasks.touchCount }
    return isApart
  }

  /// Whether a task of a large transaction is known to have nothing that waits for it, and so to be in no cycle.
  ///
  /// That spares following a long chain from each of its tasks. For a few tasks, checking every file would cost more.
  private func isLoose(_ task: TaskRecord) throws -> Bool {
    guard tasks.all.count > 100, task.parentID == nil, !task.blockedBy.contains(task.id) else { return false }
    try files.checkAllFiles()
    guard try DraftedFiles(self).referrers(to: task.id).isEmpty else { return false }
    if tasks.draft(task.id)?.original != nil { reliesOnEveryFile = true }
    return true
  }

  /// The store as it would be with one version of a task.
  private func dependencies(with task: TaskRecord) -> Dependencies {
    Dependencies { [self] id in
      id == task.id ? task : try existingTask(id)
    } subtasks: { [self] id in
      let stored = try subtasksInFiles(of: id).filter { $0 != task.id && tasks[$0] == nil }
      let drafted = tasks.referrers(to: id).filter { $0.id != task.id } + [task]
      return stored + drafted.filter { $0.parentID == id }.map(\.id)
    }
  }

  private func subtasksInFiles(of id: RecordID) throws -> [RecordID] {
    let subtasks = try storedSubtasks[id] ?? files.referrers(to: id).filter { $0.parentID == id }.map(\.id)
    storedSubtasks[id] = subtasks
    return subtasks
  }

  private func refusal(of task: TaskRecord, being relation: String, _ other: RecordID, in cycle: [RecordID]) throws
    -> TransitError
  {
    func handle(_ id: RecordID) throws -> String {
      guard id != task.id else { return tasks[id] == nil ? "the new task" : task.handle }
      return try existingTask(id)?.handle ?? id.short
    }
    let subject = tasks[task.id] == nil ? "The new task" : task.handle
    let path = Dependencies.brief(try cycle.map(handle))
    return .invalid("\(subject) cannot \(relation) \(try handle(other)): that makes a cycle (\(path)).")
  }
}
