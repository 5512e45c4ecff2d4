import TransitCore
import TransitGit

/// The clone's copy of the shared board. It holds no code, and its history stays linear.
struct SharedBoardBranch: StoreBranch {
  let writer: Writer
  let remote: SharedBoardRemote
  /// Whether to keep, and so publish again, commits that the remote had and has no more.
  let restoresLost: Bool
  /// The remote's tip that the clone held before the fetch. Another process may have got further since.
  let seen: ObjectID?

  var branch: String { SharedBoard.branch }
  var ref: String { SharedBoard.ref }
  var source: RemoteBranch { remote.branch }

  func start(at tip: ObjectID) throws {
    try store.objects.verifyFormat(of: Snapshot(of: tip, in: store.objects).store, named: source.title)
    try store.git.setRef(ref, to: tip, reason: "transit: join")
  }

  func verify(_ tip: ObjectID, under head: ObjectID, bases: [ObjectID]) throws {
    if bases == [tip] { try noticeLoss(in: tip) { _ in false } }
  }

  func plan(for head: ObjectID, holding tip: ObjectID) -> BranchPlan? { nil }

  func verify(code: Tree?, over head: ObjectID) {}

  func replay(_ divergence: Divergence) throws -> Replay? {
    let replay = try Replay(divergence, in: store.git)
    try noticeLoss(in: divergence.theirs, isHeld: replay.dropped.contains)
    return replay
  }

  func move(from head: ObjectID, to target: ObjectID) throws -> [MergeOverride]? {
    try Self.advance(from: head, to: target, by: writer)
  }

  func noteHeld(_ tip: ObjectID) throws {
    if let latest = try remote.seenTip(), latest != seen, try store.git.isAncestor(tip, of: latest) { return }
    try remote.noteHeld(tip)
  }

  /// Says so if the remote has lost commits that it once had, unless it holds them in some other way.
  private func noticeLoss(in tip: ObjectID, isHeld: (ObjectID) -> Bool) throws {
    guard let seen, seen != tip else { return }
    let lost = try store.git.commits(in: seen, notIn: [tip]).count { !isHeld($0) }
    guard lost > 0 else { return }
    let news: Message =
      "\(remote.branch.title) was rewound, and has lost \(lost.counted("commit")) that this clone still has."
    guard restoresLost else { throw TransitError(.syncFailed, advising: "\(news) To put that back, \(step: .sync)") }
    writer.monitor.warnOnce("\(news) This sync puts that back.")
  }

  /// Moves the ref and the files. Nil if the ref is no longer at `head`.
  static func advance(from head: ObjectID, to target: ObjectID, by writer: Writer) throws -> [MergeOverride]? {
    let objects = try writer.store.objects
    let incoming = try objects.storeChanges(
      from: Snapshot(of: head, in: objects).store, to: Snapshot(of: target, in: objects).store)
    return try writer.withFiles(committing: false) { files in
      guard try objects.resolve(SharedBoard.ref) == head else { return nil }
      var overrides: [MergeOverride] = []
      let changes = try incoming.flatMap { try fileChanges(for: $0, in: writer.store, overrides: &overrides) }
      return try files.advance(SharedBoard.ref, from: head, to: target, by: changes) ? overrides : nil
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
