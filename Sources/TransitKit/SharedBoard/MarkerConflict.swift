import TransitCore
import TransitGit
import TransitSystem

/// Settles what git makes of a branch's task changes when they meet the marker: they go to the board, and the marker stays.
struct MarkerConflict {
  private let board: Writer
  private let code: Writer

  init(board: Writer, code: Writer) {
    self.board = board
    self.code = code
  }

  /// Nil if the code's index has no marker, so that any conflict there is an ordinary one.
  func resolve() throws -> ConflictResolution? {
    let repository = try code.store.git
    let objects = try repository.objects
    let merged = try repository.mergedEntries(under: StorePath.root)
    let unmerged = Dictionary(grouping: try repository.unmergedEntries(under: StorePath.root), by: \.path)
    let configs =
      merged.filter { $0.path == StorePath.config }.map(\.blob)
      + (unmerged[StorePath.config] ?? []).filter { $0.stage > 1 }.map(\.blob)
    guard try configs.contains(where: { try SharedBoard.role(of: objects.read(.blob, $0)) == .marker }) else {
      return nil
    }
    let versions = try Self.changes(merged: merged, unmerged: unmerged).compactMap {
      try Intake.Version($0, in: objects)
    }
    let takenCount = try take(versions)
    let paths = (merged.map(\.path) + unmerged.keys).filter {
      StorePath.isOwn($0) && ($0 != StorePath.config || unmerged[$0] != nil)
    }.sortedSet
    try code.withFiles(committing: false) { files in
      let changes = try paths.map {
        FileChange(
          path: $0, old: try Files.read(code.store.location.absolute($0)),
          new: $0 == StorePath.config ? SharedBoard.marker.bytes : nil)
      }
      try files.apply(changes, message: CommitMessage("resolve conflicts"))
    }
    if takenCount > 0 {
      board.monitor.inform("The changes to \(takenCount.counted("task file")) are now on the shared board.")
    }
    return ConflictResolution(resolved: paths, operation: try repository.operationInProgress())
  }

  /// Takes what the board lacks of some versions, and returns how many that is.
  private func take(_ versions: [Intake.Version]) throws -> Int {
    let repository = try code.store.git
    let sources = try repository.incomingCommits() + [repository.objects.resolve("HEAD")].compactMap { $0 }
    let name = try code.store.branch ?? "a \(repository.operationInProgress() ?? "commit")"
    var count = 0
    // Both sides of a file that each changed are taken, one after the other.
    var waiting = versions
    while !waiting.isEmpty {
      let byPath = Dictionary(grouping: waiting, by: \.path).sorted { $0.key < $1.key }.map(\.value)
      let next = try UntakenSearch(on: board.store).versions(among: byPath.map { $0[0] }, from: sources)
      let intake = try board.take(next, from: nil, named: name)
      board.monitor.report(intake?.overrides ?? [])
      count += intake?.changes.count ?? 0
      waiting = byPath.flatMap { $0.dropFirst() }
    }
    return count
  }

  private static func changes(merged: [(path: String, blob: ObjectID)], unmerged: [String: [UnmergedEntry]])
    -> [TreeChange]
  {
    var changes = merged.map { TreeChange(path: $0.path, old: nil, new: .file($0.blob)) }
    for (path, entries) in unmerged.sorted(by: { $0.key < $1.key }) {
      let base = entries.first { $0.stage == 1 }.map { Tree.Item.file($0.blob) }
      changes += entries.filter { $0.stage > 1 }.map { TreeChange(path: path, old: base, new: .file($0.blob)) }
    }
    return changes
  }
}
