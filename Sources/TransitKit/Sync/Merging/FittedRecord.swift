import TransitCore

/// The files for a merged record. Where one file would be past the size limit, values move out into files of their own.
///
/// A task's values become comments, so that `show` and `export` still have them. Other values become text files.
struct FittedRecord {
  let bytes: [UInt8]
  /// The files of the values that moved out. Every clone gives them the same names and bytes.
  private(set) var overflow: [StoreFile] = []

  init(_ record: AnyRecord, at path: String) throws {
    let whole = record.record.file
    guard whole.count > Limits.fileBytes else {
      bytes = whole
      return
    }
    let split = try Overflow(record) { value in
      "Too large to keep here after a merge. It is in \(try Self.file(for: value, of: record, at: path).path)"
    }
    bytes = try split.record.record.checkedFile(for: path)
    overflow = try split.values.map { try Self.file(for: $0, of: record, at: path) }
  }

  private static func file(for value: Overflow.Value, of record: AnyRecord, at path: String) throws -> StoreFile {
    let id = try RecordID(derivedFrom: ["overflow", record.id.description, value.place, value.text])
    if let task = record.task, value.text.utf8.count <= Limits.textBytes {
      let author = "merge, from \(value.place)".shortened(to: Limits.nameLength)
      var comment = TaskComment(
        id: id, taskID: task.id, author: author, creationDate: task.lastStatusChangeDate, text: value.text)
      // The value may be metadata, which never goes to a forge.
      if task.issueName != nil { comment.unknown[BridgeKeys.comment] = false }
      let bytes = comment.file
      if bytes.count <= Limits.fileBytes { return StoreFile(path: StorePath.of(comment, taskPath: path), bytes: bytes) }
    }
    return StoreFile(path: "\(StorePath.overflow)/\(id).txt", bytes: value.text.bytes)
  }
}
