import TransitGit
import TransitSystem

/// Which code commits of this branch mention which task. It is cached, so that `show` need not walk the history.
struct MentionIndex {
  private let operation: Operation
  private let file: CacheFile

  init(_ operation: Operation) {
    self.operation = operation
    file = CacheFile(
      path: operation.store.layout.map { $0.privateFolder + "/mentions-1.sqlite" },
      schema: """
        CREATE TABLE IF NOT EXISTS state (head TEXT, shallow INTEGER);
        CREATE TABLE IF NOT EXISTS mentions (number INTEGER, name TEXT, author TEXT, seconds INTEGER, subject TEXT, PRIMARY KEY (number, name));
        """)
  }

  func commits(mentioning number: Int) throws -> [HistoryEntry] {
    guard let layout = operation.store.layout, let head = try operation.quickHead() else { return [] }
    func indexedHead(_ database: SQLiteDatabase) throws -> String? {
      var head: String?
      try database.run("SELECT head FROM state WHERE shallow = ?", [.integer(layout.shallowMark)]) { head = $0.text(0) }
      return head
    }
    func select(_ database: SQLiteDatabase) throws -> [HistoryEntry] {
      var entries: [HistoryEntry] = []
      try database.run(
        "SELECT name, author, seconds, subject FROM mentions WHERE number = ?", [.integer(Int64(number))]
      ) {
        entries.append(
          HistoryEntry(
            commit: $0.text(0), author: $0.text(1), date: Timestamp(seconds: $0.integer(2)), subject: $0.text(3)))
      }
      return entries
    }
    var entries =
      file.read { database in
        try indexedHead(database).map { OwnCommits(layout).lead(from: $0, to: head) } == true
          ? try select(database) : nil
      } ?? nil
    if entries == nil {
      file.write { database in
        try update(database, from: indexedHead(database).flatMap(operation.repository.commit(named:)), to: head)
        try database.run("INSERT INTO state VALUES (?, ?)", [.text(head.description), .integer(layout.shallowMark)])
        entries = try select(database)
      }
    }
    let found = try entries ?? scan(["\(head)"]).filter { $0.numbers.contains(number) }.map(\.entry)
    return found.sorted { ($0.date, $0.commit) > ($1.date, $1.commit) }
  }

  private func update(_ database: SQLiteDatabase, from old: ObjectID?, to head: ObjectID) throws {
    try database.execute("DELETE FROM state" + (old == nil ? "; DELETE FROM mentions" : ""))
    let departed: [(entry: HistoryEntry, numbers: Set<Int>)] = try old.map { try scan(["\($0)", "^\(head)"]) } ?? []
    for (entry, numbers) in departed {
      for number in numbers {
        try database.run(
          "DELETE FROM mentions WHERE number = ? AND name = ?", [.integer(Int64(number)), .text(entry.commit)])
      }
    }
    for (entry, numbers) in try scan(["\(head)"] + (old.map { ["^\($0)"] } ?? [])) {
      for number in numbers {
        let values: [SQLiteDatabase.Value] = [
          .integer(Int64(number)), .text(entry.commit), .text(entry.author), .integer(entry.date.seconds),
          .text(entry.subject),
        ]
        try database.run("REPLACE INTO mentions VALUES (?, ?, ?, ?, ?)", values)
      }
    }
  }

  /// The commits in a range that mention a task, except those that change the store and nothing else.
  private func scan(_ range: [String]) throws -> [(entry: HistoryEntry, numbers: Set<Int>)] {
    let git = try operation.repository.git
    let candidates = try git.output(["rev-list", "--extended-regexp", "--grep=[Tt]-[0-9]"] + range + ["--"])
    guard !candidates.isEmpty else { return [] }
    let arguments = [
      "diff-tree", "--stdin", "--always", "--root", "--name-only", "--encoding=UTF-8",
      "--format=%x00%H%n%aN%n%at%n%B%x00",
    ]
    let parts = try git.output(arguments, input: candidates).split(separator: 0, omittingEmptySubsequences: false)
      .dropFirst()
    return stride(from: parts.startIndex, to: parts.endIndex - 1, by: 2).compactMap { index in
      guard !parts[index + 1].split(separator: .lineFeed).elementsEqual([StorePath.root.bytes[...]]) else { return nil }
      let lines = String(bytes: parts[index]).lines
      guard lines.count >= 4 else { return nil }
      let entry = HistoryEntry(
        commit: lines[0], author: lines[1], date: Timestamp(seconds: Int64(lines[2]) ?? 0), subject: lines[3])
      return (entry, Set(Mentions.all(in: lines.dropFirst(3).joined(separator: "\n")).map(\.number)))
    }
  }
}

extension RepositoryLayout {
  /// Changes when a shallow clone is deepened, which adds history without moving HEAD.
  fileprivate var shallowMark: Int64 { Int64(bitPattern: Files.status(commonDirectory + "/shallow")?.stamp ?? 0) }
}
