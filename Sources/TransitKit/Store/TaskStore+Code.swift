import TransitCore
import TransitSystem

/// What ties tasks to the code.
extension TaskStore {
  /// Runs a check of the code, and records on a task how that ended, with the hash of the code as it stood.
  ///
  /// - Parameters:
  ///   - task: What the check is for.
  ///   - command: What to call the check. It is only stored.
  ///   - run: Makes the check, and returns its exit status. No lock is held meanwhile.
  @discardableResult
  public func verify(_ task: some TaskNaming, command: String, running run: () throws -> Int) throws -> TaskRecord {
    let (record, before) = try withParts { parts in
      try parts.transactor.showOutbox()
      let states = CodeStates(of: parts.code, in: parts.store.surroundings)
      _ = try states.working()
      return (try parts.reader.view().stored(task.taskReference).record, states)
    }
    let status = try run()
    let verification = try withParts { parts in
      var verification = Verification(
        command: command, status: status, actor: try actor(), date: options.now(), code: try before.working().hash)
      let after = try CodeStates(of: parts.code, in: parts.store.surroundings).working()
      try Verifier(before).place(&verification, of: record, leaving: after)
      return verification
    }
    return try write {
      try $0.use { changes in
        var task = try changes.task(record.id)
        task.values[.verification] = .text(verification.line)
        task.losers[TaskField.verification.key] = nil
        changes.tasks.put(task)
      }
    } then: {
      try $1.task(record.id)
    }
  }

  /// The tasks behind a file of the code, the latest first.
  ///
  /// - Parameter place: `FILE`, `FILE:LINE` or `FILE:LINE-LINE`, from the root of the working tree.
  public func reasons(for place: String) throws -> [CodeReason] { try read { try $0.reasons(for: CodePlace(place)) } }

  /// Each `TODO(T-42)` and `FIXME(T-42)` in the tracked files.
  public func todos() throws -> [Todo] { try read { try $0.todos() } }
}
