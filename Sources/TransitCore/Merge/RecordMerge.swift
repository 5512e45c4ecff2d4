/// The merge of two copies of one record. It needs no history, and gives the same result whichever is called ours.
package struct RecordMerge {
  private let base: RecordFields?
  private let ours: RecordFields
  private let theirs: RecordFields
  private let defaults: JSONObject
  private var result: RecordFields

  /// - Parameters:
  ///   - base: Git's ancestor. Without one, texts do not merge by line, and nothing else is lost.
  ///   - ours: One copy.
  ///   - theirs: The other.
  package static func merge(base: AnyRecord?, ours: AnyRecord, theirs: AnyRecord) throws -> AnyRecord {
    guard ours.id == theirs.id, base == nil || base?.id == ours.id else {
      throw TransitError(.needsGit, advising: "Git paired \(ours.title) with another record. \(step: .resolve)")
    }
    // Making the first project again is no edit of the one that the other side has made and changed.
    if base == nil, ours.isUntouchedFirstProject != theirs.isUntouchedFirstProject {
      return ours.isUntouchedFirstProject ? theirs : ours
    }
    // A deletion wins over every edit, and keeps none of their text.
    let deletions = base?.comment?.isDeleted == true ? [] : [ours, theirs].filter { $0.comment?.isDeleted == true }
    if let first = deletions.min(by: { $0.record.file.lexicographicallyPrecedes($1.record.file) }) { return first }
    var merge = RecordMerge(base: base?.record, ours: ours.record, theirs: theirs.record)
    merge.run()
    let merged = try ours.replacingValues(with: merge.result.stored, alsoLaidOutAs: theirs.record.layout)
      .replacingStamps(with: merge.result.stamps)
    guard let task = merged.task, let ourTask = ours.task, let theirTask = theirs.task,
      let settlement = ImportBesideLink(base: base?.task, ours: ourTask, theirs: theirTask)
    else { return merged }
    return .task(try settlement.applied(to: task).stamped(since: task, at: .derived))
  }

  private init(base: (any StoredRecord)?, ours: any StoredRecord, theirs: any StoredRecord) {
    self.base = base.map { RecordFields($0) }
    self.ours = RecordFields(ours)
    self.theirs = RecordFields(theirs)
    defaults = type(of: ours).defaults
    result = self.ours
  }

  private mutating func run() {
    let issue = StoredField.key(BridgeKeys.issue)
    for field in ours.fields.union(theirs.fields) {
      if ours.isSet(field) { mergeSet(field) } else { result[value: field] = mergedValue(of: field) }
      // A key that is null has the digest of one that is missing, so no stamp tells which side has changed it.
      if case .key(let key) = field, Set([ours, theirs].map { $0[fixed: key] }) == [nil, .null] {
        result[fixed: key] = base?[fixed: key] == .null ? nil : .null
      }
    }
    if ours.isTask {
      mergeAgreedStates(in: issue)
      mergeNumbers()
    }
    let dates = [ours, theirs].compactMap { $0[fixed: "creationDate"]?.string }
    result[fixed: "creationDate"] = (onlyChangedSide(of: "creationDate")?[fixed: "creationDate"]) ?? JSON(dates.min())
  }

  private mutating func mergeSet(_ field: StoredField) {
    result[set: field] = .merge(base: base?[set: field], ours[set: field], theirs[set: field])
    result[losersOf: field] = .merge(base: base?[losersOf: field] ?? [], ours[losersOf: field], theirs[losersOf: field])
  }

  private func mergedValue(of field: StoredField) -> StampedValue {
    let (mine, other) = (ours[value: field], theirs[value: field])
    guard let ancestral = base?[value: field] else { return joined(mine, other, of: field) }
    let merged = StampedValue.merge(base: ancestral, mine, other)
    guard ours.isProse(field), theirs.isProse(field) else { return merged }
    return TextMerge(base: ancestral, mine, other, merged: merged)?.result ?? merged
  }

  /// Without an ancestor, what a record has for want of a value is no write, and so neither wins nor is superseded.
  private func joined(_ mine: StampedValue, _ other: StampedValue, of field: StoredField) -> StampedValue {
    func isUnwritten(_ side: StampedValue) -> Bool {
      let current = side.current
      guard current.stamp.isImplied, side.rivals.isEmpty else { return false }
      return ours.isStatus(field) ? current.stamp.time == 0 : current.value == defaults[field]
    }
    let sides = [mine, other].sorted { $0.current.isLater(than: $1.current) }
    let source = sides.first { !isUnwritten($0) } ?? sides[0]
    let written = sides.map { isUnwritten($0) ? StampedValue(current: source.current, unstamped: $0.unstamped) : $0 }
    return .merge(base: nil, written[0], written[1])
  }

  /// Two states of one link that have not seen each other merge key by key, and nothing is superseded.
  private mutating func mergeAgreedStates(in field: StoredField) {
    var merged = result[value: field]
    let sides = [ours, theirs].sorted { $0[value: field].current.isLater(than: $1[value: field].current) }
    guard sides.allSatisfy({ merged.versions.contains($0[value: field].current) }),
      AgreedStateMerge.isNeeded(for: ours.stored, theirs.stored)
    else { return }
    let state = AgreedStateMerge(
      base: base?.stored ?? [:], earlier: sides[1].stored, later: sides[0].stored, merged: result.stored
    ).result
    merged.write(state, text: field.text(of: state), adding: AddedLines(), at: .derived) { _ in false }
    result[value: field] = merged
  }

  private mutating func mergeNumbers() {
    func former(_ side: RecordFields?) -> Set<JSON> { Set(side?[fixed: "formerDisplayIds"]?.array ?? []) }
    var formerNumbers = Set.merge(base: former(base), former(ours), former(theirs))
    if let side = onlyChangedSide(of: "displayId") {
      result[fixed: "displayId"] = side[fixed: "displayId"]
    } else {
      let numbers = [ours, theirs].compactMap { $0[fixed: "displayId"]?.integer }.sorted().map { JSON($0) }
      // A number that one side has already given up, to repair a collision, does not come back.
      let kept = numbers.first { !former(ours).union(former(theirs)).contains($0) } ?? numbers.first
      result[fixed: "displayId"] = kept ?? .null
      formerNumbers.formUnion(numbers.filter { $0 != kept })
    }
    result[fixed: "formerDisplayIds"] = .array(Array(formerNumbers))
  }

  /// The side whose value differs from the ancestor's, if the other's does not.
  private func onlyChangedSide(of key: String) -> RecordFields? {
    guard let base else { return nil }
    let changed = [ours, theirs].filter { $0[fixed: key] != base[fixed: key] }
    return changed.count == 1 ? changed.first : nil
  }
}

extension AnyRecord {
  /// Several files with one id, read as one record.
  package static func joining(_ records: [AnyRecord]) throws -> AnyRecord? {
    guard let first = records.first else { return nil }
    return try records.dropFirst().reduce(first) { try RecordMerge.merge(base: nil, ours: $0, theirs: $1) }
  }

  /// The record with some fields, and their stamps, as an earlier version has them.
  package func restoring(_ fields: [StoredField], from earlier: AnyRecord) throws -> AnyRecord {
    var result = RecordFields(record)
    let source = RecordFields(earlier.record)
    for field in fields { result.copy(field, from: source) }
    return try replacingValues(with: result.stored).replacingStamps(with: result.stamps)
  }

  /// The record with the changes that were made to another copy since a common one, except where it has changed too.
  ///
  /// This is no merge of writes: it goes by the values alone, and leaves the stamps as they are.
  package func taking(changesOf other: AnyRecord, since base: AnyRecord?) throws -> AnyRecord {
    let start = base?.replacingStamps(with: Stamps())
    let last = WriteMoment(time: Timestamp(milliseconds: 1 << 50), nonce: 0)
    let ours = replacingStamps(with: Stamps()).stamped(since: start, at: last)
    return try RecordMerge.merge(base: start, ours: ours, theirs: other.replacingStamps(with: Stamps()))
      .replacingStamps(with: record.stamps)
  }
}
