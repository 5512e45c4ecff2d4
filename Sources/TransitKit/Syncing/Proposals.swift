import Git

/// The commits that `sync --to` has published for pull requests, kept until the remote branch has taken them.
///
/// A squash leaves no trace in git's ancestry. Merging from the older ancestor would then take a change back to a
/// field's earlier value, on either side, for no change at all. So a squashed proposal serves as a merge base.
struct Proposals {
  let operation: Operation

  private static let prefix = "refs/transit/proposed"

  func add(_ commit: ObjectID) throws {
    try operation.repository.git.output(["update-ref", "\(Self.prefix)/\(commit)", "\(commit)"])
  }

  /// The newest proposal of this branch that the remote has squashed since the merge bases.
  func squashed(from head: ObjectID, into tip: ObjectID, bases: [ObjectID]) throws -> ObjectID? {
    let (repository, objects) = (try operation.repository, try operation.objects)
    let open = Set(try repository.refs(under: [Self.prefix], options: ["--merged=\(head)"]).map(\.id))
    guard !open.isEmpty else { return nil }
    var newest: ObjectID?
    // Each is judged from the one before, or one that only takes changes back would seem to be held as well.
    for proposal in try repository.commits(in: head, notIn: [tip]).reversed() where open.contains(proposal) {
      let earlier = newest.map { [$0] } ?? []
      let fork = try Snapshot(of: newest ?? repository.mergeBases(proposal, [tip]).first, in: objects)
      let paths = try objects.storeChanges(from: fork.store, to: Snapshot(of: proposal, in: objects).store).map(\.path)
      let arguments = ["rev-list", "\(tip)"] + bases.map { "^\($0)" } + ["--"] + paths.prefix(100)
      let isHeld =
        try !paths.isEmpty
        && repository.git.lines(arguments).compactMap({ ObjectID($0) }).reversed().contains { candidate in
          let ancestors = try repository.mergeBases(candidate, [proposal]) + earlier
          // A commit that cannot even be merged with the proposal does not hold it.
          guard let merge = try? StoreMerge(ours: candidate, theirs: proposal, bases: ancestors, in: repository) else {
            return false
          }
          return try merge.result.store == Snapshot(of: candidate, in: objects).store
        }
      if isHeld { newest = proposal }
    }
    return newest
  }

  /// Forgets a proposal that has been merged, and those that it builds on.
  func remove(upTo proposal: ObjectID) throws {
    let refs = try operation.repository.refs(under: [Self.prefix], options: ["--merged=\(proposal)"])
    try operation.repository.git.output(["update-ref", "--stdin"], input: refs.flatMap { "delete \($0.name)\n".bytes })
  }
}
