import TransitCore
import TransitGit
import TransitSystem

/// The lines of a working tree that may name a task in a TODO, found without reading every file.
///
/// The files that have any are cached, with what they were found among and when.
struct MarkedFiles {
  typealias Line = (path: String, line: Int, text: ArraySlice<UInt8>)

  /// Up to here, which is about 2,500 files, looking at each takes no longer than starting git.
  private static let smallIndex = 256 << 10
  private static let largestFile = 64 << 20

  private let layout: RepositoryLayout
  private let start = Host.millisecondsSince1970
  private var file: String { layout.privateFolder + "/marked-files" }

  init(of layout: RepositoryLayout) { self.layout = layout }

  private var known: (basis: String, time: Int64, paths: [String]) {
    let words = ((try? Files.read(file)) ?? []).split(separator: 0).map { String(bytes: $0) }
    return (words.first ?? "", words.dropFirst().first.flatMap { Int64($0) } ?? 0, Array(words.dropFirst(2)))
  }

  /// By a look at the time of every tracked file. Nil if there are too many.
  func amongFewFiles() -> [Line]? {
    guard let tracked = layout.trackedPaths(ifIndexIsUnder: Self.smallIndex, outside: StorePath.root),
      let root = try? Folder(layout.workTree)
    else { return nil }
    var fingerprint = Fingerprint()
    for path in tracked { fingerprint.add(path) }
    let (basis, known) = (String(fingerprint.value), known)
    // A file's time can be coarser than the clock.
    let since = basis == known.basis ? (known.time - 2000) * 1_000_000 : 0
    let recent = tracked.filter { root.status(of: $0)?.changed ?? 0 >= since }
    let lines = (recent + (basis == known.basis ? known.paths : [])).sortedSet.flatMap(lines(in:))
    // Reading a few files again is quicker than noting that they have been read.
    if basis != known.basis || recent.count > 16 { keep(lines.map(\.path), basis: basis) }
    return lines
  }

  /// In the files that have such a line in the last commit.
  func amongCommitted(in repository: Repository) throws -> [Line] {
    guard let head = try repository.head() else { return [] }
    let known = known
    guard !OwnCommits(layout).lead(from: known.basis, to: head) else { return known.paths.flatMap(lines(in:)) }
    let followed = ObjectID(known.basis).flatMap {
      try? marked(since: $0, at: head, besides: known.paths, in: repository)
    }
    // A file that has been edited may have a mark in the commit that it lacks now.
    let paths =
      try followed ?? repository.lines(holding: Todo.marks, outside: StorePath.root).filter {
        !Self.marks(in: $0.text).isEmpty
      }.map(\.path)
      + repository.editedPaths(outside: StorePath.root)
    keep(paths, basis: head.description)
    return paths.sortedSet.flatMap(lines(in:))
  }

  private func marked(since old: ObjectID, at head: ObjectID, besides known: [String], in repository: Repository) throws
    -> [String]?
  {
    guard let objects = RecentCommits(in: repository)?.objects,
      case let changes = try objects.codeChanges(from: old, to: head), changes.count < 2000
    else { return nil }
    return try Set(known).subtracting(changes.map(\.path))
      + changes.filter { try $0.new?.blob.map { !Self.marks(in: try objects.read(.blob, $0)[...]).isEmpty } ?? false }
      .map(\.path)
  }

  /// Without the cache, the next search is as slow as this one.
  private func keep(_ paths: [String], basis: String) {
    try? Files.createFolder(file.parentPath)
    try? Files.replace(
      file, with: ([basis, String(start)] + paths.sortedSet).joined(separator: "\0").bytes,
      via: "\(file).\(getpid())-\(Host.threadID)")
  }

  /// None for a file that git would take for binary, or could not read.
  private func lines(in path: String) -> [Line] {
    let bytes = (try? Files.read(layout.workTree + "/" + path, limit: Self.largestFile)) ?? []
    guard case let marks = Self.marks(in: bytes[...]), !marks.isEmpty, !bytes.prefix(8000).contains(0) else {
      return []
    }
    var lines: [Line] = []
    var (end, number) = (0, 1)
    for mark in marks where mark >= end {
      let start = bytes[..<mark].lastIndex(of: .lineFeed).map { $0 + 1 } ?? 0
      number += bytes[end..<start].offsets(of: "\n").count
      end = bytes[mark...].firstIndex(of: .lineFeed) ?? bytes.count
      lines.append((path, number, bytes[start..<end]))
    }
    return lines
  }

  /// Where they start. Every name of a task has a hyphen.
  private static func marks(in bytes: ArraySlice<UInt8>) -> [Int] {
    Todo.marks.flatMap(bytes.offsets(of:)).filter {
      bytes.dropFirst($0).prefix(200).prefix { $0 != UInt8(ascii: ")") }.contains(.hyphen)
    }.sorted()
  }
}
