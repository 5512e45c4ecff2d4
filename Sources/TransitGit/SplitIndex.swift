/// The small file of a split index, as gitformat-index(5) lays it out in versions 2 and 3, for SHA-1.
struct SplitIndex {
  /// The checksum of the index that it lies over.
  let base: ObjectID
  private var version = 2
  /// The entries without a path, which stand for those that the link's second bitmap marks in the base.
  private var replacements: [[UInt8]] = []
  /// The other entries. Git lets each take the place of any with the same path.
  private var additions: [[UInt8]: [UInt8]] = [:]
  /// The base's checksum, then the bitmaps of its deleted and its replaced entries.
  private let link: [UInt8]

  private static let hashSize = IndexChecksum.size
  /// The bytes of an entry before its mode, and between that and its object: the file's times, inode and so on.
  private static let statusSizes = (before: 24, after: 12)
  private static let blobOffset = statusSizes.before + 4 + statusSizes.after
  /// An entry's flags hold its path's length, its stage in a merge, and whether more flags follow.
  private static let flagMasks = (length: 0xFFF, stage: 0x3000, isExtended: 0x4000)

  /// One that changes nothing.
  init(over base: ObjectID) {
    let emptyBitmap = Self.word(0) + Self.word(1) + Self.zeros(12)
    self.base = base
    link = base.bytes + emptyBitmap + emptyBitmap
  }

  /// Reads a file, without its optional caches. Nil for one that is not split, or has something unusual.
  init?(_ file: [UInt8]) {
    var reader = Reader(rest: file.dropLast(Self.hashSize))
    guard reader.take(4)?.elementsEqual("DIRC".utf8) == true, let version = reader.number(4), [2, 3].contains(version),
      let count = reader.number(4)
    else { return nil }
    self.version = version
    for _ in 0..<count {
      guard let (path, bytes) = reader.entry() else { return nil }
      if path.isEmpty { replacements.append(bytes) } else { additions[path] = bytes }
    }
    guard let link = reader.link(), link.count > Self.hashSize else { return nil }
    self.link = link
    base = ObjectID(bytes: link.prefix(Self.hashSize))
  }

  var entryCount: Int { replacements.count + additions.count }

  var addedFiles: [(path: String, blob: ObjectID)] {
    additions.map { path, entry in
      let blob = entry.dropFirst(Self.blobOffset).prefix(Self.hashSize)
      return (String(decoding: path, as: UTF8.self), ObjectID(bytes: blob))
    }
  }

  /// Stages a file, and says whether its path fits. With its status all zeros, git compares the file's content.
  mutating func add(_ item: Tree.Item, at path: String) -> Bool {
    guard path.utf8.count < Self.flagMasks.length else { return false }
    let status = Self.zeros(Self.statusSizes.before) + Self.word(Int(item.mode)) + Self.zeros(Self.statusSizes.after)
    let entry = status + item.id.bytes + Self.word(path.utf8.count).suffix(2) + path.utf8
    additions[Array(path.utf8)] = entry + Self.zeros(Self.padding(after: entry.count))
    return true
  }

  var bytes: [UInt8] {
    let sorted = additions.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map(\.value)
    var file = Array("DIRC".utf8) + Self.word(version) + Self.word(entryCount)
    for entry in replacements + sorted { file += entry }
    file += Array("link".utf8) + Self.word(link.count) + link
    return file + IndexChecksum(of: file).bytes
  }

  private static func word(_ number: Int) -> [UInt8] { withUnsafeBytes(of: UInt32(number).bigEndian, Array.init) }
  private static func zeros(_ count: Int) -> [UInt8] { [UInt8](repeating: 0, count: count) }
  private static func padding(after size: Int) -> Int { 8 - size % 8 }

  private struct Reader {
    var rest: ArraySlice<UInt8>

    mutating func take(_ count: Int) -> ArraySlice<UInt8>? {
      guard count <= rest.count else { return nil }
      defer { rest = rest.dropFirst(count) }
      return rest.prefix(count)
    }

    mutating func number(_ size: Int) -> Int? { take(size)?.reduce(0) { $0 << 8 | Int($1) } }

    mutating func entry() -> (path: [UInt8], bytes: [UInt8])? {
      let start = rest
      var size: Int { start.count - rest.count }
      guard take(blobOffset + hashSize) != nil, let flags = number(2),
        flags & flagMasks.stage == 0, flags & flagMasks.length < flagMasks.length,
        take(flags & flagMasks.isExtended == 0 ? 0 : 2) != nil, let path = take(flags & flagMasks.length),
        take(padding(after: size)) != nil
      else { return nil }
      return (Array(path), Array(start.prefix(size)))
    }

    /// The content of the extension `link`. Of the others, only those that start with a capital may be dropped.
    mutating func link() -> [UInt8]? {
      var link: [UInt8]?
      while !rest.isEmpty {
        guard let name = take(4), let size = number(4), let content = take(size) else { return nil }
        if name.elementsEqual("link".utf8) {
          link = Array(content)
        } else if !(UInt8(ascii: "A")...UInt8(ascii: "Z")).contains(name[name.startIndex]) {
          return nil
        }
      }
      return link
    }
  }
}
