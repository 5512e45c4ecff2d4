import TransitCore
import TransitGit
import TransitSystem

/// Merges the versions of a record that git's own merge, rebase or cherry-pick could not, with the history of the
/// commits that git is working on.
package final class ConflictMerge {
  package typealias Result = (record: AnyRecord, overrides: [MergeOverride])

  private let repository: Repository
  private let environment: [String: String]
  private let reader: StoreObjects
  private var divergences: [[ObjectID]: Divergence] = [:]

  /// - Parameters:
  ///   - repository: The repository in which git is at work.
  ///   - environment: That of the merge driver, in which git names the other side of a merge.
  package init(in repository: Repository, environment: [String: String]) throws {
    self.repository = repository
    self.environment = environment
    reader = StoreObjects(try repository.objects)
  }

  /// Merges git's three versions of the file at a path. Ours is HEAD's.
  package func merge(base: AnyRecord?, ours: AnyRecord, theirs: AnyRecord, at path: String) throws -> Result {
    let incoming = try repository.incomingCommits(environment: environment)
    // Git also runs the driver to build the ancestor of a criss-cross merge, and then the versions are not these.
    if let head = try repository.objects.resolve("HEAD"), try record(ours.id, at: path, in: head) == ours {
      for change in incoming where try record(ours.id, at: path, in: change.commit) == theirs {
        switch change {
        case .merged(let commit):
          let divergence = try divergence(ours: head, theirs: commit)
          let landed = try divergence.landedAncestor(at: path)
          let history = try divergence.history(of: ours.id, at: [path], ourCommit: head)
          return try RecordMerge.merge(
            base: landed?.id == ours.id ? landed : base, ours: ours, theirs: theirs, history: history)
        case .picked(let commit, let branch, let onto):
          let divergence = try divergence(picking: commit, of: branch, onto: onto ?? head)
          return try merge(theirs, picked: commit, from: base, onto: ours, at: path, in: divergence)
        case .reverted: continue
        }
      }
    }
    var everywhere = LogQuery(from: incoming.map(\.commit), paths: [path])
    everywhere.includesAllRefs = true
    let writes = WriteHistory(everywhere, in: repository)
    let history = MergeHistory { side, part in
      guard case .field(let field) = part else { return MergeHistory.Origin(.unknown) }
      let value = (side == .ours ? ours : theirs).record.stored[field]
      return MergeHistory.Origin(.unknown, date: try writes.lastWrite(of: field, to: value, at: path))
    }
    return try RecordMerge.merge(base: base, ours: ours, theirs: theirs, history: history)
  }

  /// Applies one commit's change to a record. What earlier commits of its branch wrote is in `current` already.
  private func merge(
    _ picked: AnyRecord, picked commit: ObjectID, from base: AnyRecord?, onto current: AnyRecord, at path: String,
    in divergence: Divergence
  ) throws -> Result {
    if let landing = divergence.landing(of: commit), landing.isCertain, landing.disputed[path] == nil {
      return (current, [])
    }
    let base = try divergence.ancestor(ofCarrier: commit, at: path) ?? base
    let upstream = try divergence.history(of: picked.id, at: [path], ourCommit: commit)
    let upstreamFields = try record(picked.id, at: path, in: divergence.graph.theirs.tip)?.record.stored
    let date = try repository.objects.commit(commit).author.map { Timestamp(seconds: $0.seconds) }
    let history = MergeHistory { side, part in
      guard side == .theirs else {
        let isWritten = part.value(in: picked.record.stored) != part.value(in: base?.record.stored)
        return MergeHistory.Origin(isWritten ? .own : .shared, date: date)
      }
      let origin = try upstream.origin(.theirs, part)
      let isUpstreams = part.value(in: current.record.stored) == part.value(in: upstreamFields)
      return isUpstreams ? origin : MergeHistory.Origin(.unknown, date: origin.date)
    }
    return try RecordMerge.merge(base: base, ours: picked, theirs: current, history: history)
  }

  private func record(_ id: RecordID, at path: String, in commit: ObjectID) throws -> AnyRecord? {
    try reader.record(id, at: [path], inCommit: commit)
  }

  /// A commit has not seen what its branch merged in later, so the branch counts only up to that merge.
  private func divergence(picking commit: ObjectID, of branch: ObjectID, onto upstream: ObjectID) throws -> Divergence {
    let graph = try divergence(ours: branch, theirs: upstream).graph
    let forks = try Set(graph.forks(of: commit, on: .ours))
    let last = try graph.ours.nodes.last {
      try graph.ancestors(of: $0.id).contains(commit) && Set(graph.forks(of: $0.id, on: .ours)) == forks
    }
    return try divergence(ours: last?.id ?? branch, theirs: upstream)
  }

  private func divergence(ours: ObjectID, theirs: ObjectID) throws -> Divergence {
    if let known = divergences[[ours, theirs]] { return known }
    let bases = try repository.mergeBases(ours, [theirs])
    let divergence = try Divergence(ours: ours, theirs: theirs, bases: bases, in: repository)
    divergences[[ours, theirs]] = divergence
    return divergence
  }
}
