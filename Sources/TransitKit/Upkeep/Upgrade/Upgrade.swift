import TransitCore

/// Brings a store to the latest format, in one commit whose files are the same in every clone.
///
/// In a store that has that format it finishes the work for tasks that came from a branch made before the upgrade.
struct Upgrade {
  private let transactor: Transactor

  init(_ transactor: Transactor) { self.transactor = transactor }

  private var store: StoreRepository { transactor.context.store }

  func rehearse() throws -> UpgradeReport { try plan(sparing: nil).report }

  func run() throws -> UpgradeReport {
    try transactor.writer.keepingFormat.withFiles { files in
      let (changes, report) = try plan(sparing: nil)
      if files.commits, changes.contains(where: { StorePath.kind(of: $0.path) != nil }) { try refusePendingEdits() }
      try files.apply(changes, message: CommitMessage(upgradingTo: report.format, wasAsked: true))
      return report
    }
  }

  /// The upgrade that comes with the first write. A file that is damaged or has an uncommitted edit must not stop that
  /// write, so it stays as it is, and reads as if it had been upgraded.
  func runBeforeWrite(committing: Bool) throws {
    let formerFormat = try transactor.writer.keepingFormat.withFiles(committing: committing) { files in
      let format = store.location.format()
      // Another process may have been quicker.
      guard format < StoreFormat.version else { return format }
      let changes = try format == 1 ? plan(sparing: Set(committing ? store.pendingPaths() : [])).changes : formatFiles()
      try files.apply(changes, message: CommitMessage(upgradingTo: StoreFormat.version, wasAsked: false))
      return format
    }
    guard formerFormat < StoreFormat.version else { return }
    transactor.writer.monitor.inform(
      "Upgraded the store from format \(formerFormat) to format \(StoreFormat.version). "
        + "Earlier releases cannot open it now, so everyone who shares it needs this one.")
  }

  /// - Parameter spared: Files to leave alone, along with any that cannot be upgraded. Nil refuses those instead.
  private func plan(sparing spared: Set<String>?) throws -> (changes: [FileChange], report: UpgradeReport) {
    let inventory = try Inventory(store.location)
    if spared == nil, let problem = inventory.damage.first { throw problem }
    if spared == nil, !inventory.twins.isEmpty {
      throw TransitError(.damagedFile, advising: "Two files hold one record, so nothing was upgraded. \(step: .repair)")
    }
    let spared = (spared ?? []).union(inventory.twins.joined().map(\.file.path))
    let changes = transactor.emptyChangeSet()
    var report = UpgradeReport(formerFormat: inventory.format, format: StoreFormat.version)
    let all = inventory.tasks
    let known = Set(all.map(\.task.id)).union(try changes.projects.milestones.map(\.id))
    let tasks = all.map { $0.entry.isInFormat1 ? Self.upgraded($0.task, among: known, counting: &report) : $0.task }
    let promotion = try Promotion(stored: tasks, upgraded: inventory.idsInFormat1, projects: changes.projects)
    for milestone in promotion.reading.newMilestones { changes.put(milestone) }
    var files = try changes.fileChanges()
    for (index, entry) in all.map(\.entry).enumerated() where !spared.contains(entry.file.path) {
      guard entry.isInFormat1 || entry.hasMisplacedKeys || promotion.changed.contains(index) else { continue }
      files += try FileChange.storing(promotion.tasks[index], in: [entry.file], orAt: entry.file.path)
    }
    if report.formerFormat < report.format { files += try formatFiles() }
    report.changedFiles = files.count
    report.parents = promotion.reading.parentCount
    report.milestones = promotion.reading.newMilestones.count
    report.dueDates = promotion.reading.dueDateCount
    report.parentsLeft = promotion.reading.parentsLeft
    report.dueDatesLeft = promotion.reading.dueDatesLeft
    return (files, report)
  }

  /// A user's own key that holds an id of nothing here cannot have meant a parent or a milestone, so it is kept as text.
  private static func upgraded(_ old: TaskRecord, among known: Set<RecordID>, counting report: inout UpgradeReport)
    -> TaskRecord
  {
    var task = old
    report.keptValues += old.misfits.count
    for field in [TaskField.parent, .milestone] {
      guard let id = task.values[field].id, !known.contains(id) || id == task.id else { continue }
      task.keep(old.layout.keysOfFormat1?[field]?.string ?? id.description, of: field)
      task.values[field] = .empty
      report.keptValues += 1
    }
    return task
  }

  /// The config comes last, so that a reader which sees the new format finds the files in it.
  private func formatFiles() throws -> [FileChange] {
    try [(StorePath.attributes, StoreFormat.attributes()), (StorePath.config, StoreFormat.config())].map {
      path, fresh in
      let old = try StoreFile(path, under: store.location.root)?.bytes
      return FileChange(path: path, old: old, new: old.flatMap { StoreFormat.upgraded($0, at: path) } ?? fresh.bytes)
    }
  }

  private func refusePendingEdits() throws {
    let count = try store.pendingPaths().count
    guard count > 0 else { return }
    throw TransitError(
      .preconditionFailed,
      advising:
        "An upgrade is a commit of its own, and there are uncommitted edits in \(count.counted("file")). First \(step: .commitPending)"
    )
  }
}
