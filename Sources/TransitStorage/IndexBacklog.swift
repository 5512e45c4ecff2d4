import TransitCore
import TransitGit
import TransitSystem

/// The files of a large shared board that have been committed, and that its index still has as they were before.
///
/// Git rewrites a whole index to change one entry, which would be most of a write's time. Nothing is committed from
/// that index; it only lets `git status` find hand edits quickly. The list may name too much, but never too little.
package struct IndexBacklog {
  private let file: String

  /// Beyond this many bytes of paths, comparing those files would cost more than the index saves.
  private static let capacity = 16_000

  package init(of layout: RepositoryLayout) { file = layout.privateFolder + "/index-backlog" }

  package var isEmpty: Bool { !Files.exists(file) }

  package func paths() throws -> Set<String> {
    Set(try (Files.read(file) ?? []).split(separator: 0).map { String(bytes: $0) }.filter(StorePath.isOwn))
  }

  /// Adds paths if there is room, and says whether there was. The caller holds the write lock.
  package func add(_ paths: [String]) throws -> Bool {
    // The leading separator keeps these apart from an entry that a full disk cut short.
    let entries = paths.map { "\0" + $0 }.joined().bytes
    let hasRoom = (Files.status(file)?.size ?? 0) + entries.count <= Self.capacity
    guard hasRoom, paths.allSatisfy(StorePath.isOwn) else { return false }
    try Files.write(entries, to: file, appending: true)
    return true
  }

  package func clear() throws { try Files.remove(file) }
}
