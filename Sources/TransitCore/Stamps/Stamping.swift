/// Stamps what has changed from one version of a record to the next.
extension StoredRecord {
  /// The record with a new stamp on each field that has another value than before, or has lost a superseded one.
  ///
  /// A superseded value that the record still has stays a rival, so a write can leave one unsettled.
  ///
  /// - Parameters:
  ///   - old: The version that was changed.
  ///   - moment: When.
  ///   - rewritten: Fields that count as written even if they are the same, each with a moment of its own.
  package func stamped(since old: Self, at moment: WriteMoment, rewriting rewritten: [StoredField: WriteMoment] = [:])
    -> Self
  {
    let before = RecordFields(old)
    let wanted = RecordFields(self)
    var result = before
    for field in before.fields.union(wanted.fields) {
      let isWritten = before.values[field] != wanted.values[field] || rewritten[field] != nil
      let isSame = !isWritten && before[losersOf: field] == wanted[losersOf: field]
      // A field that is left alone is read again all the same, which gives a hand edit its stamp.
      guard !isSame || before.stamps.entries[field] != nil else { continue }
      let moment = rewritten[field] ?? moment
      if wanted.isSet(field) {
        result[set: field].write(Set(wanted.values[field]?.array ?? []), at: moment)
      } else {
        result[value: field].follow(field, in: wanted, isWritten: isWritten, at: moment)
      }
    }
    var record = self
    record.stamps = result.stamps
    return record
  }

  /// The record with a stamp on each change since a commit that has none: what was edited by hand, or put back by git.
  package func stampingHandEdits(since committed: Self, at moment: WriteMoment) -> Self {
    let before = RecordFields(committed)
    let edited = RecordFields(self)
    var result = edited
    for field in before.fields.union(edited.fields) where before.values[field] != edited.values[field] {
      if edited.isSet(field) {
        var set = edited[set: field]
        set.stampItems(beyond: before[set: field], at: moment)
        result[set: field] = .merge(base: nil, before[set: field], set)
        result[set: field].write(set.items, at: moment)
        continue
      }
      var value = before[value: field]
      let own = edited.writes(to: field)
      let isOld = value.versions.contains { $0.stamp.known.contains(own.current.stamp.id) }
      guard !edited.isStamped(field) || isOld else { continue }
      value.rivals += own.versions.filter { !value.versions.contains($0) }
      value.unstamped.formUnion(edited[value: field].unstamped)
      value.follow(field, in: edited, isWritten: true, at: moment)
      result[value: field] = value
    }
    var record = self
    record.stamps = result.stamps
    return record.stamped(since: record, at: moment)
  }
}

extension StampedValue {
  /// Becomes what a record has for the field.
  fileprivate mutating func follow(
    _ field: StoredField, in record: RecordFields, isWritten: Bool, at moment: WriteMoment
  ) {
    let wanted = record[losersOf: field]
    let value = record.values[field]
    if isWritten || !losers.isSubset(of: wanted) {
      // To write a text as it is, is to write each of its lines.
      let old = value == current.value ? [] : field.lines(of: current.value)
      let lines = record.isProse(field) ? AddedLines(in: field.lines(of: value), beyond: old) : AddedLines()
      write(value, text: record.text(of: value, in: field), adding: lines, at: moment, keeping: wanted.contains)
    }
    for text in wanted.subtracting(losers) where text != current.text {
      refuse(record.value(showing: text, in: field), text: text, at: moment)
    }
  }
}
