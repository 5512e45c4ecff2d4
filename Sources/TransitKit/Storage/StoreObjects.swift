import TransitCore
import TransitGit

/// Reads the stores of commits for one call, each tree and record once.
final class StoreObjects {
  let objects: any ObjectStore
  private var stores: [ObjectID: ObjectID?] = [:]
  private var trees: [ObjectID: Tree] = [:]
  private var records: [ObjectID: AnyRecord?] = [:]

  /// A long history has many trees, and only those near each other are asked for again.
  private static let mostTrees = 2000

  init(_ objects: any ObjectStore) { self.objects = objects }

  /// The `.transit` tree of a commit; nil if there is none.
  func store(of commit: ObjectID?) throws -> ObjectID? {
    guard let commit else { return nil }
    if let known = stores[commit] { return known }
    let store = try Snapshot(of: commit, in: objects).store
    stores[commit] = store
    return store
  }

  /// The later format of two `.transit` trees. One that does not say which it has counts as having this release's.
  func latestFormat(of one: ObjectID?, _ other: ObjectID?) -> Int {
    let formats = [one, other].map { (try? objects.verifyFormat(of: $0, named: "")) ?? StoreFormat.version }
    return max(formats[0], formats[1])
  }

  /// The file at a path from the root of the repository.
  func file(at path: String, in store: ObjectID?) throws -> Tree.Item? {
    var item = store.map(Tree.Item.folder)
    for name in path.pieces(separatedBy: "/").dropFirst() {
      guard let folder = item, folder.isFolder else { return nil }
      item = try tree(folder.id)[name]
    }
    return item?.isFolder == true ? nil : item
  }

  /// The record in a blob; nil if the path is not a record's, or the blob is damaged.
  func record(at path: String, in blob: ObjectID?) throws -> AnyRecord? {
    guard let blob, let kind = StorePath.kind(of: path) else { return nil }
    if let known = records[blob], known == nil || known?.kind == kind { return known }
    let bytes = try objects.read(.blob, blob)
    let record = try? AnyRecord(kind, file: bytes, limit: Limits.mergedFileBytes)
    records[blob] = .some(record)
    return record
  }

  /// Writes a `.transit` tree with some files replaced, or removed where the item is nil.
  func writeStore(from store: ObjectID?, changing edits: [String: Tree.Item?]) throws -> ObjectID? {
    guard !edits.isEmpty else { return store }
    let relative = edits.map { (String($0.key.dropFirst(StorePath.root.count + 1)), $0.value) }
    let written = try objects.writeTree(from: store, changing: Dictionary(uniqueKeysWithValues: relative))
    return try tree(written).items.isEmpty ? nil : written
  }

  private func tree(_ id: ObjectID) throws -> Tree {
    if let known = trees[id] { return known }
    if trees.count >= Self.mostTrees { trees = [:] }
    let tree = try objects.tree(id)
    trees[id] = tree
    return tree
  }
}
