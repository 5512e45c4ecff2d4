import TransitCore
import TransitGit

/// The tasks as everyone can see them at one moment, for claims to be compared with.
final class PublishedTasks {
  let tip: ObjectID?
  private let store: StoreRepository
  private let mainLine: MainLine
  private let tree: ObjectID?
  private var known: [RecordID: TaskRecord?] = [:]
  private var isOnMainLine: [String?: Bool] = [:]
  private var isPublished: [String: Bool] = [:]

  init(_ mainLine: MainLine, of store: StoreRepository, at tip: ObjectID?) throws {
    self.mainLine = mainLine
    self.store = store
    self.tip = tip
    tree = try tip.flatMap { try Snapshot(of: $0, in: store.objects).store }
  }

  subscript(id: RecordID) -> TaskRecord? {
    get throws {
      if let version = known[id] { return version }
      let version = try store.objects.find(id, .task, in: tree)?.task
      known[id] = .some(version)
      return version
    }
  }

  /// Whether a claim on a branch is written where these tasks are, so that a later change to them has seen it.
  func holdsWork(on branch: String?) throws -> Bool {
    let answer = try isOnMainLine[branch] ?? mainLine.holdsWork(on: branch)
    isOnMainLine[branch] = answer
    return answer
  }

  /// A branch's name, if the authority may be told it.
  func name(_ branch: String?) throws -> String? {
    guard let branch else { return nil }
    let answer = try isPublished[branch] ?? (mainLine.nameIfPublished(branch) != nil)
    isPublished[branch] = answer
    return answer ? branch : nil
  }

  /// The claims whose tasks are ready and unassigned again, as published or in this clone's copy of that branch.
  ///
  /// - Parameters:
  ///   - records: Claims that have not been released.
  ///   - doubted: Tasks for which the clone's copy is no evidence.
  func returned(among records: [ClaimRecord], doubting doubted: Set<RecordID>) throws -> [ClaimRecord] {
    guard !records.isEmpty else { return [] }
    var found: [ClaimRecord] = []
    var unsure: [ClaimRecord] = []
    for record in records {
      guard let version = try self[record.task], record.couldBeBack(as: version) else { continue }
      let isLater = version.lastStatusChangeDate > record.since && (version.status == record.from || !record.isWorking)
      if isLater || record.wrote(version) { found.append(record) } else if record.base != tip { unsure.append(record) }
    }
    if let tip, let oldest = unsure.min(by: { $0.since < $1.since }) {
      found += try written(
        unsure, under: tip, after: oldest.base.flatMap { try store.git.commit(withID: $0.description) })
    }

    guard try holdsWork(on: store.branch), let head = try store.objects.resolve("HEAD") else { return found }
    let files = WorkingFiles(store.location)
    unsure = []
    for record in records where !doubted.contains(record.task) {
      guard let version = try files.task(withID: record.task)?.record, record.couldBeBack(as: version) else { continue }
      if record.wrote(version) { found.append(record) } else if head != tip { unsure.append(record) }
    }
    return try found + written(unsure, under: head, after: tip)
  }

  /// The claims that some commit shows in their tasks. A revert leaves no other trace of one.
  private func written(_ records: [ClaimRecord], under tip: ObjectID, after start: ObjectID?) throws -> [ClaimRecord] {
    guard let earliest = records.map(\.since).min() else { return [] }
    let byEnding = Dictionary(grouping: records) { "-\($0.task.short).json" }
    var query = LogQuery(from: [tip], paths: records.map { StorePath.folder(forTask: $0.task) }.sortedSet)
    query.excluded = start.map { [$0] } ?? []
    if start == nil { query.committedSince = earliest.seconds - 86400 }
    return try store.git.log(query).flatMap(\.files).flatMap { file -> [ClaimRecord] in
      guard let candidates = byEnding[String(file.path.suffix(14))] else { return [] }
      let versions = try (file.old + [file.new]).compactMap { try store.objects.record(at: file.path, in: $0)?.task }
      return candidates.filter { versions.contains(where: $0.wrote) }
    }
  }
}

extension ClaimRecord {
  fileprivate func couldBeBack(as version: TaskRecord) -> Bool {
    version.assignee == nil && [from, .readyForImplementation].contains(version.status)
  }

  /// Whether a version has the date of a status that this claim gave it.
  fileprivate func wrote(_ version: TaskRecord) -> Bool {
    version.id == task && [since, statusDate].contains(version.lastStatusChangeDate)
  }
}
