import TransitCore
import TransitGit
import TransitStorage

/// Makes our task commits again on the remote's tip, so that the history stays linear.
///
/// Each copy holds what merging its original would have given, and so the last holds the merge of the whole.
package struct Replay {
  private let divergence: Divergence
  private let repository: Repository
  /// Our commits that the remote has not taken in any way, oldest first.
  private let pending: [CommitGraph.Node]

  /// For a branch whose history must be linear, whatever else depends on its commits.
  package init(_ divergence: Divergence, in repository: Repository) {
    self.divergence = divergence
    self.repository = repository
    pending = divergence.graph.ours.nodes.filter { divergence.landing(of: $0.id) == nil }
  }

  /// Nil if the commits must stay as they are, because they hold code or something else depends on them.
  package init?(_ divergence: Divergence, ofBranch ref: String, in repository: Repository) throws {
    let graph = divergence.graph
    self.init(divergence, in: repository)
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
    let objects = divergence.reader.objects
    var tip = divergence.graph.theirs.tip
    var snapshot = try Snapshot(of: tip, in: objects)
    var forks: [ObjectID]?
    var copies: [(original: ObjectID, copy: ObjectID)] = []
    for node in pending {
      if forks == nil || node.isMerge { forks = try divergence.graph.forks(of: node.id, on: .ours) }
      let store = node.id == pending.last?.id ? merged : try store(after: node, on: snapshot.store, forks: forks ?? [])
      let wasEmpty = !node.isMerge && node.files.isEmpty
      guard store != snapshot.store || wasEmpty else { continue }
      snapshot.store = store
      tip = try repository.writeCopy(of: objects.commit(node.id), tree: snapshot.writeRoot(in: objects), parent: tip)
      copies.append((node.id, tip))
    }
    try repository.copyNotes(copies)
    guard snapshot.store != merged else { return tip }
    snapshot.store = merged
    return try repository.writeCommit(tree: snapshot.writeRoot(in: objects), parents: [tip], message: message)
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
