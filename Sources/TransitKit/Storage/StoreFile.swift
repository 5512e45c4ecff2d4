import TransitCore
import TransitSystem

/// One file of a store as it was read.
package struct StoreFile: Sendable, Equatable {
  /// Relative to the root of the repository.
  package let path: String
  package let bytes: [UInt8]

  package init(path: String, bytes: [UInt8]) {
    self.path = path
    self.bytes = bytes
  }

  package func decode<Record: StoredRecord>() throws(FileProblem) -> Record {
    do { return try Record(file: bytes) } catch { throw FileProblem(path: path, error) }
  }

  /// The record that the file's path says it holds; nil if that is none.
  package func record() throws(FileProblem) -> AnyRecord? {
    guard let kind = StorePath.kind(of: path) else { return nil }
    do { return try AnyRecord(kind, file: bytes) } catch { throw FileProblem(path: path, error) }
  }
}

extension StoreFile {
  /// Reads a working file; nil if there is none.
  package init?(_ path: String, under root: String, limit: Int? = nil) throws(FileProblem) {
    let limit = limit ?? (StorePath.isAttachment(path) ? Limits.attachmentBytes : Limits.fileBytes)
    do {
      guard let bytes = try Files.read(root + "/" + path, limit: limit) else { return nil }
      self.init(path: path, bytes: bytes)
    } catch {
      let cause =
        switch error.code {
        case ELOOP: "a symbolic link, which Transit does not follow"
        case EFBIG: "larger than the limit of \(limit >> 20) MiB"
        default: "cannot be read: \(error.cause)"
        }
      throw FileProblem(path: path, Message(cause))
    }
  }

  /// The paths of the records and symbolic links below a working folder, sorted. Links are not followed.
  package static func paths(below folder: String, under root: String, depth: Int = StorePath.maximumDepth) throws
    -> [String]
  {
    try Folder.entries(at: root + "/" + folder).filter { !StorePath.isHidden($0.name) }.flatMap { entry -> [String] in
      let path = folder + "/" + entry.name
      if entry.kind == .folder { return depth == 0 ? [] : try paths(below: path, under: root, depth: depth - 1) }
      return entry.kind == .link || StorePath.isRecordName(entry.name) ? [path] : []
    }
  }
}
