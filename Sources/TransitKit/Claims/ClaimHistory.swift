import TransitCore
import TransitGit
import TransitSystem

/// Finds the claims that a task's file has had. After a `git revert`, only the history has a trace of one.
struct ClaimHistory {
  private let store: StoreRepository

  init(in store: StoreRepository) { self.store = store }

  /// The claims that some published commit shows. Each commit is searched once for each claim.
  func published(_ records: [ClaimRecord], under tip: ObjectID) throws -> [ClaimRecord] {
    guard !records.isEmpty else { return [] }
    func key(_ record: ClaimRecord) -> String { "\(record.task.short)\(record.statusDate.milliseconds)" }
    func existing(_ commit: ObjectID?) -> ObjectID? { commit.flatMap { try? store.objects.commit($0).id } }
    // A commit, and then the claims that nothing up to it shows.
    let memo = try store.git.layout.sharedFolder + "/claims-unshown"
    let words = String(bytes: (try? Files.read(memo)) ?? []).trimmed.pieces(separatedBy: " ")
    let searched = existing(words.first.flatMap { ObjectID($0) })
    let known = searched == nil ? [] : Set(words)

    var start = searched
    if let oldest = records.filter({ !known.contains(key($0)) }).min(by: { $0.since < $1.since }) {
      start = existing(oldest.base)
      if let searched, let base = start, try store.git.isAncestor(searched, of: base) { start = searched }
    }
    guard start != tip else { return [] }
    let shown = try written(records, under: tip, after: start)
    let unshown = Set(records.map(key)).subtracting(shown.map(key))
    let text = ([tip.description] + unshown).joined(separator: " ") + "\n"
    try? Files.replace(memo, with: text.bytes, via: "\(memo).\(UInt64.random(in: .min ... .max))")
    return shown
  }

  /// The claims that some commit shows, of those that a tip has and `start` lacks.
  func written(_ records: [ClaimRecord], under tip: ObjectID, after start: ObjectID?) throws -> [ClaimRecord] {
    guard let earliest = records.map(\.since).min(), start != tip else { return [] }
    let byEnding = Dictionary(grouping: records) { "-\($0.task.short).json" }
    // Git compares each folder with each path.
    let folders = records.map { StorePath.folder(forTask: $0.task) }.sortedSet
    var query = LogQuery(from: [tip], paths: folders.count > 8 ? [StorePath.tasks] : folders)
    query.excluded = start.map { [$0] } ?? []
    if start == nil { query.committedSince = earliest.seconds - 86400 }
    let log =
      try start.flatMap { try store.git.shortLog(of: tip, notIn: $0, under: StorePath.tasks) } ?? store.git.log(query)
    return try log.flatMap(\.files).flatMap { file -> [ClaimRecord] in
      guard let candidates = byEnding[String(file.path.suffix(14))] else { return [] }
      let versions = try (file.old + [file.new]).compactMap {
        try store.objects.record(at: file.path, in: $0)?.task?.summary
      }
      return candidates.filter { versions.contains(where: $0.wrote) }
    }
  }
}
