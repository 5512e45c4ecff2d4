import TransitCore
import TransitGit

/// Brings a tip of the remote's board into the clone's. History stays linear: our commits are replayed on it.
struct SharedBoardMerge {
  struct Arrival {
    var files = 0
    var commits = 0
    var overrides: [MergeOverride] = []
  }

  let writer: Writer
  let remote: SharedBoardRemote

  private var store: StoreRepository { writer.store }

  /// - Parameters:
  ///   - tip: The remote's.
  ///   - restoringLost: Whether to keep, and so publish again, commits that the remote had and has no more.
  func bringIn(_ tip: ObjectID, restoringLost: Bool) throws -> Arrival {
    let repository = try store.git
    let objects = try repository.objects
    try objects.verifyFormat(of: Snapshot(of: tip, in: objects).store, named: remote.branch.title)
    // The merge is worked out with no lock held, so it starts again if a commit is made meanwhile.
    for _ in 0..<50 {
      guard let arrival = try attempt(tip, restoringLost: restoringLost) else { continue }
      try remote.noteHeld(tip)
      return arrival
    }
    throw TransitError(.repositoryBusy, advising: "The board kept changing during the merge. \(step: .sync) again.")
  }

  private func attempt(_ tip: ObjectID, restoringLost: Bool) throws -> Arrival? {
    let repository = try store.git
    let objects = try repository.objects
    guard let head = try objects.resolve(SharedBoard.ref) else {
      try repository.setRef(SharedBoard.ref, to: tip, reason: "transit: join")
      return nil
    }
    guard head != tip else { return Arrival() }
    let bases = try repository.mergeBases(head, [tip])
    if bases == [tip] {
      try noticeLoss(in: tip, restoring: restoringLost) { _ in false }
      return Arrival()
    }
    try repository.refuseIfUnsigned(tip, named: remote.branch.title, onBranch: SharedBoard.branch)
    var arrival = Arrival(commits: try repository.commits(in: tip, notIn: [head]).count)
    var target = tip
    var landed: Set<ObjectID> = []
    if bases != [head] {
      let replay = try Replay(Divergence(ours: head, theirs: tip, bases: bases, in: repository), in: repository)
      landed = replay.dropped
      try noticeLoss(in: tip, restoring: restoringLost, isHeld: landed.contains)
      target = try replay.write(
        message: store.text(of: CommitMessage("merge \(CommitMessage.inert(remote.branch.title))")))
      arrival.overrides = replay.merge.overrides
      try writer.monitor.checkpoint("merge-written")
    }
    guard let moved = try Self.advance(from: head, to: target, by: writer) else { return nil }
    try Publications(in: repository).forgetProposals(among: landed)
    try writer.monitor.checkpoint("fast-forwarded")
    arrival.files = moved.files
    arrival.overrides += moved.overrides
    return arrival
  }

  /// Says so if the remote has lost commits that it once had, unless it holds them in some other way.
  private func noticeLoss(in tip: ObjectID, restoring: Bool, isHeld: (ObjectID) -> Bool) throws {
    guard let seen = try remote.seenTip(), seen != tip else { return }
    let lost = try store.git.commits(in: seen, notIn: [tip]).count { !isHeld($0) }
    guard lost > 0 else { return }
    let news: Message =
      "\(remote.branch.title) was rewound, and has lost \(lost.counted("commit")) that this clone still has."
    guard restoring else { throw TransitError(.syncFailed, advising: "\(news) To put that back, \(step: .sync)") }
    writer.monitor.warnOnce("\(news) This sync puts that back.")
  }

  /// Moves the ref and the files. Nil if the ref is no longer at `head`.
  static func advance(from head: ObjectID, to target: ObjectID, by writer: Writer) throws -> Arrival? {
    let objects = try writer.store.objects
    let incoming = try objects.storeChanges(
      from: Snapshot(of: head, in: objects).store, to: Snapshot(of: target, in: objects).store)
    return try writer.withFiles(committing: false) { files in
      guard try objects.resolve(SharedBoard.ref) == head else { return nil }
      var arrival = Arrival(files: incoming.count)
      let changes = try incoming.flatMap { try fileChanges(for: $0, in: writer.store, overrides: &arrival.overrides) }
      return try files.advance(SharedBoard.ref, from: head, to: target, by: changes) ? arrival : nil
    }
  }

  /// A file with an uncommitted edit keeps it, merged with what comes in and still uncommitted.
  private static func fileChanges(for change: TreeChange, in store: StoreRepository, overrides: inout [MergeOverride])
    throws -> [FileChange]
  {
    let objects = try store.objects
    let path = change.path
    let working = try StoreFile(path, under: store.location.root)
    let committed = try change.old?.blob.map { try objects.read(.blob, $0) }
    let incoming = try change.new?.blob.map { try objects.read(.blob, $0) }
    guard let working, ![committed, incoming].contains(FileChange.withLineFeeds(working.bytes)) else {
      return [FileChange(path: path, old: working?.bytes, new: incoming)]
    }
    guard incoming != nil else { return [] }
    guard let ours = try? working.record(), let theirs = try objects.record(at: path, in: change.new?.blob),
      ours.id == theirs.id
    else {
      throw TransitError(
        .damagedFile,
        advising:
          "\(store.location.absolute(path).printable) has an edit that cannot be merged with what the remote brings. "
          + "Mend the file, or delete it to take the remote's, then \(step: .sync).")
    }
    let base = try objects.record(at: path, in: change.old?.blob)
    let edited = ours.stampingHandEdits(since: base, at: try store.momentOfWrite())
    let merged = try RecordMerge.merge(base: base?.id == ours.id ? base : nil, ours: edited, theirs: theirs)
    overrides += merged.overrides(since: [ours, theirs])
    return try FittedRecord(merged, at: path).changes(replacing: working.bytes, at: path)
  }
}

extension FittedRecord {
  func changes(replacing old: [UInt8]?, at path: String) -> [FileChange] {
    [FileChange(path: path, old: old, new: bytes)] + overflow.map { FileChange(path: $0.path, old: nil, new: $0.bytes) }
  }
}

extension Writer {
  /// Merges the tip of the remote's board that was last fetched. What stands in the way is for a sync to report.
  package func takeFetchedBoard() throws {
    guard store.location.isShared, let remote = try SharedBoardRemote(of: store),
      let tip = try store.objects.resolve(remote.branch.fetchedRef),
      try tip != remote.seenTip(), try remote.content(of: tip) != .foreign
    else { return }
    do {
      monitor.report(try SharedBoardMerge(writer: self, remote: remote).bringIn(tip, restoringLost: false).overrides)
    } catch is TransitError {
      return
    }
  }
}
