import TransitHistory

extension TaskStore {
  /// The commits that changed the store, newest first.
  public func log(limit: Int? = nil) throws -> [HistoryEntry] {
    try withParts { try $0.log.entries(about: nil, limit: limit) }
  }

  /// The commits that changed a task, and the code commits that mention it, newest first.
  public func log(of task: some TaskNaming, limit: Int? = nil) throws -> [HistoryEntry] {
    try withParts { try $0.log.entries(about: task.taskReference, limit: limit) }
  }

  /// What only history knows about a task. If git cannot tell, that is a notice and no error.
  public func background(of task: TaskRecord) throws -> TaskBackground { try withParts { $0.log.background(of: task) } }

  /// What changed in a range of commits.
  ///
  /// - Parameter range: `A`, `A..B` or `A...B`, as for `git diff`. Nil compares this branch with the point where it
  ///   left the default branch.
  public func diff(_ range: String? = nil) throws -> StoreDiff {
    try withParts { try Comparison(in: $0.store, monitor: $0.monitor).diff(range) }
  }

  /// Reverses the user's last change that has not been undone, as a new commit, and returns what it did.
  ///
  /// Undoing an add abandons the task. It fails with `preconditionFailed` if a field has changed since.
  @discardableResult
  public func undo() throws -> StoreDiff { try withParts { try Undo($0.transactor).run() } }

  /// What has ended since an instant, in some projects or in all, and how long it took.
  public func report(since: Timestamp, projects: [ProjectReference] = []) throws -> ProgressReport {
    try withParts { parts in
      parts.monitor.warnIfShallow(location.layout)
      return try Throughput(of: parts.store, view: parts.reader.view()).report(since: since, projects: projects)
    }
  }

  /// Moves to done the active tasks that a commit on the default branch says it closes, in one commit.
  ///
  /// A task whose status changed after that commit is left alone: someone has reopened it.
  @discardableResult
  public func closeMergedTasks() throws -> [TaskRecord] {
    try withParts { try MergedTasks(in: $0.code, transactor: $0.transactor).close() }
  }
}
