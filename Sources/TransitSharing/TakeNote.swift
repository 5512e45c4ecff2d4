import TransitCore
import TransitGit
import TransitStorage
import TransitSystem

/// One change that a code branch made to a record's file.
struct FileWrite {
  /// Nil if it was not committed.
  let commit: ObjectID?
  let path: String
  /// Nil if it added the file.
  let old: ObjectID?
  let new: ObjectID
}

/// The board's note that it has taken a commit's task changes: a file in `taken`, named after the commit.
///
///     order 3
///     branch triage
///     write COMMIT OLD NEW PATH
///
/// Each blob that a `write` names is a file beside it, under its id, since other clones may never get the commits.
struct TakeNote {
  /// Nil for changes that were taken from the index.
  let commit: ObjectID?
  /// How many notes the board had before it.
  var order = 0
  /// Nil for the default branch, whose name does not tell one clone's work from another's.
  var branch: String?
  var writes: [FileWrite] = []

  private static let absent = "-"

  /// Two clones that take the same write the same.
  var file: StoreFile {
    let heading = ["order \(order)"] + (branch.map { ["branch \($0)"] } ?? [])
    let lines = writes.isEmpty ? [] : heading + writes.map(Self.line)
    let bytes = lines.map { $0 + "\n" }.joined().bytes
    let name = "\(commit?.description ?? "index")-\(String(Fingerprint.of(bytes) >> 32, width: 8, radix: 16))"
    return StoreFile(path: StorePath.taken + "/" + name, bytes: bytes)
  }

  /// Where the board keeps a version that a note names.
  static func path(ofVersion blob: ObjectID) -> String { "\(StorePath.taken)/\(blob)" }

  /// A board's notes, in the order of their takes.
  static func all(in board: StoreLocation) throws -> [TakeNote] {
    let folder = board.absolute(StorePath.taken)
    let names = try Folder.entries(at: folder).filter { $0.kind == .file }.map(\.name).sortedSet
    let notes = try names.compactMap { name -> TakeNote? in
      guard let commit = name.cut(at: "-")?.before else { return nil }
      var note = TakeNote(commit: ObjectID(commit))
      for line in String(bytes: try Files.read(folder + "/" + name) ?? []).lines { note.read(line) }
      return note
    }
    return notes.sorted { $0.order < $1.order }
  }

  private static func line(for write: FileWrite) -> String {
    "write \(write.commit?.description ?? absent) \(write.old?.description ?? absent) \(write.new) \(write.path)"
  }

  private mutating func read(_ line: String) {
    guard let (key, value) = line.cut(at: " ") else { return }
    switch key {
    case "order": order = Int(value) ?? 0
    case "branch": branch = value
    case "write":
      let words = value.split(separator: " ", maxSplits: 3)
      guard words.count == 4, let new = ObjectID(words[2]) else { return }
      writes.append(FileWrite(commit: ObjectID(words[0]), path: String(words[3]), old: ObjectID(words[1]), new: new))
    default: break
    }
  }
}

extension Repository {
  /// The writes to records that `tip` has and none of `bases` has, oldest first. Merges only pass writes on.
  func recordWrites(in tip: ObjectID, notIn bases: [ObjectID]) throws -> [FileWrite] {
    var query = LogQuery(from: [tip], paths: [StorePath.root])
    query.excluded = bases
    query.isStrictlyOrdered = true
    let entries = try confine(log(query), to: [tip], notIn: bases, by: \.commit)
    return entries.reversed().filter { $0.parents.count < 2 }.flatMap { entry in
      entry.files.compactMap { file in
        guard let new = file.new, StorePath.kind(of: file.path) != nil else { return nil }
        return FileWrite(commit: entry.commit, path: file.path, old: file.inFirstParent, new: new)
      }
    }
  }
}
