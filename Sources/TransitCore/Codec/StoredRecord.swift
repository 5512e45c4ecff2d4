/// A record that is stored as one JSON file: a task, a project or a comment.
package protocol StoredRecord: Sendable, Hashable {
  var id: RecordID { get }
  /// Every stored key with its value, in the canonical order.
  var stored: JSONObject { get }
  /// The same as a file spells it.
  var storedInFile: JSONObject { get }
  /// What a merge takes as the common ancestor of two files that were added independently.
  static var defaults: JSONObject { get }

  init(reading reader: inout RecordReader) throws(ParseError)
}

extension StoredRecord {
  package var storedInFile: JSONObject { stored }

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
    writer.raw("{\n")
    for (index, member) in storedInFile.members.enumerated() {
      let touches = isPastID || member.key == "lastStatusChangeDate" || member.key == "completionDate"
      if index > 0 { writer.raw(touches ? ",\n" : ",\n\n") }
      writer.raw("  ")
      writer.string(member.key)
      writer.raw(": ")
      let isList = StoredField.key(member.key).isSet
      writer.write(member.value, isList ? .inline : .block(depth: 1))
      isPastID = isPastID || member.key == "id"
    }
    writer.raw("\n}\n")
    return writer.bytes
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
