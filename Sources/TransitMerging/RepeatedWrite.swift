import TransitCore
import TransitGit

/// A write of the value that a field already has, which a replayed commit can show only in a trailer.
enum RepeatedWrite {
  static let trailer = "Transit-Repeats"

  /// The trailer's value. It is a digest, because a forge reads commands in a message, and fields hold anyone's text.
  static func mark(of field: StoredField, value: JSON?, in record: RecordID) throws -> String {
    let text = [record.description, field.name, (value ?? .null).compactText].joined(separator: "\n")
    return String(try ObjectID(ofBlob: Array(text.utf8)).description.prefix(16))
  }
}
