import TransitCore
import TransitGit
import TransitReading
import TransitStorage

/// What was finished in a range of the code's commits.
///
/// A commit that holds the tasks says itself which were done. For any other, its time decides.
package struct Releases {
  private let store: StoreRepository
  private let code: CodeRepository
  private let reader: StoreReader
  private let monitor: Monitor

  package init(of store: StoreRepository, code: CodeRepository, reader: StoreReader, monitor: Monitor) {
    self.store = store
    self.code = code
    self.reader = reader
    self.monitor = monitor
  }

  package func changelog(_ text: String?, matching query: TaskQuery) throws -> Changelog {
    let range = text.map(RevisionRange.init)
    let start = try range?.left ?? (query[.milestone].isEmpty ? latestTag() : nil)
    var finished = query
    finished.statuses = [.done]
    finished.order = .number
    var tasks = try reader.view().tasks(matching: finished)
    // A shared board has moved on from the commit that is checked out.
    if let end = range?.right, end != "HEAD" { tasks = try tasks.filter(wasDone(at: end)) }
    if let start { tasks.removeAll(where: try wasDone(at: start)) }
    return Changelog(start: start, end: range?.right, tasks: tasks)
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
    let role = try objects.role(of: Snapshot(of: commit, in: objects).store)
    if role == .store, code.isBesideStore || store.location.isShared {
      let tasks = try CommitFiles(commit, in: objects, skip: monitor.report).summaries(.all)
      let done = Set(tasks.filter { $0.status == .done }.map(\.id))
      return { done.contains($0.id) }
    }
    let seconds = try objects.commit(commit).committer?.seconds ?? 0
    return { $0.endDate.seconds <= seconds }
  }
}
