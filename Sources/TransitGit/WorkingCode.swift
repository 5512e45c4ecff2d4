import TransitSystem

/// Hashes of code, and searches in it. None of this writes to the repository, so it works where that is read-only.
extension Repository {
  /// The files that differ from HEAD or are new, outside a folder at the root, each as a commit would have it.
  package func uncommittedFiles(outside folder: String) throws -> [(path: String, item: Tree.Item?, isUntracked: Bool)]
  {
    let arguments = [
      "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none",
    ]
    let changed = try git.searching.fields(arguments + Self.everything(outside: folder)).map { entry in
      (
        path: String(decoding: entry.utf8.dropFirst(3).dropLast(entry.utf8.last == .slash ? 1 : 0), as: UTF8.self),
        isUntracked: entry.hasPrefix("??")
      )
    }
    let files = changed.map(\.path).filter { Files.status(layout.workTree + "/" + $0)?.kind == .file }
    let input = files.flatMap { Self.quoted($0) + [.lineFeed] }
    let blobs =
      files.isEmpty
      ? []
      : try git.lines(["-c", "core.safecrlf=false", "hash-object", "--stdin-paths"], input: input).compactMap {
        ObjectID($0)
      }
    let ids = Dictionary(zip(files, blobs)) { $1 }
    return try changed.map { ($0.path, try item(at: $0.path, blob: ids[$0.path], outside: folder), $0.isUntracked) }
  }

  private func item(at path: String, blob: ObjectID?, outside folder: String) throws -> Tree.Item? {
    let place = layout.workTree + "/" + path
    if let blob {
      let isExecutable =
        try config.flag("core.fileMode") == false
        ? git.fields(["ls-files", "--stage", "-z", "--", path]).first?.hasPrefix("100755") == true
        : Files.isExecutableByOwner(place)
      return Tree.Item(mode: isExecutable ? 0o100755 : 0o100644, id: blob)
    }
    if let target = Files.linkTarget(place) { return Tree.Item(mode: 0o120000, id: try hash(.blob, target)) }
    guard
      let inner = RepositoryLayout(workTree: place).map({
        Repository($0, variables: git.variables, mayPrompt: false) { 0 }
      }), let head = try inner.head()
    else { return nil }
    // No commit has a submodule's uncommitted changes, so they get a name that none has.
    let edits = try inner.uncommittedFiles(outside: folder).map { "\($0.path) \($0.item?.id.description ?? "")" }
    return Tree.Item(mode: 0o160000, id: edits.isEmpty ? head : try hash(.blob, Array("\(head) \(edits)".utf8)))
  }

  /// The hash of a commit's files with some edits, outside a folder at the root. It is git's SHA-1 name for such a tree.
  package func hash(ofCommit commit: ObjectID?, changing edits: [String: Tree.Item?] = [:], outside folder: String)
    throws -> ObjectID
  {
    let store = HashingStore(over: try objects, hash: hash)
    let root = try objects.root(of: commit)
    var tree = try store.tree(edits.isEmpty ? root : store.writeTree(from: root, changing: edits))
    tree[folder] = nil
    return try ObjectID(of: .tree, tree.content)
  }

  private func hash(_ kind: ObjectKind, _ content: [UInt8]) throws -> ObjectID {
    guard try config["extensions.objectFormat"] ?? "sha1" != "sha1" else { return try ObjectID(of: kind, content) }
    let lines = try git.lines(
      ["hash-object", "-t", kind.rawValue, "--literally", "--no-filters", "--stdin"], input: content)
    guard let id = lines.first.flatMap({ ObjectID($0) }) else {
      throw GitError("hash a \(kind.rawValue)", "git gave no name")
    }
    return id
  }

  /// The lines that hold one of some texts, outside a folder at the root: in the tracked files, or in a commit's.
  package func lines(holding texts: [String], in commit: ObjectID? = nil, outside folder: String) throws -> [(
    path: String, line: Int, text: ArraySlice<UInt8>
  )] {
    let options = [
      "-c", "grep.column=false", "-c", "submodule.recurse=false", "grep", "-I", "-n", "-z", "-F", "--no-color",
    ]
    let arguments =
      options + texts.flatMap { ["-e", $0] } + (commit.map { ["\($0)"] } ?? []) + Self.everything(outside: folder)
    let result = try git.searching.process(arguments).run()
    guard result.status <= 1 else { throw GitCommand.failure(arguments, result) }
    var rest = result.output[...]
    var lines: [(String, Int, ArraySlice<UInt8>)] = []
    func take(until end: UInt8) -> ArraySlice<UInt8> {
      let field = rest.prefix { $0 != end }
      rest = rest.dropFirst(field.count + 1)
      return field
    }
    while !rest.isEmpty {
      let path = take(until: 0).dropFirst(commit.map { $0.description.count + 1 } ?? 0)
      lines.append(
        (
          String(decoding: path, as: UTF8.self), Int(String(decoding: take(until: 0), as: UTF8.self)) ?? 0,
          take(until: .lineFeed)
        ))
    }
    return lines
  }

  /// The tracked files that differ from HEAD.
  package func editedPaths(outside folder: String) throws -> [String] {
    try git.searching.fields(["diff-index", "--name-only", "-z", "HEAD"] + Self.everything(outside: folder))
  }

  private static func everything(outside folder: String) -> [String] { ["--", ".", ":(exclude,literal)" + folder] }

  /// As git reads a path from a line.
  private static func quoted(_ path: String) -> [UInt8] {
    [.quote]
      + path.utf8.flatMap {
        $0 < .space || $0 == .quote || $0 == UInt8(ascii: "\\")
          ? Array("\\\($0 >> 6)\($0 >> 3 & 7)\($0 & 7)".utf8) : [$0]
      } + [.quote]
  }
}

/// Names what is written to it, and keeps that in memory.
private final class HashingStore: ObjectStore {
  private let stored: any ObjectStore
  private let hash: (ObjectKind, [UInt8]) throws -> ObjectID
  private var written: [ObjectID: [UInt8]] = [:]

  init(over stored: any ObjectStore, hash: @escaping (ObjectKind, [UInt8]) throws -> ObjectID) {
    self.stored = stored
    self.hash = hash
  }

  func read(_ kind: ObjectKind, _ id: ObjectID) throws -> [UInt8] { try written[id] ?? stored.read(kind, id) }

  func write(_ kind: ObjectKind, _ contents: [[UInt8]]) throws -> [ObjectID] {
    let ids = try contents.map { try hash(kind, $0) }
    written.merge(zip(ids, contents)) { $1 }
    return ids
  }

  func resolve(_ ref: String) throws -> ObjectID? { try stored.resolve(ref) }
  func currentBranch() throws -> String? { try stored.currentBranch() }
  func lock(_ ref: String, at old: ObjectID?) throws -> any RefLock { try stored.lock(ref, at: old) }
  var leavesLocksWhenKilled: Bool { stored.leavesLocksWhenKilled }
}

extension RepositoryLayout {
  /// The paths in the index, read without git; nil if it is larger than a limit, or in any but the usual form.
  package func trackedPaths(ifIndexIsUnder limit: Int, outside folder: String) -> [String]? {
    guard let bytes = try? Files.read(indexFile, limit: limit), bytes.count > 32, bytes.starts(with: "DIRC".utf8),
      (2...3).contains(bytes[7])
    else { return nil }
    let leftOut = Array(folder.utf8) + [.slash]
    var (offset, paths) = (12, [String]())
    for _ in 0..<bytes[8..<12].reduce(0, { $0 << 8 | Int($1) }) {
      guard offset + 64 < bytes.count else { return nil }
      let start = offset + (bytes[offset + 60] & 0x40 == 0 ? 62 : 64)
      let length = Int(bytes[offset + 60] & 0xF) << 8 | Int(bytes[offset + 61])
      guard length > 0, start + length < bytes.count, bytes[start + length] == 0, bytes[start + length - 1] != 0 else {
        return nil
      }
      if !bytes[start...].starts(with: leftOut) {
        paths.append(String(decoding: bytes[start..<start + length], as: UTF8.self))
      }
      offset += (start - offset + length + 8) & ~7
    }
    // The rest of a split index is in another file.
    return bytes.dropFirst(offset).starts(with: "link".utf8) ? nil : paths
  }
}
