import TransitCore

/// A record with the files that hold it. There is one, unless a merge or a person made a twin.
package struct Stored<Record: StoredRecord>: Sendable {
  package let record: Record
  package let files: [StoreFile]

  package init(record: Record, files: [StoreFile]) {
    self.record = record
    self.files = files
  }

  package var path: String { files.first?.path ?? "" }

  /// Reads files, merging those that share an id. A damaged file goes to `skip`.
  package static func all(in files: [StoreFile], skip: (FileProblem) -> Void) throws -> [Stored] {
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
