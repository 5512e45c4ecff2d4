import TransitCore
import TransitGit

/// A commit's tree in its two parts: the store, and everything else.
struct Snapshot {
  /// The `.transit` tree; nil if there is none.
  var store: ObjectID?
  /// The root tree without `.transit`; nil in a merged ancestor whose sides disagree about it.
  var code: Tree?

  init(store: ObjectID?, code: Tree?) {
    self.store = store
    self.code = code
  }

  /// The snapshot of a commit; an empty one for nil.
  init(of commit: ObjectID?, in objects: any ObjectStore) throws {
    var root = try objects.tree(objects.root(of: commit))
    store = root.folder(StorePath.root)
    if store != nil { root[StorePath.root] = nil }
    code = root
  }

  /// The code of two descendants of this snapshot; nil if both changed it.
  func mergedCode(_ ours: Snapshot, _ theirs: Snapshot) -> Tree? {
    if ours.code == theirs.code || theirs.code == code { return ours.code }
    return ours.code == code ? theirs.code : nil
  }

  /// Writes the two parts as one tree.
  func writeRoot(in objects: any ObjectStore) throws -> ObjectID {
    var root = code ?? Tree()
    if let store { root[StorePath.root] = .folder(store) }
    return try objects.write(.tree, root.content)
  }
}

extension ObjectStore {
  /// The files that differ between two `.transit` trees, with paths from the root of the repository.
  func storeChanges(from old: ObjectID?, to new: ObjectID?) throws -> [TreeChange] {
    try changes(from: old, to: new, prefix: StorePath.root + "/")
  }

  /// The record in a blob; nil if the path is not a record's, or the blob is damaged.
  package func record(at path: String, in blob: ObjectID?) throws -> AnyRecord? {
    guard let blob, let kind = StorePath.kind(of: path) else { return nil }
    let bytes = try read(.blob, blob)
    return try? AnyRecord(kind, file: bytes)
  }

  /// The format of a `.transit` tree. One that this release cannot honour is refused.
  @discardableResult
  func verifyFormat(of store: ObjectID?, named name: String) throws -> Int {
    guard let config = try file(at: "config.json", in: store) else { return StoreFormat.version }
    return try StoreFormat.verify(config: config, at: "\(name):\(StorePath.config)")
  }

  /// What the `config.json` of a `.transit` tree says of it; nil if there is none.
  func role(of store: ObjectID?) throws -> SharedBoard.Role? {
    try file(at: "config.json", in: store).map(SharedBoard.role)
  }

  func holdOnlyTasks(_ commits: [ObjectID]) throws -> Bool { try commits.allSatisfy(holdsOnlyTasks) }

  /// Whether a commit brings no code of its own: outside `.transit` it equals one of its parents.
  func holdsOnlyTasks(_ commit: ObjectID) throws -> Bool {
    let code = try Snapshot(of: commit, in: self).code
    let parents: [ObjectID?] = try self.commit(commit).parents
    return try (parents.isEmpty ? [nil] : parents).contains { try Snapshot(of: $0, in: self).code == code }
  }

  /// A task, project or milestone in a `.transit` tree, looked for where Transit would have written it.
  package func find(_ id: RecordID, _ kind: StorePath.Kind, in store: ObjectID?) throws -> AnyRecord? {
    let folder =
      switch kind {
      case .task, .comment: StorePath.folder(forTask: id)
      case .project: StorePath.projects
      case .milestone: StorePath.milestones
      case .sprint: StorePath.sprints
      }
    guard let item = try item(at: String(folder.dropFirst(StorePath.root.count + 1)), in: store), item.isFolder else {
      return nil
    }
    return try find(id, inFolder: item.id, at: folder)
  }

  func find(_ id: RecordID, inFolder tree: ObjectID?, at folder: String) throws -> AnyRecord? {
    let ending = "-\(id.short).json".bytes
    let entries = try self.tree(tree).items.map {
      (name: $0.key, item: $0.value, fits: $0.key.suffix(ending.count).elementsEqual(ending))
    }
    for entry in entries.filter(\.fits) + entries.filter({ !$0.fits }) {
      if let record = try record(at: folder + "/" + String(bytes: entry.name), in: entry.item.blob), record.id == id {
        return record
      }
    }
    return nil
  }
}

extension Tree.Item {
  /// The blob of a regular file; nil for a link or a submodule.
  package var blob: ObjectID? { isFile ? id : nil }
}
