import TransitCore
import TransitGit
import TransitStorage
import TransitSystem

/// The index is locked, so a write prepares another file and then puts that in its place.
extension LockedFiles {
  /// A file that holds the index with some changes staged.
  ///
  /// - Parameters:
  ///   - changes: What to stage.
  ///   - items: The same as git objects, if those have been written.
  ///   - work: Runs meanwhile.
  func nextIndex(
    with changes: [FileChange], as items: [String: Tree.Item?] = [:], meanwhile work: () throws -> Void = {}
  )
    throws -> String
  {
    let repository = try store.git
    guard store.location.isShared else { return try copyOfIndex(staging: changes.map(\.path), meanwhile: work) }
    let current = try IndexOverlay(in: repository)
    let written = items.compactMapValues { $0 }
    if var overlay = current, written.count == changes.count, overlay.add(written) {
      try work()
      try overlay.write(to: journal.overlay, durably: repository.config.waitsForDisk)
      return journal.overlay
    }
    try journal.noteWholeBoardIndex()
    // Staging the overlay's files again lets git tell by their status that they are unchanged.
    let unchanged = try current?.unchangedPaths(among: store.objects) ?? []
    return try copyOfIndex(staging: (changes.map(\.path) + unchanged).sortedSet, meanwhile: work)
  }

  func swapIndex(for next: String) throws {
    try monitor.checkpoint("index-prepared")
    if Files.exists(next) { try journal.swapIndex(for: next) }
    try monitor.checkpoint("index-swapped")
  }

  /// Git does the staging, because libgit2 would lose concurrent changes to the index.
  private func copyOfIndex(staging paths: [String], meanwhile work: () throws -> Void) throws -> String {
    let copy = try journal.copyOfIndex()
    try store.git.stage(paths, in: copy, asBase: store.location.isShared) {
      try work()
      monitor.progress(.staging)
    }
    return copy
  }
}
