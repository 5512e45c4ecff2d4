import TransitCore
import TransitGit
import TransitSystem

/// The folder of a working tree in which writes wait that could not be committed, a file for each.
///
/// A file is written once and never changed, so branches that carry some cannot conflict. Their names give their order.
struct Outbox {
  private let root: String

  init(in tree: RepositoryLayout) { root = tree.workTree }

  private var folder: String { root + "/" + StorePath.outbox }
  private var temporaryFile: String { folder + "/.unfinished" }

  /// Oldest first.
  func paths() throws -> [String] {
    let names = try Folder.entries(at: folder).map(\.name).filter(StorePath.isRecordName)
    guard names.isEmpty || Files.status(folder.parentPath)?.kind == .folder else { return [] }
    return names.map { StorePath.outbox + "/" + $0 }
  }

  /// Those that a store has no receipt for.
  func paths(untakenBy store: StoreLocation) throws -> [String] { try paths().filter { !store.hasTaken($0) } }

  /// Nil if it has gone meanwhile.
  func file(at path: String) throws(FileProblem) -> StoreFile? {
    try StoreFile(path, under: root, limit: Limits.mergedFileBytes)
  }

  /// What is wrong with each file that cannot be read.
  func damage() throws -> [FileProblem] {
    try paths().compactMap { path in
      do throws(FileProblem) {
        if let file = try file(at: path) { _ = try OutboxEntry(file) }
        return nil
      } catch {
        return error
      }
    }
  }

  /// Runs `body` as the only writer of the outbox.
  func exclusively<Value>(_ body: () throws -> Value) throws -> Value {
    guard let lock = try FileLock(folder: root, patience: .seconds(120)) else {
      throw TransitError(
        .repositoryBusy, "Another Transit command has been writing for two minutes. Let it end, and try again.")
    }
    return try Interruption.deferred { try lock.holding(body) }
  }

  func add(_ entry: OutboxEntry, in surroundings: Surroundings, durably: Bool) throws {
    for path in [folder.parentPath, folder] where Files.status(path).map({ $0.kind != .folder }) == true {
      throw TransitError(.damagedFile, "\(path.printable) is a link or a file where a folder belongs. Remove it.")
    }
    let path = Self.path(at: surroundings.now(), after: try paths().last, mark: surroundings.random())
    let bytes = try entry.file()
    try Files.createFolder(folder)
    try Files.replace(root + "/" + path, with: bytes, via: temporaryFile, durably: durably)
    let unflushed = Unflushed()
    for path in [root, folder.parentPath] where durably { unflushed.note(namesIn: path) }
    try unflushed.flush()
  }

  func remove(_ path: String) throws { try Files.remove(root + "/" + path) }

  /// Removes what a killed write left, and the folders if they are empty. A write that is under way keeps both.
  func tidy() throws {
    try FileLock(folder: root, patience: .zero)?.holding {
      try Files.remove(temporaryFile)
      Files.removeEmptyFolders(above: StorePath.outbox + "/.", under: root)
    }
  }

  /// A path for a new entry, which comes after the latest whatever the clock says.
  static func path(at time: Timestamp, after latest: String?, mark: UInt64) -> String {
    let earlier = latest?.lastPathName.cut(at: "-").flatMap { Int64($0.before.prefix(15)) } ?? 0
    return
      "\(StorePath.outbox)/\(String(max(time.milliseconds, earlier + 1), width: 13))-\(String(mark, width: 16, radix: 16)).json"
  }

  /// The store's note that it has taken an entry in.
  static func receipt(for path: String) -> FileChange {
    let name = String(path.lastPathName.dropLast(".json".count))
    return FileChange(
      path: "\(StorePath.receipts)/\(name.suffix(2))/\(name)", old: nil,
      new: [])
  }
}

extension StoreLocation {
  func hasTaken(_ entry: String) -> Bool { Files.exists(absolute(Outbox.receipt(for: entry).path)) }
}

extension ObjectStore {
  /// The files of a commit's outbox, oldest first, each with its blob.
  func outboxFiles(in commit: ObjectID?) throws -> [(path: String, blob: ObjectID)] {
    try outboxFiles(inStore: Snapshot(of: commit, in: self).store, notIn: nil)
  }

  /// The same for those that one `.transit` tree has and another lacks.
  func outboxFiles(inStore store: ObjectID?, notIn other: ObjectID?) throws -> [(path: String, blob: ObjectID)] {
    let folders = try [other, store].map { try tree($0).folder(StorePath.outbox.lastPathName) }
    return try changes(from: folders[0], to: folders[1], prefix: StorePath.outbox + "/").compactMap { file in
      guard file.old == nil, file.path.parentPath == StorePath.outbox, StorePath.isRecordName(file.path.lastPathName)
      else { return nil }
      return file.new?.blob.map { (file.path, $0) }
    }.sorted { $0.path.precedes($1.path) }
  }

  /// The entries in some of those files. One that is damaged goes to `skip`.
  func outboxEntries(in files: [(path: String, blob: ObjectID)], skip: (FileProblem) -> Void) throws -> [(
    path: String, entry: OutboxEntry
  )] {
    try files.compactMap { path, blob in
      let file = StoreFile(path: path, bytes: try read(.blob, blob))
      do throws(FileProblem) { return (path, try OutboxEntry(file)) } catch {
        skip(error)
        return nil
      }
    }
  }
}
