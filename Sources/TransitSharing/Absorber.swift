import TransitCore
import TransitGit
import TransitStorage
import TransitSystem
import TransitWriting

/// Takes the task changes of a code branch into the shared board. Older branches and releases go on making them.
///
/// The board notes each take. The commit is the ancestor for the next take, and the writes are known again after a
/// squash or a rebase.
struct Absorber {
  struct Outcome {
    var files = 0
    var overrides: [MergeOverride] = []
  }

  private let writer: Writer

  init(_ writer: Writer) { self.writer = writer }

  private var store: StoreRepository { writer.store }

  /// - Parameters:
  ///   - untaken: What to take.
  ///   - sources: The commits that it comes from.
  ///   - name: What to call their branch.
  func take(_ untaken: Untaken, from sources: [ObjectID], named name: String) throws -> Outcome {
    guard !untaken.versions.isEmpty else { return Outcome() }
    return try writer.withFiles(committing: true) { files in
      let crossing = try Crossing(untaken.versions, from: sources, into: writer)
      try files.apply(crossing.changes + changes(keeping: untaken.note), message: CommitMessage(takingFrom: name))
      crossing.warnOfDamage(on: name)
      return Outcome(files: crossing.changes.count, overrides: crossing.overrides)
    }
  }

  /// The note, and the versions that it names.
  private func changes(keeping note: TakeNote) throws -> [FileChange] {
    let blobs = Set(note.writes.flatMap { [$0.old, $0.new] }.compactMap { $0 })
    let missing = blobs.filter { !Files.exists(store.location.absolute(TakeNote.path(ofVersion: $0))) }
    let versions = try missing.map {
      FileChange(path: TakeNote.path(ofVersion: $0), old: nil, new: try store.objects.read(.blob, $0))
    }
    let file = note.file
    return versions + [
      FileChange(path: file.path, old: try Files.read(store.location.absolute(file.path)), new: file.bytes)
    ]
  }
}
