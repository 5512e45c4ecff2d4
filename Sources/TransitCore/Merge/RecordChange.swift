/// One record in two versions of a store. A side is nil where the record does not exist.
package struct RecordChange: Sendable, Hashable {
  /// A field whose value differs, as it is stored. A missing value is null.
  package struct Field: Sendable, Hashable {
    package let field: StoredField
    package let from: JSON
    package let to: JSON
  }

  package let old: AnyRecord?
  package let new: AnyRecord?
  /// The later version that exists.
  package let latest: AnyRecord

  /// Nil if the two sides are the same.
  package init?(old: AnyRecord?, new: AnyRecord?) {
    guard old != new, let latest = new ?? old else { return nil }
    self.old = old
    self.new = new
    self.latest = latest
  }

  /// Pairs the records of two sides by id, so that a renamed file is no change.
  package static func pairing(old: [AnyRecord], new: [AnyRecord]) throws -> [RecordChange] {
    let before = Dictionary(grouping: old, by: \.id)
    let after = Dictionary(grouping: new, by: \.id)
    let changes = try Set(before.keys).union(after.keys).compactMap {
      try RecordChange(old: AnyRecord.joining(before[$0] ?? []), new: AnyRecord.joining(after[$0] ?? []))
    }
    func order(_ change: RecordChange) -> (Int, Int64, RecordID) {
      let date = change.latest.task?.creationDate ?? change.latest.comment?.creationDate
      return (change.latest.task.map { $0.number ?? .max } ?? 0, date?.milliseconds ?? 0, change.latest.id)
    }
    return changes.sorted { order($0) < order($1) }
  }

  /// The fields that differ, without those that only follow from others: the id, the dates and the bridge's state.
  package var fields: [Field] {
    let before = old?.record.stored ?? JSONObject()
    let after = new?.record.stored ?? JSONObject()
    let derived = ["id", "creationDate", "lastStatusChangeDate", "completionDate", "formerDisplayIds"].map(
      StoredField.key)
    return StoredField.all(in: [after, before], splittingMetadata: latest.task != nil).compactMap { field in
      let from = before[field] ?? .null
      let to = after[field] ?? .null
      let areBothEmpty = [from, to].allSatisfy { $0 == .null || $0 == [] }
      let isBookkeeping =
        derived.contains(field)
        || [.key(BridgeKeys.issue), .key(BridgeKeys.formerIssues), .key(BridgeKeys.comment)].contains(field)
      return from == to || areBothEmpty || isBookkeeping ? nil : Field(field: field, from: from, to: to)
    }
  }
}
