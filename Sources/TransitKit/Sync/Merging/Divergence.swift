import TransitCore
import TransitGit

/// Two commits whose stores are to be merged.
final class Divergence {
  /// A merge of the two tips.
  struct Merge {
    /// The merged `.transit` tree, and the code if at most one side changed it.
    let snapshot: Snapshot
    let overrides: [MergeOverride]
  }

  let ours: ObjectID
  let theirs: ObjectID
  /// The commits that only our tip has, parents first.
  let ourCommits: [LogEntry]
  /// The code of the merge; nil if both sides changed it.
  let code: Tree?
  /// For each file that both sides have added, as after a squash, the last version that both have had.
  ///
  /// It is the file's ancestor. Without one, a file that a side has since removed would come back.
  let sharedAdditions: [String: ObjectID]
  let reader: StoreObjects
  private let base: ObjectID?

  /// Ours is the tip that was made in this clone.
  init(ours: ObjectID, theirs: ObjectID, bases: [ObjectID], in repository: Repository) throws {
    self.ours = ours
    self.theirs = theirs
    let reader = StoreObjects(try repository.objects)
    self.reader = reader
    let ancestor = try Self.snapshot(of: bases, in: repository, reader: reader)
    code = try ancestor.mergedCode(Snapshot(of: ours, in: reader.objects), Snapshot(of: theirs, in: reader.objects))
    base = ancestor.store

    let (ourCommits, theirCommits) = try repository.log(between: ours, and: theirs, under: StorePath.root)
    self.ourCommits = ourCommits
    let theirVersions = Dictionary(grouping: theirCommits.flatMap(\.files), by: \.path).mapValues { Set($0.map(\.new)) }
    var shared: [String: ObjectID] = [:]
    for file in ourCommits.flatMap(\.files)
    where file.new != nil && theirVersions[file.path]?.contains(file.new) == true {
      if try reader.file(at: file.path, in: ancestor.store) == nil { shared[file.path] = file.new }
    }
    sharedAdditions = shared
  }

  /// Merges the two tips in one step.
  func merge() throws -> Merge {
    var merge = try startMerge()
    let ancestor = try reader.writeStore(from: base, changing: sharedAdditions.mapValues { .file($0) })
    try merge.apply(reader.objects.storeChanges(from: ancestor, to: reader.store(of: ours)))
    return try outcome(of: merge)
  }

  func startMerge() throws -> StoreMerge {
    let store = try reader.store(of: theirs)
    return try StoreMerge(
      into: store, since: base, format: reader.latestFormat(of: store, reader.store(of: ours)), reader: reader)
  }

  func outcome(of merge: StoreMerge) throws -> Merge {
    Merge(
      snapshot: Snapshot(store: merge.store, code: code), overrides: try merge.overrides(ours: reader.store(of: ours)))
  }

  /// With several merge bases, the ancestor is their merge.
  private static func snapshot(of bases: [ObjectID], in repository: Repository, reader: StoreObjects) throws -> Snapshot
  {
    var merged = try Snapshot(of: bases.first, in: reader.objects)
    for index in bases.indices.dropFirst() {
      let deeper = try repository.mergeBases(bases[index], Array(bases[..<index]))
      let base = try snapshot(of: deeper, in: repository, reader: reader)
      let next = try Snapshot(of: bases[index], in: reader.objects)
      var merge = try StoreMerge(
        into: merged.store, since: base.store, format: reader.latestFormat(of: merged.store, next.store), reader: reader
      )
      try merge.apply(reader.objects.storeChanges(from: base.store, to: next.store))
      merged = Snapshot(store: merge.store, code: base.mergedCode(merged, next))
    }
    return merged
  }
}
