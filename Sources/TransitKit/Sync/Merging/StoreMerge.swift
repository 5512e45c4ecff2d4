import TransitCore
import TransitGit

/// Lays our changes over their store, record by record, without touching the index or the working tree.
struct StoreMerge {
  private struct File {
    let path: String
    let item: Tree.Item
    /// Nil if it is damaged, or no record.
    let record: AnyRecord?
  }

  /// What we did to one record or other file.
  private struct Change {
    var old: File?
    var new: File?
  }

  /// Records are paired by id, whatever their files are called. Other files are paired by path.
  private enum Key: Hashable {
    case record(RecordID, StorePath.Kind)
    case path(String)
  }

  /// The `.transit` tree so far.
  private(set) var store: ObjectID?
  /// Whether it has merged two versions of a record that both sides added.
  private(set) var hasJoinedAdditions = false
  private let theirs: ObjectID?
  private let format: Int
  private let reader: StoreObjects
  /// The files that they have added or renamed, and that could hold a record which we have under another name.
  private var newFiles: [TreeChange]
  private var paths: [Key: String] = [:]
  /// The files that both sides have changed.
  private var contested: Set<String> = []

  /// - Parameters:
  ///   - theirs: Their `.transit` tree.
  ///   - base: That of the common ancestor.
  ///   - format: The later of the two stores' formats.
  ///   - reader: The objects.
  init(into theirs: ObjectID?, since base: ObjectID?, format: Int, reader: StoreObjects) throws {
    self.format = format
    self.theirs = theirs
    self.reader = reader
    store = theirs
    newFiles = try reader.objects.storeChanges(from: base, to: theirs).filter { $0.old == nil }
  }

  /// Merges our changes, each from the version that it was made on.
  mutating func apply(_ changes: [TreeChange]) throws {
    var edits: [String: Tree.Item?] = [:]
    var placements: [(key: Key, file: File)] = []
    for (key, ours) in try paired(changes) {
      let current = try file(of: key, facing: ours)
      // A file that one side removed and the other edited is kept.
      guard let ourFile = ours.new else {
        if let current, current.item == ours.old?.item { edits[current.path] = .some(nil) }
        continue
      }
      guard let current else {
        placements.append((key, ourFile))
        continue
      }
      edits[current.path] = .some(nil)
      let path = [ourFile.path, current.path].sortedSet.first { $0 != ours.old?.path } ?? current.path
      let item = try merged(base: ours.old, ours: ourFile, theirs: current, at: path, adding: &edits)
      placements.append((key, File(path: path, item: item, record: ourFile.record)))
    }
    // Those that stay where they are come first, so that no other takes their place.
    placements.sort {
      (edits[$0.file.path] == nil ? 1 : 0, $0.file.path) < (edits[$1.file.path] == nil ? 1 : 0, $1.file.path)
    }
    for (key, file) in placements {
      let path = try freePath(for: file, after: edits)
      edits[path] = file.item
      paths[key] = path
    }
    store = try reader.writeStore(from: store, changing: edits)
  }

  /// The values that have lost, and that had not in their store or in ours.
  func overrides(ours: ObjectID?) throws -> [MergeOverride] {
    let overrides = try contested.flatMap { path -> [MergeOverride] in
      guard let merged = try file(at: path, in: store)?.record else { return [] }
      let sides = try [ours, theirs].compactMap { side in
        let record = try file(at: path, in: side)?.record
        return record?.id == merged.id ? record : try reader.objects.find(merged.id, merged.kind, in: side)
      }
      return merged.overrides(since: sides)
    }
    return overrides.sorted { ($0.title, $0.field) < ($1.title, $1.field) }
  }

  /// The store's file of something that we have changed.
  private mutating func file(of key: Key, facing ours: Change) throws -> File? {
    for path in [ours.old?.path, ours.new?.path].compactMap({ $0 }) {
      guard let file = try file(at: path, in: store) else { continue }
      if key == .path(path) || Self.key(of: file.record, at: path) == key { return file }
      if file.record == nil, path == ours.old?.path { return file }
    }
    while let change = newFiles.popLast() {
      let key = Self.key(of: try reader.record(at: change.path, in: change.new?.blob), at: change.path)
      paths[key] = paths[key] ?? change.path
    }
    let moved = try paths[key].flatMap { try file(at: $0, in: store) }
    return moved.flatMap { Self.key(of: $0.record, at: $0.path) == key ? $0 : nil }
  }

  private func file(at path: String, in store: ObjectID?) throws -> File? {
    try reader.file(at: path, in: store).map { try file($0, at: path) }
  }

  private func file(_ item: Tree.Item, at path: String) throws -> File {
    File(path: path, item: item, record: try reader.record(at: path, in: item.blob))
  }

  /// Two records under one name stay two records.
  private func freePath(for file: File, after edits: [String: Tree.Item?]) throws -> String {
    guard let occupant = try edits[file.path] ?? reader.file(at: file.path, in: store) else { return file.path }
    guard let record = file.record, try self.file(occupant, at: file.path).record != nil else {
      throw Self.unmergeable(file.path)
    }
    return record.uniquePath
  }

  private mutating func merged(
    base: File?, ours: File, theirs: File, at path: String, adding edits: inout [String: Tree.Item?]
  ) throws -> Tree.Item {
    if ours.item == theirs.item || ours.item == base?.item { return theirs.item }
    if theirs.item == base?.item { return ours.item }
    let objects = reader.objects
    guard let ourRecord = ours.record, let theirRecord = theirs.record else {
      let versions = try [base, ours, theirs].map { try $0?.item.blob.map { try objects.read(.blob, $0) } }
      guard let ourBytes = versions[1], let theirBytes = versions[2],
        let bytes = StoreFormat.merged(base: versions[0], ours: ourBytes, theirs: theirBytes, at: path)
      else { throw Self.unmergeable(path) }
      return .file(try objects.write(.blob, bytes))
    }
    if base == nil { hasJoinedAdditions = true }
    let merged = try RecordMerge.merge(base: base?.record, ours: ourRecord, theirs: theirRecord)
      .made(from: [ourRecord, theirRecord], inFormat: format)
    if merged.isIdentical(to: theirRecord) { return theirs.item }
    contested.insert(path)
    let fitted = try FittedRecord(merged, at: path)
    for file in fitted.overflow { edits[file.path] = .file(try objects.write(.blob, file.bytes)) }
    return .file(try objects.write(.blob, fitted.bytes))
  }

  private func paired(_ files: [TreeChange]) throws -> [Key: Change] {
    var changes: [Key: Change] = [:]
    for change in files {
      let old = try change.old.map { try file($0, at: change.path) }
      let new = try change.new.map { try file($0, at: change.path) }
      // A file that is damaged on one end is still the record that the other end says it is.
      var oldKey = Self.key(of: old?.record ?? new?.record, at: change.path)
      var newKey = Self.key(of: new?.record ?? old?.record, at: change.path)
      let isTwin = (old != nil && changes[oldKey]?.old != nil) || (new != nil && changes[newKey]?.new != nil)
      if isTwin {
        oldKey = .path(change.path)
        newKey = oldKey
      }
      if let old { changes[oldKey, default: Change()].old = old }
      if let new { changes[newKey, default: Change()].new = new }
    }
    return changes
  }

  private static func key(of record: AnyRecord?, at path: String) -> Key {
    record.map { .record($0.id, $0.kind) } ?? .path(path)
  }

  private static func unmergeable(_ path: String) -> TransitError {
    TransitError(
      .needsGit,
      advising: "Both sides changed \(path.printable), and it is not a record that Transit can read on both. "
        + "To merge it yourself, \(git: "pull", "--no-rebase")")
  }
}
