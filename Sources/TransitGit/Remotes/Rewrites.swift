/// Tells whether someone has taken commits off a branch on purpose, in which case a merge must not bring them back.
package struct RewriteDetector {
  /// Commits that the remote branch has, and that the local one has given up.
  package struct Rewrite {
    /// Whether forcing the local branch on the remote would remove commits that were not made in this clone.
    package let dropsOthersWork: Bool
  }

  private let repository: Repository
  private let ref: String
  private let head: ObjectID
  private let remote: RemoteBranch
  private let tip: ObjectID

  /// - Parameters:
  ///   - ref: The checked-out branch.
  ///   - head: Its tip.
  ///   - remote: The remote branch.
  ///   - tip: Its tip.
  ///   - repository: The clone.
  package init(
    _ ref: String, at head: ObjectID, against remote: RemoteBranch, at tip: ObjectID, in repository: Repository
  ) {
    self.repository = repository
    self.ref = ref
    self.head = head
    self.remote = remote
    self.tip = tip
  }

  /// Whether the local branch once held commits that are on the remote branch, and holds them no longer.
  ///
  /// - Parameter isRelated: Whether the two have any commit in common.
  package func rewriteHere(isRelated: Bool) throws -> Rewrite? {
    let incoming = try repository.parents(ofCommitsIn: [tip], notIn: [head])
    guard !incoming.isEmpty else { return nil }
    let own = try repository.reflog(of: ref)
    let byBranch = try repository.headReflogByBranch(current: ref)
    let moves = own + (byBranch[ref] ?? [])
    let beforeLog = repository.valueBeforeReflog(of: ref)

    var dropped = try subset(of: incoming, heldBy: moves.map(\.commit) + [beforeLog].compactMap { $0 })
    dropped = try withoutProposals(dropped, among: incoming, moves: moves, byBranch: byBranch)
    if dropped.isEmpty, let unlogged = own.isEmpty ? head : beforeLog {
      dropped = try originals(among: Set(incoming.keys), rewrittenIn: unlogged)
    }
    if dropped.isEmpty, !isRelated, !repository.layout.isShallow {
      dropped = try subset(of: incoming, heldBy: remoteLog().filter(\.isOwnPush).map(\.commit))
    }
    guard !dropped.isEmpty else { return nil }
    let email = try repository.identity().committer.email
    let isOthers = try dropped.contains { try repository.objects.commit($0).committer?.email != email }
    return Rewrite(dropsOthersWork: isOthers || dropped.count < incoming.count)
  }

  /// Whether the remote branch was once at a commit that the local one builds on, and no longer holds that commit.
  package func wasRewrittenThere() throws -> Bool {
    let former = try formerTips().subtracting([tip])
    guard !former.isEmpty else { return false }
    return try !former.isDisjoint(with: repository.commits(in: head, notIn: [tip]))
  }

  /// Leaves out commits that were taken off the branch to wait for a pull request, and have now come back through it.
  private func withoutProposals(
    _ dropped: Set<ObjectID>, among incoming: [ObjectID: [ObjectID]], moves: [ReflogEntry],
    byBranch: [String: [ReflogEntry]]
  ) throws -> Set<ObjectID> {
    guard !dropped.isEmpty else { return [] }
    let mainLine = sequence(first: tip) { incoming[$0]?.first }
    let cameAsSideOfMerge = try dropped.isDisjoint(with: mainLine) && dropped.isDisjoint(with: formerTips())
    if cameAsSideOfMerge { return [] }

    // After a fast-forward, only the logs tell: they were made here, went to another branch, and were not pushed to this.
    guard dropped.isSubset(of: moves.filter(\.madeCommit).map(\.commit)) else { return dropped }
    let pushed = try subset(of: incoming, heldBy: remoteLog().filter(\.isOwnPush).map(\.commit))
    guard remote.trackingRef != nil, dropped.isDisjoint(with: pushed) else { return dropped }
    let others = try repository.refs(under: ["refs/heads/", "refs/remotes/"]).filter {
      $0.name != ref && $0.name != remote.trackingRef
    }
    let visited = byBranch.filter { $0.key != ref }.values.joined().map(\.commit)
    let movedAway = try subset(of: incoming, heldBy: others.map(\.id) + visited)
    return dropped.isSubset(of: movedAway) ? [] : dropped
  }

  /// The incoming commits that some others build on.
  private func subset(of incoming: [ObjectID: [ObjectID]], heldBy holders: [ObjectID]) throws -> Set<ObjectID> {
    let others = Set(holders).subtracting([head])
    guard !others.isEmpty else { return [] }
    return Set(incoming.keys).subtracting(try repository.commits(in: tip, notIn: [head] + others))
  }

  /// Where no log reaches, an amended or rebased commit still shows: it has its original's author and date.
  private func originals(among incoming: Set<ObjectID>, rewrittenIn commit: ObjectID) throws -> Set<ObjectID> {
    let objects = try repository.objects
    let outgoing = try repository.commits(in: commit, notIn: [tip]).map(objects.commit)
    let rewrites = Dictionary(grouping: outgoing.filter(\.wasRecommitted), by: \.author)
    guard !rewrites.isEmpty else { return [] }
    return try incoming.filter { id in
      let original = try objects.commit(id)
      let committed = original.committer?.seconds ?? 0
      return rewrites[original.author]?.contains { $0.committer?.seconds ?? 0 > committed } ?? false
    }
  }

  private var remoteRefs: [String] { [remote.fetchedRef] + (remote.trackingRef.map { [$0] } ?? []) }

  private func remoteLog() throws -> [ReflogEntry] { try remoteRefs.flatMap(repository.reflog) }

  private func formerTips() throws -> Set<ObjectID> {
    let current = try remoteRefs.compactMap(repository.objects.resolve)
    return Set(try remoteLog().map(\.commit) + current + remoteRefs.compactMap(repository.valueBeforeReflog))
  }
}
