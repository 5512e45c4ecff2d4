import TransitCore
import TransitGit
import TransitSystem

/// Finds the marks in the code that name tasks.
final class TodoFinder {
  private let repository: Repository
  /// Nil for the working files.
  private let commit: ObjectID?
  private var searched: [Line]?
  private var remembered: [Line]?

  private typealias Line = (path: String, line: Int, text: ArraySlice<UInt8>)

  /// Up to here, which is about 2,500 files, looking at each takes no longer than starting git.
  private static let smallIndex = 256 << 10
  private static let largestFile = 64 << 20

  init(in repository: Repository, at commit: ObjectID? = nil) {
    self.repository = repository
    self.commit = commit
  }

  /// All of them, by a search of every tracked file.
  func all(isOldName: (String) -> Bool) throws -> [Todo] {
    let lines = try searched ?? repository.lines(holding: Todo.marks, in: commit, outside: StorePath.root)
    searched = lines
    return lines.flatMap { Todo.all(in: $0.text, at: $0.path, line: $0.line, isOldName: isOldName) }
  }

  /// - Parameter quickly: Whether a large repository may leave out a file that has had no mark in any commit yet.
  func todos(of task: TaskRecord, quickly: Bool) throws -> [Todo] {
    let oldNames = task.oldNames
    func isOwn(_ todo: Todo) -> Bool {
      todo.reference.matches(id: task.id, number: task.number) || oldNames.contains(todo.reference.description)
    }
    guard quickly, searched == nil, commit == nil else { return try all(isOldName: oldNames.contains).filter(isOwn) }
    let lines = try remembered ?? markedFiles().flatMap(markedLines(in:))
    remembered = lines
    return lines.flatMap { Todo.all(in: $0.text, at: $0.path, line: $0.line, isOldName: oldNames.contains) }.filter(
      isOwn)
  }

  /// The files that may name a task. They are cached, with what they were found in and when.
  private func markedFiles() throws -> [String] {
    let file = repository.layout.privateFolder + "/marked-files"
    let cache = ((try? Files.read(file)) ?? []).split(separator: 0).map { String(bytes: $0) }
    let known = (
      basis: cache.first ?? "", time: cache.dropFirst().first.flatMap { Int64($0) } ?? 0,
      paths: Array(cache.dropFirst(2))
    )
    let now = Host.millisecondsSince1970
    let basis: String
    let marked: [String]
    if let tracked = repository.layout.trackedPaths(ifIndexIsUnder: Self.smallIndex)?.filter({
      !$0.hasPrefix(StorePath.root + "/")
    }) {
      basis = String(Fingerprint.of(tracked.joined(separator: "\0").bytes))
      // A file's time can be coarser than the clock.
      let since = basis == known.basis ? (known.time - 2000) * 1_000_000 : 0
      let recent = tracked.filter { Files.status(repository.layout.workTree + "/" + $0)?.changed ?? 0 >= since }
      if recent.isEmpty, basis == known.basis { return known.paths }
      marked =
        Set(known.paths).intersection(tracked).subtracting(recent) + recent.filter { Self.mayNameTask(content(of: $0)) }
    } else {
      guard let head = try repository.head() else { return [] }
      basis = head.description
      if OwnCommits(repository.layout).lead(from: known.basis, to: head) { return known.paths }
      marked =
        try ObjectID(known.basis).flatMap { try? markedFiles(since: $0, at: head, besides: known.paths) } ?? searchAll()
    }
    let paths = marked.sortedSet
    // Without the cache, the next search is as slow as this one.
    try? Files.createFolder(file.parentPath)
    try? Files.replace(
      file, with: ([basis, String(now)] + paths).joined(separator: "\0").bytes,
      via: "\(file).\(getpid())-\(Host.threadID)")
    return paths
  }

  private func markedFiles(since old: ObjectID, at head: ObjectID, besides known: [String]) throws -> [String]? {
    guard let objects = RecentCommits(in: repository)?.objects,
      case let changes = try objects.codeChanges(from: old, to: head), changes.count < 2000
    else { return nil }
    return try Set(known).subtracting(changes.map(\.path))
      + changes.filter { try $0.new?.blob.map { Self.mayNameTask(try objects.read(.blob, $0)) } ?? false }.map(\.path)
  }

  /// A file that has been edited may have a mark in the commit that it lacks now.
  private func searchAll() throws -> [String] {
    try repository.lines(holding: Todo.marks, outside: StorePath.root).filter { Self.mayNameTask(Array($0.text)) }.map(
      \.path)
      + repository.editedPaths(outside: StorePath.root)
  }

  private func markedLines(in path: String) -> [Line] {
    let lines = content(of: path).split(separator: .lineFeed, omittingEmptySubsequences: false)
    return lines.enumerated().filter { Self.mayNameTask($1) }.map { (path, $0 + 1, $1) }
  }

  /// Nothing for a file that git would take for binary, or could not read.
  private func content(of path: String) -> [UInt8] {
    let bytes = (try? Files.read(repository.layout.workTree + "/" + path, limit: Self.largestFile)) ?? []
    return bytes.prefix(8000).contains(0) ? [] : bytes
  }

  /// Every name of a task has a hyphen.
  private static func mayNameTask(_ bytes: some RandomAccessCollection<UInt8>) -> Bool {
    Todo.marks.contains { mark in
      bytes.offsets(of: mark).contains {
        bytes.dropFirst($0).prefix(200).prefix { $0 != UInt8(ascii: ")") }.contains(.hyphen)
      }
    }
  }
}
