/// Whether someone has taken commits off a branch on purpose, in which case a merge must not bring them back.
extension Repository {
  /// Whether a local branch once held commits that are on its remote branch, and holds them no longer.
  ///
  /// A commit that reached the remote as the side of a merge does not count: the local branch may well have proposed
  /// it for a pull request, and then been reset to wait for that.
  package func wasRewrittenHere(_ ref: String, at head: ObjectID, against remote: RemoteBranch, at tip: ObjectID) throws
    -> Bool
  {
    let incoming = try parents(ofCommitsIn: [tip], notIn: [head])
    guard !incoming.isEmpty else { return false }
    let held = Set(try reflog(of: [ref])).subtracting([head])
    guard !held.isEmpty else { return try holdsRewrite(of: Set(incoming.keys), in: head, since: tip) }
    let neverHeld = try parents(ofCommitsIn: [tip], notIn: [head] + held)
    let dropped = Set(incoming.keys).subtracting(neverHeld.keys)
    guard !dropped.isEmpty else { return false }
    let mainLine = sequence(first: tip) { incoming[$0]?.first }
    return try !dropped.isDisjoint(with: mainLine) || !dropped.isDisjoint(with: formerTips(of: remote))
  }

  /// Whether a remote branch was once at a commit that a local one builds on, and no longer holds that commit.
  package func wasRewrittenThere(_ remote: RemoteBranch, at tip: ObjectID, under head: ObjectID) throws -> Bool {
    let former = Set(try formerTips(of: remote)).subtracting([tip])
    guard !former.isEmpty else { return false }
    return try !former.isDisjoint(with: commits(in: head, notIn: [tip]))
  }

  private func formerTips(of remote: RemoteBranch) throws -> [ObjectID] {
    let refs = [remote.fetchedRef] + (remote.trackingRef.map { [$0] } ?? [])
    return try reflog(of: refs) + refs.compactMap(objects.resolve) + refs.compactMap(valueBeforeReflog)
  }

  /// Without a reflog, an amended or rebased commit still shows: it has its original's author and date.
  private func holdsRewrite(of incoming: Set<ObjectID>, in head: ObjectID, since tip: ObjectID) throws -> Bool {
    let outgoing = try commits(in: head, notIn: [tip]).map(objects.commit)
    let rewrites = Dictionary(grouping: outgoing.filter(\.wasRecommitted), by: \.author)
    guard !rewrites.isEmpty else { return false }
    return try incoming.map(objects.commit).contains { original in
      let committed = original.committer?.seconds ?? 0
      return rewrites[original.author]?.contains { $0.committer?.seconds ?? 0 > committed } ?? false
    }
  }
}
