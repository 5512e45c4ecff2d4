import TransitCore
import TransitGit

/// Which commits are known to have left this clone, and which other refs build on.
struct Publications {
  private let repository: Repository

  /// `sync --to` keeps a ref here for what it publishes, since the branch is often deleted with its pull request.
  private static let proposals = "refs/transit/proposed/"
  private static let remoteNamespaces = ["refs/remotes/", RemoteBranch.namespace, proposals]

  init(in repository: Repository) { self.repository = repository }

  /// The commits that `head` has and `tip` lacks, and that have reached some remote branch.
  func commits(in head: ObjectID, notIn tip: ObjectID) throws -> Set<ObjectID> {
    try commits(in: head, notIn: tip, heldBy: publishedTips().filter { $0 != tip })
  }

  /// The tips of everything that is known to be on a remote.
  private func publishedTips() throws -> [ObjectID] { try repository.refs(under: Self.remoteNamespaces).map(\.id) }

  /// Whether `sync --to` has published exactly this commit.
  func isProposal(_ commit: ObjectID) throws -> Bool {
    try repository.refs(under: [Self.proposals]).contains { $0.id == commit }
  }

  /// The commits that a branch has and `tip` lacks, and that another branch, tag, worktree or remote has too.
  func commits(onBranch ref: String, at head: ObjectID, notIn tip: ObjectID) throws -> Set<ObjectID> {
    // A stash is applied as a patch, so it does not need the commit that it was made on.
    let others = try repository.refs(under: ["refs/"]).filter { $0.name != ref && $0.name != "refs/stash" }
    let detached = repository.layout.worktrees.dropFirst().compactMap(\.detachedHead)
    return try commits(in: head, notIn: tip, heldBy: (others.map(\.id) + detached).filter { $0 != tip })
  }

  func noteProposal(_ commit: ObjectID, onBranch branch: String) throws {
    try repository.setRef("\(Self.proposals)\(branch)/\(commit)", to: commit, reason: "transit: propose")
  }

  /// Forgets the proposals among some commits.
  func forgetProposals(among commits: Set<ObjectID>) throws {
    guard !commits.isEmpty else { return }
    try repository.deleteRefs(repository.refs(under: [Self.proposals]).filter { commits.contains($0.id) }.map(\.name))
  }

  /// The commits that `head` has and `tip` lacks, and that one of some other tips has too.
  private func commits(in head: ObjectID, notIn tip: ObjectID, heldBy others: [ObjectID]) throws -> Set<ObjectID> {
    guard !others.isEmpty else { return [] }
    let outgoing = Set(try repository.commits(in: head, notIn: [tip]))
    return outgoing.subtracting(try repository.commits(in: head, notIn: [tip] + Set(others)))
  }
}
