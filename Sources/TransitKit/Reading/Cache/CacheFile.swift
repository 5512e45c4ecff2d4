import TransitSystem

/// A disposable database. Any failure ends its use for this operation, and damage has it rebuilt.
final class CacheFile {
  private let path: String?
  private let schema: String
  private let patience: Int32
  private var database: SQLiteDatabase?
  private var isAbandoned = false

  /// - Parameter path: Nil where there is no place for a cache.
  init(path: String?, schema: String, patience: Int32 = 100) {
    self.path = path
    self.schema = schema
    self.patience = patience
  }

  /// The result of `body`; nil if there is no database yet, or it failed.
  ///
  /// With `keepingLock`, the file stays locked until the next write or the end of its use, which makes many small reads quick.
  func read<Value>(keepingLock: Bool = false, _ body: (SQLiteDatabase) throws -> Value) -> Value? {
    guard let path, database != nil || Files.status(path)?.size ?? 0 > 0 else { return nil }
    return use { database in
      if keepingLock, !database.isInTransaction { try database.execute("BEGIN") }
      return try body(database)
    }
  }

  /// Runs `body` as one write, creating the database if need be. Says whether it was saved.
  @discardableResult
  func write(waitingForDisk: Bool = true, _ body: (SQLiteDatabase) throws -> Void) -> Bool {
    let saved: Void? = use { database in
      if database.isInTransaction { try database.execute("COMMIT") }
      try database.write(waitingForDisk: waitingForDisk) {
        try database.execute(schema)
        try body(database)
      }
    }
    return saved != nil
  }

  private func use<Value>(_ body: (SQLiteDatabase) throws -> Value) -> Value? {
    guard let path, !isAbandoned else { return nil }
    do {
      if database == nil { database = try SQLiteDatabase(path, patience: patience) }
      return try database.map(body)
    } catch {
      database = nil
      isAbandoned = true
      if (error as? SQLiteError)?.meansDamage == true {
        try? Files.remove(path + "-journal")
        isAbandoned = (try? Files.remove(path)) == nil
      }
      return nil
    }
  }
}
