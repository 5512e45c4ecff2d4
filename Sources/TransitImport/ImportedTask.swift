import TransitCore
import TransitEditing
import TransitGit
import TransitReading
import TransitStorage

/// A task as another tracker has it.
struct ImportedTask: Sendable {
  var record: TaskRecord
  var comments: [TaskComment] = []
  /// What the source called each blocker.
  var blockerNames: [RecordID: String] = [:]
  /// The metadata that became its parent.
  var parentMetadata: [String: String] = [:]

  /// Where its marks are kept. A trip through Transit's own CSV must not disturb those of the tracker that it came from.
  let marksKey: String

  init(_ record: TaskRecord, isFromTransit: Bool) {
    self.record = record
    marksKey = isFromTransit ? "csvMarks" : "importMarks"
  }

  /// Takes out a blocker or the parent, and keeps what the source called it as metadata.
  mutating func cut(_ edge: Dependencies.Edge) {
    record.remove(edge)
    if edge.field == .parent, !parentMetadata.isEmpty {
      record.metadata.merge(parentMetadata) { $1 }
    } else {
      let name = edge.field == .blockedBy ? blockerNames[edge.target] : nil
      record.keepImported(name ?? edge.target.description, of: edge.field)
    }
  }
}

extension ChangeSet {
  /// The project with a name, created if need be with the id that any other clone would give it.
  func importProject(named name: String, from source: String) throws -> RecordID {
    let id = try RecordID(derivedFrom: ["project", name.trimmed.lowercased()])
    do {
      return try projects.find(.named(name)).id
    } catch let error as TransitError where error.code == .projectNotFound {
      // It may be here under a new name.
      return try projects[id]?.id
        ?? addProject(name, description: "Imported from \(source).", id: id).id
    }
  }

  /// Adds tasks with their own statuses and dates, and updates those that an earlier import added.
  func importTasks(_ imported: [ImportedTask], among existing: Set<RecordID>, countingIn counts: inout ImportSummary)
    throws
  {
    let outcomes = try imported.map { try outcome(of: $0, among: existing) }
    let cuts = try cycleCuts(in: outcomes.map(\.task))
    for (position, var item) in imported.enumerated() {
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
        comments = try newComments(among: comments, on: ours.id)
        if outcome.task == ours && comments.isEmpty { counts.unchanged += 1 } else { counts.updated += 1 }
      } else {
        counts.created += 1
      }
      counts.contested += outcome.contested
      try put(outcome.task)
      for comment in comments { self.comments.put(comment) }
    }
    describe(counts)
  }

  /// What an import makes of a task, with the version that is here already and the number of contested fields.
  private func outcome(of item: ImportedTask, among existing: Set<RecordID>) throws -> (
    task: TaskRecord, known: TaskRecord?, contested: Int
  ) {
    // The format of a task that is here already decides, so that is read first.
    let known = existing.contains(item.record.id) ? try existingTask(item.record.id) : nil
    var task = try fitted(item.record)
    var contested = 0
    if let known {
      task = SourceMarks.update(known, from: task, key: item.marksKey, contested: &contested)
    } else {
      task.unknown[item.marksKey] = SourceMarks.of(task)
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

  func describe(_ counts: ImportSummary) {
    message = CommitMessage("import \((counts.created + counts.updated).counted("task")) from \(counts.format.title)")
  }
}
