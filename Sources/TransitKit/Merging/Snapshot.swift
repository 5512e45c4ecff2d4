import Git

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
}

extension ObjectStore {
  /// The files that differ between two `.transit` trees, with paths from the root of the repository.
  func storeChanges(from old: ObjectID?, to new: ObjectID?) throws -> [TreeChange] {
    try changes(from: old, to: new, prefix: StorePath.root + "/")
  }

  /// The record in a blob; nil if the path is not a record's, or the blob is damaged.
  func record(at path: String, in blob: ObjectID?) throws -> AnyRecord? {
    guard let blob, let kind = StorePath.kind(of: path) else { return nil }
    let bytes = try read(.blob, blob)
    return try? AnyRecord(kind, file: bytes)
  }

  /// Whether a commit brings no code of its own: outside `.transit` it equals one of its parents.
  func holdsOnlyTasks(_ commit: ObjectID) throws -> Bool {
    let code = try Snapshot(of: commit, in: self).code
    let parents: [ObjectID?] = try self.commit(commit).parents
    return try (parents.isEmpty ? [nil] : parents).contains { try Snapshot(of: $0, in: self).code == code }
  }
}

extension Tree.Item {
  /// The blob of a regular file; nil for a link or a submodule.
  var blob: ObjectID? { isFile ? id : nil }
}
