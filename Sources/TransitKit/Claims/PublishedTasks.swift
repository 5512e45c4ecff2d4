import TransitCore
import TransitGit

/// The tasks as everyone can see them at one moment, for claims to be compared with.
final class PublishedTasks {
  let tip: ObjectID?
  private let store: StoreRepository
  private let mainLine: MainLine
  private var folders: Tree?
  private var known: [RecordID: TaskRecord?] = [:]
  private var isOnMainLine: [String?: Bool] = [:]
  private var isPublished: [String: Bool] = [:]

  init(_ mainLine: MainLine, of store: StoreRepository, at tip: ObjectID?) {
    self.mainLine = mainLine
    self.store = store
    self.tip = tip
  }

  subscript(id: RecordID) -> TaskRecord? {
    get throws {
      if let version = known[id] { return version }
      let objects = try store.objects
      let folders =
        try folders
        ?? objects.tree(objects.tree(Snapshot(of: tip, in: objects).store).folder(StorePath.tasks.lastPathName))
      self.folders = folders
      let version = try objects.find(id, inFolder: folders.folder(id.shard), at: StorePath.folder(forTask: id))?.task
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

  /// The name of a claim's branch, if the authority may be told it. Only its own repository knows.
  func name(_ branch: String?, of record: ClaimRecord) throws -> String? {
    guard let branch, try mainLine.code.isMeant(by: record.repository) else { return nil }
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
      guard let version = try self[record.task]?.summary, record.couldBeBack(as: version) else { continue }
      let isLater = version.lastStatusChangeDate > record.since && (version.status == record.from || !record.isWorking)
      if isLater || record.wrote(version) { found.append(record) } else if record.base != tip { unsure.append(record) }
    }
    let history = ClaimHistory(in: store)
    if let tip { found += try history.published(unsure, under: tip) }

    guard try holdsWork(on: store.branch), let head = try store.objects.resolve("HEAD") else { return found }
    let here = try WorkingFiles(store.location).summaries(withIDs: Set(records.map(\.task)).subtracting(doubted))
    let versions = Dictionary(here.map { ($0.id, $0) }) { first, _ in first }
    unsure = []
    for record in records {
      guard let version = versions[record.task], record.couldBeBack(as: version) else { continue }
      if record.wrote(version) { found.append(record) } else if head != tip { unsure.append(record) }
    }
    return try found + history.written(unsure, under: head, after: tip)
  }
}

extension ClaimRecord {
  fileprivate func couldBeBack(as version: TaskSummary) -> Bool {
    version.assignee == nil && (version.status == from || version.status.category == .ready)
  }

  /// Whether a version has the date of a status that this claim gave it.
  func wrote(_ version: TaskSummary) -> Bool {
    version.id == task && [since, statusDate].contains(version.lastStatusChangeDate)
  }
}
