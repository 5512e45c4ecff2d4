import TransitCore
import TransitGit

/// Closes the tasks that a commit on the code's default branch says it closes.
struct MergedTasks {
  private let code: CodeRepository
  private let transactor: Transactor

  init(in code: CodeRepository, transactor: Transactor) {
    self.code = code
    self.transactor = transactor
  }

  private var monitor: Monitor { transactor.writer.monitor }

  /// Moves them to the workflow's status for merged work, in one commit. One that was reopened after its commit reached the default branch stays.
  func close(noting note: String?, dryRun: Bool) throws -> [TaskRecord] {
    monitor.warnIfShallow(code.layout)
    let oldNames = try transactor.context.reader.files().oldNames()
    let closers = try closers(oldNames: oldNames)
    let index = CommitIndex(.defaultBranch, of: try code.git, monitor: monitor)
    func close(in changes: ChangeSet) throws -> [TaskRecord] {
      // The commit has decided, whoever runs this.
      changes.isForced = true
      let view = try changes.view
      let target = view.workflow.onMerge
      var due: [TaskSummary] = []
      for task in TaskOrder.number.sorted(try changes.files.summaries(.active)) {
        let candidates = [task.number.flatMap { closers[.number($0)] }, closers[.id(task.id)]].flatMap { $0 ?? [] }
          .sorted { $0.committerSeconds > $1.committerSeconds }
        let isThere = task.status.category == target.category && task.status.word.position >= target.word.position
        guard !isThere, let latest = candidates.first else { continue }
        try index.prepare(forOldNames: oldNames.keys)
        guard let closer = try candidates.first(where: { try index.standingRevert(ofFix: $0.id.description) == nil })
        else {
          monitor.inform("Left \(task.handle) \(task.status.rawValue): its fix \(latest.id.short) was reverted.")
          continue
        }
        if try wasReopened(task, after: closer, in: changes.files) {
          monitor.inform(
            "Left \(task.handle) \(task.status.rawValue): its status changed after \(closer.id.short) closed it.")
        } else {
          due.append(task)
        }
      }
      func lacks(_ task: TaskSummary) throws -> [String] {
        changes.context.isForced ? [] : try view.unmetRequirements(of: target, by: changes.task(task))
      }
      var closed: [TaskRecord] = []
      // To close one can open another's gate.
      while let index = try due.firstIndex(where: { try lacks($0).isEmpty }) {
        let task = due.remove(at: index)
        try changes.move(task, to: target)
        if let note { _ = try changes.comment(on: task, note, author: nil) }
        closed.append(try changes.task(task))
      }
      for task in due {
        monitor.warnOnce("\(target.refusal(of: task.handle + " is merged, but", lacking: try lacks(task)) ?? "").")
      }
      return closed
    }
    return try dryRun ? transactor.rehearse(close) : transactor.run(close).value
  }

  /// Its tip as the remote has it, if it does. A commit that is not pushed may never be merged.
  private func defaultBranch() throws -> [ObjectID] { try code.git.defaultBranchTips().prefix(1).map(\.id) }

  /// The commits that close each task, newest first: by its number, or by its id if the commit used an old name.
  private func closers(oldNames: [String: [RecordID]]) throws -> [TaskReference: [FoundCommit]] {
    let tips = try defaultBranch()
    let pattern = Mentions.closingPattern(withOldNames: oldNames.keys)
    var closers: [TaskReference: [FoundCommit]] = [:]
    var shared: Set<String> = []
    for commit in try code.git.commits(matching: pattern, in: tips) {
      for mention in Mentions.all(in: commit.message, isOldName: { oldNames[$0] != nil }) where mention.closes {
        guard case .oldName(let name) = mention.task.key, let ids = oldNames[name] else {
          closers[mention.task, default: []].append(commit)
          continue
        }
        if ids.count == 1 { closers[.id(ids[0]), default: []].append(commit) } else { shared.insert(name) }
      }
    }
    for name in shared.sorted() {
      monitor.warn(
        "A commit closes \(name), which is the old name of several tasks. None was closed; close it by its number.")
    }
    return closers
  }

  /// A handover is part of finishing, so it reopens only a task that had been closed. Any other status does if it came later.
  private func wasReopened(_ task: TaskSummary, after closer: FoundCommit, in files: WorkingFiles) throws -> Bool {
    guard task.lastStatusChangeDate.seconds >= closer.committerSeconds else { return false }
    let objects = try code.git.objects
    let arrivals = try defaultBranch().compactMap { try code.git.arrival(of: closer.id, in: $0) }.map(
      objects.commit)
    let arrival = arrivals.min { $0.committer?.seconds ?? 0 < $1.committer?.seconds ?? 0 }
    let arrived = arrival?.committer?.seconds ?? closer.committerSeconds
    let then =
      code.isBesideStore
      ? try objects.find(task.id, .task, in: Snapshot(of: arrival?.id, in: objects).store)?.task : nil
    guard then?.lastStatusChangeDate != task.lastStatusChangeDate, task.lastStatusChangeDate.seconds >= arrived else {
      return false
    }
    let earlier = try statuses(of: task, in: files).filter { $0.date < task.lastStatusChangeDate }
    let target = Workflow.current.onMerge
    if earlier.contains(where: {
      ($0.status.isTerminal || $0.status == target) && $0.date.seconds >= closer.committerSeconds
    }) {
      return true
    }
    if task.status.category == .review {
      return earlier.contains { $0.status.category != .review && $0.date.seconds > arrived }
    }
    // Commits are dated to the second. Within that, only a step back from a handover is known to have come after.
    let previous = earlier.max { $0.date < $1.date }?.status
    return then != nil || task.lastStatusChangeDate.seconds > arrived || previous?.category == .review
  }

  private func statuses(of task: TaskSummary, in files: WorkingFiles) throws -> [(status: TaskStatus, date: Timestamp)]
  {
    let store = transactor.context.store
    guard let head = try store.objects.resolve("HEAD"), let path = try files.task(withID: task.id)?.path else {
      return []
    }
    let versions = try store.git.log(LogQuery(from: [head], paths: [path])).flatMap(\.files)
    return try versions.compactMap { try store.objects.record(at: path, in: $0.new)?.task }.map {
      ($0.status, $0.lastStatusChangeDate)
    }
  }
}
