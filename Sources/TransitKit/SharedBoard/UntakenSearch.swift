import TransitCore
import TransitGit
import TransitSystem

/// Finds the files of a code branch that the shared board may lack, from the commits that the board has noted.
struct UntakenSearch {
  private let store: StoreRepository

  init(on board: StoreRepository) { store = board }

  /// What a commit has changed since the last of its ancestors that the board has taken.
  ///
  /// - Parameters:
  ///   - tip: The commit.
  ///   - working: The `.transit` tree with the uncommitted edits that were made on top of it, if those count too.
  func versions(in tip: ObjectID, working: ObjectID? = nil) throws -> [Intake.Version] {
    let objects = try store.objects
    let committed = try Snapshot(of: tip, in: objects).store
    guard let theirs = working ?? committed else { return [] }
    try objects.verifyFormat(of: committed, named: tip.short)
    let isBareMarker = try objects.role(of: theirs) == .marker && objects.tree(theirs).items.count == 1
    guard !isBareMarker else { return [] }
    let bases = try takenAncestors(of: [tip])
    guard bases != [tip] || theirs != committed else { return [] }
    return try versions(in: theirs, changedSince: bases).map { try withAncestor($0, under: bases) }
  }

  /// The versions that git has put in the index while it merges some commits, each with an ancestor if there is one.
  func versions(among staged: [Intake.Version], from sources: [ObjectID]) throws -> [Intake.Version] {
    let bases = try takenAncestors(of: sources)
    return try staged.map { try withAncestor($0, under: bases) }
  }

  /// The noted commits count, and the board's own tip, from which a branch for a pull request starts.
  private func takenAncestors(of tips: [ObjectID]) throws -> [ObjectID] {
    let noted = try TakeNote.commits(in: store.location).compactMap(store.git.commit(withID:))
    let taken = try noted + [store.objects.resolve(SharedBoard.ref)].compactMap { $0 }
    return try tips.flatMap { try store.git.mergeBases($0, taken) }
  }

  /// The files of a `.transit` tree that differ from each of some commits.
  private func versions(in tree: ObjectID, changedSince bases: [ObjectID]) throws -> [Intake.Version] {
    let objects = try store.objects
    let starts: [ObjectID?] = bases.isEmpty ? [nil] : bases
    let differences = try starts.map { try objects.storeChanges(from: Snapshot(of: $0, in: objects).store, to: tree) }
    let changedSinceAll = differences.dropFirst().reduce(Set(differences[0].map(\.path))) {
      $0.intersection($1.map(\.path))
    }
    let versions = try differences[0].filter { changedSinceAll.contains($0.path) }.compactMap {
      try Intake.Version($0, in: objects)
    }
    guard bases.count > 1 else { return versions }
    let fork = try store.git.mergeBases(bases[0], Array(bases.dropFirst())).first
    return try versions.map {
      Intake.Version(path: $0.path, base: try record(at: $0.path, merging: bases, from: fork), blob: $0.blob)
    }
  }

  /// A record with the changes of several commits, as a branch has it that has merged them.
  private func record(at path: String, merging commits: [ObjectID], from fork: ObjectID?) throws -> AnyRecord? {
    let objects = try store.objects
    let records = try commits.compactMap { try objects.record(at: path, in: blob(at: path, in: $0)) }
    guard let first = records.first else { return nil }
    let base = try objects.record(at: path, in: blob(at: path, in: fork))
    return try records.dropFirst().filter { $0.id == first.id }.reduce(first) { merged, other in
      try RecordMerge.merge(base: base?.id == first.id ? base : nil, ours: merged, theirs: other)
    }
  }

  /// Finds an ancestor for a version that the marker left without one.
  private func withAncestor(_ version: Intake.Version, under bases: [ObjectID]) throws -> Intake.Version {
    guard version.base == nil, !bases.isEmpty, Files.exists(store.location.absolute(version.path)) else {
      return version
    }
    let files = try store.git.log(LogQuery(from: bases, paths: [version.path])).lazy.flatMap(\.files)
    let last = files.compactMap { $0.new ?? $0.inFirstParent }.first
    return Intake.Version(
      path: version.path, base: try store.objects.record(at: version.path, in: last), blob: version.blob)
  }

  private func blob(at path: String, in commit: ObjectID?) throws -> ObjectID? {
    try store.objects.item(at: path, in: store.objects.root(of: commit))?.blob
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
