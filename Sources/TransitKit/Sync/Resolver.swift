import TransitCore
import TransitGit
import TransitSystem

/// Settles the store's files that git left conflicted, and stages them. It does not commit.
struct Resolver {
  /// The ancestor, our side and their side of one record, wherever git put each.
  private struct Sides {
    typealias Version = (path: String, record: AnyRecord)

    var base: Version?
    var ours: Version?
    var theirs: Version?

    mutating func set(_ version: Version, stage: Int) {
      switch stage {
      case 1: base = version
      case 2: ours = version
      default: theirs = version
      }
    }
  }

  private let store: StoreRepository
  private let monitor: Monitor
  private let reader: StoreObjects
  /// What each settled path must hold; nil to remove it.
  private var contents: [String: [UInt8]?] = [:]
  private var unsettled: [String] = []
  private var strays: StrayEditReturn

  static func run(with writer: Writer) throws -> ConflictResolution {
    var resolver = try Resolver(writer.store, monitor: writer.monitor)
    try writer.withFiles(committing: false) {
      try $0.apply(resolver.changes(), message: CommitMessage("resolve conflicts"))
    }
    guard resolver.unsettled.isEmpty else {
      let paths = resolver.unsettled.sortedSet
      let ending: Message = try writer.store.isKeptByJujutsu ? "." : ", then \(git: ["add"] + paths)"
      throw TransitError(
        .damagedFile,
        advising:
          "Transit cannot read every side of \(paths.joined(separator: ", ").printable). Mend that by hand\(ending)"
      )
    }
    return ConflictResolution(
      resolved: resolver.contents.keys.sortedSet, operation: try writer.store.git.operationInProgress())
  }

  private init(_ store: StoreRepository, monitor: Monitor) throws {
    self.store = store
    self.monitor = monitor
    reader = StoreObjects(try store.objects)
    strays = StrayEditReturn(in: store, reader: reader, monitor: monitor)
  }

  private mutating func changes() throws -> [FileChange] {
    var sides: [RecordID: Sides] = [:]
    // Under jj the index is that of the working change's parent, and only the files show what is conflicted.
    let isJujutsu = try store.isKeptByJujutsu
    let unmerged = Dictionary(
      grouping: isJujutsu ? [] : try store.git.unmergedEntries(under: StorePath.root), by: \.path)
    for (path, entries) in unmerged {
      let records = try entries.map { (stage: $0.stage, record: try record(at: path, in: $0.blob)) }
      guard records.allSatisfy({ $0.record != nil || $0.stage == 1 }) else {
        if let bytes = try mergedFormatFile(entries, at: path) {
          contents[path] = bytes
        } else {
          unsettled.append(path)
        }
        continue
      }
      if let bytes = try workingBytes(at: path), let mended = Self.record(in: bytes, at: path),
        !records.contains(where: { $0.record == mended })
      {
        // Someone has merged this one by hand.
        if bytes.count <= Limits.fileBytes { contents[path] = bytes } else { try keep(mended, at: path) }
        continue
      }
      contents[path] = .some(nil)
      for case (let stage, let record?) in records {
        sides[record.id, default: Sides()].set((path, record), stage: stage)
      }
    }
    // Ours are placed first, so a record that git took for a rename of one of them cannot take its file.
    let records = sides.sorted { $0.key < $1.key }.map(\.value)
    for record in records where record.ours != nil { try settle(record) }
    for record in records where record.ours == nil { try settle(record) }
    let marked =
      try isJujutsu
      ? recordFiles() + [StorePath.config, StorePath.attributes, StorePath.workflow]
      : store.git.filesWithConflictMarkers(under: StorePath.root)
    for path in marked where unmerged[path] == nil { try settleMarkers(in: path) }
    for path in try recordFiles() where contents[path] == nil && unmerged[path] == nil { try mendTextMerge(at: path) }
    for (path, record) in strays.owners {
      let present = Self.record(in: try contents[path] ?? workingBytes(at: path), at: path)
      try keep(present.map { try merge(base: nil, ours: $0, theirs: record) } ?? record, at: path)
    }
    return try contents.map {
      FileChange(path: $0.key, old: try Files.read(store.location.absolute($0.key)), new: $0.value)
    }
  }

  private mutating func record(at path: String, in blob: ObjectID) throws -> AnyRecord? {
    try reader.record(at: path, in: blob) ?? strays.record(in: store.objects.read(.blob, blob), at: path)
  }

  private mutating func settle(_ sides: Sides) throws {
    var ours = sides.ours
    if ours == nil, let id = sides.theirs?.record.task?.id,
      let stored = try WorkingFiles(store.location).task(withID: id),
      contents[stored.path] == nil
    {
      ours = (stored.path, .task(stored.record))
    }
    guard var (path, record) = ours ?? sides.theirs else { return }
    if let theirs = sides.theirs, ours != nil {
      record = try merge(base: sides.base?.record, ours: record, theirs: theirs.record)
    }
    if ours == nil { path = try originalPath(of: record) ?? path }
    if (contents[path] ?? nil) != nil || (contents[path] == nil && Files.exists(store.location.absolute(path))) {
      path = record.uniquePath
    }
    try keep(record, at: path)
  }

  private func merge(base: AnyRecord?, ours: AnyRecord, theirs: AnyRecord) throws -> AnyRecord {
    let merged = try RecordMerge.merge(base: base, ours: ours, theirs: theirs)
      .made(from: [ours, theirs], inFormat: store.location.format())
    monitor.report(merged.overrides(since: [ours, theirs]))
    return merged
  }

  /// Two branches can have upgraded the store to different formats.
  private func mergedFormatFile(_ entries: [UnmergedEntry], at path: String) throws -> [UInt8]? {
    let stages = try (1...3).map { stage in
      try entries.first { $0.stage == stage }.map { try store.objects.read(.blob, $0.blob) }
    }
    guard let ours = stages[1], let theirs = stages[2] else { return nil }
    return StoreFormat.merged(base: stages[0], ours: ours, theirs: theirs, at: path)
  }

  private mutating func keep(_ record: AnyRecord, at path: String) throws {
    let fitted = try FittedRecord(record, at: path)
    contents[path] = fitted.bytes
    for file in fitted.overflow { contents[file.path] = file.bytes }
    guard !fitted.overflow.isEmpty else { return }
    monitor.warn(
      "\(record.title) was larger than the limit of 8 MiB, so \(fitted.overflow.count.counted("value")) moved out of "
        + "its file. Each field says where its value is now.")
  }

  private func workingBytes(at path: String) throws -> [UInt8]? {
    guard Files.status(store.location.absolute(path))?.kind == .file else { return nil }
    return try Files.read(store.location.absolute(path), limit: Limits.mergedFileBytes)
  }

  private static func record(in bytes: [UInt8]?, at path: String) -> AnyRecord? {
    guard let bytes, let kind = StorePath.kind(of: path) else { return nil }
    return try? AnyRecord(kind, file: bytes, limit: Limits.mergedFileBytes)
  }

  private func recordFiles() throws -> [String] {
    try StorePath.recordFolders.flatMap { try StoreFile.paths(below: $0, under: store.location.root) }
  }

  /// Git's text merge, which is all that a forge has, knows nothing of the size limit or of ids.
  private mutating func mendTextMerge(at path: String) throws {
    if Files.status(store.location.absolute(path))?.size ?? 0 > Limits.fileBytes {
      guard let record = Self.record(in: try workingBytes(at: path), at: path) else { return unsettled.append(path) }
      try keep(record, at: path)
    } else if let bytes = try workingBytes(at: path), bytes.contains(UInt8(ascii: "#")),
      let record = try strays.record(in: bytes, at: path)
    {
      try keep(record, at: path)
    }
  }

  /// Where the commit that is being brought in keeps a task.
  private func originalPath(of record: AnyRecord) throws -> String? {
    guard record.task != nil else { return nil }
    let objects = try store.objects
    let folder = StorePath.folder(forTask: record.id)
    for commit in try store.git.incomingCommits() {
      let tree = try objects.item(at: folder, in: objects.root(of: commit)).flatMap { $0.isFolder ? $0.id : nil }
      let names = try objects.tree(tree).items.keys.map { String(bytes: $0) }
      if let name = names.first(where: { $0.hasSuffix("-\(record.id.short).json") }) { return folder + "/" + name }
    }
    // A squash names no commit.
    return try strays.versions(of: record.id.short, .task, everywhere: true).first?.path
  }

  /// For a file whose conflict markers were staged or committed as they were.
  private mutating func settleMarkers(in path: String) throws {
    guard let bytes = try workingBytes(at: path) else { return }
    if let merged = StoreFormat.merged(conflicted: bytes, at: path) { contents[path] = merged }
    guard StorePath.kind(of: path) != nil, bytes.firstRange(of: "<<<<<<<".utf8) != nil,
      Self.record(in: bytes, at: path) == nil
    else { return }
    guard let file = ConflictedFile(bytes) else { return unsettled.append(path) }
    var merged: AnyRecord?
    // An empty side has removed the file. What another has edited is kept.
    for (index, side) in file.sides.enumerated() where !side.allSatisfy({ $0 == .lineFeed }) {
      guard let record = Self.record(in: side, at: path), record.id == merged?.id ?? record.id else {
        return unsettled.append(path)
      }
      let base = index > 0 ? Self.record(in: file.bases.dropFirst(index - 1).first, at: path) : nil
      merged =
        try merged.map { try merge(base: base?.id == record.id ? base : nil, ours: $0, theirs: record) } ?? record
    }
    if let merged { try keep(merged, at: path) } else { unsettled.append(path) }
  }
}
