import TransitCore
import TransitGit
import TransitReading
import TransitStorage
import TransitSystem

/// Which code commits of this branch mention which task. It is cached, so that `show` need not walk the history.
struct MentionIndex {
  private struct Mention {
    let number: Int
    let entry: HistoryEntry
  }

  private let code: CodeRepository
  private let file: CacheFile

  init(of code: CodeRepository) {
    self.code = code
    file = CacheFile(
      path: code.layout.map { $0.privateFolder + "/mentions-1.sqlite" },
      schema: """
        CREATE TABLE IF NOT EXISTS state (head TEXT, shallow INTEGER);
        CREATE TABLE IF NOT EXISTS mentions (number INTEGER, name TEXT, author TEXT, seconds INTEGER, subject TEXT, PRIMARY KEY (number, name));
        """)
  }

  /// Newest first.
  func commits(mentioning number: Int) throws -> [HistoryEntry] {
    guard let layout = code.layout, let head = try code.git.head() else { return [] }
    let entries =
      try cached(number, at: head, in: layout) ?? refreshed(number, at: head, in: layout)
      ?? scan(head, notIn: nil).filter { $0.number == number }.map(\.entry)
    return entries.sorted { ($0.date, $0.commit) > ($1.date, $1.commit) }
  }

  /// Nil if the cache is missing or out of date.
  private func cached(_ number: Int, at head: ObjectID, in layout: RepositoryLayout) -> [HistoryEntry]? {
    file.read { database in
      guard let indexed = try indexedHead(of: database, in: layout), OwnCommits(layout).lead(from: indexed, to: head)
      else { return nil }
      return try select(number, from: database)
    } ?? nil
  }

  /// Nil if the cache cannot be written.
  private func refreshed(_ number: Int, at head: ObjectID, in layout: RepositoryLayout) -> [HistoryEntry]? {
    var entries: [HistoryEntry]?
    file.write { database in
      let old = try indexedHead(of: database, in: layout).flatMap(code.git.commit(named:))
      try update(database, from: old, to: head)
      try database.run("INSERT INTO state VALUES (?, ?)", [.text(head.description), .integer(layout.shallowMark)])
      entries = try select(number, from: database)
    }
    return entries
  }

  private func indexedHead(of database: SQLiteDatabase, in layout: RepositoryLayout) throws -> String? {
    var head: String?
    try database.run("SELECT head FROM state WHERE shallow = ?", [.integer(layout.shallowMark)]) { head = $0.text(0) }
    return head
  }

  private func select(_ number: Int, from database: SQLiteDatabase) throws -> [HistoryEntry] {
    var entries: [HistoryEntry] = []
    let sql = "SELECT name, author, seconds, subject FROM mentions WHERE number = ?"
    try database.run(sql, [.integer(Int64(number))]) { row in
      let date = Timestamp(seconds: row.integer(2))
      entries.append(HistoryEntry(commit: row.text(0), author: row.text(1), date: date, subject: row.text(3)))
    }
    return entries
  }

  private func update(_ database: SQLiteDatabase, from old: ObjectID?, to head: ObjectID) throws {
    try database.execute("DELETE FROM state")
    if let old {
      for departed in try scan(old, notIn: head) {
        let key: [SQLiteDatabase.Value] = [.integer(Int64(departed.number)), .text(departed.entry.commit)]
        try database.run("DELETE FROM mentions WHERE number = ? AND name = ?", key)
      }
    } else {
      try database.execute("DELETE FROM mentions")
    }
    for mention in try scan(head, notIn: old) {
      let entry = mention.entry
      let values: [SQLiteDatabase.Value] = [
        .integer(Int64(mention.number)), .text(entry.commit), .text(entry.author), .integer(entry.date.seconds),
        .text(entry.subject),
      ]
      try database.run("REPLACE INTO mentions VALUES (?, ?, ?, ?, ?)", values)
    }
  }

  /// The mentions in a range of commits, except in those that change the store and nothing else.
  private func scan(_ tip: ObjectID, notIn other: ObjectID?) throws -> [Mention] {
    let commits = try code.git.commits(matching: "T-[0-9]", in: [tip], notIn: other.map { [$0] } ?? [])
    return commits.filter { $0.changedNames != [StorePath.root] }.flatMap { commit in
      Set(Mentions.all(in: commit.message).map(\.number)).map { Mention(number: $0, entry: HistoryEntry(commit)) }
    }
  }
}

extension RepositoryLayout {
  /// Changes when a shallow clone is deepened, which adds history without moving HEAD.
  fileprivate var shallowMark: Int64 { Int64(bitPattern: Files.status(commonDirectory + "/shallow")?.stamp ?? 0) }
}
