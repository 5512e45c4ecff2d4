/// A file that differs between two trees.
package struct TreeChange: Sendable {
  package let path: String
  package let old: Tree.Item?
  package let new: Tree.Item?

  package init(path: String, old: Tree.Item?, new: Tree.Item?) {
    self.path = path
    self.old = old
    self.new = new
  }
}

extension ObjectStore {
  /// What lies at a path below a tree.
  package func item(at path: String, in root: ObjectID?) throws -> Tree.Item? {
    try path.utf8.split(separator: .slash).reduce(root.map(Tree.Item.folder)) { parent, name in
      guard let parent, parent.isFolder else { return nil }
      return try tree(parent.id).items[Array(name)]
    }
  }

  /// The content of the regular file at a path below a tree.
  package func file(at path: String, in root: ObjectID?) throws -> [UInt8]? {
    try item(at: path, in: root).flatMap { $0.isFile ? try read(.blob, $0.id) : nil }
  }

  /// Every file that differs between two trees, sorted by path. Equal folders are not opened.
  package func changes(from old: ObjectID?, to new: ObjectID?, prefix: String = "") throws -> [TreeChange] {
    guard old != new else { return [] }
    return try changes(from: tree(old), to: tree(new), prefix: prefix)
  }

  package func changes(from old: Tree, to new: Tree, prefix: String = "") throws -> [TreeChange] {
    guard prefix.utf8.count < 4096 else { throw GitError("compare trees", "folders are nested too deeply") }
    let (before, after) = (old.items, new.items)
    let names = before.filter { after[$0.key] != $0.value }.map(\.key) + after.keys.filter { before[$0] == nil }
    return try names.sorted { $0.lexicographicallyPrecedes($1) }.flatMap { name in
      let path = prefix + String(decoding: name, as: UTF8.self)
      let sides = [before[name], after[name]]
      let files = sides.map { $0?.isFolder == true ? nil : $0 }
      let folders = sides.map { $0?.isFolder == true ? $0?.id : nil }
      return (files[0] == files[1] ? [] : [TreeChange(path: path, old: files[0], new: files[1])])
        + (try changes(from: folders[0], to: folders[1], prefix: path + "/"))
    }
  }

  /// Writes a tree that is `root` with some paths replaced, or removed where the item is nil.
  package func writeTree(from root: ObjectID?, changing edits: [String: Tree.Item?]) throws -> ObjectID {
    let split = edits.map { (names: $0.key.utf8.split(separator: .slash).map(Array.init)[...], item: $0.value) }
    return try write(.tree, edited(root, split).content)
  }

  private func edited(_ id: ObjectID?, _ edits: [(names: ArraySlice<[UInt8]>, item: Tree.Item?)]) throws -> Tree {
    var tree = try tree(id)
    var folders: [(name: [UInt8], content: [UInt8])] = []
    for (name, group) in Dictionary(grouping: edits, by: { $0.names.first ?? [] }) {
      let old = tree.items[name].flatMap { $0.isFolder ? $0.id : nil }
      let deeper = group.filter { $0.names.count > 1 }.map { (names: $0.names.dropFirst(), item: $0.item) }
      if let leaf = group.first(where: { $0.names.count == 1 }) { tree.items[name] = leaf.item }
      guard !deeper.isEmpty else { continue }
      let folder = try edited(old, deeper)
      if !folder.items.isEmpty {
        folders.append((name, folder.content))
      } else if tree.items[name]?.isFolder == true {
        tree.items[name] = nil
      }
    }
    for (folder, id) in zip(folders, try write(.tree, folders.map(\.content))) { tree.items[folder.name] = .folder(id) }
    return tree
  }
}
