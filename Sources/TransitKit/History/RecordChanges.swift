import TransitCore
import TransitGit

/// The changes to records that some changed files come to.
extension ObjectStore {
  /// - Parameters:
  ///   - files: The files, with their blobs before and after.
  ///   - skip: Receives each file that is damaged afterwards, which is left out.
  func recordChanges(in files: [TreeChange], skip: (FileProblem) -> Void = { _ in }) throws -> [RecordChange] {
    var old: [AnyRecord] = []
    var new: [AnyRecord] = []
    for file in files where StorePath.kind(of: file.path) != nil {
      let after = try file.new?.blob.map { StoreFile(path: file.path, bytes: try read(.blob, $0)) }
      do throws(FileProblem) {
        if let record = try after?.record() { new.append(record) }
      } catch {
        skip(error)
        continue
      }
      if let record = try record(at: file.path, in: file.old?.blob) { old.append(record) }
    }
    return try RecordChange.pairing(old: old, new: new)
  }

  /// What a commit did to the records, beside its first parent.
  func recordChanges(in entry: LogEntry) throws -> [RecordChange] {
    let files = entry.files.map {
      TreeChange(path: $0.path, old: $0.inFirstParent.map(Tree.Item.file), new: $0.new.map(Tree.Item.file))
    }
    return try recordChanges(in: files)
  }
}
