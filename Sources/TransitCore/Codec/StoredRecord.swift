/// A record that is stored as one JSON file: a task, a project, a milestone or a comment.
package protocol StoredRecord: Sendable, Hashable {
  var id: RecordID { get }
  /// Every stored key with its value, in the canonical order.
  var stored: JSONObject { get }
  /// The same as a file spells it.
  var storedInFile: JSONObject { get }
  /// The keys that this release does not know.
  var unknown: [String: JSON] { get }
  var layout: KeyLayout { get set }
  /// What a merge takes as the common ancestor of two files that were added independently.
  static var defaults: JSONObject { get }

  init(reading reader: inout RecordReader) throws(ParseError)
  /// The record as a store of some format reads and writes it.
  func conformed(to format: Int) -> Self
  /// The record with other stored values, and its own format and layout.
  func replacingValues(with stored: JSONObject) throws(ParseError) -> Self
  /// The layout that its file has. Format 1 puts every unknown key in one place.
  var layoutInFile: KeyLayout { get }
}

extension StoredRecord {
  package var storedInFile: JSONObject { layoutInFile.arranged(stored, unknown: unknown) }
  package var layoutInFile: KeyLayout { layout }

  package func conformed(to format: Int) -> Self {
    var record = self
    if format == 1 { record.layout = KeyLayout() }
    return record
  }

  package func replacingValues(with stored: JSONObject) throws(ParseError) -> Self {
    var record = try Self(stored: stored)
    record.layout = layout
    return record
  }

  /// Reads a file leniently.
  package init(file bytes: [UInt8]) throws(ParseError) {
    var reader = try RecordReader(file: bytes)
    try self.init(reading: &reader)
  }

  package init(stored: JSONObject) throws(ParseError) {
    var reader = RecordReader(stored)
    try self.init(reading: &reader)
  }

  /// The canonical bytes: the same record always gives the same file.
  ///
  /// Git's text merge conflicts on neighbouring lines, so a blank line separates every two fields that can change
  /// independently. The status and its dates touch, so that they only ever merge as a unit.
  package var file: [UInt8] {
    var writer = JSONWriter()
    var isPastID = false
    let places = layoutInFile.places
    writer.raw("{\n")
    for (index, member) in storedInFile.members.enumerated() {
      let place = unknown[member.key] == nil ? nil : places[member.key]
      let touches = isPastID || member.key == "lastStatusChangeDate" || member.key == "completionDate"
      if index > 0 { writer.raw(place?.isSpaced ?? !touches ? ",\n\n" : ",\n") }
      if let text = place?.text, place?.value == member.value {
        writer.raw(text)
      } else {
        write(member, like: place, to: &writer)
      }
      isPastID = isPastID || member.key == "id"
    }
    writer.raw("\n}\n")
    return writer.bytes
  }

  private func write(_ member: JSONObject.Member, like place: KeyLayout.Place?, to writer: inout JSONWriter) {
    let field = StoredField.key(member.key)
    let isUsersOwn = unknown[member.key] != nil && field.taskField?.isInFormat1 == false
    let isInline = place?.text.map { !$0.utf8.contains(.lineFeed) } ?? (field.isSet && !isUsersOwn)
    writer.raw("  ")
    writer.string(member.key)
    writer.raw(": ")
    writer.write(member.value, isInline ? .inline : .block(depth: 1))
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
  mutating func append(superseded: [String: [String]], unknown: [String: JSON]) {
    if !superseded.isEmpty { members.append(Member("superseded", JSON(superseded.mapValues { JSON($0) }))) }
    members += JSON(unknown).object?.members ?? []
  }
}
