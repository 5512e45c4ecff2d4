import TransitSystem

/// One file of a store as it was read.
struct StoreFile: Sendable, Equatable {
  /// Relative to the root of the repository.
  let path: String
  let bytes: [UInt8]

  func decode<Record: StoredRecord>() throws(FileProblem) -> Record {
    do { return try Record(file: bytes) } catch { throw FileProblem(path: path, error) }
  }

  /// The record that the file's path says it holds; nil if that is none.
  func record() throws(FileProblem) -> AnyRecord? {
    guard let kind = StorePath.kind(of: path) else { return nil }
    do { return try AnyRecord(kind, file: bytes) } catch { throw FileProblem(path: path, error) }
  }
}

extension StoreFile {
  /// Reads a working file; nil if there is none.
  init?(_ path: String, under root: String) throws(FileProblem) {
    do {
      guard let bytes = try Files.read(root + "/" + path, limit: Limits.fileBytes) else { return nil }
      self.init(path: path, bytes: bytes)
    } catch {
      let cause =
        switch error.code {
        case ELOOP: "a symbolic link, which Transit does not follow"
        case EFBIG: "larger than the limit of 8 MiB"
        default: "cannot be read: \(error.cause)"
        }
      throw FileProblem(path: path, cause)
    }
  }

  /// The paths of the records and symbolic links below a working folder, sorted. Links are not followed.
  static func paths(below folder: String, under root: String, depth: Int = StorePath.maximumDepth) throws -> [String] {
    try Folder.entries(at: root + "/" + folder).filter { !StorePath.isHidden($0.name) }.flatMap { entry -> [String] in
      let path = folder + "/" + entry.name
      if entry.kind == .folder { return depth == 0 ? [] : try paths(below: path, under: root, depth: depth - 1) }
      return entry.kind == .link || StorePath.isRecordName(entry.name) ? [path] : []
    }
  }
}

/// A record with the files that hold it. There is one, unless a merge or a person made a twin.
struct Stored<Record: StoredRecord>: Sendable {
  let record: Record
  let files: [StoreFile]

  var path: String { files.first?.path ?? "" }

  /// Reads files as records, merging those that share an id. A damaged file goes to `skip`.
  static func all(in files: [StoreFile], skip: (FileProblem) -> Void) throws -> [Stored] {
    var stored: [Stored] = []
    var positions: [RecordID: Int] = [:]
    for file in files.sorted(by: { $0.path.precedes($1.path) }) {
      let record: Record
      do { record = try file.decode() } catch {
        skip(error)
        continue
      }
      if let position = positions[record.id] {
        let twins = stored[position].files + [file]
        let joined = try AnyRecord.joining(twins.compactMap { try $0.record() })?.record as? Record
        stored[position] = Stored(record: joined ?? record, files: twins)
      } else {
        positions[record.id] = stored.count
        stored.append(Stored(record: record, files: [file]))
      }
    }
    return stored
  }
}
