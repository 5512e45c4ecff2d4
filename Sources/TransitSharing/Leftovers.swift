import TransitCore
import TransitStorage
import TransitWriting

/// What a clone had written to a shared board, and not published, when that was unshared.
package struct Leftovers {
  private let code: Writer
  private let folder: BoardFolder

  /// Nil if the clone has no copy of such a board.
  package init?(in code: Writer) throws {
    guard let layout = code.store.location.layout, !code.store.location.isShared else { return nil }
    self.code = code
    folder = BoardFolder(in: layout, surroundings: code.store.surroundings)
    guard folder.exists, try folder.location.role() == .unshared else { return nil }
  }

  /// What taking them would change.
  func crossing() throws -> Crossing {
    let board = StoreRepository(folder.location, in: code.store.surroundings)
    let objects = try board.objects
    let head = try objects.resolve(SharedBoard.ref)
    let published = try Snapshot(of: objects.resolve(SharedBoard.seenRef) ?? head, in: objects).store
    let changes = try objects.storeChanges(from: published, to: board.workingTree())
    return try Crossing(changes.compactMap(Crossing.Version.init), from: head.map { [$0] } ?? [], into: code)
  }

  /// Commits them on the code branch, forgets the board, and returns how many files changed.
  package func take() throws -> Int {
    let count = try code.withFiles(committing: true) { files in
      let crossing = try crossing()
      try files.apply(crossing.changes, message: CommitMessage(takingFrom: SharedBoard.branch))
      code.monitor.report(crossing.overrides)
      return crossing.changes.count
    }
    try folder.remove()
    RefreshState(of: folder.host).failure = nil
    return count
  }
}
