import TransitCore
import TransitGit
import TransitStorage

/// Two commits whose stores are to be merged, with what each side has written that the other has not seen.
package final class Divergence {
  /// A merge of the two tips.
  package struct Merge {
    /// The merged `.transit` tree, and the code if at most one side changed it.
    package let snapshot: Snapshot
    package let overrides: [MergeOverride]
  }

  package let graph: CommitGraph
  let reader: StoreObjects
  private let common: CommonStores
  private var landings: [Landing] = []
  /// Each landing, under each of its commits and recommits, and under its carrier.
  private var landingsByCommit: [ObjectID: Landing] = [:]
  private var lineages: [[String]: (ours: Lineage, theirs: Lineage)] = [:]
  private var storeMerges: [[ObjectID]: StoreMerge] = [:]

  /// Reads the history of two tips since their merge bases. Ours is the one that was made in this clone.
  package init(ours: ObjectID, theirs: ObjectID, bases: [ObjectID], in repository: Repository) throws {
    graph = try CommitGraph(ours: ours, theirs: theirs, bases: bases, in: repository)
    reader = StoreObjects(try repository.objects)
    common = CommonStores(in: repository, reader: reader)
    let hasTakes = (graph.ours.nodes + graph.theirs.nodes).contains { CommitMessage.isSubjectOfTake($0.entry.subject) }
    guard hasTakes || !graph.ours.paths.isDisjoint(with: graph.theirs.paths) else { return }

    landings = try findLandings(in: repository)
    for landing in landings {
      for commit in landing.commits.union(landing.recommits) { landingsByCommit[commit] = landing }
      landingsByCommit[landing.carrier] = landing
    }
  }

  /// How the other side took a commit's changes; nil if it has not.
  package func landing(of commit: ObjectID) -> Landing? {
    landingsByCommit[commit].flatMap { $0.commits.contains(commit) ? $0 : nil }
  }

  package func merge() throws -> Merge {
    let ours = try Snapshot(of: graph.ours.tip, in: reader.objects)
    let theirs = try Snapshot(of: graph.theirs.tip, in: reader.objects)
    let code = try common.snapshot(of: graph.bases).mergedCode(ours, theirs)
    if graph.ours.paths.isEmpty, graph.bases.count == 1, try reader.store(of: graph.bases[0]) == ours.store {
      return Merge(snapshot: Snapshot(store: theirs.store, code: code), overrides: [])
    }
    let merge = try storeMerge(from: graph.bases)
    let changes = try reader.objects.storeChanges(from: merge.base, to: ours.store)
    let changedBack = ownPaths(of: .ours).intersection(graph.theirs.paths)
    let unchanged = changedBack.subtracting(changes.map(\.path))
    let outcome = try merge.merging(changes + self.changes(at: unchanged, from: merge.base, to: ours.store)) {
      try self.history(of: $0, at: $1, ourCommit: self.graph.ours.tip)
    }
    let store = try reader.writeStore(from: theirs.store, changing: outcome.edits)
    return Merge(snapshot: Snapshot(store: store, code: code), overrides: outcome.overrides)
  }

  /// What some files of their tip would be after a merge with one of our commits.
  func edits(at paths: Set<String>, merging commit: ObjectID, forks: [ObjectID]) throws -> [String: Tree.Item?] {
    let merge = try storeMerge(from: forks)
    let changes = try changes(at: paths, from: merge.base, to: reader.store(of: commit))
    var edits = try merge.merging(changes) { try self.history(of: $0, at: $1, ourCommit: commit) }.edits
    for path in paths where edits[path] == nil {
      edits[path] = .some(try reader.file(at: path, in: reader.store(of: graph.theirs.tip)))
    }
    return edits
  }

  /// A record as both sides have seen it, where that is later than git's merge base can show.
  func landedAncestor(at path: String) throws -> AnyRecord? {
    guard !landings.isEmpty else { return nil }
    let store = try common.store(of: graph.bases, with: landings)
    return try reader.record(at: path, in: reader.file(at: path, in: store)?.blob)
  }

  /// A record as a commit's parent has it, with what the commit took from the other side. Nil if it took nothing.
  func ancestor(ofCarrier commit: ObjectID, at path: String) throws -> AnyRecord? {
    guard let landing = landings.first(where: { $0.carrier == commit }), landing.isCertain,
      let parents = graph[commit]?.parents
    else { return nil }
    let store = try common.store(of: parents, with: [landing])
    return try reader.record(at: path, in: reader.file(at: path, in: store)?.blob)
  }

  /// The history of a record, in one of our commits and in their tip.
  func history(of id: RecordID, at paths: [String], ourCommit: ObjectID) throws -> MergeHistory {
    func lineage(on side: MergeHistory.Side) throws -> Lineage {
      try Lineage(of: id, at: paths, on: side, in: graph, landings: landingsByCommit, reader: reader)
    }
    let (ours, theirs) = try lineages[paths] ?? (lineage(on: .ours), lineage(on: .theirs))
    lineages[paths] = (ours, theirs)
    let theirTip = graph.theirs.tip
    return MergeHistory { side, part in
      side == .ours
        ? try ours.origin(of: part, in: ourCommit, facing: theirs)
        : try theirs.origin(of: part, in: theirTip, facing: ours)
    }
  }

  private func findLandings(in repository: Repository) throws -> [Landing] {
    let published = try PublishedWork(in: graph, of: repository)
    func search(_ side: MergeHistory.Side, known: [Landing]) throws -> [Landing] {
      var search = LandingSearch(
        ofCommitsOn: side, in: graph, reader: reader, common: common, published: published, known: known)
      return try search.run()
    }
    let recommits = RecommitSearch(
      graph: graph, published: published, repository: repository, reader: reader, common: common)
    let ours = try recommits.run(known: search(.ours, known: []))
    return try search(.theirs, known: ours)
  }

  private func storeMerge(from bases: [ObjectID]) throws -> StoreMerge {
    if let known = storeMerges[bases] { return known }
    let merge = try StoreMerge(
      base: common.store(of: bases, with: landings), theirs: reader.store(of: graph.theirs.tip),
      touching: ownPaths(of: .theirs), reader: reader)
    storeMerges[bases] = merge
    return merge
  }

  /// The files that a side has changed in ways that the other is not known to have taken.
  private func ownPaths(of side: MergeHistory.Side) -> Set<String> {
    let paths = graph[side].nodes.flatMap { node in
      let landing = landingsByCommit[node.id]
      let isTaken = landing?.isCertain == true && landing?.recommits.contains(node.id) == false
      return node.files.keys.filter { !isTaken || landing?.disputed[$0] != nil }
    }
    return Set(paths)
  }

  private func changes(at paths: Set<String>, from old: ObjectID?, to new: ObjectID?) throws -> [TreeChange] {
    try paths.sortedSet.map { path in
      TreeChange(path: path, old: try reader.file(at: path, in: old), new: try reader.file(at: path, in: new))
    }
  }
}
