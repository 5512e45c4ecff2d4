import TransitCore
import TransitGit

/// The clone's copy of the shared board. It holds no code, and its history stays linear.
struct SharedBoardBranch: StoreBranch {
  let writer: Writer
  let remote: SharedBoardRemote
  let onLoss: SyncOptions.LossPolicy
  /// The remote's tip that the clone held before the fetch. Another process may have got further since.
  let seen: ObjectID?
  /// Whether the user has just rewritten the board, and need not be told so.
  var knowsOfLoss = false

  var branch: String { SharedBoard.branch }
  var ref: String { SharedBoard.ref }
  var source: RemoteBranch { remote.branch }

  func start(at tip: ObjectID) throws {
    try store.objects.verifyFormat(of: Snapshot(of: tip, in: store.objects).store, named: source.title)
    try store.git.setRef(ref, to: tip, reason: "transit: join")
  }

  func verify(_ tip: ObjectID, under head: ObjectID, bases: [ObjectID]) throws {
    guard onLoss != .restore, let loss = try loss(at: tip, under: head) else { return }
    throw try loss.error(of: source)
  }

  func plan(for head: ObjectID, holding tip: ObjectID) -> BranchPlan? { nil }

  func verify(code: Tree?, over head: ObjectID) {}

  func replay(_ divergence: Divergence) throws -> Replay? { try Replay(divergence, in: store.git) }

  func move(from head: ObjectID, to target: ObjectID) throws -> [MergeOverride]? {
    try Self.advance(from: head, to: target, by: writer)
  }

  func noteHeld(_ tip: ObjectID) throws {
    if let latest = try remote.seenTip(), latest != seen, try store.git.isAncestor(tip, of: latest) { return }
    try remote.noteHeld(tip)
  }

  /// Brings in the remote's tip, or the news that it has none, and deals with any commits that it has lost.
  func follow(_ tip: ObjectID?) throws -> Arrival {
    guard tip == nil || onLoss != .stop, let head = try store.objects.resolve(ref),
      let loss = try loss(at: tip, under: head)
    else { return try tip.map(bringIn) ?? Arrival() }
    switch onLoss {
    case .stop: throw try loss.error(of: source)
    case .restore where loss.isRedaction: throw try loss.error(of: source)
    case .restore: return try restore(loss)
    case .accept: return try accept(loss, from: head)
    }
  }

  private func loss(at tip: ObjectID?, under head: ObjectID) throws -> BoardLoss? {
    var loss = try BoardLoss(since: seen, at: tip, under: head, in: store.git)
    loss?.isCertain = try remote.seenTip() != nil
    return loss
  }

  private func restore(_ loss: BoardLoss) throws -> Arrival {
    writer.monitor.inform("\(loss.news(of: source)). This sync puts that back.")
    let arrival = try loss.tip.map(bringIn) ?? Arrival()
    let objects = try store.objects
    if let head = try objects.resolve(ref), try !store.git.isAncestor(loss.seen, of: head) {
      let note = try store.git.writeCommit(
        tree: objects.commit(head).tree, parents: [head], message: store.text(of: loss.restoration(on: head)))
      _ = try move(from: head, to: note)
    }
    return arrival
  }

  private func accept(_ loss: BoardLoss, from head: ObjectID) throws -> Arrival {
    let objects = try store.objects
    try objects.verifyFormat(of: Snapshot(of: loss.tip, in: objects).store, named: source.title)
    var unpublished = try UnpublishedChanges(at: head, after: loss, in: store)
    let target = try unpublished.commit()
    guard try move(from: head, to: target) != nil else { return try follow(loss.tip) }
    if let tip = loss.tip { try remote.noteHeld(tip) } else { try store.git.deleteRefs([SharedBoard.seenRef]) }
    if loss.isRedaction { try Traces(in: store).remove(of: unpublished.redaction.scrubber) }
    let way: Message = loss.isRedaction ? "" : " The board as it was here is the commit \(head.short)."
    if !knowsOfLoss { writer.monitor.inform("\(loss.news(of: source)). This clone now follows it.\(way)") }
    if case let titles = unpublished.censored.sortedSet, !titles.isEmpty {
      writer.monitor.warn(
        "Your changes are kept without the text that was removed, in: \(titles.joined(separator: ", ")).")
    }
    return Arrival(files: try objects.changes(from: objects.root(of: head), to: objects.root(of: target)).count)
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
    guard let working, ![committed, incoming].contains(FileChange.committed(working.bytes, at: path)) else {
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
      .made(from: [ours, theirs], inFormat: store.location.format())
    overrides += merged.overrides(since: [ours, theirs])
    return try FittedRecord(merged, at: path).changes(replacing: working.bytes, at: path)
  }
}

extension FittedRecord {
  func changes(replacing old: [UInt8]?, at path: String) -> [FileChange] {
    [FileChange(path: path, old: old, new: bytes)] + overflow.map { FileChange(path: $0.path, old: nil, new: $0.bytes) }
  }
}
