import TransitCore
import TransitGit
import TransitStorage
import TransitSystem
import TransitWriting

/// The task changes of a code branch that the shared board lacks.
struct Untaken {
  var versions: [Crossing.Version] = []
  /// What the board notes when it takes them.
  var note: TakeNote
}

/// Works out what is untaken, from the commits that the board has noted and the writes that those made.
struct UntakenSearch {
  private let store: StoreRepository
  private let notes: [TakeNote]

  init(on board: StoreRepository) throws {
    store = board
    notes = try TakeNote.all(in: board.location)
  }

  /// What a commit has changed since the last of its ancestors that the board has taken.
  ///
  /// - Parameters:
  ///   - tip: The commit.
  ///   - branch: Its branch, unless that is the default one.
  ///   - working: The `.transit` tree with the uncommitted edits that were made on top of it, if those count too.
  func changes(in tip: ObjectID, onBranch branch: String?, working: ObjectID? = nil) throws -> Untaken {
    let objects = try store.objects
    let committed = try Snapshot(of: tip, in: objects).store
    var untaken = Untaken(note: TakeNote(commit: tip, order: notes.count, branch: branch))
    guard let theirs = working ?? committed else { return untaken }
    try objects.verifyFormat(of: committed, named: tip.short)
    let isBareMarker = try objects.role(of: theirs) == .marker && objects.tree(theirs).items.count == 1
    guard !isBareMarker else { return untaken }
    let bases = try takenAncestors(of: [tip])
    guard bases != [tip] || theirs != committed else { return untaken }

    let uncommitted = try objects.storeChanges(from: committed, to: theirs).compactMap(FileWrite.init)
    let writes = try store.git.recordWrites(in: tip, notIn: bases) + uncommitted
    let earlier = EarlierTakes(
      notes, on: store, meeting: EarlierTakes.Origin(bases: bases, writes: writes, tip: tip, branch: branch))
    let changed = try versions(in: theirs, changedSince: bases)
    // A file that is back as it was still has news, if the board took what it was in between.
    let changedBack = Set(writes.map(\.path).filter(earlier.concern)).subtracting(changed.map(\.path))
    let candidates = try changed + changedBack.sortedSet.compactMap { try unchangedVersion(at: $0, in: theirs) }
    untaken.versions = try candidates.compactMap(earlier.unseen).map { try withAncestor($0, under: bases) }
    untaken.note.writes = writes
    return untaken
  }

  /// What is new among the versions that git has put in the index.
  ///
  /// - Parameters:
  ///   - versions: At most one for each path.
  ///   - sources: The commits that git is merging.
  ///   - starts: The commits that git is merging them from.
  func changes(among versions: [Crossing.Version], from sources: [ObjectID], since starts: [ObjectID]) throws -> Untaken
  {
    let writes = try writes(leadingTo: versions, in: sources, since: starts)
    let earlier = EarlierTakes(notes, on: store, meeting: EarlierTakes.Origin(bases: starts, writes: writes))
    let bases = try takenAncestors(of: sources)
    return Untaken(
      versions: try versions.compactMap(earlier.unseen).map { try withAncestor($0, under: bases) },
      note: TakeNote(commit: nil, order: notes.count, writes: writes))
  }

  /// The noted commits count, and the board's own tip, from which a branch for a pull request starts.
  private func takenAncestors(of tips: [ObjectID]) throws -> [ObjectID] {
    let noted = try notes.compactMap(\.commit?.description).sortedSet.compactMap(store.git.commit(withID:))
    let taken = try noted + [store.objects.resolve(SharedBoard.ref)].compactMap { $0 }
    return try tips.flatMap { try store.git.mergeBases($0, taken) }
  }

  /// The files of a `.transit` tree that differ from each of some commits.
  private func versions(in tree: ObjectID, changedSince bases: [ObjectID]) throws -> [Crossing.Version] {
    let objects = try store.objects
    let starts: [ObjectID?] = bases.isEmpty ? [nil] : bases
    let differences = try starts.map { try objects.storeChanges(from: Snapshot(of: $0, in: objects).store, to: tree) }
    let changedSinceAll = differences.dropFirst().reduce(Set(differences[0].map(\.path))) {
      $0.intersection($1.map(\.path))
    }
    let versions = try differences[0].filter { changedSinceAll.contains($0.path) }.compactMap {
      try Crossing.Version($0, in: objects)
    }
    guard bases.count > 1 else { return versions }
    let fork = try store.git.mergeBases(bases[0], Array(bases.dropFirst())).first
    return try versions.map {
      Crossing.Version(path: $0.path, base: try record(at: $0.path, merging: bases, from: fork), blob: $0.blob)
    }
  }

  /// A record with the changes of several commits, as a branch has it that has merged them.
  private func record(at path: String, merging commits: [ObjectID], from fork: ObjectID?) throws -> AnyRecord? {
    let objects = try store.objects
    let records = try commits.compactMap { try objects.record(at: path, in: blob(at: path, in: $0)) }
    guard let first = records.first else { return nil }
    let base = try objects.record(at: path, in: blob(at: path, in: fork))
    return try records.dropFirst().filter { $0.id == first.id }.reduce(first) { merged, other in
      try RecordMerge.merge(base: base?.id == first.id ? base : nil, ours: merged, theirs: other).record
    }
  }

  private func unchangedVersion(at path: String, in tree: ObjectID) throws -> Crossing.Version? {
    let objects = try store.objects
    let item = try objects.item(at: String(path.dropFirst(StorePath.root.count + 1)), in: tree)
    return try Crossing.Version(TreeChange(path: path, old: item, new: item), in: objects)
  }

  /// Finds an ancestor for a version that the marker left without one.
  private func withAncestor(_ version: Crossing.Version, under bases: [ObjectID]) throws -> Crossing.Version {
    guard version.base == nil, !bases.isEmpty, Files.exists(store.location.absolute(version.path)) else {
      return version
    }
    let files = try store.git.log(LogQuery(from: bases, paths: [version.path])).lazy.flatMap(\.files)
    let last = files.compactMap { $0.new ?? $0.inFirstParent }.first
    return Crossing.Version(
      path: version.path, base: try store.objects.record(at: version.path, in: last), blob: version.blob)
  }

  /// Each version's history is that of the source which has it. `git merge --squash` names no source.
  private func writes(leadingTo versions: [Crossing.Version], in sources: [ObjectID], since starts: [ObjectID]) throws
    -> [FileWrite]
  {
    let histories = try sources.map {
      Dictionary(grouping: try store.git.recordWrites(in: $0, notIn: starts), by: \.path)
    }
    return try versions.filter { StorePath.kind(of: $0.path) != nil }.flatMap { version -> [FileWrite] in
      let source = try sources.firstIndex { try blob(at: version.path, in: $0) == version.blob }
      if let source, let history = histories[source][version.path] { return history }
      let old = try version.base.map { try store.objects.write(.blob, $0.record.file) }
      return [FileWrite(commit: nil, path: version.path, old: old, new: version.blob)]
    }
  }

  private func blob(at path: String, in commit: ObjectID?) throws -> ObjectID? {
    try store.objects.item(at: path, in: store.objects.root(of: commit))?.blob
  }
}

extension FileWrite {
  /// An uncommitted write; nil for a removal, or a file that is no record.
  fileprivate init?(_ change: TreeChange) {
    guard let new = change.new?.blob, StorePath.kind(of: change.path) != nil else { return nil }
    self.init(commit: nil, path: change.path, old: change.old?.blob, new: new)
  }
}

extension StoreRepository {
  /// The `.transit` tree with its uncommitted edits. Nil if there is none, or git is in the middle of changing it.
  func settledWorkingTree() throws -> ObjectID? {
    guard Files.exists(location.absolute(StorePath.root)), location.layout?.isWritable == true,
      try git.operationInProgress() == nil
    else { return nil }
    return try workingTree()
  }
}
