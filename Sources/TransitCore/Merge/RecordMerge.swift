/// The three-way merge of one record. It is pure, and gives the same result whichever side is called ours.
package struct RecordMerge {
  private typealias Side = MergeHistory.Side

  /// What two different values of one part come to.
  private enum Verdict {
    /// One side wrote after it had seen the other's value.
    case taken(Side)
    /// The same, if a commit that looks like a squash is one. The other value is kept in case it is not.
    case presumablyTaken(Side)
    /// Each side wrote without having seen the other's value.
    case contested
  }

  private struct Loser {
    let field: StoredField
    let value: JSON?
  }

  static var statusKeys: [String] { ["status", "lastStatusChangeDate", "completionDate"] }

  private let base: JSONObject
  private var ours: JSONObject
  private var theirs: JSONObject
  /// Nil for a record that is no task.
  private let taskFormat: Int?
  private let history: MergeHistory
  private var result = JSONObject()
  private var losers: [Loser] = []

  /// Merges two versions of one record. `base` is nil if each side added it.
  package static func merge(base: AnyRecord?, ours: AnyRecord, theirs: AnyRecord, history: MergeHistory = .none) throws
    -> (record: AnyRecord, overrides: [MergeOverride])
  {
    guard ours.id == theirs.id, base == nil || base?.id == ours.id else {
      throw TransitError(.needsGit, advising: "Git paired \(ours.title) with another record. \(step: .resolve)")
    }
    if ours == theirs { return (ours, []) }
    // Making the first project again is no edit of the one that the other side has made and changed.
    if base == nil, ours.isUntouchedFirstProject != theirs.isUntouchedFirstProject {
      return (ours.isUntouchedFirstProject ? theirs : ours, [])
    }
    // A branch from before an upgrade merges as if it had been upgraded too.
    let format = [base, ours, theirs].compactMap { $0?.task?.format }.max()
    func conformed(_ version: AnyRecord) -> AnyRecord { format.map(version.conformed) ?? version }
    var merge = RecordMerge(
      base: base.map(conformed)?.record.stored ?? type(of: ours.record).defaults, ours: conformed(ours).record.stored,
      theirs: conformed(theirs).record.stored, taskFormat: format, history: history)
    if merge.isTask { merge.settleImport(hasAncestor: base != nil) }
    try merge.run()
    let record = try conformed(ours).replacingValues(with: merge.result, alsoLaidOutAs: theirs.record.layout)
    let overrides = merge.losers.sorted { $0.field.name < $1.field.name }.map { loser in
      MergeOverride(
        recordID: record.id, field: loser.field.name, kept: loser.field.text(of: merge.result[loser.field]),
        lost: loser.field.text(of: loser.value), title: record.title)
    }
    return (record, overrides)
  }

  private var isTask: Bool { taskFormat != nil }

  /// In format 1, a key with the name of a later set is the user's own, and merges as one value.
  private func isSet(_ field: StoredField) -> Bool {
    isTask && field.isSet && (taskFormat != 1 || field.taskField?.isInFormat1 != false)
  }

  private subscript(side: Side) -> JSONObject { side == .ours ? ours : theirs }

  private mutating func settleImport(hasAncestor: Bool) {
    guard let settlement = ImportBesideLink(base: hasAncestor ? base : nil, ours: ours, theirs: theirs) else { return }
    ours = settlement.applied(to: ours)
    theirs = settlement.applied(to: theirs)
    losers += settlement.losers.map { Loser(field: $0.field, value: $0.value) }
  }

  private mutating func run() throws {
    let statusWinner = isTask ? try mergeStatus() : nil
    for field in StoredField.all(in: [ours, theirs], splittingMetadata: isTask) {
      switch field {
      case .key("superseded"): break
      case .key(let key) where isTask && Self.statusKeys.contains(key): break
      case _ where ours[field] == theirs[field]: result[field] = ours[field]
      case .key(BridgeKeys.issue) where hasAgreedStates: break
      case _ where Self.claimFields.contains(field) && statusWinner != nil && hasClaim:
        mergeClaim(field, wonBy: statusWinner ?? .ours)
      case _ where isSet(field): try mergeSet(field)
      case .key("displayId") where isTask: mergeNumbers()
      case .key("creationDate"): mergeCreationDates()
      case _ where field.taskField?.entry.merge == .withStatus: try mergeValue(field, contestWinner: statusWinner)
      case _ where field.isProse: try mergeProse(field)
      default: try mergeValue(field, contestWinner: nil)
      }
    }
    if hasAgreedStates { try mergeAgreedStates() }
    try mergeSuperseded()
    keepLosers()
  }

  private var hasAgreedStates: Bool { isTask && AgreedStateMerge.isNeeded(for: ours, theirs) }

  private mutating func mergeAgreedStates() throws {
    let later = try laterSide(for: .key(BridgeKeys.issue))
    let merge = AgreedStateMerge(base: base, earlier: self[later.other], later: self[later], merged: result)
    result[BridgeKeys.issue] = merge.result
  }

  /// What a claim writes along with the status.
  private static let claimFields: [StoredField] = [.key("assignee")] + ClaimMark.keys.map(StoredField.metadata)

  private var hasClaim: Bool {
    ClaimMark.keys.map(StoredField.metadata).contains { mark in
      [ours, theirs].contains { $0[mark] != nil && $0[mark] != base[mark] }
    }
  }

  private mutating func mergeClaim(_ field: StoredField, wonBy winner: Side) {
    result[field] = self[winner][field]
    if self[winner.other][field] != base[field] { losers.append(Loser(field: field, value: self[winner.other][field])) }
  }

  private func verdict(on part: MergeHistory.Part) throws -> Verdict {
    switch (try history.origin(.ours, part).standing, try history.origin(.theirs, part).standing) {
    case (.own, .own): return .contested
    case (.own, .shared): return .taken(.ours)
    case (.shared, .own): return .taken(.theirs)
    case (.own, .presumed): return .presumablyTaken(.ours)
    case (.presumed, .own): return .presumablyTaken(.theirs)
    case (.presumed, .shared) where onlyChangedSide(of: part) == .theirs: return .presumablyTaken(.theirs)
    case (.shared, .presumed) where onlyChangedSide(of: part) == .ours: return .presumablyTaken(.ours)
    default: return onlyChangedSide(of: part).map(Verdict.taken) ?? .contested
    }
  }

  /// The side whose value differs from the ancestor's, if the other's does not.
  private func onlyChangedSide(of part: MergeHistory.Part) -> Side? {
    let ancestral = part.value(in: base)
    let changed = [Side.ours, .theirs].filter { part.value(in: self[$0]) != ancestral }
    return changed.count == 1 ? changed.first : nil
  }

  /// The side that wrote a field last. Where history cannot tell, the one with the greater value.
  private func laterSide(for field: StoredField) throws -> Side {
    let ourDate = try history.origin(.ours, .field(field)).date
    let theirDate = try history.origin(.theirs, .field(field)).date
    if let ourDate, let theirDate, ourDate != theirDate { return ourDate > theirDate ? .ours : .theirs }
    func order(_ side: JSONObject) -> [String] { [field.text(of: side[field]) ?? "", side[field]?.compactText ?? ""] }
    return order(theirs).lexicographicallyPrecedes(order(ours)) { $0.precedes($1) } ? .ours : .theirs
  }

  private mutating func mergeValue(_ field: StoredField, contestWinner: Side?) throws {
    switch try verdict(on: .field(field)) {
    case .taken(let side): result[field] = self[side][field]
    case .presumablyTaken(let side): award(field, to: side)
    case .contested: award(field, to: try contestWinner ?? laterSide(for: field))
    }
  }

  private mutating func award(_ field: StoredField, to winner: Side) {
    result[field] = self[winner][field]
    losers.append(Loser(field: field, value: self[winner.other][field]))
  }

  /// Merges the status with its dates, and returns the winning side if both changed it.
  private mutating func mergeStatus() throws -> Side? {
    let part = MergeHistory.Part.status
    let verdict = part.value(in: ours) == part.value(in: theirs) ? .taken(.ours) : try verdict(on: part)
    switch verdict {
    case .taken(let side):
      takeStatus(from: side)
      return nil
    case .presumablyTaken(let side):
      takeStatus(from: side)
      let lost = self[side.other]["status"]
      if lost != result["status"] { losers.append(Loser(field: .key("status"), value: lost)) }
      return nil
    case .contested:
      let winner: Side = Self.statusOrder(ours) > Self.statusOrder(theirs) ? .ours : .theirs
      let loser = self[winner.other]
      takeStatus(from: winner)
      // Without an ancestor, a status that was never changed has not been overridden.
      let loserChanged = base["status"] != nil || loser["lastStatusChangeDate"] != loser["creationDate"]
      if loserChanged, loser["status"] != result["status"] {
        losers.append(Loser(field: .key("status"), value: loser["status"]))
      }
      return winner
    }
  }

  private mutating func takeStatus(from side: Side) {
    for key in Self.statusKeys { result[key] = self[side][key] }
  }

  private static func statusOrder(_ side: JSONObject) -> (String, Int, String, String) {
    let rank = side["status"]?.string.flatMap { TaskStatus(rawValue: $0)?.rank } ?? 0
    return (
      side["lastStatusChangeDate"]?.string ?? "", rank, side["completionDate"]?.string ?? "",
      side["status"]?.string ?? ""
    )
  }

  /// Each side's net additions and removals. An item that a side added and removed again is no change of that side's,
  /// which is all that git sees when it merges without asking the driver.
  private mutating func mergeSet(_ field: StoredField) throws {
    let ancestral = Set(Self.items(of: base[field]))
    let ourItems = Set(Self.items(of: ours[field]))
    let theirItems = Set(Self.items(of: theirs[field]))
    let added = ourItems.union(theirItems).subtracting(ancestral)
    let kept = added.union(ourItems.intersection(theirItems))
    let candidates = (ours[field]?.array ?? []) + (theirs[field]?.array ?? [])
    result[field] = .array(candidates.filter { kept.contains($0.compactText) })
    for side in [Side.ours, .theirs] { try supersedeDoubtfulItems(of: field, on: side, keeping: kept) }
  }

  /// An item goes because the other side removed it. If that side only presumably saw it added, it is superseded.
  private mutating func supersedeDoubtfulItems(of field: StoredField, on side: Side, keeping kept: Set<String>) throws {
    for item in self[side][field]?.array ?? [] where !kept.contains(item.compactText) {
      let origin = try history.origin(side, .member(of: field, item: item.compactText))
      if origin.standing == .presumed { losers.append(Loser(field: field, value: item)) }
    }
  }

  static func items(of set: JSON?) -> [String] { (set?.array ?? []).map(\.compactText) }

  private mutating func mergeNumbers() {
    let field = StoredField.key("displayId")
    if let side = onlyChangedSide(of: .field(field)) {
      result[field] = self[side][field]
      return
    }
    let numbers = [ours, theirs].compactMap { $0[field]?.integer }.sorted()
    // A number that one side has already given up, to repair a collision, does not come back.
    let former = [ours, theirs].flatMap { $0["formerDisplayIds"]?.array ?? [] }
    let kept = numbers.first { !former.contains(JSON($0)) } ?? numbers.first
    result[field] = JSON(kept)
    for number in numbers where number != kept { losers.append(Loser(field: field, value: JSON(number))) }
  }

  private mutating func mergeCreationDates() {
    let field = StoredField.key("creationDate")
    let earlier = JSON([ours, theirs].compactMap { $0[field]?.string }.min())
    result[field] = onlyChangedSide(of: .field(field)).map { self[$0][field] } ?? earlier
  }

  private mutating func mergeProse(_ field: StoredField) throws {
    let winner: Side
    switch try verdict(on: .field(field)) {
    case .taken(let side) where onlyChangedSide(of: .field(field)) == side:
      result[field] = self[side][field]
      return
    case .presumablyTaken(let side) where onlyChangedSide(of: .field(field)) == side:
      return award(field, to: side)
    case .taken(let side), .presumablyTaken(let side): winner = side
    case .contested: winner = try laterSide(for: field)
    }
    let merged = LineMerge(
      base: field.lines(of: base[field]), winner: try text(of: field, on: winner),
      loser: try text(of: field, on: winner.other))
    let size = merged.lines.reduce(-1) { $0 + $1.utf8.count + 1 }
    guard size <= Limits.textBytes else { return award(field, to: winner) }
    result[field] = JSON(merged.lines)
    if !merged.isClean { losers.append(Loser(field: field, value: self[winner.other][field])) }
  }

  private func text(of field: StoredField, on side: Side) throws -> LineMerge.Side {
    let mostDrafts = 20
    let earlier = try history.origin(side, .field(field)).earlierValues.map(field.lines)
    // Drafts of another text than the ancestor would pass off someone else's changes as this side's.
    let drafts = earlier.first == field.lines(of: base[field]) ? earlier.dropFirst().suffix(mostDrafts) : []
    return LineMerge.Side(field.lines(of: self[side][field]), drafts: Array(drafts))
  }

  /// A superseded value goes only when a side that has seen it lose writes the field.
  private mutating func mergeSuperseded() throws {
    var superseded: [String: [JSON]] = [:]
    for side in [Side.ours, .theirs] {
      for member in self[side]["superseded"]?.object?.members ?? [] {
        for value in member.value.array?.compactMap(\.string) ?? [] {
          let part = MergeHistory.Part.superseded(field: member.key, value: value)
          let wasRemoved = part.value(in: base) != nil && part.value(in: self[side.other]) == nil
          if wasRemoved, try [.shared, .unknown].contains(history.origin(side, part).standing) { continue }
          superseded[member.key, default: []].append(.string(value))
        }
      }
    }
    result["superseded"] = JSON(superseded.mapValues(JSON.array))
  }

  private mutating func keepLosers() {
    var superseded = result["superseded"]?.object ?? JSONObject()
    for loser in losers {
      if isTask, loser.field == .key("displayId"), let number = loser.value {
        result["formerDisplayIds"] = .array((result["formerDisplayIds"]?.array ?? []) + [number])
      } else if let text = loser.field.text(of: loser.value) {
        superseded[loser.field.name] = .array((superseded[loser.field.name]?.array ?? []) + [.string(text)])
      }
    }
    result["superseded"] = .object(superseded)
  }
}

extension AnyRecord {
  /// Several files with one id, read as one record.
  package static func joining(_ records: [AnyRecord]) throws -> AnyRecord? {
    guard let first = records.first else { return nil }
    return try records.dropFirst().reduce(first) { try RecordMerge.merge(base: nil, ours: $0, theirs: $1).record }
  }
}
