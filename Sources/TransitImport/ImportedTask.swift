import TransitCore
import TransitEditing
import TransitGit
import TransitReading
import TransitStorage

/// A task as another tracker has it.
struct ImportedTask: Sendable {
  var record: TaskRecord
  var comments: [TaskComment] = []

  /// Where its marks are kept. A trip through Transit's own CSV must not disturb those of the tracker that it came from.
  let marksKey: String

  init(_ record: TaskRecord, isFromTransit: Bool) {
    self.record = record
    marksKey = isFromTransit ? "csvMarks" : "importMarks"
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
  func importTasks(_ imported: [ImportedTask], countingIn counts: inout ImportSummary) throws {
    let existing = try existingIDs()
    for item in imported {
      // The format of a task that is here already decides, so that is read first.
      let known = existing.contains(item.record.id) ? try existingTask(item.record.id) : nil
      var task = try fitted(item.record)
      var comments = item.comments
      if let ours = known {
        task = SourceMarks.update(ours, from: task, key: item.marksKey, contested: &counts.contested)
        comments = try newComments(among: comments, on: task.id)
        if task == ours && comments.isEmpty { counts.unchanged += 1 } else { counts.updated += 1 }
      } else {
        task.unknown[item.marksKey] = SourceMarks.of(task)
        counts.created += 1
      }
      try put(task)
      for comment in comments { self.comments.put(comment) }
    }
    describe(counts)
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
