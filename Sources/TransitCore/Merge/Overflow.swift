/// A record that a merge made too large for one file, split into one that fits and the values taken out of it.
package struct Overflow {
  /// A value that was taken out.
  package struct Value: Equatable {
    /// Where it was: `metadata.log`, or `superseded description`.
    package let place: String
    package let text: String
  }

  /// A note is a write, and has a stamp.
  private static let roomForStamp = 1024

  package let record: AnyRecord
  package let values: [Value]

  /// Takes out superseded values, and then the largest other ones, until the record fits.
  ///
  /// - Parameter note: Says where a value has gone. It takes the value's place.
  package init(_ whole: AnyRecord, note: (Value) throws -> String) throws {
    var stored = whole.record.stored
    var excess = whole.record.file.count - Limits.fileBytes
    var values: [Value] = []
    func take(_ text: String, from place: String, storedAs json: JSON) throws -> JSON {
      let value = Value(place: place, text: text)
      let replacement = JSON.string(try note(value))
      let saving = Self.size(of: json) - Self.size(of: [replacement]) - Self.roomForStamp
      guard excess > 0, saving > 0 else { return json }
      values.append(value)
      excess -= saving
      return replacement
    }

    var superseded = JSONObject()
    for member in stored["superseded"]?.object?.members ?? [] {
      superseded[member.key] = .array(
        try (member.value.array ?? []).map { loser in
          try loser.string.map { try take($0, from: "superseded " + member.key, storedAs: loser) } ?? loser
        })
    }
    stored["superseded"] = .object(superseded)

    let fields = StoredField.all(in: [stored], splittingMetadata: whole.task != nil).filter { $0.name != "superseded" }
    let sizes = fields.map { Self.size(of: stored[$0] ?? .null) }
    for (field, _) in zip(fields, sizes).sorted(by: { ($1.1, $0.0.name) < ($0.1, $1.0.name) }) where excess > 0 {
      guard field.taskField?.kind.isReference != true, let json = stored[field], let text = field.text(of: json) else {
        continue
      }
      stored[field] = try take(text, from: field.name, storedAs: json)
    }
    record = try whole.replacingValues(with: stored).stamped(since: whole, at: .derived)
    self.values = values
  }

  private static func size(of json: JSON) -> Int { json.line(.block(depth: 1)).count }
}
