import TransitCore
import TransitGit
import TransitReading
import TransitStorage

/// What some code commits are about, where the store is not beside the code: the tasks that they mention or close.
package struct BranchSummary {
  private let code: CodeRepository
  private let store: StoreRepository
  private let monitor: Monitor

  package init(of code: CodeRepository, store: StoreRepository, monitor: Monitor) {
    self.code = code
    self.store = store
    self.monitor = monitor
  }

  /// Whether a range is one of the code's. Otherwise it names commits of the store itself.
  package func covers(_ range: String?) throws -> Bool {
    guard !code.isBesideStore else { return false }
    guard let left = range.map({ RevisionRange($0).left }) else { return true }
    guard store.revision(left) == left else { return false }
    guard let commit = try code.git.commit(named: left) else { return try store.git.commit(named: left) == nil }
    guard store.location.isShared, let board = try store.objects.resolve("HEAD"), code.layout == store.location.host
    else { return true }
    return try store.git.mergeBases(commit, [board]).isEmpty
  }

  /// Without a range, the commits that the default branch lacks.
  package func diff(_ range: String?, in files: WorkingFiles) throws -> StoreDiff {
    let repository = try code.git
    let range = range.map(RevisionRange.init)
    let tip = try repository.existingCommit(named: range?.right ?? "HEAD", monitor: monitor)
    let others =
      try range.map { [try repository.existingCommit(named: $0.left, monitor: monitor)] } ?? otherDefaultTips()
    var commits: [Int: [HistoryEntry]] = [:]
    var closed: Set<Int> = []
    for commit in try repository.commits(matching: "T-[0-9]", in: [tip], notIn: others)
    where commit.changedNames != [StorePath.root] {
      let mentions = Mentions.all(in: commit.message)
      for number in Set(mentions.map(\.number)) { commits[number, default: []].append(HistoryEntry(commit)) }
      closed.formUnion(mentions.filter(\.closes).map(\.number))
    }
    let mentions = try commits.keys.sorted().flatMap { number in
      let tasks = try files.tasks(fitting: .number(number))
      if tasks.isEmpty { monitor.warn("A commit mentions T-\(number), which is not on the board.") }
      return tasks.map { StoreDiff.Mention($0.record, closes: closed.contains(number), commits: commits[number] ?? []) }
    }
    return StoreDiff(mentions: mentions)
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
}
