import TransitCore
import TransitGit
import TransitSystem

/// A task as another tracker has it.
struct ImportedTask: Sendable {
  var record: TaskRecord
  var comments: [TaskComment] = []
  /// What the source called each blocker.
  var blockerNames: [RecordID: String] = [:]
  /// The same for its parent.
  var namedParent: SourcePlan.Value?

  /// The marks that Transit's own CSV has for it.
  var exportMarks: String?
  /// Whether these dates are the source's own, and not stand-ins.
  var statesCreationDate = false
  var statesCompletionDate = false
  /// Whether its creation date is the earliest of the source's other dates.
  var impliesCreationDate = false
  private let marksKey: String

  init(_ record: TaskRecord, isFromTransit: Bool) {
    self.record = record
    marksKey = isFromTransit ? Baseline.ownKey : Baseline.trackerKey
  }

  func baseline(for known: TaskRecord?) -> Baseline {
    Baseline(key: marksKey, last: known?.unknown[marksKey]?.string, exported: exportMarks)
  }

  /// Gives a task the dates that an earlier import missed or misread.
  func correctDates(of task: inout TaskRecord, formerly known: TaskRecord) {
    let isCreationWrong =
      statesCreationDate
      ? task.creationDate != record.creationDate : impliesCreationDate && task.creationDate > record.creationDate
    // A task that was never moved has one stand-in for all its dates.
    let hasStandIns = isCreationWrong && known.lastStatusChangeDate == known.creationDate
    if isCreationWrong {
      task.creationDate = record.creationDate
      task.lastStatusChangeDate =
        hasStandIns ? record.lastStatusChangeDate : max(task.lastStatusChangeDate, task.creationDate)
    }
    let wasSourcesStatus = baseline(for: known).said.contains(SourceMarks.mark(.status, known.values[.status]))
    if statesCompletionDate || hasStandIns, wasSourcesStatus, task.status.isTerminal, task.status == record.status {
      task.completionDate = record.completionDate
    }
  }

  /// Takes out a blocker or the parent, and keeps what the source called it as metadata.
  mutating func cut(_ edge: Dependencies.Edge) {
    record.remove(edge)
    if edge.field == .parent, let namedParent {
      record.metadata[namedParent.metadataKey] = namedParent.written
    } else {
      let name = edge.field == .blockedBy ? blockerNames[edge.target] : nil
      record.keepImported(name ?? edge.target.description, of: edge.field)
    }
  }
}

extension ChangeSet {
  /// Adds tasks with their own statuses and dates, and updates those that an earlier import added.
  func importTasks(_ imported: [ImportedTask], among existing: Set<RecordID>, countingIn counts: inout ImportSummary)
    throws
  {
    let outcomes = try imported.map { try outcome(of: $0, among: existing) }
    let cuts = try cycleCuts(in: outcomes.map(\.task))
    var differingComments = 0
    for (position, var item) in imported.enumerated() {
      try Interruption.check()
      var outcome = outcomes[position]
      if let edges = cuts[item.record.id] {
        // The marks must be those of the task without the edges, or no later import would try them again.
        for edge in edges {
          item.cut(edge)
          counts.count(edge)
        }
        outcome = try self.outcome(of: item, among: existing)
      }
      var comments = item.comments
      if let ours = outcome.known {
        differingComments += try countDiffering(comments, on: ours.id)
        comments = try newComments(among: comments, on: ours.id)
        if outcome.task == ours && comments.isEmpty { counts.unchanged += 1 } else { counts.updated += 1 }
      } else {
        counts.created += 1
      }
      counts.contested += outcome.contested
      try put(outcome.task)
      for comment in comments { self.comments.put(comment) }
    }
    counts.noteDifferingComments(differingComments)
    describe(counts)
  }

  /// How many of some comments are stored already, with other text.
  func countDiffering(_ comments: [TaskComment], on id: RecordID) throws -> Int {
    guard !comments.isEmpty, let stored = tasks.draft(id)?.original else { return 0 }
    let texts = Dictionary(try files.comments(on: stored).map { ($0.id, $0.text.trimmed) }) { first, _ in first }
    return comments.count { comment in texts[comment.id].map { $0 != comment.text.trimmed } ?? false }
  }

  /// What an import makes of a task, with the version that is here already and the number of contested fields.
  private func outcome(of item: ImportedTask, among existing: Set<RecordID>) throws -> (
    task: TaskRecord, known: TaskRecord?, contested: Int
  ) {
    try Interruption.check()
    let known = existing.contains(item.record.id) ? try existingTask(item.record.id) : nil
    var task = item.record
    var contested = 0
    let baseline = item.baseline(for: known)
    if let known {
      task = SecondImport.update(known, from: task, since: baseline, contested: &contested)
      item.correctDates(of: &task, formerly: known)
    } else {
      task.unknown[baseline.key] = baseline.marks(of: task)
    }
    return (task, known, contested)
  }

  /// The ids of the tasks in the store. A damaged file stops an import, which might otherwise give it a twin.
  func existingIDs() throws -> Set<RecordID> {
    var damage: FileProblem?
    let ids = try WorkingFiles(files.location, skip: { damage = damage ?? $0 }).taskIDs()
    if let damage { throw damage }
    return ids
  }

  /// Makes the changes an import's.
  func describe(_ counts: ImportSummary) {
    message = CommitMessage("import \((counts.created + counts.updated).counted("task")) from \(counts.format.title)")
  }
}
