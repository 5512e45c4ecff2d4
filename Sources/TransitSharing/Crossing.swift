import TransitCore
import TransitGit
import TransitMerging
import TransitReading
import TransitStorage
import TransitSystem
import TransitWriting

/// Merges versions of files into a store whose history they do not share: from a code branch to the board, or back.
struct Crossing {
  /// A file as the other place has changed it.
  struct Version {
    let path: String
    /// What it was changed from; nil if that is not known, or it is new.
    let base: AnyRecord?
    let blob: ObjectID
  }

  private let store: StoreRepository
  private let monitor: Monitor
  private let files: WorkingFiles
  private let ourHistory: WriteHistory
  private let theirHistory: WriteHistory
  private(set) var changes: [FileChange] = []
  private(set) var overrides: [MergeOverride] = []
  /// The versions that cannot be read, and so do not cross.
  private(set) var damage: [FileProblem] = []
  /// The tasks that the changes add, change or comment on.
  private(set) var tasks: [RecordID: TaskSummary] = [:]

  /// - Parameters:
  ///   - versions: What to merge.
  ///   - sources: The commits that they come from, whose dates decide where both sides wrote a field.
  ///   - writer: The store to merge them into. Nothing is written.
  init(_ versions: [Version], from sources: [ObjectID], into writer: Writer) throws {
    store = writer.store
    monitor = writer.monitor
    files = WorkingFiles(store.location)
    let head = try store.objects.resolve("HEAD")
    ourHistory = WriteHistory(LogQuery(from: head.map { [$0] } ?? [], paths: [StorePath.root]), in: try store.git)
    theirHistory = WriteHistory(LogQuery(from: sources, paths: [StorePath.root]), in: try store.git)
    for version in versions { try merge(version) }
  }

  /// Names the versions that were left out, where they come from a code branch.
  func warnOfDamage(on branch: String) {
    for problem in damage {
      monitor.warnOnce(
        "Skipped \(problem.placed). Mend that file on \(branch.printable), then \(step: .takeFromBranch, branch)")
    }
  }

  private mutating func merge(_ version: Version) throws {
    let objects = try store.objects
    let file = StoreFile(path: version.path, bytes: try objects.read(.blob, version.blob))
    let theirs: AnyRecord?
    do throws(FileProblem) { theirs = try file.record() } catch { return damage.append(error) }
    guard let theirs, let ours = try counterpart(of: theirs, at: version.path) else {
      return add(file, holding: theirs)
    }
    // Without an ancestor, a version that the store once held is an old one.
    guard ours.file.bytes != file.bytes,
      try version.base != nil || ourHistory.date(of: version.blob, at: ours.file.path) == nil
    else { return }
    let history = MergeHistory { [ourHistory, theirHistory] side, part in
      guard case .field(let field) = part else { return MergeHistory.Origin(.unknown) }
      let date =
        side == .ours
        ? try ourHistory.lastWrite(of: field, to: ours.record.record.stored[field], at: ours.file.path)
        : try theirHistory.lastWrite(of: field, to: theirs.record.stored[field], at: version.path)
      return MergeHistory.Origin(.unknown, date: date)
    }
    let base = version.base
    let merged = try RecordMerge.merge(
      base: base?.id == theirs.id ? base : nil, ours: ours.record, theirs: theirs, history: history)
    guard merged.record != ours.record else { return }
    changes += try FittedRecord(merged.record, at: ours.file.path).changes(
      replacing: ours.file.bytes, at: ours.file.path)
    overrides += merged.overrides
    note(theirs)
  }

  private mutating func add(_ file: StoreFile, holding record: AnyRecord?) {
    let isFree = !Files.exists(store.location.absolute(file.path))
    guard let path = isFree ? file.path : record?.uniquePath else { return }
    changes.append(FileChange(path: path, old: nil, new: file.bytes))
    note(record)
  }

  private mutating func note(_ record: AnyRecord?) {
    let commented = record?.comment.flatMap { try? files.task(withID: $0.taskID) }?.record
    if let task = record?.task ?? commented { tasks[task.id] = task.summary }
  }

  /// The store's own file of a record, under whatever name.
  private func counterpart(of record: AnyRecord, at path: String) throws -> (file: StoreFile, record: AnyRecord)? {
    if let file = try StoreFile(path, under: store.location.root), let own = try file.record(), own.id == record.id {
      return (file, own)
    }
    let file: StoreFile? =
      switch record {
      case .task: try files.task(withID: record.id)?.files.first
      case .project: try files.projects().first { $0.record.id == record.id }?.files.first
      case .milestone: try files.milestones().first { $0.record.id == record.id }?.files.first
      case .comment: nil
      }
    return try file.flatMap { file in try file.record().map { (file, $0) } }
  }
}

extension Crossing.Version {
  /// Nil for a removal, which never crosses, and for the files that say what a store is.
  init?(_ change: TreeChange, in objects: any ObjectStore) throws {
    guard let blob = change.new?.blob,
      StorePath.kind(of: change.path) != nil || change.path.hasPrefix(StorePath.overflow + "/")
        || StorePath.isView(change.path)
    else { return nil }
    self.init(path: change.path, base: try objects.record(at: change.path, in: change.old?.blob), blob: blob)
  }
}
