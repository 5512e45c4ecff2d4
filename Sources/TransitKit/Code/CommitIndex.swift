import TransitCore
import TransitGit
import TransitSystem

/// What the messages of a history say: of tasks, branches, pull requests, reverts and copies.
///
/// It is cached, so that `show` need not walk the history. Commits that change only the store are left out.
final class CommitIndex {
  enum Scope: String {
    case head
    case defaultBranch = "default"
    case tags
  }

  /// A commit whose message says something.
  struct Entry {
    let history: HistoryEntry
    let isMerge: Bool
    let pullRequest: PullRequest?
    /// A commit's is higher than its ancestors'.
    let position: Int64

    var name: String { history.commit }
  }

  static let schema = """
    CREATE TABLE IF NOT EXISTS state (mark TEXT, tips TEXT, prefixes TEXT, shallow INTEGER);
    CREATE TABLE IF NOT EXISTS commits (name TEXT PRIMARY KEY, author TEXT, seconds INTEGER, subject TEXT, isMerge INTEGER, pull INTEGER, forge TEXT, position INTEGER) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS keys (key TEXT, name TEXT, detail TEXT, PRIMARY KEY (key, name)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS keysOfCommit ON keys (name);
    CREATE TABLE IF NOT EXISTS brought (merge TEXT, name TEXT, PRIMARY KEY (merge, name)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS mergesOfCommit ON brought (name);
    CREATE TABLE IF NOT EXISTS released (name TEXT PRIMARY KEY, tag TEXT, rank INTEGER, likeness INTEGER) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS copies ON released (likeness);
    CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, value BLOB) WITHOUT ROWID;
    """

  private let scope: Scope
  private let repository: Repository
  private let monitor: Monitor
  private let file: CacheFile
  /// In place of a file that cannot be written or read.
  private var inMemory: SQLiteDatabase?
  /// What the old names that it knows start with, before a hyphen; nil until it is known to be current.
  private var prefixes: Set<String>?

  init(_ scope: Scope, of repository: Repository, monitor: Monitor) {
    self.scope = scope
    self.repository = repository
    self.monitor = monitor
    // Other prefixes make other mentions.
    let words = Fingerprint.of(([Workflow.current.prefix] + Workflow.current.prefixes).joined(separator: " ").bytes)
    let folder = scope == .head ? repository.layout.privateFolder : repository.layout.sharedFolder
    try? Files.createFolder(folder)
    file = CacheFile(
      path: "\(folder)/commits-\(scope.rawValue)-\(String(words & 0xFFFF_FFFF, radix: 16)).sqlite", schema: Self.schema,
      patience: 2000)
  }

  /// Brings it up to date, and has it know some old names. Every question must come after this.
  func prepare(forOldNames names: some Sequence<String>) throws {
    let wanted = Set(names.compactMap { $0.cut(at: "-")?.before })
    if let prefixes, wanted.isSubset(of: prefixes) { return }
    let mark = try currentMark()
    if inMemory == nil, let state = file.read(State.read) ?? nil, wanted.isSubset(of: state.prefixes),
      isCurrent(state, at: mark)
    {
      prefixes = state.prefixes
      return
    }
    func update(_ database: SQLiteDatabase) throws {
      prefixes = try IndexUpdate(database, in: repository, monitor: monitor).run(
        to: tips(), mark: mark, ofTags: scope == .tags, adding: wanted)
    }
    if inMemory == nil, file.write(update) { return }
    let database = try inMemory ?? SQLiteDatabase(":memory:", patience: 0)
    inMemory = database
    try database.execute(Self.schema)
    try database.write { try update(database) }
  }

  private func tips() throws -> [Ref] {
    switch scope {
    case .head: try repository.head().map { [Ref(name: "HEAD", id: $0)] } ?? []
    case .defaultBranch: Array(try repository.defaultBranchTips().prefix(1))
    case .tags: try repository.tags()
    }
  }

  /// It changes whenever the tips do.
  private func currentMark() throws -> String {
    guard scope == .tags else { return try tips().first?.id.description ?? "" }
    let marks = try repository.layout.tagFileMarks ?? tips().map { "\($0.name) \($0.id)" }
    return String(Fingerprint.of(marks.joined(separator: "\n").bytes), radix: 16)
  }

  /// Most new commits say nothing, and that shows without starting git.
  private func isCurrent(_ state: State, at mark: String) -> Bool {
    guard state.shallow == repository.layout.shallowMark else { return false }
    guard state.mark != mark, let head = ObjectID(mark), let earlier = ObjectID(state.mark) else {
      return state.mark == mark
    }
    if OwnCommits(repository.layout).lead(from: state.mark, to: head) { return true }
    guard let recent = RecentCommits(in: repository), let line = recent.line(from: earlier, to: head) else {
      return false
    }
    let telling = line.filter { commit in
      let facts = CommitFacts(commit.message, isMerge: false, oldPrefixes: state.prefixes)
      return !facts.isEmpty && !recent.isConfined(commit, to: StorePath.root)
    }
    guard telling.isEmpty else { return false }
    // One row is on one page, which a power cut leaves either old or new.
    file.write(waitingForDisk: false) {
      try $0.run("UPDATE state SET mark = ?1, tips = ?1 WHERE mark = ?2", [.text(mark), .text(state.mark)])
    }
    return true
  }

  func rows<Row>(_ sql: String, _ values: [SQLiteDatabase.Value], _ read: (SQLiteDatabase.Row) -> Row) throws -> [Row] {
    func select(from database: SQLiteDatabase) throws -> [Row] {
      var rows: [Row] = []
      try database.run(sql, values) { rows.append(read($0)) }
      return rows
    }
    if let rows = try inMemory.map(select) ?? file.read(keepingLock: true, select) { return rows }
    let known = prefixes ?? []
    prefixes = nil
    try prepare(forOldNames: known.map { $0 + "-" })
    return try inMemory.map(select) ?? file.read(select) ?? []
  }

  func texts(_ sql: String, _ values: String...) throws -> [String] {
    try rows(sql, values.map { .text($0) }) { $0.text(0) }
  }

  func entry(_ name: String) throws -> Entry? {
    try rows(
      "SELECT author, seconds, subject, isMerge, pull, forge, position FROM commits WHERE name = ?", [.text(name)]
    ) { row in
      Entry(
        history: HistoryEntry(
          commit: name, author: row.text(0), date: Timestamp(seconds: row.integer(1)), subject: row.text(2)),
        isMerge: row.integer(3) != 0,
        pullRequest: row.integer(4) == 0
          ? nil : PullRequest(Int(row.integer(4)), on: PullRequest.Forge(rawValue: row.text(5))),
        position: row.integer(6))
    }.first
  }

  func commits(under key: String) throws -> [(name: String, detail: String)] {
    try rows("SELECT name, detail FROM keys WHERE key = ?", [.text(key)]) { ($0.text(0), $0.text(1)) }
  }

  func keys(of commit: String) throws -> [(key: String, detail: String)] {
    try rows("SELECT key, detail FROM keys WHERE name = ?", [.text(commit)]) { ($0.text(0), $0.text(1)) }
  }

  func commits(broughtBy merge: String) throws -> [String] {
    try texts("SELECT name FROM brought WHERE merge = ?", merge)
  }

  func merges(bringing commit: String) throws -> [String] {
    try texts("SELECT merge FROM brought WHERE name = ?", commit)
  }

  /// Values that never change, each worked out once and kept under its key.
  func remembered(_ keys: [String], _ make: (String) throws -> [UInt8]) throws -> [[UInt8]] {
    var made: [(key: String, value: [UInt8])] = []
    let values = try keys.map { key in
      if let known = try rows("SELECT value FROM notes WHERE key = ?", [.text(key)], { $0.bytes(0) }).first {
        return known
      }
      made.append((key, try make(key)))
      return made[made.count - 1].value
    }
    if !made.isEmpty, inMemory == nil {
      file.write {
        for (key, value) in made { try $0.run("REPLACE INTO notes VALUES (?, ?)", [.text(key), .bytes(value)]) }
      }
    }
    return values
  }
}

extension CommitIndex {
  /// What the index was made from.
  struct State {
    var mark = ""
    var tips: [ObjectID] = []
    var prefixes: Set<String> = []
    var shallow: Int64 = 0

    static func read(from database: SQLiteDatabase) throws -> State? {
      var state: State?
      try database.run("SELECT mark, tips, prefixes, shallow FROM state") { row in
        state = State(
          mark: row.text(0), tips: row.text(1).pieces(separatedBy: " ").compactMap { ObjectID($0) },
          prefixes: Set(row.text(2).split(separator: " ").map(String.init)), shallow: row.integer(3))
      }
      return state
    }
  }
}

extension RepositoryLayout {
  /// Changes when a shallow clone is deepened, which adds history without moving HEAD.
  var shallowMark: Int64 { Int64(bitPattern: Files.status(commonDirectory + "/shallow")?.stamp ?? 0) }

  /// Whether there can be any tag, as far as shows without starting git.
  var mayHaveTags: Bool {
    guard let marks = tagFileMarks, marks.count == 1 else { return true }
    return (try? Files.read(commonDirectory + "/packed-refs", followingLinks: true))?[...].offsets(of: " refs/tags/")
      .first
      != nil
  }

  /// Something of each file that holds tags, the packed ones first; nil where refs are not kept in files.
  fileprivate var tagFileMarks: [String]? {
    func mark(_ path: String) -> String { "\(path) \(Files.status(path)?.stamp ?? 0)" }
    func marks(below folder: String) -> [String] {
      ((try? Folder.entries(at: folder)) ?? []).flatMap {
        $0.kind == .folder ? marks(below: folder + "/" + $0.name) : [mark(folder + "/" + $0.name)]
      }
    }
    return Files.exists(commonDirectory + "/reftable")
      ? nil : [mark(commonDirectory + "/packed-refs")] + marks(below: commonDirectory + "/refs/tags")
  }
}
