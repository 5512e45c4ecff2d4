import TransitGit

/// What this clone knows of the remote branches that hold our side of a merge.
final class PublishedWork {
  /// Our commits that have reached a remote.
  let commits: Set<ObjectID>
  /// The tips that `sync --to` has published, whether or not our side still has them.
  let proposals: Set<ObjectID>
  private let remoteTips: Set<ObjectID>
  private let graph: CommitGraph
  private let repository: Repository
  private var knownReviews: [ObjectID: [ObjectID]]?

  init(in graph: CommitGraph, of repository: Repository) throws {
    let publications = Publications(in: repository)
    let tips = try publications.tips()
    self.graph = graph
    self.repository = repository
    proposals = tips.proposed
    remoteTips = tips.all.subtracting([graph.theirs.tip])
    commits = try publications.commits(in: graph.ours.tip, notIn: graph.theirs.tip, heldBy: Array(remoteTips))
  }

  /// Whether a pull request could have ended at a commit. That is so for all but the middle of a published branch.
  func mayEndRequest(_ commit: ObjectID) throws -> Bool {
    try !commits.contains(commit) || remoteTips.contains(commit) || !reviews(of: commit).isEmpty
  }

  /// Whether a commit, which need not be on either side, is known to be on a remote.
  func isOnRemoteBranch(_ commit: ObjectID) throws -> Bool {
    try graph.isInClone(commit) && repository.commits(in: commit, notIn: Array(remoteTips)).isEmpty
  }

  /// The tips of the remote branches on which others have added commits to one of ours.
  func reviews(of commit: ObjectID) throws -> [ObjectID] {
    guard commits.contains(commit) else { return [] }
    if knownReviews == nil { knownReviews = try findReviews() }
    return knownReviews?[commit] ?? []
  }

  private func findReviews() throws -> [ObjectID: [ObjectID]] {
    let parents = try repository.parents(ofCommitsIn: Array(remoteTips), notIn: [graph.ours.tip, graph.theirs.tip])
    var reviews: [ObjectID: [ObjectID]] = [:]
    for tip in remoteTips where parents[tip] != nil {
      let mainLine = sequence(first: tip) { parents[$0]?.first }
      if let ours = mainLine.first(where: commits.contains) { reviews[ours, default: []].append(tip) }
    }
    return reviews
  }
}
