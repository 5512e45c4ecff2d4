import TransitSystem

/// Stages a few files in an index of Transit's own, with no git process and in a time that does not depend on its size.
///
/// Git rewrites a whole index to change one entry. But it also reads a split index: a small file of entries that lie
/// over a base, `sharedindex.HASH`. This writes the small file, so any git in that working tree sees what was staged.
/// It is never used on the user's index. The layout is that of gitformat-index(5), version 2.
package struct IndexOverlay {
  private let layout: RepositoryLayout
  private let base: ObjectID
  private var items: [String: Tree.Item]
  /// Git distrusts the entries that are as new as their index, so the small file must not be newer than the base was.
  private let modified: Int64

  /// Git compares these files by content, so beyond this many it had better write a whole index again.
  private static let capacity = 200
  private static let basePrefix = "sharedindex."
  private static let header = Array("DIRC".utf8) + word(2)
  /// The bytes of an entry that come before its mode, and between that and its object: the file's times, inode and so on.
  private static let statusSizes = (before: 24, after: 12)

  /// The size of the index or its base, whichever is larger.
  package static func indexSize(in layout: RepositoryLayout) -> Int {
    ([layout.indexFile] + baseFiles(in: layout)).compactMap { Files.status($0)?.size }.max() ?? 0
  }

  /// The overlay that the index is, or an empty one over a whole index. Nil for a split index that git wrote.
  package init?(in repository: Repository) throws {
    layout = repository.layout
    guard let status = Files.status(layout.indexFile) else { return nil }
    let hashSize = try repository.config["extensions.objectFormat"] == "sha256" ? 32 : 20
    modified = status.modified
    if Self.baseFiles(in: layout).isEmpty {
      // A checksum of zeros, as `index.skipHash` leaves, cannot name a base.
      let checksum = try Files.readEnd(of: layout.indexFile, count: hashSize)
      guard checksum.contains(where: { $0 != 0 }) else { return nil }
      (base, items) = (ObjectID(bytes: checksum), [:])
      return
    }
    let largest = Self.capacity * 1000
    guard status.size <= largest, let file = try Files.read(layout.indexFile),
      let parsed = Self.parse(file, hashSize: hashSize)
    else { return nil }
    (base, items) = parsed
    guard bytes == file else { return nil }
  }

  /// The files that lie over the base.
  package var paths: [String] { Array(items.keys) }

  /// Adds files, and says whether there was room.
  package mutating func add(_ staged: [String: Tree.Item]) -> Bool {
    items.merge(staged) { _, new in new }
    return items.count <= Self.capacity && staged.keys.allSatisfy { $0.utf8.count < 900 }
  }

  /// Writes a file that is to take the index's place.
  package func write(to path: String, durably: Bool) throws {
    let baseFile = layout.gitDirectory + "/" + Self.basePrefix + base.description
    if Self.baseFiles(in: layout).isEmpty {
      try Files.duplicate(layout.indexFile, to: path + ".base")
      try Files.move(path + ".base", to: baseFile)
    }
    try Files.replace(path, with: bytes, via: path + ".new", durably: durably)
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

  private var bytes: [UInt8] {
    let sorted = items.sorted { $0.key.utf8.lexicographicallyPrecedes($1.key.utf8) }
    // No entry of the base is marked as deleted or replaced: git lets one with the same path take its place.
    let emptyBitmap = Self.word(0) + Self.word(1) + Self.zeros(12)
    let link = base.bytes + emptyBitmap + emptyBitmap
    var file = Self.header + Self.word(items.count)
    for (path, item) in sorted { file += Self.entry(item, at: path) }
    file += Array("link".utf8) + Self.word(link.count) + link
    // Git takes zeros to mean that there is no checksum.
    return file + Self.zeros(base.bytes.count)
  }

  /// With its status all zeros, git compares the file's content.
  private static func entry(_ item: Tree.Item, at path: String) -> [UInt8] {
    let status = zeros(statusSizes.before) + word(Int(item.mode)) + zeros(statusSizes.after)
    let entry = status + item.id.bytes + word(path.utf8.count).suffix(2) + path.utf8
    return entry + zeros(8 - entry.count % 8)
  }

  /// Reads a file as if this had written it. Writing the result again tells whether it did.
  private static func parse(_ file: [UInt8], hashSize: Int) -> (base: ObjectID, items: [String: Tree.Item])? {
    var rest = file.dropFirst(header.count)
    func take(_ count: Int) -> ArraySlice<UInt8> {
      defer { rest = rest.dropFirst(count) }
      return rest.prefix(count)
    }
    func number(ofBytes count: Int) -> Int { take(count).reduce(0) { $0 << 8 | Int($1) } }
    let count = number(ofBytes: 4)
    guard count <= capacity else { return nil }
    var items: [String: Tree.Item] = [:]
    for _ in 0..<count {
      let start = rest.startIndex
      _ = take(statusSizes.before)
      let mode = number(ofBytes: 4)
      _ = take(statusSizes.after)
      let id = ObjectID(bytes: take(hashSize))
      let path = String(decoding: take(number(ofBytes: 2)), as: UTF8.self)
      _ = take(8 - (rest.startIndex - start) % 8)
      items[path] = Tree.Item(mode: UInt32(mode), id: id)
    }
    _ = take("link".utf8.count + 4)
    return (ObjectID(bytes: take(hashSize)), items)
  }

  private static func word(_ number: Int) -> [UInt8] { withUnsafeBytes(of: UInt32(number).bigEndian, Array.init) }
  private static func zeros(_ count: Int) -> [UInt8] { [UInt8](repeating: 0, count: count) }
}
