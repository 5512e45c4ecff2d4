import TransitCore
import TransitEditing
import TransitGit
import TransitMerging
import TransitReading

/// A record with the path that it has in its store: what Transit's own export holds.
package struct ArchivedRecord: Sendable {
  package let path: String
  package let record: AnyRecord

  package init(path: String, record: AnyRecord) {
    self.path = path
    self.record = record
  }

  /// The record in another project; nil if it is a project itself.
  func moved(to project: RecordID) -> ArchivedRecord? {
    switch record {
    case .project: return nil
    case .comment: return self
    case .task(var task):
      task.projectID = project
      return ArchivedRecord(path: path, record: .task(task))
    case .milestone(var milestone):
      milestone.projectID = project
      return ArchivedRecord(path: path, record: .milestone(milestone))
    }
  }
}

extension StoreView {
  /// The projects and milestones, then each task followed by its comments.
  package func archive(_ tasks: [TaskSummary], allProjects: Bool) throws -> [ArchivedRecord] {
    let used = Set(tasks.map(\.projectID) + tasks.compactMap(\.milestoneID))
    let projects = try files.projects().map { ArchivedRecord(path: $0.path, record: .project($0.record)) }
    let milestones = try files.milestones().map { ArchivedRecord(path: $0.path, record: .milestone($0.record)) }
    return try (projects + milestones).filter { allProjects || used.contains($0.record.id) }
      + tasks.compactMap { try files.task(withID: $0.id) }.flatMap { task in
        try [ArchivedRecord(path: task.path, record: .task(task.record))]
          + files.storedComments(on: task).map { ArchivedRecord(path: $0.path, record: .comment($0.record)) }
      }
  }
}

extension ChangeSet {
  /// Adds records exactly as they were. One that is already here takes what has changed since it first arrived.
  func importArchive(_ records: [ArchivedRecord], countingIn counts: inout ImportSummary) throws {
    let existing = try existingIDs()
    var everywhere = LogQuery(from: [], paths: [StorePath.root])
    everywhere.includesAllRefs = true
    let history = WriteHistory(everywhere, in: try context.store.git)
    func updated(_ ours: AnyRecord, at path: String?, from theirs: AnyRecord) throws -> AnyRecord {
      guard ours != theirs, let path else { return ours }
      let base = try history.firstVersion(at: path)
      let merged = try RecordMerge.merge(
        base: base?.id == ours.id ? base : nil, ours: ours, theirs: theirs, history: .favouring(.ours))
      if merged.record != ours { counts.contested += merged.overrides.count }
      return merged.record
    }
    let ofFormat1 = records.compactMap(\.record.task).filter { $0.format == 1 }
    let rules = Promotion.Rules(outside: format > 1 ? try earlierImports(beside: ofFormat1) : [])
    let promotion = try promoting(ofFormat1, by: rules)
    let promoted = Dictionary(promotion.tasks.map { ($0.id, $0) }) { first, _ in first }
    let comments = Dictionary(grouping: records.compactMap(\.record.comment), by: \.taskID)
    for archived in records where Self.isPlain(archived) { importedPaths[archived.record.id] = archived.path }
    var arrivals: [(task: TaskRecord, known: TaskRecord?)] = []
    for archived in records {
      switch archived.record {
      case .project(let project):
        let ours = try projects[project.id].map(AnyRecord.project) ?? archived.record
        put(
          try updated(ours, at: projectDrafts.draft(project.id)?.original?.path, from: archived.record).project
            ?? project)
      case .milestone(let milestone):
        let ours = try projects.milestone(milestone.id).map(AnyRecord.milestone) ?? archived.record
        let path = milestoneDrafts.draft(milestone.id)?.original?.path
        try put(updated(ours, at: path, from: archived.record).milestone ?? milestone)
      case .task(let archivedTask):
        let known = existing.contains(archivedTask.id) ? try existingTask(archivedTask.id) : nil
        var task = try fitted(promoted[archivedTask.id] ?? archivedTask)
        if let ours = known {
          // This store's counter has settled the number.
          task.number = ours.number
          task.formerNumbers = ours.formerNumbers
          task = try updated(.task(ours), at: tasks.draft(task.id)?.original?.path, from: .task(task)).task ?? ours
        }
        arrivals.append((task, known))
      case .comment: break
      }
    }
    counts.looseParents = promotion.parentsLeft
    let cuts = try cycleCuts(in: arrivals.map(\.task))
    for (var task, known) in arrivals {
      for edge in cuts[task.id] ?? [] {
        task.remove(edge)
        task.keepImported(edge.target.description, of: edge.field)
        counts.count(edge)
      }
      task.cutLinksToItself()
      let new = try newComments(among: comments[task.id] ?? [], on: task.id)
      if let known {
        if task == known && new.isEmpty { counts.unchanged += 1 } else { counts.updated += 1 }
      } else {
        counts.created += 1
      }
      try put(task)
      for comment in new { self.comments.put(comment) }
    }
    describe(counts)
  }

  /// Whether a path from an untrusted file is one that Transit could have written itself.
  private static func isPlain(_ archived: ArchivedRecord) -> Bool {
    let path = archived.path.pieces(separatedBy: "/")
    let usual = archived.record.uniquePath.pieces(separatedBy: "/")
    let shared = [.task, .comment].contains(archived.record.kind) ? 3 : 2
    guard path.count == usual.count, path[..<shared] == usual[..<shared], StorePath.kind(of: archived.path) != nil
    else {
      return false
    }
    if let comment = archived.record.comment,
      !archived.path.parentPath.hasSuffix("-\(comment.taskID.short)\(StorePath.commentsSuffix)")
    {
      return false
    }
    return path[shared...].allSatisfy(isPlainName)
  }

  private static func isPlainName(_ name: String) -> Bool {
    name.utf8.count <= 120 && name.utf8.allSatisfy { $0.isASCIIAlphanumeric || $0 == .hyphen || $0 == .period }
  }
}
