import TransitCore
import TransitSystem

/// The full-text index: one document for each task file, with the task's comments.
struct SearchIndex {
  /// A task file with the comment files that belong to it.
  private struct Document: Sendable {
    let name: String
    let comments: [String]
    /// A digest of their stamps; 0 if they must be read again.
    let stamp: UInt64
  }

  /// The comment files in one folder, with a digest of their stamps.
  private struct CommentFolder: Sendable {
    let path: String
    let files: [String]
    let stamp: UInt64
  }

  /// A release with another table of fields indexes other words.
  static var fileName: String { "search-4-\(PackedTask.version).sqlite" }

  private static let schema = """
    CREATE TABLE IF NOT EXISTS folders (id INTEGER PRIMARY KEY, digest INTEGER);
    CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY, folder INTEGER, name TEXT, stamp INTEGER, high INTEGER, low INTEGER);
    CREATE INDEX IF NOT EXISTS documents_by_folder ON documents (folder);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
      name, description, metadata, comments, tokenize = 'unicode61 remove_diacritics 2');
    """

  private let root: String
  private let cacheFolder: String?
  private let listings: [FolderListing]
  /// The comment folders that may belong to a task, by the end of their name and by their whole path.
  private var byIDPrefix: [UInt32: [CommentFolder]] = [:]
  private var byStem: [String: CommentFolder] = [:]

  init(_ files: WorkingFiles) throws {
    let root = files.location.root
    let scanner = files.index.scanner
    self.root = root
    cacheFolder = files.location.cacheFolder
    listings = try files.index.listings()
    let groups = listings.map { listing in listing.names { $0.kind == .commentFolder }.map { listing.path + "/" + $0 } }
    let folders = try groups.parallelMap(worthwhile: groups.joined().count > 200) { paths in
      try paths.compactMap { path -> CommentFolder? in
        guard let folder = try Folder(root + "/" + path) else { return nil }
        let names = try folder.entries().map(\.name).filter(StorePath.isRecordName)
        let stamp = Self.digest(names.map { folder.status(of: $0).map(scanner.lastingStamp) ?? 0 })
        return CommentFolder(path: path, files: names.map { path + "/" + $0 }, stamp: stamp)
      }
    }
    for folder in folders.joined() {
      let stem = String(folder.path.dropLast(StorePath.commentsSuffix.count))
      if let prefix = IDPrefix(String(stem.suffix(8))) { byIDPrefix[prefix.leadingBits, default: []].append(folder) }
      if IDPrefix(String(stem.suffix(8))) == nil { byStem[stem + ".json"] = folder }
    }
  }

  /// The tasks that match a query from `SearchText`, with a score that is lower for a better match.
  func scores(for query: String) throws -> [RecordID: Double] {
    let digests = try listings.parallelMap(worthwhile: listings.count > 200) { listing in
      var stamps: [UInt64] = []
      listing.visit { if $0.isTask { stamps.append(stamp(of: $0, in: listing)) } }
      return (ListingCache.id(of: listing.path), Int64(bitPattern: Self.digest(stamps)))
    }
    let current = Dictionary(uniqueKeysWithValues: digests)
    // Building the index takes long, so it is worth waiting a little for another process that is at it.
    let file = CacheFile(path: cacheFolder.map { $0 + "/" + Self.fileName }, schema: Self.schema, patience: 500)
    var scores = file.read { try stale(current, in: $0).isEmpty ? Self.matches(query, in: $0) : nil } ?? nil
    func refreshAndMatch(_ database: SQLiteDatabase) throws {
      try refresh(current, in: database)
      scores = try Self.matches(query, in: database)
    }
    if scores == nil { file.write(refreshAndMatch) }
    if scores == nil {
      let database = try SQLiteDatabase(":memory:", patience: 0)
      try database.execute(Self.schema)
      try database.write { try refreshAndMatch(database) }
    }
    return scores ?? [:]
  }

  /// The same for tasks that are in no working file.
  static func scores(for query: String, among tasks: [(TaskRecord, [TaskComment])]) throws -> [RecordID: Double] {
    guard !tasks.isEmpty else { return [:] }
    let database = try SQLiteDatabase(":memory:", patience: 0)
    try database.execute(schema)
    for (task, comments) in tasks {
      try add(task, comments: comments, as: Document(name: "", comments: [], stamp: 0), in: "", to: database)
    }
    return try matches(query, in: database)
  }

  private static func matches(_ query: String, in database: SQLiteDatabase) throws -> [RecordID: Double] {
    var scores: [RecordID: Double] = [:]
    let sql =
      "SELECT high, low, bm25(words, 10, 2, 1, 1) FROM words JOIN documents ON documents.id = words.rowid WHERE words MATCH ?"
    try database.run(sql, [.text(query)]) { row in
      let id = RecordID(high: UInt64(bitPattern: row.integer(0)), low: UInt64(bitPattern: row.integer(1)))
      scores[id] = min(scores[id] ?? 0, row.real(2))
    }
    return scores
  }

  /// The folders whose documents may have changed, or that are gone.
  private func stale(_ current: [Int64: Int64], in database: SQLiteDatabase) throws -> Set<Int64> {
    var stale = Set(current.keys)
    try database.run("SELECT id, digest FROM folders") { row in
      if row.integer(1) != 0, current[row.integer(0)] == row.integer(1) {
        stale.remove(row.integer(0))
      } else {
        stale.insert(row.integer(0))
      }
    }
    return stale
  }

  private func refresh(_ current: [Int64: Int64], in database: SQLiteDatabase) throws {
    let byID = Dictionary(uniqueKeysWithValues: listings.map { (ListingCache.id(of: $0.path), $0) })
    for folder in try stale(current, in: database) {
      var wanted: [String: Document] = [:]
      if let listing = byID[folder] {
        listing.visit { entry in
          guard entry.isTask else { return }
          let comments = commentFolders(of: entry, in: listing).flatMap(\.files)
          wanted[entry.name] = Document(name: entry.name, comments: comments, stamp: stamp(of: entry, in: listing))
        }
      }
      var outdated: [Int64] = []
      try database.run("SELECT id, name, stamp FROM documents WHERE folder = ?", [.integer(folder)]) { row in
        let isCurrent = row.integer(2) != 0 && wanted[row.text(1)]?.stamp == UInt64(bitPattern: row.integer(2))
        if isCurrent { wanted[row.text(1)] = nil } else { outdated.append(row.integer(0)) }
      }
      for id in outdated {
        try database.run("DELETE FROM documents WHERE id = ?", [.integer(id)])
        try database.run("DELETE FROM words WHERE rowid = ?", [.integer(id)])
      }
      for document in wanted.values { try add(document, in: byID[folder]?.path ?? "", to: database) }
      try database.run("DELETE FROM folders WHERE id = ?", [.integer(folder)])
      if let digest = current[folder] {
        try database.run("INSERT INTO folders VALUES (?, ?)", [.integer(folder), .integer(digest)])
      }
    }
  }

  private func add(_ document: Document, in folder: String, to database: SQLiteDatabase) throws {
    // A file that is damaged is named by the listing, or by `show` and `check`; it holds no words.
    guard let task: TaskRecord = try? StoreFile(folder + "/" + document.name, under: root)?.decode()
    else { return }
    let comments = document.comments.compactMap {
      (try? StoreFile($0, under: root)?.decode()) as TaskComment?
    }
    try Self.add(task, comments: comments, as: document, in: folder, to: database)
  }

  private static func add(
    _ task: TaskRecord, comments: [TaskComment], as document: Document, in folder: String, to database: SQLiteDatabase
  ) throws {
    let commentTexts = comments.filter { $0.taskID == task.id }.map(\.text)
    let texts = [[task.name], task.values.proseTexts, task.values.itemTexts, commentTexts].map {
      $0.joined(separator: "\n")
    }
    let numbers = [document.stamp, task.id.high, task.id.low].map {
      SQLiteDatabase.Value.integer(Int64(bitPattern: $0))
    }
    try database.run(
      "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)",
      [.integer(ListingCache.id(of: folder)), .text(document.name)] + numbers)
    try database.run(
      "INSERT INTO words (rowid, name, description, metadata, comments) VALUES (last_insert_rowid(), ?, ?, ?, ?)",
      texts.map { .text(SearchText.indexable($0)) })
  }

  private func commentFolders(of entry: FolderListing.Entry, in listing: FolderListing) -> [CommentFolder] {
    let named = byIDPrefix.isEmpty ? nil : byIDPrefix[entry.task.id.leadingBits]
    guard named != nil || !byStem.isEmpty else { return [] }
    let path = listing.path + "/" + entry.name
    return (named ?? []).filter { StorePath.folder($0.path, holdsCommentsOf: entry.task.id, storedAt: path) }
      + (byStem[path].map { [$0] } ?? [])
  }

  private func stamp(of entry: FolderListing.Entry, in listing: FolderListing) -> UInt64 {
    let folders = commentFolders(of: entry, in: listing)
    return folders.isEmpty ? entry.stamp : Self.digest([entry.stamp] + folders.map(\.stamp))
  }

  /// One stamp for several; 0 if any of them is.
  private static func digest(_ stamps: [UInt64]) -> UInt64 {
    var fingerprint = Fingerprint()
    for stamp in stamps { fingerprint.add(stamp) }
    return stamps.contains(0) ? 0 : fingerprint.value | 1
  }
}

extension FieldValues {
  fileprivate var proseTexts: [String] {
    TaskField.allCases.compactMap { field in if case .prose = field.kind { self[field].text } else { nil } }
  }

  /// The items of its sets, and the keys and values of its pairs.
  fileprivate var itemTexts: [String] {
    TaskField.allCases.flatMap { field in
      let pairs = self[field].pairs.sorted { $0.key < $1.key }
      return self[field].texts + pairs.flatMap { [$0.key, $0.value] }
    }
  }
}
