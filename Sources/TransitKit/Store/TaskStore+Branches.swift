import TransitGit

extension TaskStore {
  /// The task that the code's current branch is for: the one that its name starts with, or that was claimed on it.
  public func taskOfCurrentBranch() throws -> TaskRecord {
    try withParts { parts in
      guard let branch = try parts.code.branch else {
        throw TransitError(
          .taskNotFound, "HEAD is detached, so there is no branch to name a task. Name it by its number.")
      }
      let view = try parts.reader.view()
      if let named = TaskBranch.task(namedBy: branch), let task = try view.source.tasks(fitting: named).first {
        return try view.stored(.id(task.record.id)).record
      }
      let claimed = try view.tasks(
        matching: TaskQuery {
          $0.includesAll = true
          $0.metadata = [ClaimMark.branch: [branch]]
          $0.order = .number
        })
      let active = claimed.filter { !$0.status.isTerminal }
      let fitting = active.isEmpty ? claimed : active
      guard let only = fitting.first else {
        throw TransitError(.taskNotFound, "No task was started on the branch \(branch.quoted). Name one by its number.")
      }
      guard fitting.count == 1 else {
        let handles = fitting.prefix(12).map(\.handle).joined(separator: ", ")
        throw TransitError(
          .ambiguousTask, "\(fitting.count) tasks were started on \(branch.quoted): \(handles). Name one by its number."
        )
      }
      return try view.stored(.id(only.id)).record
    }
  }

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

/// The names of branches that are for one task: `t-42-fix-login`, after any folder.
private enum TaskBranch {
  static func name(for task: TaskRecord) -> String {
    "t-\(task.number.map(String.init) ?? task.id.short)-\(StorePath.slug(task.name, fallback: "task"))"
  }

  static func task(namedBy branch: String) -> TaskReference? {
    let rest = branch.pieces(separatedBy: "/").last?.lowercased().removingPrefix("t-")
    return rest?.pieces(separatedBy: "-").first.flatMap { try? TaskReference(parsing: $0) }
  }
}
