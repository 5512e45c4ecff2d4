/// A record that is stored as one JSON file: a task, a project, a milestone or a comment.
package protocol StoredRecord: Sendable, Hashable {
  var id: RecordID { get }
  /// Every stored key with its value, in the canonical order.
  var stored: JSONObject { get }
  /// The keys that this release does not know.
  var unknown: [String: JSON] { get set }
  var losers: Losers { get set }
  var stamps: Stamps { get set }
  var layout: KeyLayout { get set }
  /// The values that a record has for want of others.
  static var defaults: JSONObject { get }

  init(reading reader: inout RecordReader) throws(ParseError)
}

extension StoredRecord {
  /// The stored keys as a file spells them, with the stamps.
  package var storedInFile: JSONObject {
    var plain = self
    let task = self as? TaskRecord
    (plain.stamps, plain.losers) = stampsAndOtherLosers
    if let task, !plain.losers.isEmpty {
      plain.losers = SupersededStatus.write(plain.losers, statusDate: task.lastStatusChangeDate)
    }
    var object = layout.arranged(plain.stored, unknown: unknown)
    object.members.removeAll {
      task != nil && ($0.value == .null || $0.value == []) && TaskField(key: $0.key)?.isLeftOutUnlessUsed == true
        && plain.stamps.entries[.key($0.key)] == nil
    }
    return plain.stamps.inserted(into: object, of: id, isTask: task != nil)
  }

  /// The record with other stored values, and its own layout. It keeps its stamps, unless those come with some.
  package func replacingValues(with stored: JSONObject) throws(ParseError) -> Self {
    var record = try Self(stored: stored)
    record.layout = layout
    if record.stamps.isEmpty { record.stamps = stamps }
    return record
  }

  /// Reads a file leniently.
  package init(file bytes: [UInt8]) throws(ParseError) {
    var reader = try RecordReader(file: bytes)
    try self.init(joining: &reader)
  }

  package init(stored: JSONObject) throws(ParseError) {
    var reader = RecordReader(stored)
    try self.init(reading: &reader)
  }

  /// The canonical bytes: the same record always gives the same file.
  ///
  /// Git's text merge conflicts on neighbouring lines, so a blank line separates every two fields that can change
  /// independently. The status and its dates touch, as a value and its stamp do, so that they only merge as a unit.
  package var file: [UInt8] {
    var writer = JSONWriter()
    var isPastID = false
    let places = layout.places
    writer.raw("{\n")
    let members = stamps.isEmpty || id.isOfFormat3 ? storedInFile.members : FormatGuard.added(to: storedInFile.members)
    for (index, member) in members.enumerated() {
      let place = unknown[member.key] == nil ? nil : places[member.key]
      let isStamp = unknown[member.key] == nil && Stamps.isKey(member.key)
      let isStatusDate = member.key == "lastStatusChangeDate" || member.key == "completionDate"
      let touches = isPastID || isStamp || isStatusDate || (index > 0 && members[index - 1] == FormatGuard.line)
      if index > 0 { writer.raw(place?.isSpaced ?? !touches ? ",\n\n" : ",\n") }
      if let text = place?.text, place?.value == member.value {
        writer.raw(text)
      } else {
        write(member, like: place, isOneLine: isStamp || member == FormatGuard.line, to: &writer)
      }
      isPastID = isPastID || member.key == "id"
    }
    writer.raw("\n}\n")
    return writer.bytes
  }

  private func write(
    _ member: JSONObject.Member, like place: KeyLayout.Place?, isOneLine: Bool, to writer: inout JSONWriter
  ) {
    let isInline = place?.text.map { !$0.utf8.contains(.lineFeed) } ?? (isOneLine || StoredField.key(member.key).isSet)
    let isPairs = self is TaskRecord && member.key == TaskField.metadata.key
    writer.raw("  ")
    writer.string(member.key)
    writer.raw(": ")
    writer.write(member.value, isInline ? .inline : isPairs ? .rows(depth: 1) : .block(depth: 1))
  }

  /// The canonical bytes, unless they are too many to be read back.
  package func checkedFile(for path: String) throws -> [UInt8] {
    let bytes = file
    guard bytes.count <= Limits.fileBytes else {
      throw TransitError.invalid(
        "\(path.printable) would be larger than the limit of 8 MiB. Shorten its text or remove some metadata.")
    }
    return bytes
  }
}

extension JSON {
  /// Text as it is stored: an array of its lines.
  package init(lines text: String?) { self.init(text?.nonEmpty?.lines ?? []) }
}

extension JSONObject {
  /// Adds the keys that only some records have.
  mutating func append(superseded: Losers, unknown: [String: JSON]) {
    if !superseded.isEmpty { members.append(Member("superseded", superseded.json)) }
    members += JSON(unknown).object?.members ?? []
  }
}
