import TransitCore
import TransitGit

/// What was finished in a range of the code's commits.
///
/// A commit that holds the tasks says itself which were done. For any other, its time decides, or its tag's. A task that
/// is done counts from the commit that says it closes it, even if it was marked later.
struct Releases {
  private let store: StoreRepository
  private let code: CodeRepository
  private let reader: StoreReader
  private let monitor: Monitor

  init(of store: StoreRepository, code: CodeRepository, reader: StoreReader, monitor: Monitor) {
    self.store = store
    self.code = code
    self.reader = reader
    self.monitor = monitor
  }

  func changelog(_ text: String?, matching query: TaskQuery) throws -> Changelog {
    let range = text.map(RevisionRange.init)
    let start = try range?.left ?? (query[.milestone].isEmpty ? latestTag() : nil)
    var finished = query
    finished.includesAll = true
    finished.order = .number
    let view = try reader.view()
    var tasks = try view.tasks(matching: finished)
    // A shared board has moved on from the commit that is checked out.
    let end = range?.right.flatMap { $0 == "HEAD" ? nil : $0 }
    tasks = try tasks.filter(end.map(wasDone(at:)) ?? { $0.status.category == .done })
    if let start { tasks.removeAll(where: try wasDone(at: start)) }
    return Changelog(start: start, end: range?.right, tasks: try withoutOtherRepositories(tasks, in: view, upTo: end))
  }

  /// A task of another repository counts here only if a commit here closes it.
  private func withoutOtherRepositories(_ tasks: [TaskSummary], in view: StoreView, upTo end: String?) throws
    -> [TaskSummary]
  {
    var others: [RecordID: String] = [:]
    for task in tasks {
      // The store's own repository may hold nothing but the plans for others, so there a project is not reason enough.
      let name =
        try code.isForeign
        ? view.repository(of: task) : view.source.task(withID: task.id)?.record.metadata[ClaimMark.repository]
      if let name, try !code.isMeant(by: name) { others[task.id] = name }
    }
    guard !others.isEmpty else { return tasks }
    let tip = try end.map { try code.git.existingCommit(named: $0, monitor: monitor) } ?? code.git.head()
    let closed = try tip.map(self.tasks(closedIn:)) ?? []
    let (kept, left) = (
      tasks.filter { others[$0.id] == nil || closed.has($0) }, tasks.filter { others[$0.id] != nil && !closed.has($0) }
    )
    if !left.isEmpty {
      let names = left.compactMap { others[$0.id]?.printable }.sortedSet.joined(separator: ", ")
      monitor.inform(
        "Left out \(left.count.counted("task")) of other repositories: \(names). To move one here, set its metadata git.repo to \(try code.name)."
      )
    }
    return kept
  }

  private func latestTag() throws -> String? {
    guard let head = try code.git.head() else { return nil }
    let tag = try code.git.latestTag(under: head)
    if tag == nil { monitor.warnIfShallow(try code.git.layout) }
    return tag
  }

  private func wasDone(at revision: String) throws -> (TaskSummary) -> Bool {
    let repository = try code.git
    let commit = try repository.existingCommit(named: revision, monitor: monitor)
    let objects = try repository.objects
    let closed = try tasks(closedIn: commit)
    func wasClosed(_ task: TaskSummary) -> Bool { task.status.category == .done && closed.has(task) }
    let role = try objects.role(of: Snapshot(of: commit, in: objects).store)
    if role == .store, code.isBesideStore || !store.kind.followsCode {
      let tasks = try objects.workflow(at: commit).applying {
        try CommitFiles(commit, in: objects, skip: monitor.report).summaries(.all)
      }
      let done = Set(tasks.filter { $0.status.category == .done }.map(\.id))
      return { done.contains($0.id) || wasClosed($0) }
    }
    let seconds = try repository.seconds(ofTag: revision) ?? objects.commit(commit).committer?.seconds ?? 0
    return { wasClosed($0) || ($0.status.category == .done && $0.endDate.seconds <= seconds) }
  }

  /// The tasks that a commit, or one before it, says that it closes.
  private func tasks(closedIn commit: ObjectID) throws -> Set<TaskReference> {
    let oldNames = try reader.files().oldNames()
    let commits = try code.git.commits(matching: Mentions.closingPattern(withOldNames: oldNames.keys), in: [commit])
    let mentions = commits.flatMap { Mentions.all(in: $0.message) { oldNames[$0] != nil } }.filter(\.closes)
    return Set(
      mentions.map { mention in
        guard case .oldName(let name) = mention.task.key, let ids = oldNames[name], ids.count == 1 else {
          return mention.task
        }
        return .id(ids[0])
      })
  }
}

extension Set<TaskReference> {
  fileprivate func has(_ task: TaskSummary) -> Bool {
    contains(.id(task.id)) || task.number.map { contains(.number($0)) } == true
  }
}
