import TransitCore

/// The store's files that differ from HEAD: hand edits, and writes that made no commit.
struct PendingEdits {
  private let writer: Writer

  init(_ writer: Writer) { self.writer = writer }

  /// Stamps them, commits them and nothing else, and returns their paths. A damaged file is named, and left out.
  func commit() throws -> [String] {
    writer.store.wasAskedToCommit = true
    let paths = try writer.store.pendingPaths()
    guard !paths.isEmpty else { return [] }
    return try writer.withFiles(committing: true) { files in
      let unmerged = Set(try writer.store.git.unmergedEntries(under: StorePath.root).map(\.path))
      let handEdits = try HandEdits(in: writer.store)
      let moment = try writer.store.momentOfWrite()
      let changes = try paths.compactMap { path -> FileChange? in
        guard let (file, record) = readable(at: path, isUnmerged: unmerged.contains(path)) else { return nil }
        guard let file, let record, case let stamped = try handEdits.stamped(record, in: file, at: moment),
          !stamped.isIdentical(to: record)
        else { return FileChange(path: path, old: file?.bytes, new: file?.bytes) }
        return FileChange(path: path, old: file.bytes, new: try stamped.record.checkedFile(for: path))
      }
      for change in changes where change.new == nil && files.commits {
        writer.monitor.warnOnce("Committing the removal of \(change.path.printable). To bring it back, \(step: .undo)")
      }
      let commit = try files.apply(changes, message: CommitMessage("commit edits to \(changes.count.counted("file"))"))
      return commit == nil ? [] : changes.map(\.path)
    }
  }

  private func readable(at path: String, isUnmerged: Bool) -> (file: StoreFile?, record: AnyRecord?)? {
    do throws(FileProblem) {
      if isUnmerged { throw FileProblem(path: path, "conflict markers or sides that git has not merged") }
      let file = try StoreFile(path, under: writer.store.location.root)
      return (file, try file?.record())
    } catch {
      writer.monitor.report(error)
      return nil
    }
  }
}
