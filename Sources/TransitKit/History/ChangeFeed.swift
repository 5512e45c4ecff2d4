import TransitCore
import TransitGit

/// Gives each commit that changes a store once, as it is made or fetched.
///
/// A commit comes after all that it builds on. So whoever starts again from the last one that they handled misses none.
package struct ChangeFeed {
  private var tips: [ObjectID]
  /// The commits that have been given and then left the branch. A sync makes those again on top of what it fetches.
  private var awaitedCopies: [UInt64: Int] = [:]
  private let query: TaskQuery?

  /// The commit up to which all has been given.
  package var position: String? { tips.last?.description }

  init(since revision: String?, matching query: TaskQuery?, with parts: Parts) throws {
    let repository = try parts.store.git
    let start = try revision.map {
      try repository.existingCommit(named: parts.store.kind.revision($0), monitor: parts.monitor)
    }
    tips = try (start ?? repository.objects.resolve("HEAD")).map { [$0] } ?? []
    self.query = query
    _ = try query.map { try parts.reader.view().unordered($0, among: []) }
  }

  /// Oldest first.
  mutating func next(with parts: Parts) throws -> [HistoryEntry] {
    let repository = try parts.store.git
    guard let head = try repository.objects.resolve("HEAD"), head != tips.last else { return [] }
    var awaited = awaitedCopies
    if let last = tips.last, try !repository.isAncestor(last, of: head) {
      for entry in try repository.storeCommits(in: last, notIn: [head]) {
        awaited[Self.mark(of: entry), default: 0] += 1
      }
    }
    // The copies come last.
    let new = try repository.storeCommits(in: head, notIn: tips).reversed().filter { entry in
      guard let count = awaited.removeValue(forKey: Self.mark(of: entry)) else { return entry.parents.count < 2 }
      if count > 1 { awaited[Self.mark(of: entry)] = count - 1 }
      return false
    }
    let view = try parts.reader.view()
    let entries = try new.reversed().compactMap { entry -> HistoryEntry? in
      guard let query else { return try parts.log.describe(entry, in: view) { _ in true } }
      let matching = try tasks(of: entry, matching: query, with: parts)
      return try parts.log.describe(entry, in: view) { matching.contains($0.comment?.taskID ?? $0.id) }
    }
    (tips, awaitedCopies) = (repository.tips(tips, adding: head), awaited)
    return entries
  }

  /// Each task is judged as the commit left it, so a feed that starts late gives what one that ran would have.
  private func tasks(of entry: LogEntry, matching query: TaskQuery, with parts: Parts) throws -> Set<RecordID> {
    let objects = try parts.store.objects
    let tree = try Snapshot(of: entry.commit, in: objects).store
    let files = parts.reader.files()
    var overlay = parts.reader.overlay.files
    var ids: Set<RecordID> = []
    for record in try objects.recordChanges(in: entry).map(\.latest) {
      guard let task = try record.task ?? record.comment.flatMap({ try objects.find($0.taskID, .task, in: tree)?.task })
      else { continue }
      ids.insert(task.id)
      overlay[try files.task(withID: task.id)?.path ?? StorePath.of(task, inFull: true)] = task.file
    }
    let then = WorkingFiles(parts.store.location, overlay: overlay)
    return Set(try parts.reader.view(of: then, over: then).unordered(query, among: ids).map(\.id))
  }

  /// What a copy of a commit has in common with it.
  private static func mark(of entry: LogEntry) -> UInt64 {
    let records = entry.files.map { $0.path.suffix(13) }.sorted()
    return Fingerprint.of("\(entry.author.email) \(entry.author.seconds) \(records)".bytes)
  }
}
