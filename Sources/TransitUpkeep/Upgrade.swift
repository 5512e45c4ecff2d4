import TransitCore
import TransitEditing
import TransitImport
import TransitStorage
import TransitWriting

/// Brings a store to the latest format, in one commit whose files are the same in every clone.
///
/// In a store that has that format it finishes the work for tasks that came from a branch made before the upgrade.
package struct Upgrade {
  private let transactor: Transactor

  package init(_ transactor: Transactor) { self.transactor = transactor }

  private var store: StoreRepository { transactor.context.store }

  package func rehearse() throws -> UpgradeReport { try plan().report }

  package func run() throws -> UpgradeReport {
    try transactor.writer.withFiles { files in
      let (changes, report) = try plan()
      if files.commits, !changes.isEmpty { try refusePendingEdits() }
      try files.apply(changes, message: CommitMessage("upgrade the store to format \(report.format)"))
      return report
    }
  }

  private func plan() throws -> (changes: [FileChange], report: UpgradeReport) {
    let inventory = try Inventory(store.location)
    if let problem = inventory.damage.first { throw problem }
    if !inventory.twins.isEmpty {
      throw TransitError(.damagedFile, advising: "Two files hold one record, so nothing was upgraded. \(step: .repair)")
    }
    let changes = transactor.emptyChangeSet()
    var report = UpgradeReport(formerFormat: changes.format, format: StoreFormat.version)
    let milestones = Set(try changes.projects.milestones.map(\.id))
    changes.format = StoreFormat.version
    let all = inventory.tasks
    let known = Set(all.map(\.task.id)).union(milestones)
    let tasks = try all.map { entry, task in
      guard entry.formatOfFile < StoreFormat.version else { return task }
      return Self.upgraded(try TaskRecord(file: entry.file.bytes), among: known, counting: &report)
    }
    let promotion = try Promotion(stored: tasks, upgraded: inventory.idsInFormat1, projects: changes.projects)
    for milestone in promotion.newMilestones { try changes.put(milestone) }
    var files = try changes.fileChanges()
    for (index, entry) in all.map(\.entry).enumerated() {
      let isOutdated = entry.formatOfFile < StoreFormat.version || entry.hasMisplacedKeys
      guard isOutdated || promotion.changed.contains(index) else { continue }
      files += try FileChange.storing(promotion.tasks[index], in: [entry.file], orAt: entry.file.path)
    }
    // The config comes last, so that a reader which sees the new format finds the files in it.
    if report.formerFormat < report.format { files += try [attributes(), config()] }
    report.changedFiles = files.count
    report.parents = promotion.parentCount
    report.milestones = promotion.newMilestones.count
    report.dueDates = promotion.dueDateCount
    report.parentsLeft = promotion.parentsLeft
    report.dueDatesLeft = promotion.dueDatesLeft
    return (files, report)
  }

  /// A user's own key that holds an id of nothing here cannot have meant a parent or a milestone, so it is kept as text.
  private static func upgraded(_ old: TaskRecord, among known: Set<RecordID>, counting report: inout UpgradeReport)
    -> TaskRecord
  {
    var task = old.conformed(to: StoreFormat.version)
    report.keptValues += old.misfits.count
    for field in [TaskField.parent, .milestone] {
      guard let id = task.values[field].id, !known.contains(id) || id == task.id else { continue }
      task.keep(old.unknown[field.key]?.string ?? id.description, of: field)
      task.values[field] = .empty
      report.keptValues += 1
    }
    return task
  }

  /// Names the new merge driver, and keeps any lines that someone has added.
  private func attributes() throws -> FileChange {
    let old = try StoreFile(StorePath.attributes, under: store.location.root)?.bytes
    let text = String(bytes: FileChange.withLineFeeds(old ?? StoreFormat.attributes().bytes))
    let (oldDriver, newDriver) = (
      "merge=" + StoreFormat.driver(of: 1), "merge=" + StoreFormat.driver(of: StoreFormat.version)
    )
    let lines = text.lines.map {
      $0.pieces(separatedBy: " ").map { $0 == oldDriver ? newDriver : $0 }.joined(separator: " ")
    }
    var new = lines.joined(separator: "\n")
    if !new.contains(newDriver) { new = (new.removingSuffix("\n") ?? new) + "\n*.json \(newDriver)\n" }
    return FileChange(path: StorePath.attributes, old: old, new: new.bytes)
  }

  private func config() throws -> FileChange {
    let old = try store.location.config()
    var object = try JSON(parsing: TextEncoding.utf8(old ?? [])).object ?? JSONObject()
    object["formatVersion"] = JSON(StoreFormat.version)
    let new = object.members.count == 1 ? StoreFormat.config().bytes : JSON.object(object).line(.block(depth: 0))
    return FileChange(path: StorePath.config, old: old, new: new)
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
