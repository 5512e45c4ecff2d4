import TransitCore
import TransitGit
import TransitStorage

/// Makes our task commits again on the remote's tip, so that the history stays linear.
///
/// Each copy holds what merging its original would have given, and so the last holds the merge of the whole.
package struct Replay {
  /// The commits that have been written so far.
  private struct Progress {
    var tip: ObjectID
    var snapshot: Snapshot
    var copies: [(original: ObjectID, copy: ObjectID)] = []
  }

  private let divergence: Divergence
  private let repository: Repository
  /// Our commits that the remote has not taken in any way, oldest first.
  private let pending: [CommitGraph.Node]

  /// Nil if the commits must stay as they are, because they hold code or something else depends on them.
  package init?(_ divergence: Divergence, ofBranch ref: String, in repository: Repository) throws {
    let graph = divergence.graph
    self.divergence = divergence
    self.repository = repository
    pending = try Self.pendingCommits(of: divergence, in: repository)
    let ids = Set(pending.map(\.id))
    let joinsBranches = pending.contains { $0.parents.count(where: ids.contains) > 1 }
    guard !joinsBranches, try repository.objects.holdOnlyTasks(graph.ours.nodes.map(\.id)) else { return nil }
    guard !ids.isEmpty else { return }
    let dependedOn = try Publications(in: repository).commits(
      onBranch: ref, at: graph.ours.tip, notIn: graph.theirs.tip)
    guard ids.isDisjoint(with: dependedOn) else { return nil }
  }

  /// Writes the copies and returns the last, or the remote's tip if there is nothing left to say.
  ///
  /// - Parameters:
  ///   - merged: The store that the last must hold.
  ///   - message: For a commit that holds what no copy does.
  package func write(endingAt merged: ObjectID?, message: String) throws -> ObjectID {
    let remoteTip = divergence.graph.theirs.tip
    var progress = Progress(tip: remoteTip, snapshot: try Snapshot(of: remoteTip, in: divergence.reader.objects))
    let remoteStore = progress.snapshot.store
    try copyWithheldComments(missingFrom: merged, onto: &progress)
    if !pending.isEmpty { try settle(at: remoteStore, message: message, onto: &progress) }
    try copyPending(endingAt: merged, onto: &progress)
    try settle(at: merged, message: message, onto: &progress)
    try repository.copyNotes(progress.copies)
    return progress.tip
  }

  /// A squash or a forge's rebase leaves no trace of an empty copy, so one that has been published is done with.
  private static func pendingCommits(of divergence: Divergence, in repository: Repository) throws -> [CommitGraph.Node]
  {
    func isEmptyCopy(_ node: CommitGraph.Node) -> Bool {
      !node.isMerge && node.files.isEmpty && CommitMessage.isSubjectOfWrite(node.entry.subject)
    }
    let graph = divergence.graph
    let untaken = graph.ours.nodes.filter { divergence.landing(of: $0.id) == nil }
    guard untaken.contains(where: isEmptyCopy) else { return untaken }
    let published = try Publications(in: repository).commits(in: graph.ours.tip, notIn: graph.theirs.tip)
    return untaken.filter { !isEmptyCopy($0) || !published.contains($0.id) }
  }

  /// A comment that a reviewer only presumably took out cannot be superseded, so it is kept in the history.
  private func copyWithheldComments(missingFrom merged: ObjectID?, onto progress: inout Progress) throws {
    let reader = divergence.reader
    for node in divergence.graph.ours.nodes {
      guard let withheld = divergence.landing(of: node.id)?.withheld else { continue }
      var edits: [String: Tree.Item?] = [:]
      for (path, file) in node.files where try withheld.contains(path) && reader.file(at: path, in: merged) == nil {
        if let blob = file.new { edits[path] = .file(blob) }
      }
      guard !edits.isEmpty else { continue }
      try copy(node, holding: reader.writeStore(from: progress.snapshot.store, changing: edits), onto: &progress)
    }
  }

  private func copyPending(endingAt merged: ObjectID?, onto progress: inout Progress) throws {
    var forks: [ObjectID]?
    for node in pending {
      if forks == nil || node.isMerge { forks = try divergence.graph.forks(of: node.id, on: .ours) }
      let before = progress.snapshot.store
      let after = node.id == pending.last?.id ? merged : try store(after: node, on: before, forks: forks ?? [])
      let unseen = try UnseenEdits(of: node, copiedAs: (before, after), in: divergence)
      let wasEmpty = !node.isMerge && node.files.isEmpty
      guard after != before || wasEmpty || !unseen.isEmpty else { continue }
      try copy(node, holding: after, repeating: unseen.repeats, onto: &progress)
    }
  }

  private func copy(
    _ node: CommitGraph.Node, holding store: ObjectID?, repeating marks: Set<String> = [], onto progress: inout Progress
  ) throws {
    progress.snapshot.store = store
    let original = try repository.commit(node.id, addingTrailer: RepeatedWrite.trailer, values: marks)
    let tree = try progress.snapshot.writeRoot(in: divergence.reader.objects)
    progress.tip = try repository.writeCopy(of: original, tree: tree, parent: progress.tip)
    progress.copies.append((node.id, progress.tip))
  }

  /// Adds a commit that holds a store, unless the last one does.
  private func settle(at store: ObjectID?, message: String, onto progress: inout Progress) throws {
    guard progress.snapshot.store != store else { return }
    progress.snapshot.store = store
    let tree = try progress.snapshot.writeRoot(in: divergence.reader.objects)
    progress.tip = try repository.writeCommit(tree: tree, parents: [progress.tip], message: message)
  }

  private func store(after node: CommitGraph.Node, on store: ObjectID?, forks: [ObjectID]) throws -> ObjectID? {
    do {
      let edits = try divergence.edits(at: Set(node.files.keys), merging: node.id, forks: forks)
      return try divergence.reader.writeStore(from: store, changing: edits)
    } catch let error as TransitError where error.code == .needsGit {
      // It left a file damaged that a later commit mends, and that commit's copy will hold both.
      return store
    }
  }
}
