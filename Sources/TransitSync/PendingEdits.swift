import TransitCore
import TransitReading
import TransitStorage
import TransitWriting

/// The store's files that differ from HEAD: hand edits, and writes that made no commit.
package struct PendingEdits {
  private let writer: Writer

  package init(_ writer: Writer) { self.writer = writer }

  /// Commits them, and nothing else, and returns their paths. A damaged file is named, and left out.
  package func commit() throws -> [String] {
    writer.store.wasAskedToCommit = true
    // Lists there trust a folder's stamp, which an edit in place leaves as it was.
    if writer.store.location.isLargeBoard { try WorkingFiles(writer.store.location).checkAllFiles() }
    let paths = try writer.store.pendingPaths()
    guard !paths.isEmpty else { return [] }
    return try writer.withFiles(committing: true) { files in
      let unmerged = Set(try writer.store.git.unmergedEntries(under: StorePath.root).map(\.path))
      let changes = paths.compactMap { change(at: $0, isUnmerged: unmerged.contains($0)) }
      for change in changes where change.new == nil {
        writer.monitor.warn("Committing the removal of \(change.path.printable). To bring it back, \(step: .undo)")
      }
      let commit = try files.apply(changes, message: CommitMessage("commit edits to \(changes.count.counted("file"))"))
      return commit == nil ? [] : changes.map(\.path)
    }
  }

  private func change(at path: String, isUnmerged: Bool) -> FileChange? {
    do throws(FileProblem) {
      if isUnmerged { throw FileProblem(path: path, "conflict markers or sides that git has not merged") }
      let file = try StoreFile(path, under: writer.store.location.root)
      _ = try file?.record()
      return FileChange(path: path, old: file?.bytes, new: file?.bytes)
    } catch {
      writer.monitor.report(error)
      return nil
    }
  }
}
