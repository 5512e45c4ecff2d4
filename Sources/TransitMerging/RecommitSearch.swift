import TransitGit

/// Finds the landings of proposals that our side no longer has, because their edits were committed again here.
struct RecommitSearch {
  let graph: CommitGraph
  let published: PublishedWork
  let repository: Repository
  let reader: StoreObjects
  let common: CommonStores

  /// The known landings, followed by those that are found.
  func run(known: [Landing]) throws -> [Landing] {
    var landings = known
    for proposal in try departedProposals() {
      let bases = try repository.mergeBases(proposal, [graph.theirs.tip])
      let proposed = (from: try common.snapshot(of: bases).store, to: try reader.store(of: proposal))
      guard let holder = try firstCommit(holding: proposed), try !mayHaveLandedBefore(proposal, as: proposed) else {
        continue
      }
      let recommits = graph.ancestors(of: holder.id).subtracting(landings.flatMap(\.commits))
      for var landing in try self.landings(of: proposal, bases: bases) {
        guard !landings.contains(where: { $0.carrier == landing.carrier }) else { continue }
        landing.commits = []
        landing.recommits = recommits
        landings.append(landing)
      }
    }
    return landings
  }

  /// The proposals that neither side has, newest first.
  private func departedProposals() throws -> [ObjectID] {
    let others = published.proposals.filter { graph[$0] == nil }
    guard !others.isEmpty else { return [] }
    let departed = try repository.parents(ofCommitsIn: Array(others), notIn: [graph.ours.tip, graph.theirs.tip])
    let commits = try others.filter { departed[$0] != nil }.map(reader.objects.commit)
    return commits.sorted { ($0.committer?.seconds ?? 0, "\($0.id)") > ($1.committer?.seconds ?? 0, "\($1.id)") }.map(
      \.id)
  }

  /// The first of our commits by which we have made all of a change.
  private func firstCommit(holding change: StoreFit.Change) throws -> CommitGraph.Node? {
    let paths = try reader.objects.storeChanges(from: change.from, to: change.to).map(\.path)
    guard graph.ours.paths.isSuperset(of: paths) else { return nil }
    let base = try common.snapshot(of: graph.bases).store
    return try graph.ours.nodes.first { node in
      guard paths.contains(where: { node.files[$0] != nil }) else { return false }
      return try StoreFit(of: change, in: (base, reader.store(of: node.id)), reader: reader).isGood
    }
  }

  /// Whether commits that both sides have could hold the proposal, whose ref then only outlived it.
  private func mayHaveLandedBefore(_ proposal: ObjectID, as change: StoreFit.Change) throws -> Bool {
    guard let base = graph.bases.first else { return false }
    return try reader.objects.storeChanges(from: change.from, to: change.to).allSatisfy {
      try !repository.commits(in: base, notIn: [proposal], changing: $0.path).isEmpty
    }
  }

  /// What the other side would be found to have taken, had our side stayed at the proposal.
  private func landings(of proposal: ObjectID, bases: [ObjectID]) throws -> [Landing] {
    let former = try CommitGraph(ours: proposal, theirs: graph.theirs.tip, bases: bases, in: repository)
    var search = LandingSearch(
      ofCommitsOn: .ours, in: former, reader: reader, common: common,
      published: try PublishedWork(in: former, of: repository), known: [])
    // The proposal's first commits may still be ours, and then they have been searched for.
    return try search.run().filter { graph[$0.carrier] != nil && graph[$0.last] == nil }
  }
}
