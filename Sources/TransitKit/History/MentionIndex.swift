import TransitCore
import TransitGit
import TransitSystem

/// Which code commits of this branch mention which task. It is cached, so that `show` need not walk the history.
struct MentionIndex {
  private struct Mention {
    /// A number as `T-42`, or an old name.
    let task: String
    let entry: HistoryEntry
  }

  private let code: CodeRepository
  private let file: CacheFile

  /// What the old names in this index start with, before a hyphen; nil for the index of numbers.
  private let prefix: String?

  /// The commits that mention a task by its number or by an old name, newest first.
  static func commits(mentioning task: TaskRecord, in code: CodeRepository) throws -> [HistoryEntry] {
    let number = task.number.map { (name: Workflow.current.handle($0), prefix: String?.none) }
    let oldNames = task.oldNames.compactMap { name in name.cut(at: "-").map { (name, Optional($0.before)) } }
    var entries: [String: HistoryEntry] = [:]
    for (name, prefix) in (number.map { [$0] } ?? []) + oldNames {
      let found = try MentionIndex(of: code, prefix: prefix).commits(mentioning: name)
      for entry in found { entries[entry.commit] = entry }
    }
    return entries.values.sorted { ($0.date, $0.commit) > ($1.date, $1.commit) }
  }

  private init(of code: CodeRepository, prefix: String?) {
    self.code = code
    self.prefix = prefix
    let name = prefix.map { "mentions-2-of-" + $0 } ?? "mentions-2"
    let workflow = Workflow.current
    // Other prefixes make other mentions.
    let ending =
      workflow.prefixes.count == 1
      ? ""
      : "-" + String(Fingerprint.of(([workflow.prefix] + workflow.prefixes).joined(separator: " ").bytes), radix: 16)
    file = CacheFile(
      path: code.layout.map { "\($0.privateFolder)/\(name)\(ending).sqlite" },
      schema: """
        CREATE TABLE IF NOT EXISTS state (head TEXT, shallow INTEGER);
        CREATE TABLE IF NOT EXISTS mentions (task TEXT, name TEXT, author TEXT, seconds INTEGER, subject TEXT, PRIMARY KEY (task, name));
        """)
  }

  private func commits(mentioning task: String) throws -> [HistoryEntry] {
    guard let layout = code.layout, let head = try code.git.head() else { return [] }
    let indexed = file.read { try indexedHead(of: $0, in: layout) } ?? nil
    if let indexed, isCurrent(indexed, at: head, in: layout), let entries = file.read({ try select(task, from: $0) }) {
      return entries
    }
    return try refreshed(task, at: head, in: layout) ?? scan(head, notIn: nil).filter { $0.task == task }.map(\.entry)
  }

  /// Whether the commits since the indexed one add no mention. Most do not, and that shows without starting git.
  private func isCurrent(_ indexed: String, at head: ObjectID, in layout: RepositoryLayout) -> Bool {
    if OwnCommits(layout).lead(from: indexed, to: head) { return true }
    guard let earlier = ObjectID(indexed), let recent = RecentCommits(in: layout),
      let line = recent.line(from: earlier, to: head),
      line.allSatisfy({ mentions(by: $0, among: recent).isEmpty })
    else { return false }
    // One row is on one page, which a power cut leaves either old or new.
    file.write(waitingForDisk: false) {
      try $0.run("UPDATE state SET head = ? WHERE head = ?", [.text(head.description), .text(indexed)])
    }
    return true
  }

  /// Nil if the cache cannot be written.
  private func refreshed(_ task: String, at head: ObjectID, in layout: RepositoryLayout) -> [HistoryEntry]? {
    var entries: [HistoryEntry]?
    file.write { database in
      let old = try indexedHead(of: database, in: layout).flatMap(code.git.commit(named:))
      try update(database, from: old, to: head)
      try database.run("INSERT INTO state VALUES (?, ?)", [.text(head.description), .integer(layout.shallowMark)])
      entries = try select(task, from: database)
    }
    return entries
  }

  private func indexedHead(of database: SQLiteDatabase, in layout: RepositoryLayout) throws -> String? {
    var head: String?
    try database.run("SELECT head FROM state WHERE shallow = ?", [.integer(layout.shallowMark)]) { head = $0.text(0) }
    return head
  }

  private func select(_ task: String, from database: SQLiteDatabase) throws -> [HistoryEntry] {
    var entries: [HistoryEntry] = []
    let sql = "SELECT name, author, seconds, subject FROM mentions WHERE task = ?"
    try database.run(sql, [.text(task)]) { row in
      let date = Timestamp(seconds: row.integer(2))
      entries.append(HistoryEntry(commit: row.text(0), author: row.text(1), date: date, subject: row.text(3)))
    }
    return entries
  }

  private func update(_ database: SQLiteDatabase, from old: ObjectID?, to head: ObjectID) throws {
    try database.execute("DELETE FROM state")
    if let old {
      for departed in try scan(old, notIn: head) {
        let key: [SQLiteDatabase.Value] = [.text(departed.task), .text(departed.entry.commit)]
        try database.run("DELETE FROM mentions WHERE task = ? AND name = ?", key)
      }
    } else {
      try database.execute("DELETE FROM mentions")
    }
    for mention in try scan(head, notIn: old) {
      let entry = mention.entry
      let values: [SQLiteDatabase.Value] = [
        .text(mention.task), .text(entry.commit), .text(entry.author), .integer(entry.date.seconds),
        .text(entry.subject),
      ]
      try database.run("REPLACE INTO mentions VALUES (?, ?, ?, ?, ?)", values)
    }
  }

  /// The mentions in a range of commits, except in those that change the store and nothing else.
  private func scan(_ tip: ObjectID, notIn other: ObjectID?) throws -> [Mention] {
    let pattern = prefix.map { $0 + "-" } ?? Mentions.pattern(withOldNames: [])
    let commits = try code.git.commits(matching: pattern, in: [tip], notIn: other.map { [$0] } ?? [])
    return commits.filter { $0.changedNames != [StorePath.root] }.flatMap { commit in
      names(in: commit.message).map { Mention(task: $0, entry: HistoryEntry(commit)) }
    }
  }

  /// The tasks that a commit names, unless it changes only tasks.
  private func mentions(by commit: Commit, among recent: RecentCommits) -> Set<String> {
    let names = names(in: commit.message)
    return names.isEmpty || recent.isConfined(commit, to: StorePath.root) ? [] : names
  }

  private func names(in message: String) -> Set<String> {
    Set(Mentions.all(in: message) { prefix != nil && $0.cut(at: "-")?.before == prefix }.map(\.task.description))
  }
}

extension RepositoryLayout {
  /// Changes when a shallow clone is deepened, which adds history without moving HEAD.
  fileprivate var shallowMark: Int64 { Int64(bitPattern: Files.status(commonDirectory + "/shallow")?.stamp ?? 0) }
}
