import TransitGit

extension TaskStore {
  /// The task that the code's current branch is for: the one that its name starts with, or that was claimed on it.
  public func taskOfCurrentBranch() throws -> TaskRecord { try read { try $0.taskOfCurrentBranch() } }

  /// Whether jj, and not Transit, commits the files that are beside the code.
  package var isKeptByJujutsu: Bool { get throws { try withParts { try $0.ofHost().store.isKeptByJujutsu } } }

  /// Checks out the branch for a task, which is made if need be, and runs a closure there. If that throws, it goes back.
  package func onBranch<Value>(for task: TaskRecord, _ body: (_ branch: String) throws -> Value) throws -> Value {
    let (name, isCurrent, isNew) = try withParts { parts in
      let repository = try parts.code.git
      let local = try repository.refs(under: ["refs/heads"]).map(\.name.shortRefName)
      // Git makes a branch from a remote's one of the same name.
      let remote = try repository.refs(under: ["refs/remotes"]).compactMap { $0.name.shortRefName.cut(at: "/")?.after }
      let existing = (local + remote).filter {
        TaskBranch.task(namedBy: $0)?.matches(id: task.id, number: task.number) == true
      }
      let current = try parts.code.branch
      let name = existing.first { $0 == current } ?? existing.first ?? TaskBranch.name(for: task)
      if name != current { try repository.switchBranch(to: name, creating: existing.isEmpty) }
      return (name, name == current, !local.contains(name))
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
