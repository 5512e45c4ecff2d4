import CTransitSQLite

/// A failed SQLite call.
struct SQLiteError: Error {
  let code: Int32
  let message: String

  /// Whether the file is at fault, as opposed to being locked, unwritable or on a full disk.
  var meansDamage: Bool { [SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR, SQLITE_CONSTRAINT].contains(code & 0xFF) }
}

/// One SQLite connection, with its statements prepared once.
package final class SQLiteDatabase {
  package enum Value {
    case integer(Int64)
    case text(String)
    case bytes([UInt8])
  }

  /// The current row of a query. It is valid only inside the closure that receives it.
  package struct Row {
    fileprivate let statement: OpaquePointer?

    package func integer(_ column: Int32) -> Int64 { sqlite3_column_int64(statement, column) }
    func real(_ column: Int32) -> Double { sqlite3_column_double(statement, column) }
    package func text(_ column: Int32) -> String { String(bytes: bytes(column)) }

    func bytes(_ column: Int32) -> [UInt8] {
      let start = sqlite3_column_blob(statement, column)
      return Array(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column))))
    }
  }

  private var connection: OpaquePointer?
  private var statements: [String: OpaquePointer] = [:]

  /// Opens or creates a database, and waits at most `patience` milliseconds for each lock.
  init(_ path: String, patience: Int32) throws {
    try check(sqlite3_open_v2(path, &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nil))
    sqlite3_busy_timeout(connection, patience)
  }

  deinit {
    for statement in statements.values { sqlite3_finalize(statement) }
    sqlite3_close(connection)
  }

  var isInTransaction: Bool { sqlite3_get_autocommit(connection) == 0 }

  package func execute(_ script: String) throws { try check(sqlite3_exec(connection, script, nil, nil, nil)) }

  package func run(_ sql: String, _ values: [Value] = [], each: (Row) throws -> Void = { _ in }) throws {
    var statement = statements[sql]
    if statement == nil {
      try check(sqlite3_prepare_v2(connection, sql, -1, &statement, nil))
      statements[sql] = statement
    }
    defer { sqlite3_reset(statement) }
    let copy = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    for (index, value) in zip(Int32(1)..., values) {
      switch value {
      case .integer(let number): try check(sqlite3_bind_int64(statement, index, number))
      case .text(let text): try check(sqlite3_bind_text(statement, index, text, Int32(text.utf8.count), copy))
      case .bytes(let bytes): try check(sqlite3_bind_blob(statement, index, bytes, Int32(bytes.count), copy))
      }
    }
    while case let code = sqlite3_step(statement), code != SQLITE_DONE {
      if code != SQLITE_ROW { try check(code) }
      try each(Row(statement: statement))
    }
  }

  /// Runs `body` as one write. Without a wait for the disk, a power cut can leave a part of it.
  func write(waitingForDisk: Bool = true, _ body: () throws -> Void) throws {
    try execute("PRAGMA synchronous = \(waitingForDisk ? "NORMAL" : "OFF"); BEGIN IMMEDIATE")
    do {
      try body()
      try execute("COMMIT")
    } catch {
      sqlite3_exec(connection, "ROLLBACK", nil, nil, nil)
      throw error
    }
  }

  private func check(_ code: Int32) throws {
    guard code != SQLITE_OK else { return }
    throw SQLiteError(code: code, message: sqlite3_errmsg(connection).map { String(cString: $0) } ?? "out of memory")
  }
}
