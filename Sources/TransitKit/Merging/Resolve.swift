import Git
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
      var resolver = Resolver(operation: operation)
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

  mutating func changes() throws -> [FileChange] {
    var sides: [RecordID: Sides] = [:]
    let unmerged = Dictionary(grouping: try operation.repository.unmergedEntries(under: StorePath.root), by: \.path)
    for (path, entries) in unmerged {
      let records = try entries.map { (stage: $0.stage, record: try operation.objects.record(at: path, in: $0.blob)) }
      guard records.allSatisfy({ $0.record != nil || $0.stage == 1 }) else {
        unsettled.append(path)
        continue
      }
      if let file = try StoreFile(path, under: operation.store.root), let mended = try? file.record(),
        !records.contains(where: { $0.record == mended })
      {
        // Someone has merged this one by hand.
        contents[path] = file.bytes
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
      record = try operation.mergeByHistory(base: sides[0]?.record, ours: record, theirs: theirs.record, at: path)
    }
    if ours == nil { path = try originalPath(of: record) ?? path }
    if (contents[path] ?? nil) != nil || (contents[path] == nil && Files.exists(operation.absolute(path))) {
      path = record.uniquePath
    }
    contents[path] = try record.record.checkedFile(for: path)
  }

  /// Where the commit that is being brought in keeps a task.
  private func originalPath(of record: AnyRecord) throws -> String? {
    guard record.task != nil else { return nil }
    let (objects, folder) = (try operation.objects, StorePath.folder(forTask: record.id))
    for commit in try operation.incomingCommits() {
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
    return try operation.repository.git.optionalLines(arguments)?.flatMap { $0.pieces(separatedBy: 0) }
      .filter { StorePath.kind(of: $0) != nil } ?? []
  }

  private mutating func settleMarkers(in path: String) throws {
    guard let file = try StoreFile(path, under: operation.store.root), let sides = Salvage.sides(of: file.bytes) else {
      return
    }
    let records = [sides.base, sides.ours, sides.theirs].map {
      $0.flatMap { try? StoreFile(path: path, bytes: $0).record() }
    }
    guard let ours = records[1], let theirs = records[2], ours.id == theirs.id else { return unsettled.append(path) }
    contents[path] = try operation.mergeByHistory(base: records[0], ours: ours, theirs: theirs, at: path).record
      .checkedFile(for: path)
  }
}
