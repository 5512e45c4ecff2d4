/// Tells whether someone has taken commits off a branch on purpose, in which case a merge must not bring them back.
package struct RewriteDetector {
  /// Commits that the remote branch has, and that the local one has given up.
  package struct Rewrite {
    /// Whether forcing the local branch on the remote would undo what someone else wrote or merged.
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
    let headLog = try repository.headReflog(current: ref)
    let moves = own + headLog.filter { $0.branch == ref }.map(\.entry)
    let beforeLog = repository.valueBeforeReflog(of: ref)

    var dropped = try subset(of: incoming, heldBy: moves.map(\.commit) + [beforeLog].compactMap { $0 })
    var arrivedLater = false
    if try cameAsSideOfMerge(dropped, among: incoming) { dropped = [] }
    if let departure = try departure(of: dropped, in: own, orIn: headLog), try arrived(dropped, after: departure) {
      arrivedLater = true
      let elsewhere = headLog.filter { $0.branch != ref }.map(\.entry.commit)
      let isAccountedFor = try wentElsewhere(
        dropped.intersection(moves.filter(\.madeCommit).map(\.commit)), among: incoming, visiting: elsewhere)
      if isAccountedFor, !departure.replacedCommits { dropped = [] }
    }
    if dropped.isEmpty, let unlogged = own.isEmpty ? head : beforeLog {
      dropped = try originals(among: Set(incoming.keys), rewrittenIn: unlogged)
    }
    if dropped.isEmpty, !isRelated, !repository.layout.isShallow {
      dropped = try subset(of: incoming, heldBy: remoteLog().filter(\.isOwnPush).map(\.commit))
    }
    guard !dropped.isEmpty else { return nil }
    let email = try repository.identity().committer.email
    let isOthers = try dropped.contains { try repository.objects.commit($0).committer?.email != email }
    return Rewrite(dropsOthersWork: isOthers || arrivedLater || dropped.count < incoming.count)
  }

  /// Whether the remote branch was once at a commit that the local one builds on, and no longer holds that commit.
  package func wasRewrittenThere() throws -> Bool {
    let former = try formerTips().subtracting([tip])
    guard !former.isEmpty else { return false }
    return try !former.isDisjoint(with: repository.commits(in: head, notIn: [tip]))
  }

  /// Commits that were proposed for a pull request may well have been taken off the branch to wait for it.
  private func cameAsSideOfMerge(_ dropped: Set<ObjectID>, among incoming: [ObjectID: [ObjectID]]) throws -> Bool {
    let mainLine = sequence(first: tip) { incoming[$0]?.first }
    return try !dropped.isEmpty && dropped.isDisjoint(with: mainLine) && dropped.isDisjoint(with: formerTips())
  }

  /// The move by which the branch last gave up some commits.
  private func departure(
    of dropped: Set<ObjectID>, in own: [ReflogEntry], orIn headLog: [(entry: ReflogEntry, branch: String?)]
  ) throws -> ReflogEntry? {
    guard !dropped.isEmpty else { return nil }
    let holders = try holders(of: dropped, among: own + headLog.map(\.entry))
    if let last = own.firstIndex(where: { holders.contains($0.commit) }) { return last > 0 ? own[last - 1] : nil }
    let last = headLog.firstIndex { $0.branch == ref && holders.contains($0.entry.commit) } ?? 0
    return last > 0 ? headLog[last - 1].entry : nil
  }

  /// Whether this clone first saw some commits on the remote branch after a move.
  private func arrived(_ commits: Set<ObjectID>, after move: ReflogEntry) throws -> Bool {
    let log = try remoteLog()
    let holders = try holders(of: commits, among: log)
    let wasCloned = try !commits.isDisjoint(
      with: remoteRefs.compactMap(repository.valueBeforeReflog).flatMap {
        try repository.commits(in: $0, notIn: [head])
      })
    return !wasCloned && log.allSatisfy { !holders.contains($0.commit) || $0.isSurelyLater(than: move) }
  }

  /// Whether commits that were made here are known to have gone to another branch. If not, a push by URL put them on
  /// this one, which leaves no trace.
  private func wentElsewhere(
    _ commits: Set<ObjectID>, among incoming: [ObjectID: [ObjectID]], visiting visited: [ObjectID]
  ) throws -> Bool {
    guard !commits.isEmpty else { return true }
    let others = try repository.refs(under: ["refs/heads/", "refs/remotes/", "refs/transit/"])
    let tips = others.filter { $0.name != ref && !remoteRefs.contains($0.name) }.map(\.id)
    return try commits.isSubset(of: subset(of: incoming, heldBy: tips + visited))
  }

  /// The commits that build on some which the local branch lacks, as far up as some moves reach.
  private func holders(of commits: Set<ObjectID>, among moves: [ReflogEntry]) throws -> Set<ObjectID> {
    var children: [ObjectID: [ObjectID]] = [:]
    for (child, parents) in try repository.parents(ofCommitsIn: Array(Set(moves.map(\.commit))), notIn: [head]) {
      for parent in parents { children[parent, default: []].append(child) }
    }
    var found = commits
    var frontier = Array(commits)
    while let commit = frontier.popLast() { frontier += (children[commit] ?? []).filter { found.insert($0).inserted } }
    return found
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
