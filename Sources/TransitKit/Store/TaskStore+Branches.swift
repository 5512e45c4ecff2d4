import TransitGit

extension TaskStore {
  /// The task that the code's current branch is for: the one that its name starts with, or that was claimed on it.
  public func taskOfCurrentBranch() throws -> TaskRecord { try read { try $0.taskOfCurrentBranch() } }

  /// Whether jj, and not Transit, commits the files that are beside the code.
  package var isKeptByJujutsu: Bool { get throws { try withParts { try $0.ofHost().store.isKeptByJujutsu } } }

  /// Checks out the branch for a task, which is made if need be, and runs a closure there. If that throws, it goes back.
  package func onBranch<Value>(for task: TaskRecord, _ body: (_ branch: String) throws -> Value) throws -> Value {
    let (name, isCurrent, isNew) = try withParts { parts in
      let branch = try parts.code.branch(for: task)
      let isCurrent = try branch.name == parts.code.branch
      if !isCurrent { try parts.code.git.switchBranch(to: branch.name, creating: !branch.exists) }
      return (branch.name, isCurrent, !branch.isLocal)
    }
    do {
      return try body(name)
    } catch {
      // The first failure is the one to report.
      if !isCurrent { try? withParts { try $0.code.git.switchBack(deleting: isNew ? name : nil) } }
      throw error
    }
  }
}
