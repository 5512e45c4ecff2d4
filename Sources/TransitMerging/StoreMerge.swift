import TransitCore
import TransitGit

/// Lays our changes over their store, record by record, without touching the index or the working tree.
struct StoreMerge {
  /// Gives the history of a record whose file has had some paths.
  typealias History = (RecordID, [String]) throws -> MergeHistory

  struct Outcome {
    /// What to change in their store. Nil removes a file.
    var edits: [String: Tree.Item?] = [:]
    var overrides: [MergeOverride] = []
  }

  private struct File {
    let path: String
    let item: Tree.Item
    /// Nil if it is damaged, or no record.
    let record: AnyRecord?
  }

  /// What one side did to one record or other file.
  private struct Change {
    var old: File?
    var new: File?
  }

  /// Records are paired by id, whatever their files are called. Other files are paired by path.
  private enum Key: Hashable {
    case record(RecordID, StorePath.Kind)
    case path(String)
  }

  /// The `.transit` tree of the common ancestor.
  let base: ObjectID?
  private let reader: StoreObjects
  private let theirChanges: [Key: Change]
  /// Whose file is at each path that they changed.
  private let occupants: [String: Key]
  private let theirTouchedPaths: Set<String>

  /// - Parameters:
  ///   - base: The `.transit` tree of the common ancestor.
  ///   - theirs: Their `.transit` tree.
  ///   - touched: The paths that they have written, including any that are now as they were.
  ///   - reader: The objects.
  init(base: ObjectID?, theirs: ObjectID?, touching touched: Set<String> = [], reader: StoreObjects) throws {
    self.base = base
    self.reader = reader
    theirTouchedPaths = touched
    theirChanges = try Self.paired(reader.objects.storeChanges(from: base, to: theirs), reader: reader)
    let placed = theirChanges.compactMap { key, change in change.new.map { ($0.path, key) } }
    occupants = Dictionary(placed) { first, _ in first }
  }

  /// Merges our files. A file that we changed and changed back is given with the same item on both ends.
  func merging(_ ourFiles: [TreeChange], history: History = { _, _ in .none }) throws -> Outcome {
    var outcome = Outcome()
    var placements: [Key: File] = [:]
    for (key, ours) in try Self.paired(ourFiles, reader: reader) {
      guard let theirs = theirChange(to: key, facing: ours) else {
        if let old = ours.old, occupants[old.path] == nil { outcome.edits[old.path] = .some(nil) }
        placements[key] = ours.new
        continue
      }
      // A file that one side removed and the other edited is kept.
      guard let ourFile = ours.new else { continue }
      guard let theirFile = theirs.new else {
        placements[key] = ourFile
        continue
      }
      let path = [ourFile.path, theirFile.path].sortedSet.first { $0 != theirs.old?.path } ?? theirFile.path
      if path != theirFile.path { outcome.edits[theirFile.path] = .some(nil) }
      let item = try merged(base: theirs.old, ours: ourFile, theirs: theirFile, at: path, history, into: &outcome)
      placements[key] = File(path: path, item: item, record: ourFile.record)
    }
    for (key, file) in placements {
      outcome.edits[try freePath(for: file, of: key)] = file.item
    }
    outcome.overrides.sort { ($0.title, $0.field) < ($1.title, $1.field) }
    return outcome
  }

  private func theirChange(to key: Key, facing ours: Change) -> Change? {
    if let change = theirChanges[key] { return change }
    guard let old = ours.old, theirTouchedPaths.contains(old.path) else { return nil }
    return Change(old: old, new: old)
  }

  /// Two records under one name stay two records.
  private func freePath(for file: File, of key: Key) throws -> String {
    guard let occupant = occupants[file.path], occupant != key else { return file.path }
    guard let record = file.record, case .record = occupant else { throw Self.unmergeable(file.path) }
    return record.uniquePath
  }

  private func merged(
    base: File?, ours: File, theirs: File, at path: String, _ history: History, into outcome: inout Outcome
  ) throws -> Tree.Item {
    if ours.item == theirs.item { return ours.item }
    guard let ourRecord = ours.record, let theirRecord = theirs.record else {
      if ours.item == base?.item { return theirs.item }
      if theirs.item == base?.item { return ours.item }
      throw Self.unmergeable(path)
    }
    let paths = [base?.path, ours.path, theirs.path].compactMap { $0 }.sortedSet
    let merged = try RecordMerge.merge(
      base: base?.record, ours: ourRecord, theirs: theirRecord, history: history(ourRecord.id, paths))
    outcome.overrides += merged.overrides
    if merged.record == theirRecord { return theirs.item }
    let fitted = try FittedRecord(merged.record, at: path)
    for file in fitted.overflow { outcome.edits[file.path] = .file(try reader.objects.write(.blob, file.bytes)) }
    return .file(try reader.objects.write(.blob, fitted.bytes))
  }

  private static func paired(_ files: [TreeChange], reader: StoreObjects) throws -> [Key: Change] {
    var changes: [Key: Change] = [:]
    for change in files {
      func file(_ item: Tree.Item?) throws -> File? {
        try item.map { File(path: change.path, item: $0, record: try reader.record(at: change.path, in: $0.blob)) }
      }
      func key(of record: AnyRecord?) -> Key { record.map { .record($0.id, $0.kind) } ?? .path(change.path) }
      let old = try file(change.old)
      let new = try file(change.new)
      // A file that is damaged on one end is still the record that the other end says it is.
      var oldKey = key(of: old?.record ?? new?.record)
      var newKey = key(of: new?.record ?? old?.record)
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

  private static func unmergeable(_ path: String) -> TransitError {
    TransitError(
      .needsGit,
      advising: "Both sides changed \(path.printable), and it is not a record that Transit can read on both. "
        + "To merge it yourself, \(git: "pull", "--no-rebase")")
  }
}
