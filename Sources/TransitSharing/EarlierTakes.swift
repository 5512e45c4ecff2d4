import TransitCore
import TransitGit
import TransitStorage
import TransitSystem

/// What the board has taken before, as it bears on task changes that arrive from one code branch.
final class EarlierTakes {
  /// Where the changes come from.
  struct Origin {
    /// The commits that the arriving writes start from.
    let bases: [ObjectID]
    let writes: [FileWrite]
    var tip: ObjectID?
    var branch: String?
  }

  private typealias NotedWrite = (write: FileWrite, note: Int)

  private let store: StoreRepository
  private let notes: [TakeNote]
  private let origin: Origin
  private let taken: [String: [NotedWrite]]
  private let arriving: [String: [FileWrite]]
  private var knownAncestry: Set<ObjectID>?
  private var knownSequels: [Int: Set<ObjectID>] = [:]
  private var knownContinuations: [Int: Bool] = [:]

  init(_ notes: [TakeNote], on store: StoreRepository, meeting origin: Origin) {
    self.store = store
    self.notes = notes
    self.origin = origin
    let noted = notes.indices.flatMap { note in notes[note].writes.map { NotedWrite($0, note) } }
    taken = Dictionary(grouping: noted, by: \.write.path)
    arriving = Dictionary(grouping: origin.writes, by: \.path)
  }

  /// Whether any write to a path has been taken.
  func concern(_ path: String) -> Bool { taken[path] != nil }

  /// The version with the ancestor to merge it from. Nil if it holds nothing that the board has not taken.
  func unseen(_ version: Crossing.Version) throws -> Crossing.Version? {
    let objects = try store.objects
    let path = version.path
    guard let noted = taken[path], let tip = try objects.record(at: path, in: version.blob) else { return version }
    let arrivingWrites = try (arriving[path] ?? []).compactMap { write in
      try Self.records(of: write) { try objects.record(at: path, in: $0) }
    }
    let takenWrites = try noted.compactMap { entry -> RepeatedWrites.Taken? in
      guard let write = try Self.records(of: entry.write, reading: { try keptRecord($0, at: path) }) else { return nil }
      return (write, try kinship(of: entry))
    }
    let found = try RepeatedWrites.ancestor(of: tip, from: version.base, taken: takenWrites, arriving: arrivingWrites)
    guard let base = found else { return noted.contains { $0.write.new == version.blob } ? nil : version }
    return base == tip ? nil : Crossing.Version(path: path, base: base, blob: version.blob)
  }

  /// Nil for a write that left the file damaged, or mended it.
  private static func records(of write: FileWrite, reading read: (ObjectID) throws -> AnyRecord?) throws
    -> RepeatedWrites.Write?
  {
    let old = try write.old.flatMap(read)
    guard let new = try read(write.new), write.old == nil || old?.id == new.id else { return nil }
    return RepeatedWrites.Write(from: old, to: new)
  }

  /// Nil if the version was damaged when it was taken.
  private func keptRecord(_ blob: ObjectID, at path: String) throws -> AnyRecord? {
    guard let bytes = try Files.read(store.location.absolute(TakeNote.path(ofVersion: blob))) else { return nil }
    return try? StoreFile(path: path, bytes: bytes).record()
  }

  private func kinship(of entry: NotedWrite) throws -> RepeatedWrites.Kinship {
    guard let commit = entry.write.commit else {
      let isOnSameCommit = origin.tip != nil && notes[entry.note].commit == origin.tip
      return isOnSameCommit || isContinued(entry.note) ? .continued : .unknown
    }
    if try ancestry().contains(commit) { return .ancestral }
    let sequels = try sequels(of: entry.note)
    if arriving[entry.write.path]?.contains(where: { sequels.contains($0.new) }) == true { return .contained }
    return isContinued(entry.note) ? .continued : .unknown
  }

  /// Whether the changes are on the branch that a note names, or add or write one of its very files.
  private func isContinued(_ note: Int) -> Bool {
    if let known = knownContinuations[note] { return known }
    let isSameBranch = origin.branch != nil && notes[note].branch == origin.branch
    let sharesFile = notes[note].writes.contains { write in
      arriving[write.path]?.contains { $0.new == write.new || ($0.old == nil && write.old == nil) } == true
    }
    knownContinuations[note] = isSameBranch || sharesFile
    return isSameBranch || sharesFile
  }

  private func ancestry() throws -> Set<ObjectID> {
    let commits = try knownAncestry ?? Set(origin.bases.flatMap { try store.git.commits(in: $0, notIn: []) })
    knownAncestry = commits
    return commits
  }

  /// The blobs that were written on top of a note's commit, as far as this clone knows. A squash ends on the same ones.
  private func sequels(of note: Int) throws -> Set<ObjectID> {
    if let known = knownSequels[note] { return known }
    let repository = try store.git
    let commit = try notes[note].commit.flatMap { try repository.commit(withID: $0.description) }
    let entries = try commit.map { try repository.log(ofDescendantsOf: $0, under: StorePath.root) } ?? []
    let blobs = Set(entries.flatMap(\.files).compactMap(\.new))
    knownSequels[note] = blobs
    return blobs
  }
}
