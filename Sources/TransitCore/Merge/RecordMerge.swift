/// The three-way merge of one record. It is pure, and gives the same result whichever side is called ours.
package struct RecordMerge {
  /// When a field was last given a value, if history can tell.
  package typealias LastWrite = (StoredField, JSON?) throws -> Timestamp?

  private static var statusKeys: [String] { ["status", "lastStatusChangeDate", "completionDate"] }

  private let base: JSONObject
  private let ours: JSONObject
  private let theirs: JSONObject
  private let isTask: Bool
  private let lastWrite: LastWrite
  private var result = JSONObject()
  private var losers: [(field: StoredField, lost: JSON?)] = []

  /// Merges two versions of one record. `base` is nil if each side added it.
  package static func merge(
    base: AnyRecord?, ours: AnyRecord, theirs: AnyRecord, lastWrite: @escaping LastWrite = { _, _ in nil }
  ) throws -> (record: AnyRecord, overrides: [MergeOverride]) {
    guard ours.id == theirs.id, base.map({ $0.id == ours.id }) ?? true else {
      throw TransitError(.needsGit, "Git paired \(ours.title) with another record. Run: transit resolve")
    }
    if ours == theirs || theirs == base { return (ours, []) }
    if ours == base { return (theirs, []) }
    var merge = RecordMerge(
      base: base?.record.stored ?? type(of: ours.record).defaults, ours: ours.record.stored,
      theirs: theirs.record.stored, isTask: ours.task != nil, lastWrite: lastWrite)
    try merge.run()
    var reader = RecordReader(merge.result)
    let record = try AnyRecord(ours.task != nil ? .task : ours.project != nil ? .project : .comment, reading: &reader)
    let overrides = merge.losers.sorted { $0.field.name < $1.field.name }.map {
      MergeOverride(
        recordID: record.id, field: $0.field.name, kept: $0.field.text(of: merge.result[$0.field]),
        lost: $0.field.text(of: $0.lost), title: record.title)
    }
    return (record, overrides)
  }

  private mutating func run() throws {
    let statusWinner = isTask ? mergeStatus() : nil
    for field in StoredField.all(in: [ours, theirs], splittingMetadata: isTask) {
      switch field {
      case .key("superseded"): break
      case .key(let key) where isTask && Self.statusKeys.contains(key): break
      case .key("labels") where isTask, .key("blockedBy") where isTask, .key("formerDisplayIds") where isTask:
        result[field] = .array(Self.mergeSets(base[field], ours[field], theirs[field]))
      case _ where ours[field] == theirs[field] || theirs[field] == base[field]: result[field] = ours[field]
      case _ where ours[field] == base[field]: result[field] = theirs[field]
      case .key("displayId") where isTask: mergeNumbers()
      case .key("creationDate"):
        result[field] = JSON([ours, theirs].compactMap { $0[field]?.string }.min())
      case .key("assignee") where statusWinner != nil: try settle(field, oursWins: statusWinner == ours)
      default: try settle(field, oursWins: try oursIsLater(field))
      }
    }
    keepLosers()
  }

  /// Merges the status with its dates, and returns the winning side if both changed it.
  private mutating func mergeStatus() -> JSONObject? {
    let units = [base, ours, theirs].map { side in Self.statusKeys.map { side[$0] } }
    func order(_ side: JSONObject) -> (String, Int, String) {
      let rank = side["status"]?.string.flatMap { TaskStatus(rawValue: $0)?.rank } ?? 0
      return (side["lastStatusChangeDate"]?.string ?? "", rank, side["completionDate"]?.string ?? "")
    }
    let isContested = units[0] != units[1] && units[0] != units[2] && units[1] != units[2]
    let oursWins = isContested ? order(ours) > order(theirs) : units[2] == units[0]
    let (winner, loser) = oursWins ? (ours, theirs) : (theirs, ours)
    for key in Self.statusKeys { result[key] = winner[key] }
    // Without an ancestor, a status that was never changed has not been overridden.
    let loserChanged = base["status"] != nil || loser["lastStatusChangeDate"] != loser["creationDate"]
    if isContested, loserChanged, winner["status"] != loser["status"] {
      losers.append((.key("status"), loser["status"]))
    }
    return isContested ? winner : nil
  }

  private mutating func mergeNumbers() {
    let numbers = [ours, theirs].compactMap { $0["displayId"]?.integer }.sorted()
    // A number that one side has already given up, to repair a collision, does not come back.
    let former = [ours, theirs].flatMap { $0["formerDisplayIds"]?.array ?? [] }
    let kept = numbers.first { !former.contains(JSON($0)) } ?? numbers.first
    result["displayId"] = JSON(kept)
    for number in numbers where number != kept { losers.append((.key("displayId"), JSON(number))) }
  }

  private func oursIsLater(_ field: StoredField) throws -> Bool {
    if field.isProse, mergeProse(field, oursWins: true).isClean { return true }
    if let ourTime = try lastWrite(field, ours[field]), let theirTime = try lastWrite(field, theirs[field]),
      ourTime != theirTime
    {
      return ourTime > theirTime
    }
    func order(_ side: JSONObject) -> [String] { [field.text(of: side[field]) ?? "", side[field]?.compactText ?? ""] }
    return order(theirs).lexicographicallyPrecedes(order(ours)) { $0.precedes($1) }
  }

  private mutating func settle(_ field: StoredField, oursWins: Bool) throws {
    let (winner, loser) = oursWins ? (ours, theirs) : (theirs, ours)
    result[field] = winner[field]
    if field.isProse {
      let merged = mergeProse(field, oursWins: oursWins)
      result[field] = JSON(merged.lines)
      if merged.isClean { return }
    }
    losers.append((field, loser[field]))
  }

  private func mergeProse(_ field: StoredField, oursWins: Bool) -> (lines: [String], isClean: Bool) {
    let sides = [base, oursWins ? ours : theirs, oursWins ? theirs : ours].map {
      field.text(of: $0[field])?.lines ?? []
    }
    return LineDiff.merge(base: sides[0], winner: sides[1], loser: sides[2])
  }

  private mutating func keepLosers() {
    let (old, mine, yours) = (base["superseded"] ?? .null, ours["superseded"] ?? .null, theirs["superseded"] ?? .null)
    var superseded: [String: [JSON]] = [:]
    for name in [mine, yours].flatMap({ $0.object?.members.map(\.key) ?? [] }) {
      superseded[name] = Self.mergeSets(old[name], mine[name], yours[name])
    }
    for (field, lost) in losers {
      if isTask, field == .key("displayId"), let lost {
        result["formerDisplayIds"] = .array((result["formerDisplayIds"]?.array ?? []) + [lost])
      } else if !(isTask && field == .key("status")), let text = field.text(of: lost) {
        superseded[field.name, default: []].append(.string(text))
      }
    }
    result["superseded"] = JSON(superseded.mapValues(JSON.array))
  }

  /// Both sides' additions and removals.
  private static func mergeSets(_ base: JSON?, _ ours: JSON?, _ theirs: JSON?) -> [JSON] {
    let sets = [base, ours, theirs].map { Set(($0?.array ?? []).map(\.compactText)) }
    let kept = sets[1].union(sets[2]).subtracting(sets[0]).union(sets[1].intersection(sets[2]))
    return ((ours?.array ?? []) + (theirs?.array ?? [])).filter { kept.contains($0.compactText) }
  }
}

extension AnyRecord {
  /// Several files with one id, read as one record.
  package static func joining(_ records: [AnyRecord]) throws -> AnyRecord? {
    guard let first = records.first else { return nil }
    return try records.dropFirst().reduce(first) { try RecordMerge.merge(base: nil, ours: $0, theirs: $1).record }
  }
}
