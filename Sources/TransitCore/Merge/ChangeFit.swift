/// How well one commit's change to a record is explained as the arrival of a change that was made elsewhere.
package struct ChangeFit: Sendable {
  /// Grows with how much of the change the commit brings.
  package var score = 0
  /// Whether the commit lacks a part of the change, and leaves that part as it was.
  package var isMissingPart = false
  /// The fields that the commit changes in some other way. An item of a set can only be missing.
  package var disputed: [StoredField] = []
  /// Whether the commit holds a part of the change only as a superseded value.
  package var isOverridden = false
  /// Whether the commit brings something that nobody else could have written: a new id, or the date of a status change.
  package var isUnmistakable = false

  /// The score of a whole file. It is above that of any of its parts.
  private static let wholeFile = 1 << 30

  /// The fit of no change at all.
  package static var empty: ChangeFit { ChangeFit() }

  package static var missing: ChangeFit { ChangeFit(isMissingPart: true) }

  /// The fit of a commit that turns the same file into the same file.
  package static func exact(addsFile: Bool) -> ChangeFit { ChangeFit(score: wholeFile, isUnmistakable: addsFile) }
}

extension ChangeFit {
  /// Compares the change from `start` to `end` with a commit's change from `before` to `after`.
  package init(of start: JSONObject, _ end: JSONObject, in before: JSONObject, _ after: JSONObject) {
    let status = MergeHistory.Part.status
    let following = RecordMerge.statusKeys.dropFirst() + ["superseded", "creationDate"]
    for field in StoredField.all(in: [start, end], splittingMetadata: true) where !following.contains(field.name) {
      let part = field == .key("status") ? status : .field(field)
      guard part.value(in: start) != part.value(in: end) else { continue }
      let isChanged = part.value(in: before) != part.value(in: after)
      let isExact = part.value(in: end) == part.value(in: after)
      let size = Self.size(of: field, from: start, to: end, heldBy: after)
      if isExact || size != nil {
        guard isChanged else { continue }
        score += (size ?? 1) + (isExact ? 1 : 0)
        if isExact, part == status || field == .key("id") { isUnmistakable = true }
      } else if Self.isSuperseded(field, of: end, in: after) {
        if !Self.isSuperseded(field, of: end, in: before) { score += 1 }
        isOverridden = true
      } else if isChanged, !field.isSet {
        score -= 1
        disputed.append(field)
      } else {
        isMissingPart = true
      }
    }
    // The values that lost a merge on the way are part of the change, unless the commit writes their field.
    for member in end["superseded"]?.object?.members ?? [] {
      let field = StoredField(member.key)
      let parts = (member.value.array ?? []).map {
        MergeHistory.Part.superseded(field: field.name, value: $0.string ?? "")
      }
      let isLacking = parts.contains { $0.value(in: start) == nil && $0.value(in: after) == nil }
      if isLacking, before[field] == after[field] { isMissingPart = true }
    }
  }

  /// How many items or lines a change to a set or a text has, if a record holds all of them.
  private static func size(of field: StoredField, from start: JSONObject, to end: JSONObject, heldBy after: JSONObject)
    -> Int?
  {
    if field.isSet {
      let wanted = Set(RecordMerge.items(of: end[field]))
      let held = Set(RecordMerge.items(of: after[field]))
      let changed = wanted.symmetricDifference(RecordMerge.items(of: start[field]))
      return changed.allSatisfy { wanted.contains($0) == held.contains($0) } ? changed.count : nil
    }
    guard field.isProse else { return nil }
    let old = field.lines(of: start[field])
    let new = field.lines(of: end[field])
    let held = field.lines(of: after[field])
    let merged = LineMerge(base: old, winner: LineMerge.Side(held), loser: LineMerge.Side(new))
    guard new == held || (merged.isClean && merged.lines == held) else { return nil }
    return LineDiff.hunks(from: old, to: new).reduce(0) { $0 + $1.range.count + $1.lines.count }
  }

  private static func isSuperseded(_ field: StoredField, of record: JSONObject, in other: JSONObject) -> Bool {
    guard let text = field.text(of: record[field]) else { return false }
    return MergeHistory.Part.superseded(field: field.name, value: text).value(in: other) != nil
  }
}
