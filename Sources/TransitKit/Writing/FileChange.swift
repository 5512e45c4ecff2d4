/// One working file before and after a write. Nil stands for no file.
struct FileChange: Sendable {
  let path: String
  let old: [UInt8]?
  let new: [UInt8]?

  /// Whether the file stays as it is, and is only staged and committed.
  var isUntouched: Bool { old == new }

  /// The changes that store a record in the first of its files, or in a new one, and remove any twins.
  static func storing(_ record: some StoredRecord, in files: [StoreFile], orAt newPath: @autoclosure () -> String)
    throws
    -> [FileChange]
  {
    let path = files.first?.path ?? newPath()
    return [FileChange(path: path, old: files.first?.bytes, new: try record.checkedFile(for: path))]
      + removing(files.dropFirst())
  }

  static func removing(_ files: some Sequence<StoreFile>) -> [FileChange] {
    files.map { FileChange(path: $0.path, old: $0.bytes, new: nil) }
  }
}

extension StoredRecord {
  /// The canonical bytes, unless they are too many to be read back.
  func checkedFile(for path: String) throws -> [UInt8] {
    let bytes = file
    guard bytes.count <= Limits.fileBytes else {
      throw TransitError.invalid(
        "\(path.printable) would be larger than the limit of 8 MiB. Shorten its text or remove some metadata.")
    }
    return bytes
  }
}
