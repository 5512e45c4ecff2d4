import TransitCore
import TransitGit
import TransitStorage
import TransitSystem
import TransitWriting

/// Takes the task changes of a code branch into the shared board. Older branches and releases go on making them.
///
/// The board notes each take as a file in `taken`, named after the commit and listing the blobs. The commit is the
/// ancestor for the next take, and the blobs are known again after a squash or a rebase.
struct Absorber {
  struct Outcome {
    var files = 0
    var overrides: [MergeOverride] = []
  }

  private let writer: Writer

  init(_ writer: Writer) { self.writer = writer }

  private var store: StoreRepository { writer.store }

  /// The note that a commit's task changes are on the board. Two clones that take the same write the same.
  static func note(of commit: ObjectID?, blobs: [ObjectID] = []) -> StoreFile {
    let bytes = blobs.map { "\($0)\n" }.sortedSet.joined().bytes
    let name = "\(commit?.description ?? "index")-\(String(Fingerprint.of(bytes) >> 32, width: 8, radix: 16))"
    return StoreFile(path: StorePath.taken + "/" + name, bytes: bytes)
  }

  func take(from tip: ObjectID, named name: String) throws -> Outcome {
    try take(untaken(in: tip), from: [tip], noting: tip, named: name)
  }

  func take(_ versions: [Crossing.Version], from sources: [ObjectID], noting commit: ObjectID?, named name: String)
    throws -> Outcome
  {
    guard !versions.isEmpty else { return Outcome() }
    return try writer.withFiles(committing: true) { files in
      let crossing = try Crossing(versions, from: sources, into: writer)
      let note = Self.note(of: commit, blobs: versions.map(\.blob))
      let noting = FileChange(path: note.path, old: try Files.read(store.location.absolute(note.path)), new: note.bytes)
      try files.apply(crossing.changes + [noting], message: CommitMessage(takingFrom: name))
      return Outcome(files: crossing.changes.count, overrides: crossing.overrides)
    }
  }

  /// The files that a commit has changed since the last of its ancestors that the board has taken.
  func untaken(in tip: ObjectID) throws -> [Crossing.Version] {
    let objects = try store.objects
    guard let theirs = try Snapshot(of: tip, in: objects).store else { return [] }
    try objects.verifyFormat(of: theirs, named: tip.short)
    let isBareMarker = try objects.role(of: theirs) == .marker && objects.tree(theirs).items.count == 1
    guard !isBareMarker else { return [] }
    let bases = try store.git.mergeBases(tip, takenCommits())
    let starts: [ObjectID?] = bases.isEmpty ? [nil] : bases
    let differences = try starts.map { try objects.storeChanges(from: Snapshot(of: $0, in: objects).store, to: theirs) }
    let changedSinceAll = differences.dropFirst().reduce(Set(differences[0].map(\.path))) {
      $0.intersection($1.map(\.path))
    }
    return try unseen(
      among: differences[0].filter { changedSinceAll.contains($0.path) }.compactMap(Crossing.Version.init), under: bases
    )
  }

  /// Leaves out the versions that have been taken, and finds an ancestor for each that the marker left without one.
  func unseen(among versions: [Crossing.Version], under bases: [ObjectID]) throws -> [Crossing.Version] {
    guard !versions.isEmpty else { return [] }
    let taken = Set(try notes().flatMap { try String(bytes: Files.read($0) ?? []).lines })
    return try versions.filter { !taken.contains($0.blob.description) }.map { version in
      guard version.base == nil, !bases.isEmpty, Files.exists(store.location.absolute(version.path)) else {
        return version
      }
      let last = try store.git.log(LogQuery(from: bases, paths: [version.path])).lazy.flatMap(\.files).compactMap {
        $0.new ?? $0.inFirstParent
      }.first
      return Crossing.Version(path: version.path, base: last, blob: version.blob)
    }
  }

  /// Those that this clone has, and the board's own tip, from which a branch for a pull request starts.
  func takenCommits() throws -> [ObjectID] {
    let named = try notes().compactMap { $0.lastPathName.cut(at: "-")?.before }.sortedSet
    return try named.compactMap(store.git.commit(withID:)) + [store.objects.resolve(SharedBoard.ref)].compactMap { $0 }
  }

  private func notes() throws -> [String] {
    let folder = store.location.absolute(StorePath.taken)
    return try Folder.entries(at: folder).filter { $0.kind == .file }.map { folder + "/" + $0.name }
  }
}
