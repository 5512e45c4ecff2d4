import TransitCore
import TransitGit
import TransitSystem

/// Joins files from a place that shares no history with a store into it: from a code branch to the board, or back.
///
/// The stamps say what the store has already, so taking the same files again changes nothing.
struct Intake {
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
  private let earlier: FileVersions
  private(set) var changes: [FileChange] = []
  private(set) var overrides: [MergeOverride] = []
  /// The versions that cannot be read, and so are not taken.
  private(set) var damage: [FileProblem] = []
  /// The tasks that the changes add, change or comment on.
  private(set) var tasks: [RecordID: TaskSummary] = [:]

  /// - Parameters:
  ///   - versions: What to merge.
  ///   - writer: The store to merge them into. Nothing is written.
  init(_ versions: [Version], into writer: Writer) throws {
    store = writer.store
    monitor = writer.monitor
    files = WorkingFiles(store.location)
    let head = try store.objects.resolve("HEAD")
    let new = versions.filter { $0.base == nil }.map(\.path)
    let query = LogQuery(from: head.map { [$0] } ?? [], paths: new.count > 20 ? [StorePath.root] : new)
    earlier = FileVersions(query, in: try store.git)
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
    let ours = try theirs.flatMap { try counterpart(of: $0, at: version.path) }
    // A version that the store once held is an old one, even if the file has been removed since.
    guard ours?.file.bytes != file.bytes, try version.base != nil || !earlier.include(version.blob, at: version.path)
    else { return }
    if file.path == StorePath.workflow, let own = try StoreFile(file.path, under: store.location.root) {
      return merge(file, into: own)
    }
    guard let theirs, let ours else { return add(file, holding: theirs) }
    let base = version.base?.id == theirs.id ? version.base : nil
    let merged = try RecordMerge.merge(base: base, ours: ours.record, theirs: theirs)
    guard !merged.isIdentical(to: ours.record) else { return }
    changes += try FittedRecord(merged, at: ours.file.path).changes(replacing: ours.file.bytes, at: ours.file.path)
    overrides += merged.overrides(since: [ours.record, theirs])
    note(theirs)
  }

  private mutating func merge(_ workflow: StoreFile, into own: StoreFile) {
    guard workflow.bytes != own.bytes else { return }
    guard let merged = WorkflowMerge.merged(base: nil, ours: own.bytes, theirs: workflow.bytes) else {
      return damage.append(FileProblem(path: own.path, "it cannot be merged with the workflow here"))
    }
    if merged != own.bytes { changes.append(FileChange(path: own.path, old: own.bytes, new: merged)) }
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
      case .sprint: try files.sprints().first { $0.record.id == record.id }?.files.first
      case .comment: nil
      }
    return try file.flatMap { file in try file.record().map { (file, $0) } }
  }
}

extension Writer {
  /// Takes the task changes of a code branch into the shared board. Branches from before the sharing go on making them.
  ///
  /// - Parameters:
  ///   - versions: What to take.
  ///   - commit: The commit that they come from, for the board to note; nil if there is none.
  ///   - name: What to call their branch.
  func take(_ versions: [Intake.Version], from commit: ObjectID?, named name: String) throws -> Intake? {
    guard !versions.isEmpty else { return nil }
    return try withFiles(committing: true) { files in
      let intake = try Intake(versions, into: self)
      let notes = [commit].compactMap { $0.map(TakeNote.path) }.filter { !Files.exists(store.location.absolute($0)) }
      try files.apply(
        intake.changes + notes.map { FileChange(path: $0, old: nil, new: []) }, message: CommitMessage(takingFrom: name)
      )
      intake.warnOfDamage(on: name)
      return intake
    }
  }
}

extension Intake.Version {
  /// Nil for a removal, which is never taken, and for the files that say what a store is.
  init?(_ change: TreeChange, in objects: any ObjectStore) throws {
    guard let blob = change.new?.blob,
      StorePath.kind(of: change.path) != nil
        || [StorePath.overflow, StorePath.attachments].contains(change.path.parentPath)
        || StorePath.isView(change.path) || change.path == StorePath.workflow
    else { return nil }
    self.init(path: change.path, base: try objects.record(at: change.path, in: change.old?.blob), blob: blob)
  }
}
