import TransitCore
import TransitGit
import TransitStorage

/// Changes of one side that the other side has taken in a way that git's ancestry does not show: by a squash, a rebase,
/// a cherry-pick or `sync --from`.
package struct Landing {
  /// The commits whose changes were taken.
  var commits: Set<ObjectID>
  /// The last of them.
  let last: ObjectID
  /// The store before them and after them.
  let start: ObjectID?
  let end: ObjectID?
  /// The other side's commit that took them.
  let carrier: ObjectID
  /// False where someone could have made the same change by coincidence.
  let isCertain: Bool
  /// The fields to which the carrier gave other values, by path.
  var disputed: [String: [StoredField]] = [:]
  /// The commits that made the same changes again, perhaps with others, after `last` was taken off their branch.
  var recommits: Set<ObjectID> = []

  /// How sure it is that the other side has seen what the commits wrote to a part of a record.
  func standing(of part: MergeHistory.Part, at paths: [String]) -> MergeHistory.Standing {
    let fields = paths.flatMap { disputed[$0] ?? [] }
    switch part {
    case .status where fields.contains(.key("status")): return .own
    // Its date makes a status change unlike any other, so a carrier that has it is no coincidence.
    case .status: return .shared
    case .field(let field) where fields.contains(field): return .presumed
    default: return isCertain ? .shared : .presumed
    }
  }
}

/// The store that both sides are known to have seen: that of their merge bases, with what has landed since.
final class CommonStores {
  private let repository: Repository
  private let reader: StoreObjects
  private var knownSnapshots: [[ObjectID]: Snapshot] = [:]

  init(in repository: Repository, reader: StoreObjects) {
    self.repository = repository
    self.reader = reader
  }

  /// With several merge bases, the ancestor is their merge.
  func snapshot(of bases: [ObjectID]) throws -> Snapshot {
    if let known = knownSnapshots[bases] { return known }
    var snapshot = try Snapshot(of: bases.first, in: reader.objects)
    if bases.count > 1 {
      let deeper = try repository.mergeBases(bases[0], [bases[1]])
      snapshot = try Divergence(ours: bases[0], theirs: bases[1], bases: deeper, in: repository).merge().snapshot
    }
    for index in bases.indices.dropFirst(2) {
      let base = try self.snapshot(of: repository.mergeBases(bases[index], Array(bases[..<index])))
      let next = try Snapshot(of: bases[index], in: reader.objects)
      let outcome = try StoreMerge(base: base.store, theirs: snapshot.store, reader: reader)
        .merging(reader.objects.storeChanges(from: base.store, to: next.store))
      snapshot = Snapshot(
        store: try reader.writeStore(from: snapshot.store, changing: outcome.edits),
        code: base.mergedCode(snapshot, next))
    }
    knownSnapshots[bases] = snapshot
    return snapshot
  }

  func store(of bases: [ObjectID], with landings: [Landing]) throws -> ObjectID? {
    let base = try snapshot(of: bases).store
    var edits: [String: Tree.Item?] = [:]
    for landing in landings {
      for change in try reader.objects.storeChanges(from: landing.start, to: landing.end) {
        let current = try edits[change.path] ?? reader.file(at: change.path, in: base)
        edits[change.path] = .some(try applying(change, to: current))
      }
    }
    return try reader.writeStore(from: base, changing: edits)
  }

  private func applying(_ change: TreeChange, to current: Tree.Item?) throws -> Tree.Item? {
    guard current != change.old, current != change.new,
      let known = try reader.record(at: change.path, in: current?.blob),
      let landed = try reader.record(at: change.path, in: change.new?.blob), known.id == landed.id
    else { return change.new }
    let start = try reader.record(at: change.path, in: change.old?.blob)
    let merged = try RecordMerge.merge(
      base: start?.id == landed.id ? start : nil, ours: landed, theirs: known, history: .favouring(.ours))
    // A value that loses here was never superseded on either side, so neither can have settled it.
    var stored = merged.record.record.stored
    stored["superseded"] = landed.record.stored["superseded"]
    var fields = RecordReader(stored)
    return .file(try reader.objects.write(.blob, AnyRecord(landed.kind, reading: &fields).record.file))
  }
}
