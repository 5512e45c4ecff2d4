import TransitCore
import TransitGit
import TransitSystem

/// The index is locked, so a write prepares another file and then puts that in its place.
extension LockedFiles {
  /// A file that holds the index with some changes staged. `work` runs meanwhile.
  ///
  /// Git does the staging, because libgit2 would lose concurrent changes to the index.
  func nextIndex(with changes: [FileChange], meanwhile work: () throws -> Void = {}) throws -> String {
    let copy = try journal.copyOfIndex()
    try store.git.stage(changes.map(\.path), in: copy, whole: !store.kind.followsCode) {
      try work()
      monitor.progress(.staging)
    }
    return copy
  }

  func swapIndex(for next: String) throws {
    try monitor.checkpoint("index-prepared")
    if Files.exists(next) { try journal.swapIndex(for: next) }
    try monitor.checkpoint("index-swapped")
  }
}
