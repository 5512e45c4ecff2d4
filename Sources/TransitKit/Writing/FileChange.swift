import TransitCore

/// One working file before and after a write. Nil stands for no file.
struct FileChange: Sendable {
  let path: String
  let old: [UInt8]?
  let new: [UInt8]?

  init(path: String, old: [UInt8]?, new: [UInt8]?) {
    self.path = path
    self.old = old
    self.new = new
  }

  /// Whether the file stays as it is, and is only staged and committed.
  var isUntouched: Bool { old == new }

  /// The changes that store a record in the first of its files, or in a new one, and remove any twins.
  static func storing(
    _ record: some StoredRecord, in files: [StoreFile], orAt newPath: @autoclosure () -> String
  )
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

  /// What git stores for a file of the store.
  static func committed(_ bytes: [UInt8], at path: String) -> [UInt8] {
    StorePath.isAttachment(path) ? bytes : withLineFeeds(bytes)
  }

  /// What git stores for a file under `text eol=lf`.
  static func withLineFeeds(_ bytes: [UInt8]) -> [UInt8] {
    guard bytes.contains(.carriageReturn) else { return bytes }
    return bytes.indices.filter { bytes[$0] != .carriageReturn || $0 + 1 == bytes.count || bytes[$0 + 1] != .lineFeed }
      .map { bytes[$0] }
  }
}
