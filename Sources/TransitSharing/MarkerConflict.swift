import TransitCore
import TransitGit
import TransitStorage
import TransitSystem
import TransitWriting

/// Settles what git makes of a branch's task changes when they meet the marker: they go to the board, and the marker stays.
package struct MarkerConflict {
  private let board: Writer
  private let code: Writer

  package init(board: Writer, code: Writer) {
    self.board = board
    self.code = code
  }

  /// Nil if the code's index has no marker, so that any conflict there is an ordinary one.
  package func resolve() throws -> ConflictResolution? {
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
      try Crossing.Version($0, in: objects)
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
  private func take(_ versions: [Crossing.Version]) throws -> Int {
    let repository = try code.store.git
    let incoming = try repository.incomingCommits(environment: code.store.surroundings.variables)
    let head = [try repository.objects.resolve("HEAD")].compactMap { $0 }
    let sources = incoming.map(\.commit) + head
    let starts = try incoming.first.map { try startingPoints(of: $0, onto: head) } ?? head
    let name = try code.store.branch ?? "a \(repository.operationInProgress() ?? "commit")"
    var count = 0
    // Both sides of a file that each changed are taken, one after the other.
    var waiting = versions
    while !waiting.isEmpty {
      let byPath = Dictionary(grouping: waiting, by: \.path).sorted { $0.key < $1.key }.map(\.value)
      let untaken = try UntakenSearch(on: board.store).changes(
        among: byPath.map { $0[0] }, from: sources, since: starts)
      board.monitor.report(try Absorber(board).take(untaken, from: sources, named: name).overrides)
      count += untaken.versions.count
      waiting = byPath.flatMap { $0.dropFirst() }
    }
    return count
  }

  /// The commits from which git counts the changes that it brings in.
  private func startingPoints(of incoming: IncomingCommit, onto head: [ObjectID]) throws -> [ObjectID] {
    switch incoming {
    case .merged(let commit): try code.store.git.mergeBases(commit, head)
    case .picked(let commit, _, _): try code.store.objects.commit(commit).parents
    case .reverted(let commit): [commit]
    }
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
