import Git

/// Merges the stores of two commits, record by record, without touching the index or the working tree.
struct StoreMerge {
  /// The merged `.transit` tree, and the code if at most one side changed it.
  private(set) var result: Snapshot
  private(set) var overrides: [MergeOverride] = []

  private let objects: any ObjectStore
  private let ourHistory: WriteHistory
  private let theirHistory: WriteHistory
  private var edits: [String: Tree.Item?] = [:]

  /// What one side did to one record or other file.
  private struct Change {
    var old: (path: String, record: AnyRecord?)?
    var new: (path: String, record: AnyRecord?, item: Tree.Item)?
  }

  /// Records are paired by id, whatever their files are called. Other files are paired by path.
  private enum Key: Hashable {
    case record(RecordID, StorePath.Kind?)
    case path(String)
  }

  init(ours: ObjectID, theirs: ObjectID, bases: [ObjectID], in repository: Repository) throws {
    try self.init(
      ours: Snapshot(of: ours, in: repository.objects), from: [ours], theirs: theirs, bases: bases, in: repository)
  }

  private init(
    ours: Snapshot, from ourTips: [ObjectID], theirs theirTip: ObjectID, bases: [ObjectID], in repository: Repository
  )
    throws
  {
    objects = try repository.objects
    let excluded = bases.map { "^\($0)" }
    ourHistory = WriteHistory(repository, revisions: ourTips.map(\.description) + excluded, paths: [StorePath.root])
    theirHistory = WriteHistory(repository, revisions: ["\(theirTip)"] + excluded, paths: [StorePath.root])

    // With several merge bases, the ancestor is their merge.
    var base = try Snapshot(of: bases.first, in: objects)
    for index in bases.indices.dropFirst() {
      let earlier = Array(bases[..<index])
      let deeper = try repository.mergeBases(bases[index], earlier)
      base = try StoreMerge(ours: base, from: earlier, theirs: bases[index], bases: deeper, in: repository).result
    }
    let theirs = try Snapshot(of: theirTip, in: objects)
    let code =
      ours.code == theirs.code || theirs.code == base.code ? ours.code : ours.code == base.code ? theirs.code : nil
    result = Snapshot(store: ours.store == base.store ? theirs.store : ours.store, code: code)
    guard Set([base.store, ours.store, theirs.store]).count == 3 else { return }
    try merge(
      ours: objects.storeChanges(from: base.store, to: ours.store),
      theirs: objects.storeChanges(from: base.store, to: theirs.store))
    let relative = edits.map { (String($0.key.dropFirst(StorePath.root.count + 1)), $0.value) }
    result.store = try objects.writeTree(from: ours.store, changing: Dictionary(uniqueKeysWithValues: relative))
  }

  private mutating func merge(ours ourFiles: [TreeChange], theirs theirFiles: [TreeChange]) throws {
    let (ours, theirs) = (try changes(ourFiles), try changes(theirFiles))
    var occupants = Dictionary(ours.compactMap { key, change in change.new.map { ($0.path, key) } }) { first, _ in first
    }
    var placements: [(key: Key, path: String, record: AnyRecord?, item: Tree.Item)] = []
    for (key, their) in theirs {
      guard let our = ours[key] else {
        if let old = their.old, occupants[old.path] == nil { edits[old.path] = .some(nil) }
        if let new = their.new { placements.append((key, new.path, new.record, new.item)) }
        continue
      }
      // A file that one side removed and the other edited is kept.
      guard let theirNew = their.new else { continue }
      guard let ourNew = our.new else {
        placements.append((key, theirNew.path, theirNew.record, theirNew.item))
        continue
      }
      let paths = [ourNew.path, theirNew.path].sortedSet
      let path = paths.first { $0 != our.old?.path } ?? ourNew.path
      if path != ourNew.path { (edits[ourNew.path], occupants[ourNew.path]) = (.some(nil), nil) }
      placements.append((key, path, ourNew.record, try merged(base: our.old?.record, ours: ourNew, theirs: theirNew)))
    }
    for (key, path, record, item) in placements {
      guard let occupant = occupants[path], occupant != key else {
        edits[path] = item
        continue
      }
      // Two records under one name stay two records.
      guard let record, case .record = occupant else { throw Self.unmergeable(path) }
      edits[record.uniquePath] = item
    }
    overrides.sort { ($0.title, $0.field) < ($1.title, $1.field) }
  }

  private mutating func merged(
    base: AnyRecord?, ours: (path: String, record: AnyRecord?, item: Tree.Item),
    theirs: (path: String, record: AnyRecord?, item: Tree.Item)
  ) throws -> Tree.Item {
    if ours.item == theirs.item { return ours.item }
    guard let ourRecord = ours.record, let theirRecord = theirs.record else { throw Self.unmergeable(ours.path) }
    let (ourHistory, theirHistory) = (ourHistory, theirHistory)
    // After a squash one side's version is a step in the other's history, though git's ancestry does not say so.
    func isStep(_ blob: ObjectID, at path: String, of own: WriteHistory, in other: WriteHistory) throws -> Bool {
      guard let taken = try other.date(of: blob, at: path), let made = try own.date(of: blob, at: path) else {
        return false
      }
      return taken >= made
    }
    let oursIsStep = try isStep(ours.item.id, at: ours.path, of: ourHistory, in: theirHistory)
    if try oursIsStep != isStep(theirs.item.id, at: theirs.path, of: theirHistory, in: ourHistory) {
      return oursIsStep ? theirs.item : ours.item
    }
    let merged = try RecordMerge.merge(base: base, ours: ourRecord, theirs: theirRecord) { field, value in
      try ourRecord.record.stored[field] == value
        ? ourHistory.lastWrite(of: field, to: value, at: ours.path)
        : theirHistory.lastWrite(of: field, to: value, at: theirs.path)
    }
    overrides += merged.overrides
    return .file(try objects.write(.blob, merged.record.record.checkedFile(for: ours.path)))
  }

  private func changes(_ files: [TreeChange]) throws -> [Key: Change] {
    var changes: [Key: Change] = [:]
    for file in files {
      let (old, new) = (
        try objects.record(at: file.path, in: file.old?.blob), try objects.record(at: file.path, in: file.new?.blob)
      )
      // A file that is damaged on one end is still the record that the other end says it is.
      var keys = [old ?? new, new ?? old].map {
        $0.map { Key.record($0.id, StorePath.kind(of: file.path)) } ?? .path(file.path)
      }
      if (file.old != nil && changes[keys[0]]?.old != nil) || (file.new != nil && changes[keys[1]]?.new != nil) {
        keys = [.path(file.path), .path(file.path)]
      }
      if file.old != nil { changes[keys[0], default: Change()].old = (file.path, old) }
      if let item = file.new { changes[keys[1], default: Change()].new = (file.path, new, item) }
    }
    return changes
  }

  private static func unmergeable(_ path: String) -> TransitError {
    TransitError(
      .needsGit,
      "Both sides changed \(path.printable), and it is not a record that Transit can read on both. "
        + "Merge it yourself with: git pull --no-rebase")
  }
}
