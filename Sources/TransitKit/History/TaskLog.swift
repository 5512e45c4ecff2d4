import TransitGit

/// One commit in the history of a store or a task.
package struct HistoryEntry: Sendable {
  package let commit: String
  package let author: String
  package let date: Timestamp
  package let subject: String
  /// What it did to the tasks; nil for a code commit that only mentions one.
  package var diff: StoreDiff?
}

extension TaskStore {
  /// The commits that changed the store, or one task, newest first. For one task, also the code commits that mention it.
  package func log(of reference: TaskReference?, limit: Int?) throws -> [HistoryEntry] {
    try read { view in
      view.operation.warnIfShallow()
      guard let reference else { return try view.history(of: nil, limit: limit) }
      let task = try view.stored(reference)
      var entries = try view.history(of: task, limit: limit)
      for mention in try view.mentions(of: task.record) where !entries.contains(where: { $0.commit == mention.commit })
      {
        entries.insert(mention, at: entries.firstIndex { $0.date < mention.date } ?? entries.endIndex)
      }
      return Array(entries.prefix(limit ?? .max))
    }
  }
}

extension StoreView {
  /// What only history knows about a task. The task itself can be shown without git, so a failure is a warning.
  package func background(of task: TaskRecord) -> (abandonedFrom: TaskStatus?, commits: [HistoryEntry]) {
    do {
      return try translatingErrors { (try statusBeforeAbandoning(task), try mentions(of: task)) }
    } catch {
      operation.warn("Its history is left out. \(TransitError(wrapping: error).hint)")
      return (nil, [])
    }
  }

  private func statusBeforeAbandoning(_ task: TaskRecord) throws -> TaskStatus? {
    guard task.status == .abandoned, operation.store.layout != nil, let stored = try source.task(withID: task.id) else {
      return nil
    }
    // Usually the last commit is the one, and git can stop there.
    for limit in [1, nil] {
      let versions = try history(of: stored, limit: limit).flatMap { $0.diff?.tasks ?? [] }.flatMap {
        [$0.change?.new, $0.change?.old]
      }
      let earlier = versions.compactMap { $0?.task }.filter {
        $0.status != .abandoned && $0.lastStatusChangeDate <= task.lastStatusChangeDate
      }
      if let before = earlier.max(by: { $0.lastStatusChangeDate < $1.lastStatusChangeDate }) { return before.status }
    }
    return nil
  }

  /// The code commits on this branch that mention a task's number, newest first.
  fileprivate func mentions(of task: TaskRecord) throws -> [HistoryEntry] {
    guard let number = task.number, operation.store.layout != nil else { return [] }
    return try MentionIndex(operation).commits(mentioning: number)
  }

  func history(of task: Stored<TaskRecord>?, limit: Int?) throws -> [HistoryEntry] {
    guard let head = try operation.objects.resolve("HEAD") else { return [] }
    var paths =
      task.map { task in
        task.files.flatMap { [$0.path, String($0.path.dropLast(5)) + StorePath.commentsSuffix] }
      } ?? [StorePath.tasks, StorePath.projects]
    if let task, case let folder = StorePath.folder(forTask: task.record.id),
      !task.path.hasPrefix(folder) || !task.path.hasSuffix("-\(task.record.id.short).json")
    {
      // The file has been renamed. Its earlier name is not known, but its earlier folder is.
      paths.append(folder)
    }
    // A merge that settles no conflict is listed with no files, so it may take more commits than are wanted.
    var entries: [HistoryEntry] = []
    var skipped = 0
    var pageSize = limit.map { $0 == 1 ? 1 : min($0, 1 << 24) * 3 }
    while entries.count < limit ?? .max {
      let page = pageSize.map { ["-n", "\($0)", "--skip=\(skipped)"] } ?? []
      let log = try operation.repository.log(["--full-history", "--date-order"] + page + ["\(head)", "--"] + paths)
      for entry in log where entries.count < limit ?? .max {
        if let described = try describe(entry, about: task?.record.id) { entries.append(described) }
      }
      guard log.count == pageSize else { break }
      skipped += log.count
      pageSize = log.count * 8
    }
    return entries
  }

  /// Nil if the commit changed no record, or none of one task.
  private func describe(_ entry: LogEntry, about task: RecordID?) throws -> HistoryEntry? {
    let all = try operation.changes(
      in: entry.files.map { ($0.path, $0.old.first ?? nil, $0.new) }, reportingDamage: false)
    let changes = all.filter { task == nil || [$0.latest.id, $0.latest.comment?.taskID].contains(task) }
    let diff = try StoreDiff(changes) { id, kind in
      kind == .task ? try source.task(withID: id).map { .task($0.record) } : projects[id].map(AnyRecord.project)
    }
    guard !diff.isEmpty else { return nil }
    return HistoryEntry(
      commit: entry.commit.description, author: entry.author.name, date: Timestamp(seconds: entry.author.seconds),
      subject: entry.subject, diff: diff)
  }
}
