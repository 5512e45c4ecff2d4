import TransitGit
import TransitSystem

/// What `resolve` did.
package struct Resolution: Sendable {
  /// The files that are now merged and staged.
  package var resolved: [String] = []
  /// The git operation that the user still has to finish, such as "rebase".
  package var operation: String?
}

extension TaskStore {
  /// Settles the store's files that git left conflicted, and stages them. It does not commit.
  package func resolve() throws -> Resolution {
    try operate { operation in
      var resolver = try Resolver(operation: operation)
      try Writer.run(operation, commits: false) {
        try $0.apply(resolver.changes(), message: CommitMessage("resolve conflicts"))
      }
      guard resolver.unsettled.isEmpty else {
        let paths = resolver.unsettled.sortedSet.joined(separator: ", ").printable
        throw TransitError(
          .damagedFile, "Transit cannot read every side of \(paths). Mend that by hand, then \"git add\" it.")
      }
      return Resolution(
        resolved: resolver.contents.keys.sortedSet, operation: try operation.repository.operationInProgress())
    }
  }
}

private struct Resolver {
  /// The ancestor, our side and their side of one record, wherever git put each.
  typealias Sides = [(path: String, record: AnyRecord)?]

  let operation: Operation
  /// What each settled path must hold; nil to remove it.
  var contents: [String: [UInt8]?] = [:]
  var unsettled: [String] = []
  private let conflicts: ConflictMerge
  private let reader: StoreObjects

  init(operation: Operation) throws {
    self.operation = operation
    conflicts = try ConflictMerge(in: operation.repository, environment: operation.options.environment)
    reader = StoreObjects(try operation.objects)
  }

  mutating func changes() throws -> [FileChange] {
    var sides: [RecordID: Sides] = [:]
    let unmerged = Dictionary(grouping: try operation.repository.unmergedEntries(under: StorePath.root), by: \.path)
    for (path, entries) in unmerged {
      let records = try entries.map { (stage: $0.stage, record: try reader.record(at: path, in: $0.blob)) }
      guard records.allSatisfy({ $0.record != nil || $0.stage == 1 }) else {
        unsettled.append(path)
        continue
      }
      if let bytes = try workingBytes(at: path), let mended = Self.record(in: bytes, at: path),
        !records.contains(where: { $0.record == mended })
      {
        // Someone has merged this one by hand.
        if bytes.count <= Limits.fileBytes { contents[path] = bytes } else { try store(mended, at: path) }
        continue
      }
      contents[path] = .some(nil)
      for case (let stage, let record?) in records {
        sides[record.id, default: [nil, nil, nil]][stage - 1] = (path, record)
      }
    }
    // Ours are placed first, so a record that git took for a rename of one of them cannot take its file.
    for (_, sides) in sides.sorted(by: { ($0.value[1] == nil ? 1 : 0, $0.key) < ($1.value[1] == nil ? 1 : 0, $1.key) })
    {
      try settle(sides)
    }
    for path in try markedFiles() where unmerged[path] == nil { try settleMarkers(in: path) }
    for path in try oversizedFiles() where contents[path] == nil { try shrink(path) }
    return try contents.map { FileChange(path: $0.key, old: try Files.read(operation.absolute($0.key)), new: $0.value) }
  }

  private mutating func settle(_ sides: Sides) throws {
    var ours = sides[1]
    if ours == nil, let id = sides[2]?.record.task?.id, let stored = try files.task(withID: id),
      contents[stored.path] == nil
    {
      ours = (stored.path, .task(stored.record))
    }
    guard var (path, record) = ours ?? sides[2] else { return }
    if let theirs = sides[2], ours != nil {
      record = try merge(base: sides[0]?.record, ours: record, theirs: theirs.record, at: path)
    }
    if ours == nil { path = try originalPath(of: record) ?? path }
    if (contents[path] ?? nil) != nil || (contents[path] == nil && Files.exists(operation.absolute(path))) {
      path = record.uniquePath
    }
    try store(record, at: path)
  }

  private func merge(base: AnyRecord?, ours: AnyRecord, theirs: AnyRecord, at path: String) throws -> AnyRecord {
    let merged = try conflicts.merge(base: base, ours: ours, theirs: theirs, at: path)
    operation.report(merged.overrides)
    return merged.record
  }

  private mutating func store(_ record: AnyRecord, at path: String) throws {
    let fitted = try FittedRecord(record, at: path)
    contents[path] = fitted.bytes
    for file in fitted.overflow { contents[file.path] = file.bytes }
    guard !fitted.overflow.isEmpty else { return }
    operation.warn(
      "\(record.title) was larger than the limit of 8 MiB, so \(fitted.overflow.count.counted("value")) moved out of "
        + "its file. Each field says where its value is now.")
  }

  private func workingBytes(at path: String) throws -> [UInt8]? {
    guard Files.status(operation.absolute(path))?.kind == .file else { return nil }
    return try Files.read(operation.absolute(path), limit: Limits.mergedFileBytes)
  }

  private static func record(in bytes: [UInt8]?, at path: String) -> AnyRecord? {
    guard let bytes, let kind = StorePath.kind(of: path) else { return nil }
    return try? AnyRecord(kind, file: bytes, limit: Limits.mergedFileBytes)
  }

  /// Git's text merge, which is all that a forge has, knows nothing of the size limit.
  private func oversizedFiles() throws -> [String] {
    let paths = try [StorePath.tasks, StorePath.projects].flatMap {
      try StoreFile.paths(below: $0, under: operation.store.root)
    }
    return paths.filter { Files.status(operation.absolute($0))?.size ?? 0 > Limits.fileBytes }
  }

  private mutating func shrink(_ path: String) throws {
    guard let record = Self.record(in: try workingBytes(at: path), at: path) else { return unsettled.append(path) }
    try store(record, at: path)
  }

  /// Where the commit that is being brought in keeps a task.
  private func originalPath(of record: AnyRecord) throws -> String? {
    guard record.task != nil else { return nil }
    let objects = try operation.objects
    let folder = StorePath.folder(forTask: record.id)
    for commit in try operation.repository.incomingCommits(environment: operation.options.environment).map(\.commit) {
      let tree = try objects.item(at: folder, in: objects.root(of: commit)).flatMap { $0.isFolder ? $0.id : nil }
      let names = try objects.tree(tree).items.keys.map { String(bytes: $0) }
      if let name = names.first(where: { $0.hasSuffix("-\(record.id.short).json") }) { return folder + "/" + name }
    }
    return nil
  }

  private var files: WorkingFiles {
    WorkingFiles(root: operation.store.root, cacheFolder: operation.store.layout?.privateFolder) { _ in }
  }

  /// Files whose conflict markers were staged or committed as they were.
  private func markedFiles() throws -> [String] {
    let arguments = ["grep", "--files-with-matches", "--no-color", "-z", "-e", "^<<<<<<<", "--", StorePath.root]
    return try operation.repository.git.optionalLines(arguments)?.flatMap { $0.pieces(separatedBy: "\0") }
      .filter { StorePath.kind(of: $0) != nil } ?? []
  }

  private mutating func settleMarkers(in path: String) throws {
    guard let sides = try workingBytes(at: path).flatMap(Salvage.sides) else { return }
    guard let ours = Self.record(in: sides.ours, at: path), let theirs = Self.record(in: sides.theirs, at: path),
      ours.id == theirs.id
    else { return unsettled.append(path) }
    try store(merge(base: Self.record(in: sides.base, at: path), ours: ours, theirs: theirs, at: path), at: path)
  }
}
