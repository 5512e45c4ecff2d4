import TransitCore

/// The folder listings in SQLite, with an index from lookup keys to the folders that hold them.
struct ListingCache {
  struct Outline {
    let stamp: UInt64
    let subfolders: [String]
  }

  private let file: CacheFile

  /// The 2 in the file's name must change with the packing, and with how a task file is read.
  static var fileName: String { "tasks-2-\(PackedTask.version).sqlite" }

  init(folder: String?) {
    file = CacheFile(
      path: folder.map { $0 + "/" + Self.fileName },
      schema: """
        CREATE TABLE IF NOT EXISTS folders (id INTEGER PRIMARY KEY, stamp INTEGER, subfolders BLOB);
        CREATE TABLE IF NOT EXISTS listings (id INTEGER PRIMARY KEY, bytes BLOB);
        CREATE TABLE IF NOT EXISTS keys (key INTEGER, folder INTEGER, PRIMARY KEY (key, folder)) WITHOUT ROWID;
        """)
  }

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
    file.write { database in
      var added: [(key: Int64, folder: Int64)] = []
      for id in gone {
        try Self.dropKeys(of: id, keeping: [], in: database)
        try database.run("DELETE FROM folders WHERE id = ?", [.integer(id)])
        try database.run("DELETE FROM listings WHERE id = ?", [.integer(id)])
      }
      for listing in listings {
        let id = Self.id(of: listing.path)
        let keys = listing.keys
        added += keys.subtracting(try Self.dropKeys(of: id, keeping: keys, in: database)).map { ($0, id) }
        let subfolders = listing.names { $0.kind == .folder }.joined(separator: "/")
        try database.run(
          "REPLACE INTO folders VALUES (?, ?, ?)",
          [.integer(id), .integer(Int64(bitPattern: listing.stamp)), .text(subfolders)])
        try database.run("REPLACE INTO listings VALUES (?, ?)", [.integer(id), .bytes(listing.bytes)])
      }
      for (key, folder) in added.sorted(by: { $0.key < $1.key }) {
        try database.run("INSERT OR IGNORE INTO keys VALUES (?, ?)", [.integer(key), .integer(folder)])
      }
    }
  }

  /// Removes the keys that a folder no longer holds, and returns those that it held.
  ///
  /// A key left behind by a damaged listing does no harm: every hit is checked against the file.
  @discardableResult
  private static func dropKeys(of id: Int64, keeping keys: Set<Int64>, in database: SQLiteDatabase) throws -> Set<Int64>
  {
    let held = try listing(id, "", in: database)?.keys ?? []
    for key in held.subtracting(keys) {
      try database.run("DELETE FROM keys WHERE key = ? AND folder = ?", [.integer(key), .integer(id)])
    }
    return held
  }

  private static func listing(_ id: Int64, _ path: String, in database: SQLiteDatabase) throws -> FolderListing? {
    var bytes: [UInt8] = []
    try database.run("SELECT bytes FROM listings WHERE id = ?", [.integer(id)]) { bytes = $0.bytes(0) }
    return ByteReader.isIntact(sealed: bytes) ? FolderListing(path: path, bytes: bytes) : nil
  }
}
