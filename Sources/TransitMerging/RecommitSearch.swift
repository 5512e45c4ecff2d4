import TransitGit

/// Finds the landings of proposals that our side no longer has, because they were amended or committed again here.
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
      let isMerged = graph[proposal.id] != nil
      let bases = try repository.mergeBases(proposal.id, [isMerged ? graph.ours.tip : graph.theirs.tip])
      let proposed = (from: try common.snapshot(of: bases).store, to: try reader.store(of: proposal.id))
      guard let holder = try firstCommit(replacing: proposal, as: proposed),
        try !mayHaveLandedBefore(proposal.id, as: proposed)
      else { continue }
      let found = try isMerged ? [merge(of: proposal.id, as: proposed)] : self.landings(of: proposal.id, bases: bases)
      for var landing in found {
        let rival = landings.first { $0.carrier == landing.carrier }
        if let rival, isBetter(rival, than: landing) { continue }
        landings.removeAll { $0.carrier == landing.carrier }
        landing.commits = landing.commits.filter { graph[$0] != nil }
        landing.recommits = graph.ancestors(of: holder.id).subtracting((landings + [landing]).flatMap(\.commits))
        landings.append(landing)
      }
    }
    return landings
  }

  /// The proposals that our side lacks, newest first.
  private func departedProposals() throws -> [Commit] {
    let others = published.proposals.subtracting(graph.ours.nodes.map(\.id))
    guard !others.isEmpty else { return [] }
    let departed = try repository.parents(ofCommitsIn: Array(others), notIn: [graph.ours.tip])
    let commits = try others.filter { departed[$0] != nil }.map(reader.objects.commit)
    return commits.sorted { ($0.committer?.seconds ?? 0, "\($0.id)") > ($1.committer?.seconds ?? 0, "\($1.id)") }
  }

  /// The first of our commits by which we have made all of a proposal's change.
  ///
  /// An amend keeps the author and the date, and may have given the same fields other values.
  private func firstCommit(replacing proposal: Commit, as change: StoreFit.Change) throws -> CommitGraph.Node? {
    let paths = try reader.objects.storeChanges(from: change.from, to: change.to).map(\.path)
    guard graph.ours.paths.isSuperset(of: paths) else { return nil }
    let base = try common.snapshot(of: graph.bases).store
    return try graph.ours.nodes.first { node in
      guard paths.contains(where: { node.files[$0] != nil }) else { return false }
      let fit = try StoreFit(of: change, in: (base, reader.store(of: node.id)), reader: reader)
      return try fit.isGood || (!fit.isMissingPart && reader.objects.commit(node.id).author == proposal.author)
    }
  }

  /// Whether a carrier is better explained by a later proposal, or by other commits that we published as it has them.
  private func isBetter(_ rival: Landing, than landing: Landing) -> Bool {
    guard rival.recommits.isEmpty else { return true }
    return rival.disputed.isEmpty && published.commits.contains(rival.last) && !landing.commits.contains(rival.last)
  }

  /// The landing of a proposal whose very commits the other side has.
  private func merge(of proposal: ObjectID, as change: StoreFit.Change) -> Landing {
    Landing(
      commits: graph.ancestors(of: proposal), last: proposal, start: change.from, end: change.to, carrier: proposal,
      isCertain: true)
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
