/// The values that lost a merge, by the name of their field. Nil is a clearing.
package typealias Losers = [String: [String?]]

extension Losers {
  /// As files and commands have them.
  package var json: JSON { JSON(mapValues { JSON.array($0.map { JSON($0) }) }) }

  /// The values that are not clearings.
  var texts: [String: [String]] { mapValues { $0.compactMap { $0 } }.filter { !$0.value.isEmpty } }

  /// The fields of which a clearing lost.
  var clearings: [String] { filter { $0.value.contains(nil) }.keys.sortedSet }

  package mutating func add(_ text: String?, to field: String) {
    self[field] = Set(self[field, default: []] + [text]).inOrder
  }

  /// Each field with its values as people read them, in order.
  package var shown: [(field: String, values: [String])] {
    sorted { $0.key < $1.key }.map { ($0.key, $0.value.map { $0 ?? "(cleared)" }) }
  }
}

extension Set<String?> {
  /// A clearing first, and then by their bytes.
  var inOrder: [String?] { (contains(nil) ? [nil] : []) + compactMap { $0 }.sortedSet }
}

extension StoredRecord {
  /// Takes what follows a record's own keys: its stamps, its superseded values and its unknown keys.
  mutating func finish(reading reader: inout RecordReader) throws(ParseError) {
    (losers, unknown, stamps) = try reader.remainder()
    if !reader.allowsStrays, let stray = reader.stampOwners.first(where: { $0.id != id.short }) { throw stray.error }
    layout = reader.layout(of: unknown)
  }

  /// Adds the rivals in the stamps to the superseded values, but for those that a hand edit has replaced.
  mutating func showRivals() {
    let contested = stamps.entries.filter { !$0.value.rivals.isEmpty }.keys
    guard !contested.isEmpty else { return }
    var fields = RecordFields(self)
    for field in Set(contested).intersection(fields.fields) where !fields.isSet(field) {
      fields[losersOf: field] = fields[value: field].losers
    }
    losers = fields.losers
  }

  /// The stamps without the rivals that have been settled since, and the superseded values that no rival stands for.
  var stampsAndOtherLosers: (stamps: Stamps, losers: Losers) {
    var (stamps, others) = (stamps, losers)
    guard stamps.entries.values.contains(where: { !$0.rivals.isEmpty }) else { return (stamps, others) }
    let fields = RecordFields(self)
    for (field, entry) in stamps.entries where fields.isStamped(field) {
      let current = fields.text(of: fields.values[field], in: field)
      func text(_ rival: Stamps.Rival) -> String? { rival.value.map { fields.text(of: $0, in: field) } ?? current }
      let rivals = entry.rivals.filter { text($0) == current || fields[losersOf: field].contains(text($0)) }
      stamps.entries[field]?.rivals = rivals
      others[field.name]?.removeAll(where: Set(rivals.map(text)).contains)
    }
    return (stamps, others.filter { !$0.value.isEmpty })
  }
}
