extension TaskStore {
  /// The commits that changed the store, newest first.
  public func log(limit: Int? = nil) throws -> [HistoryEntry] {
    try log(matching: LogFilter { $0.limit = limit })
  }

  /// Some of the commits that changed the store, newest first.
  public func log(matching filter: LogFilter) throws -> [HistoryEntry] {
    try reading { try $0.log.entries(about: nil, matching: filter) }
  }

  /// The commits that changed a task, and the code commits that mention it, newest first.
  public func log(of task: some TaskNaming, limit: Int? = nil) throws -> [HistoryEntry] {
    try log(of: task, matching: LogFilter { $0.limit = limit })
  }

  /// Some of the commits that changed or mention a task, newest first.
  public func log(of task: some TaskNaming, matching filter: LogFilter) throws -> [HistoryEntry] {
    try reading { try $0.log.entries(about: task.taskReference, matching: filter) }
  }

  /// The tasks that were finished in a range of the code's commits.
  ///
  /// - Parameters:
  ///   - range: `A..B`, or `A` for all since. Nil is all since the latest tag, unless the query has a milestone.
  ///   - query: Which tasks count.
  public func changelog(_ range: String? = nil, matching query: TaskQuery = .all) throws -> Changelog {
    try reading { parts in
      try Releases(of: parts.store, code: parts.code, reader: parts.reader, monitor: parts.monitor).changelog(
        range, matching: query)
    }
  }

  /// What only history knows about a task. If git cannot tell, that is a notice and no error.
  public func background(of task: TaskRecord) throws -> TaskBackground { try withParts { $0.log.background(of: task) } }

  /// What changed in a range of commits. Where the store is not beside the code, a range of the code's commits gives
  /// the tasks that those mention.
  ///
  /// - Parameter range: `A`, `A..B` or `A...B`, as for `git diff`. Nil compares this branch with the point where it
  ///   left the default branch.
  public func diff(_ range: String? = nil) throws -> StoreDiff {
    try reading { parts in
      let summary = BranchSummary(of: parts.code, store: parts.store, monitor: parts.monitor)
      let pending = range.flatMap { RevisionRange($0).right } == nil ? parts.reader.overlay.entries : []
      var diff =
        try summary.covers(range)
        ? summary.diff(range, in: parts.reader.files(), adding: pending)
        : Comparison(in: parts.store, monitor: parts.monitor).diff(range, adding: pending)
      if case let tasks = (diff.tasks.map(\.task) + diff.mentions.map(\.task)).filter({ $0.verification != nil }),
        !tasks.isEmpty
      {
        let view = try parts.reader.view()
        for task in tasks { diff.verified[task.id] = try view.verified(task) }
      }
      return diff
    }
  }

  /// Reverses the user's last change that has not been undone, as a new commit, and returns what it did.
  ///
  /// Undoing an add abandons the task. It fails with `preconditionFailed` if a field has changed since.
  @discardableResult
  public func undo() throws -> StoreDiff { try undo(expecting: nil) }

  /// The same, but only if the last change is still the one with a mark.
  package func undo(expecting mark: String?) throws -> StoreDiff {
    try withParts { parts in
      guard !parts.store.isSandboxed else { throw TransitError.sandboxed("undo a change") }
      return try Undo(parts.transactor).run(expecting: mark)
    }
  }

  package func latestCommit() throws -> String? { try withParts { try $0.store.objects.resolve("HEAD")?.description } }

  /// The mark by which the caller's latest change since a commit can be undone; nil if there is none.
  package func markOfChange(since commit: String?) throws -> String? {
    try withParts { try Undo($0.transactor).markOfChange(since: commit) }
  }

  /// What has ended since an instant, in some projects or milestones or in all, and how long it took.
  public func report(since: Timestamp, projects: [ProjectReference] = [], milestones: [MilestoneReference] = []) throws
    -> ProgressReport
  {
    try reading { parts in
      try parts.store.warnIfCutShort(parts.monitor)
      return try Throughput(of: parts.store, view: parts.reader.view()).report(
        since: since, projects: projects, milestones: milestones)
    }
  }

  /// Moves to done the active tasks that a commit on the default branch says it closes, in one commit.
  ///
  /// A task that was reopened after that commit reached the branch is left alone. Handing it over is no reopening.
  ///
  /// - Parameters:
  ///   - note: A comment to leave on each.
  ///   - dryRun: Whether to only say which those are, as far as the clone knows.
  @discardableResult
  public func closeMergedTasks(noting note: String? = nil, dryRun: Bool = false) throws -> [TaskRecord] {
    try withParts(outbox: dryRun ? .takeUncommitted : .takeAll) { parts in
      // The board may have been handed a reopening since it was last refreshed.
      if dryRun { parts.freshen() } else if !parts.store.kind.followsCode { try parts.claimExchange.settle() }
      return try MergedTasks(in: parts.code, transactor: parts.transactor).close(noting: note, dryRun: dryRun)
    }
  }
}
