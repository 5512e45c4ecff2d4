import TransitCore
import TransitSystem

/// The folder listings in SQLite, with an index from lookup keys to the folders that hold them.
struct ListingCache {
  struct Outline {
    let stamp: UInt64
    let subfolders: [String]
  }

  private let file: CacheFile
  private let path: String?

  /// The 6 in the file's name must change with the packing, and with how a task file is read.
  static var fileName: String { "tasks-6-\(PackedTask.version).sqlite" }

  init(folder: String?) {
    path = folder.map { $0 + "/" + Self.fileName }
    file = CacheFile(
      path: path,
      schema: """
        CREATE TABLE IF NOT EXISTS folders (id INTEGER PRIMARY KEY, stamp INTEGER, subfolders BLOB);
        CREATE TABLE IF NOT EXISTS listings (id INTEGER PRIMARY KEY, bytes BLOB);
        CREATE TABLE IF NOT EXISTS keys (key INTEGER, folder INTEGER, PRIMARY KEY (key, folder)) WITHOUT ROWID;
        """)
  }

  /// Whether it holds about 2,000 tasks or more.
  var isLarge: Bool { path.flatMap { Files.status($0)?.size } ?? 0 >= 500_000 }

  static func id(of path: String) -> Int64 {
    var fingerprint = Fingerprint()
    fingerprint.add(path)
    return Int64(bitPattern: fingerprint.value)
  }

  func outlines() -> [Int64: Outline] {
    file.read { database in
      var outlines: [Int64: Outline] = Dictionary(minimumCapacity: 260)
      try database.run("SELECT id, stamp, subfolders FROM folders") { row in
        let names = row.bytes(2).split(separator: .slash).map { String(bytes: $0) }
        outlines[row.integer(0)] = Outline(stamp: UInt64(bitPattern: row.integer(1)), subfolders: names)
      }
      return outlines
    } ?? [:]
  }

  /// The bytes of every listing, unverified.
  func allListings() -> [Int64: [UInt8]] {
    file.read { database in
      var listings: [Int64: [UInt8]] = Dictionary(minimumCapacity: 260)
      try database.run("SELECT id, bytes FROM listings") { listings[$0.integer(0)] = $0.bytes(1) }
      return listings
    } ?? [:]
  }

  func listing(of path: String) -> FolderListing? {
    file.read { try Self.listing(Self.id(of: path), path, in: $0) } ?? nil
  }

  /// The ids of the folders that hold a key; nil if the cache cannot say.
  func folders(holding key: Int64) -> [Int64]? {
    file.read { database in
      var folders: [Int64] = []
      try database.run("SELECT folder FROM keys WHERE key = ?", [.integer(key)]) { folders.append($0.integer(0)) }
      return folders
    }
  }

  /// The highest key up to a limit, or 0; nil if the cache cannot say.
  func highestKey(atMost limit: Int64) -> Int64? {
    file.read { database in
      var highest: Int64 = 0
      try database.run("SELECT max(key) FROM keys WHERE key <= ?", [.integer(limit)]) { highest = $0.integer(0) }
      return highest
    }
  }

  func save(_ listings: [FolderListing], removing gone: [Int64]) {
    guard !listings.isEmpty || !gone.isEmpty else { return }
    // Each listing has a checksum.
    file.write(waitingForDisk: false) { database in
      var added: [(key: Int64, folder: Int64)] = []
      for id in gone {
        try Self.reindex(id, as: nil, in: database)
        try database.run("DELETE FROM folders WHERE id = ?", [.integer(id)])
        try database.run("DELETE FROM listings WHERE id = ?", [.integer(id)])
      }
      for listing in listings {
        let id = Self.id(of: listing.path)
        added += try Self.reindex(id, as: listing, in: database).map { ($0, id) }
        try put(listing, as: id, in: database)
      }
      for (key, folder) in added.sorted(by: { $0.key < $1.key }) {
        try database.run("INSERT OR IGNORE INTO keys VALUES (?, ?)", [.integer(key), .integer(folder)])
      }
    }
  }

  private func put(_ listing: FolderListing, as id: Int64, in database: SQLiteDatabase) throws {
    let subfolders = listing.names { $0.kind == .folder }.joined(separator: "/")
    let stamp = Int64(bitPattern: listing.stamp)
    try database.run("REPLACE INTO folders VALUES (?, ?, ?)", [.integer(id), .integer(stamp), .text(subfolders)])
    try database.run("REPLACE INTO listings VALUES (?, ?)", [.integer(id), .bytes(listing.bytes)])
  }

  /// Removes a folder's old keys. Returns the new keys, which go in faster sorted.
  ///
  /// A row left behind by a damaged listing does no harm: every hit is checked against the file.
  @discardableResult
  private static func reindex(_ id: Int64, as new: FolderListing?, in database: SQLiteDatabase) throws -> Set<Int64> {
    let old = try listing(id, "", in: database)
    let (oldKeys, newKeys) = (old?.keys ?? [], new?.keys ?? [])
    for key in oldKeys.subtracting(newKeys) {
      try database.run("DELETE FROM keys WHERE key = ? AND folder = ?", [.integer(key), .integer(id)])
    }
    return newKeys.subtracting(oldKeys)
  }

  private static func listing(_ id: Int64, _ path: String, in database: SQLiteDatabase)
    throws -> FolderListing?
  {
    var bytes: [UInt8] = []
    try database.run("SELECT bytes FROM listings WHERE id = ?", [.integer(id)]) { bytes = $0.bytes(0) }
    return ByteReader.isIntact(sealed: bytes) ? FolderListing(path: path, bytes: bytes) : nil
  }
}
