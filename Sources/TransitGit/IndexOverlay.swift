import TransitSystem

/// Stages a few files in an index of Transit's own, with no git process and in a time that does not depend on its size.
///
/// Git rewrites a whole index to change one entry. But it also reads a split index: a small file of entries that lie
/// over a base, `sharedindex.HASH`. This writes the small file, so any git in that working tree sees what was staged.
/// It is never used on the user's index.
package struct IndexOverlay {
  private let layout: RepositoryLayout
  private var index: SplitIndex
  /// Git distrusts the entries that are as new as their index, so the next file must not be newer than this one.
  private let modified: Int64

  /// Git compares the overlay's files by content, so beyond this many it had better write a whole index again.
  private static let capacity = 200
  private static let basePrefix = "sharedindex."

  /// The size of the index or its base, whichever is larger.
  package static func indexSize(in layout: RepositoryLayout) -> Int {
    ([layout.indexFile] + baseFiles(in: layout)).compactMap { Files.status($0)?.size }.max() ?? 0
  }

  /// The overlay that the index is, or an empty one over a whole index. Nil where git has to do the staging.
  package init?(in repository: Repository) throws {
    layout = repository.layout
    guard try repository.config["extensions.objectFormat"] != "sha256", let status = Files.status(layout.indexFile)
    else { return nil }
    modified = status.modified
    if Self.baseFiles(in: layout).isEmpty {
      // A checksum of zeros, as `index.skipHash` leaves, cannot name a base.
      let checksum = try Files.readEnd(of: layout.indexFile, count: IndexChecksum.size)
      guard checksum.contains(where: { $0 != 0 }) else { return nil }
      index = SplitIndex(over: ObjectID(bytes: checksum))
      return
    }
    guard status.size <= Self.capacity * 1000, let file = try Files.read(layout.indexFile),
      let split = SplitIndex(file)
    else { return nil }
    index = split
  }

  /// The files that are still as they were staged in it. One that was since edited or removed is left out.
  package func unchangedPaths(among objects: any ObjectStore) -> [String] {
    let unchanged = index.addedFiles.filter { path, blob in
      guard let staged = try? objects.read(.blob, blob) else { return false }
      return (try? Files.read(layout.workTree + "/" + path, limit: staged.count)) == staged
    }
    return unchanged.map(\.path)
  }

  /// Adds files, and says whether there was room.
  package mutating func add(_ staged: [String: Tree.Item]) -> Bool {
    staged.count <= Self.capacity && staged.allSatisfy { index.add($1, at: $0) } && index.entryCount <= Self.capacity
  }

  /// Writes a file that is to take the index's place.
  package func write(to path: String, durably: Bool) throws {
    if Self.baseFiles(in: layout).isEmpty {
      try Files.duplicate(layout.indexFile, to: path + ".base")
      try Files.move(path + ".base", to: layout.gitDirectory + "/" + Self.basePrefix + index.base.description)
    }
    try Files.replace(path, with: index.bytes, via: path + ".new", durably: durably)
    try Files.setModified(path, to: modified)
  }

  /// Removes the bases, once the index is whole again.
  package static func removeBases(in layout: RepositoryLayout) throws {
    for file in baseFiles(in: layout) { try Files.remove(file) }
  }

  private static func baseFiles(in layout: RepositoryLayout) -> [String] {
    let names = ((try? Folder.entries(at: layout.gitDirectory)) ?? []).map(\.name)
    return names.filter { $0.hasPrefix(basePrefix) }.map { layout.gitDirectory + "/" + $0 }
  }
}
