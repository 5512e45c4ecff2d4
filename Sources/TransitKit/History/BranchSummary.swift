import TransitCore
import TransitGit

/// What some code commits are about, where the store is not beside the code: the tasks that they mention or close.
struct BranchSummary {
  private let code: CodeRepository
  private let store: StoreRepository
  private let monitor: Monitor

  init(of code: CodeRepository, store: StoreRepository, monitor: Monitor) {
    self.code = code
    self.store = store
    self.monitor = monitor
  }

  /// Whether a range is one of the code's. Otherwise it names commits of the store itself.
  func covers(_ range: String?) throws -> Bool {
    guard !code.isBesideStore else { return false }
    guard let left = range.map({ RevisionRange($0).left }) else { return true }
    guard store.kind.revision(left) == left else { return false }
    guard let commit = try code.git.commit(named: left) else { return try store.git.commit(named: left) == nil }
    guard !store.kind.followsCode, let board = try store.objects.resolve("HEAD"), code.layout == store.location.host
    else { return true }
    return try store.git.mergeBases(commit, [board]).isEmpty
  }

  /// Without a range, the commits that the default branch lacks.
  func diff(_ range: String?, in files: WorkingFiles, adding pending: [OutboxEntry]) throws -> StoreDiff {
    let repository = try code.git
    let range = range.map(RevisionRange.init)
    let tip = try repository.existingCommit(named: range?.right ?? "HEAD", monitor: monitor)
    let others =
      try range.map { [try repository.existingCommit(named: $0.left, monitor: monitor)] } ?? otherDefaultTips()
    let oldNames = try files.oldNames()
    let pattern = Mentions.pattern(withOldNames: oldNames.keys)
    var commits: [TaskReference: [HistoryEntry]] = [:]
    var closed: Set<TaskReference> = []
    for commit in try repository.commits(matching: pattern, in: [tip], notIn: others)
    where commit.changedNames != [StorePath.root] {
      let mentions = try Mentions.all(in: commit.message) { oldNames[$0]?.count == 1 }
        .map { (task: try usualName(of: $0.task, in: files), closes: $0.closes) }
      for task in Set(mentions.map(\.task)) { commits[task, default: []].append(HistoryEntry(commit)) }
      closed.formUnion(mentions.filter(\.closes).map(\.task))
    }
    let byNumber = commits.keys.sorted {
      ($0.description.count, $0.description) < ($1.description.count, $1.description)
    }
    let mentions = try byNumber.flatMap { name in
      let tasks = try files.tasks(fitting: name)
      if tasks.isEmpty { monitor.warn("A commit mentions \(name), which is not on the board.") }
      return tasks.map { StoreDiff.Mention($0.record, closes: closed.contains(name), commits: commits[name] ?? []) }
    }
    var diff = try outboxChanges(in: tip, notIn: others, over: files, adding: pending)
    diff.mentions = mentions
    return diff
  }

  /// What the entries that a branch carries would change.
  private func outboxChanges(
    in tip: ObjectID, notIn others: [ObjectID], over files: WorkingFiles, adding pending: [OutboxEntry]
  ) throws -> StoreDiff {
    let objects = try code.git.objects
    let known = Set(try others.flatMap { try objects.outboxFiles(in: $0).map(\.path) })
    let carried = try objects.outboxFiles(in: tip).filter { !known.contains($0.path) }
    let entries = try objects.outboxEntries(in: carried, skip: monitor.report).map(\.entry) + pending
    var diff = try StoreDiff(entries.recordChanges(after: [])) { id, kind in
      kind == .task ? try files.task(withID: id).map { .task($0.record) } : try files.directory().record(id)
    }
    let workflows = entries.compactMap(\.workflow)
    diff.noteWorkflow(from: workflows.first?.old, to: workflows.last?.new)
    return diff
  }

  /// The number that an old name stands for, so that mentions of either count together.
  private func usualName(of task: TaskReference, in files: WorkingFiles) throws -> TaskReference {
    guard case .oldName = task.key else { return task }
    return try files.tasks(fitting: task).first?.record.number.map(TaskReference.number) ?? task
  }

  /// On the default branch itself, what is of interest is what the remote does not have.
  private func otherDefaultTips() throws -> [ObjectID] {
    let current = try code.git.objects.currentBranch()
    let tips = try code.git.defaultBranchTips()
    let others = tips.filter { $0.name != current }
    return (others.isEmpty ? tips : others).map(\.id)
  }
}

extension HistoryEntry {
  init(_ commit: FoundCommit) {
    self.init(
      commit: commit.id.description, author: commit.author, date: Timestamp(seconds: commit.authorSeconds),
      subject: commit.message.lines[0])
  }

  init(_ commit: Commit) {
    self.init(
      commit: commit.id.description, author: commit.author?.name ?? "",
      date: Timestamp(seconds: commit.author?.seconds ?? 0), subject: commit.message.lines[0])
  }
}
