import TransitCore
import TransitGit
import TransitStorage

/// Finds which of one side's commits the other side has taken without merging them.
///
/// A squash leaves no trace but its content. So each commit of the other side that could be one is compared with each
/// run of this side's commits, field by field, and the run that explains it best is taken to have landed.
struct LandingSearch {
  private typealias Node = CommitGraph.Node

  private let graph: CommitGraph
  private let side: MergeHistory.Side
  private let reader: StoreObjects
  private let common: CommonStores
  private let published: PublishedWork
  private var landings: [Landing]
  /// The commits that have landed, and those that carried them.
  private var accounted: Set<ObjectID>

  init(
    ofCommitsOn side: MergeHistory.Side, in graph: CommitGraph, reader: StoreObjects, common: CommonStores,
    published: PublishedWork, known: [Landing]
  ) {
    self.graph = graph
    self.side = side
    self.reader = reader
    self.common = common
    self.published = published
    landings = known
    accounted = Set(known.flatMap(\.commits) + known.map(\.carrier))
  }

  /// The known landings, followed by those that are found.
  mutating func run() throws -> [Landing] {
    let source = graph[side]
    let bySubject = Dictionary(grouping: source.nodes.filter { !$0.isMerge }, by: \.entry.subject)
    for carrier in graph[side.other].nodes where !carrier.isMerge && !accounted.contains(carrier.id) {
      let overlaps = !source.paths.isDisjoint(with: carrier.files.keys)
      guard overlaps || CommitMessage.isSubjectOfTake(carrier.entry.subject) else { continue }
      let namesakes = (bySubject[carrier.entry.subject] ?? []).filter {
        $0.entry.author.email == carrier.entry.author.email && !accounted.contains($0.id)
      }
      guard let landing = try copy(among: namesakes, in: carrier) ?? squash(in: carrier, namesakes: namesakes) else {
        continue
      }
      landings.append(landing)
      accounted.formUnion(landing.commits)
      accounted.insert(carrier.id)
    }
    return landings
  }

  /// A rebase or cherry-pick keeps a commit's author, date and subject.
  private func copy(among namesakes: [Node], in carrier: Node) throws -> Landing? {
    for original in namesakes where original.entry.author.seconds == carrier.entry.author.seconds {
      var fits = StoreFit()
      for (path, file) in original.files {
        fits.set(try fit(from: file.old.first ?? nil, to: file.new, at: path, in: carrier), at: path)
      }
      guard fits.isGood else { continue }
      let wasRecommitted = try [original, carrier].contains { try reader.objects.commit($0.id).wasRecommitted }
      return Landing(
        commits: [original.id], last: original.id, start: try reader.store(of: original.parents.first),
        end: try reader.store(of: original.id), carrier: carrier.id,
        isCertain: wasRecommitted || fits.isUnmistakable, disputed: fits.disputed)
    }
    return nil
  }

  private func squash(in carrier: Node, namesakes: [Node]) throws -> Landing? {
    // A write of Transit's own is no squash, though a forge may give a squash the subject of one.
    let isWrite = CommitMessage.isSubjectOfWrite(carrier.entry.subject)
    guard !isWrite || namesakes.contains(where: { published.commits.contains($0.id) }) else { return nil }
    let source = CommitMessage.source(in: try reader.objects.commit(carrier.id).message)
    if let source, let last = try graph.newestCommit(on: side, heldBy: source), !accounted.contains(last.id) {
      return try landing(upTo: last, in: carrier, isCertain: true)
    }

    // A branch that this clone has never had can hold only what this clone published.
    let isForeignTake = try side == .ours && source.map(graph.isInClone) == false
    let best = try bestRun(for: carrier, onlyPublished: isWrite || isForeignTake)
    if let corrected = try correctedSquash(in: carrier, unlessWithin: best?.last) { return corrected }
    guard let (last, fits) = best else { return nil }
    let isCertain = try fits.isUnmistakable || isMarked(carrier, asSquashUpTo: last)
    var landing = try landing(upTo: last, in: carrier, isCertain: isCertain)
    // The squash of a pushed branch has seen what we took from that branch, whatever came later there.
    let hasSeenAll = try fits.isUnmistakable && landing.commits.allSatisfy(isTakeOfPushedBranch)
    if !hasSeenAll { landing.disputed = fits.disputed }
    // A commit that only partly agrees, and that nothing marks as a squash, is someone's own edit.
    // So is one that lacks what those commits were built on, since a squash is made on top of that.
    return try landing.isCertain || (fits.isWhole && graph.holdsForks(carrier, of: last, on: side)) ? landing : nil
  }

  /// Whether a carrier's message or authorship says that it is a squash. That our commit was published does not, since
  /// its pull request may still be open.
  private func isMarked(_ carrier: Node, asSquashUpTo last: Node) throws -> Bool {
    let signs = try SquashSigns(
      of: reader.objects.commit(carrier.id), squashing: reader.objects.commit(last.id), subject: last.entry.subject)
    if signs.namesCommit { return true }
    guard signs.isAnnounced || signs.isMadeForAuthor, !signs.isMadeForStranger else { return false }
    return try published.mayEndRequest(last.id) && bringsNothing(carrier, beyond: last)
  }

  /// The landing of a pull request that a reviewer changed, unless a longer run of commits explains the carrier as well.
  private func correctedSquash(in carrier: Node, unlessWithin best: Node?) throws -> Landing? {
    guard side == .ours, !published.commits.isEmpty, !CommitMessage.isSubjectOfTake(carrier.entry.subject) else {
      return nil
    }
    let search = try CorrectionSearch(in: carrier, published: published, reader: reader)
    let candidates = graph.ours.nodes.filter { !accounted.contains($0.id) }
    guard let last = try search.correctedCommit(among: candidates, commonStore: commonStore) else { return nil }
    if let best, best.id != last.id, graph.ancestors(of: best.id).contains(last.id) { return nil }
    return try landing(upTo: last, in: carrier, isCertain: true)
  }

  /// The commit up to which this side's changes best explain the carrier's.
  ///
  /// Among equals it is the last that was published, or else the first: merging a commit again does less harm than
  /// leaving one out.
  private func bestRun(for carrier: Node, onlyPublished: Bool) throws -> (last: Node, fits: StoreFit)? {
    var best: (last: Node, fits: StoreFit)?
    var fits = StoreFit()
    var startBlobs: [String: ObjectID?] = [:]
    var previous: ObjectID?
    let landed = Set(landings.flatMap(\.commits))
    let derived = try commits(derivedFrom: carrier)
    for node in graph[side].nodes where !landed.contains(node.id) && !derived.contains(node.id) {
      var changes = node.files.values.map { (path: $0.path, old: $0.old.first ?? nil, new: $0.new) }
      if previous == nil || node.parents != [previous] {
        fits = StoreFit()
        startBlobs = [:]
        changes = try reader.objects.storeChanges(from: commonStore(under: node), to: reader.store(of: node.id))
          .map { ($0.path, $0.old?.blob, $0.new?.blob) }
      }
      for change in changes {
        let start = startBlobs[change.path] ?? change.old
        startBlobs[change.path] = .some(start)
        fits.set(try fit(from: start, to: change.new, at: change.path, in: carrier), at: change.path)
      }
      previous = node.id
      let isPublished = published.commits.contains(node.id)
      guard fits.isGood, isPublished || !onlyPublished else { continue }
      let bestScore = best?.fits.score ?? 0
      if fits.score > bestScore || (fits.score == bestScore && isPublished) { best = (node, fits) }
    }
    return best
  }

  /// The commit that `sync --from` took; nil for any other commit.
  private func source(ofTake commit: ObjectID) throws -> ObjectID? {
    guard let node = graph[commit], CommitMessage.isSubjectOfTake(node.entry.subject) else { return nil }
    return CommitMessage.source(in: try reader.objects.commit(commit).message)
  }

  private func isTakeOfPushedBranch(_ commit: ObjectID) throws -> Bool {
    try source(ofTake: commit).map(published.isOnRemoteBranch) ?? false
  }

  /// This side's commits since it took a commit with `sync --from`. That commit cannot be a squash of them.
  private func commits(derivedFrom other: Node) throws -> Set<ObjectID> {
    var derived: Set<ObjectID> = []
    for node in graph[side].nodes {
      let tookIt = try source(ofTake: node.id).map(graph.ancestors)?.contains(other.id) ?? false
      if tookIt || node.parents.contains(where: derived.contains) { derived.insert(node.id) }
    }
    return derived
  }

  /// Whether a carrier changes only fields that the commits up to one change. If not, it may be someone else's work.
  private func bringsNothing(_ carrier: Node, beyond last: Node) throws -> Bool {
    let start = try commonStore(under: last)
    return try carrier.files.allSatisfy { path, file in
      let blobs = [
        file.old.first ?? nil, file.new, try reader.file(at: path, in: start)?.blob,
        try reader.blob(at: path, inCommit: last.id),
      ]
      guard blobs[2] != blobs[3] else { return false }
      let versions = try blobs.map { try reader.record(at: path, in: $0)?.record.stored ?? JSONObject() }
      return !ChangeFit(of: versions[0], versions[1], in: versions[2], versions[3]).isMissingPart
    }
  }

  private func landing(upTo last: Node, in carrier: Node, isCertain: Bool) throws -> Landing {
    Landing(
      commits: graph.ancestors(of: last.id).subtracting(landings.flatMap(\.commits)), last: last.id,
      start: try commonStore(under: last), end: try reader.store(of: last.id), carrier: carrier.id, isCertain: isCertain
    )
  }

  /// The newest store that the other side is known to share with a commit.
  private func commonStore(under node: Node) throws -> ObjectID? {
    let ancestors = graph.ancestors(of: node.id)
    let earlier = landings.filter { ancestors.contains($0.last) || ancestors.contains($0.carrier) }
    return try common.store(of: graph.forks(of: node.id, on: side), with: earlier)
  }

  private func fit(from start: ObjectID?, to end: ObjectID?, at path: String, in carrier: Node) throws -> ChangeFit {
    guard start != end else { return .empty }
    guard graph[side.other].paths.contains(path) else { return .missing }
    let change = carrier.files[path]
    let after = try change.map(\.new) ?? reader.blob(at: path, inCommit: carrier.id)
    let before = change.map { $0.old.first ?? nil } ?? after
    if after == end, before == after { return .empty }
    if after == end, before == start || end == nil { return .exact(addsFile: start == nil) }
    return try reader.fit(of: (start, end), in: (before, after), at: path)
  }
}
