import TransitCore
import TransitGit
import TransitSystem

/// Adds the records of Transit's own JSON exactly as they were. One that is here already takes what is new in the file.
struct ArchiveImport {
  private let changes: ChangeSet
  private let projects: ImportProjects
  private let history: FileVersions
  private var records: [ArchivedRecord] = []

  /// - Parameters:
  ///   - archive: The export's records.
  ///   - changes: Where they go.
  ///   - projects: The store's projects.
  ///   - chosen: The project for every task, if the user named one.
  init(_ archive: [ArchivedRecord], into changes: ChangeSet, projects: ImportProjects, chosen: RecordID?) throws {
    self.changes = changes
    self.projects = projects
    var everywhere = LogQuery(from: [], paths: [StorePath.root])
    everywhere.includesAllRefs = true
    history = FileVersions(everywhere, in: try changes.context.store.git)
    records = try withoutTwins(archive, chosen: chosen)
  }

  /// The records, with the store's own project or milestone in place of any that only shares its name.
  private func withoutTwins(_ archive: [ArchivedRecord], chosen: RecordID?) throws -> [ArchivedRecord] {
    let stored = projects.stored
    var twins: [RecordID: RecordID] = [:]
    for project in archive.compactMap(\.record.project) where stored[project.id] == nil {
      twins[project.id] = try projects.existing(named: project.name)
    }
    func home(_ project: RecordID) -> RecordID { chosen ?? twins[project] ?? project }
    let named = stored.milestones.map { ([$0.projectID.description, $0.name.caseless], $0.id) }
    let milestones = Dictionary(named) { first, _ in first }
    for milestone in archive.compactMap(\.record.milestone) where stored.milestone(milestone.id) == nil {
      twins[milestone.id] = milestones[[home(milestone.projectID).description, milestone.name.caseless]]
    }
    return archive.filter { twins[$0.record.id] == nil }.compactMap { original in
      var archived = original
      switch original.record {
      case .project: return chosen == nil ? archived : nil
      case .comment, .sprint: break
      case .milestone(var milestone):
        milestone.projectID = home(milestone.projectID)
        archived.record = .milestone(milestone)
      case .task(let exported):
        // It was read before the store had the export's workflow.
        var task = (try? exported.replacingValues(with: exported.stored)) ?? exported
        task.projectID = home(task.projectID)
        if let twin = task.milestoneID.flatMap({ twins[$0] }) { task.values[.milestone] = .id(twin) }
        archived.record = .task(task)
      }
      return archived
    }
  }

  func run(among existing: Set<RecordID>, countingIn counts: inout ImportSummary) throws {
    // A project that the export has archived too hides nothing that was in sight.
    let archivedThere = Set(records.compactMap(\.record.project).filter(\.isArchived).map(\.id))
    let newTasks = records.compactMap(\.record.task).filter { !existing.contains($0.id) }
    try projects.refuseArchived(among: Set(newTasks.map(\.projectID)).subtracting(archivedThere).sorted())

    for archived in records where Self.isPlain(archived) { changes.importedPaths[archived.record.id] = archived.path }
    try putProjectsAndMilestones(contested: &counts.contested)
    let everyArrival = try self.arrivals(among: existing, countingIn: &counts)
    let arrivals = everyArrival.filter { $0.known?.isLinkedToIssue != true }
    counts.skipLinkedTasks(everyArrival.count - arrivals.count)
    var differingComments = 0
    let comments = Dictionary(grouping: records.compactMap(\.record.comment), by: \.taskID)
    let cuts = try changes.cycleCuts(in: arrivals.map(\.task))
    for (var task, known) in arrivals {
      try Interruption.check()
      for edge in cuts[task.id] ?? [] {
        task.remove(edge)
        task.keepImported(edge.target.description, of: edge.field)
        counts.count(edge)
      }
      task.cutLinksToItself()
      let new = try changes.newComments(among: comments[task.id] ?? [], on: task.id)
      differingComments += try changes.countDiffering(comments[task.id] ?? [], on: task.id)
      if let known {
        if task == known && new.isEmpty { counts.unchanged += 1 } else { counts.updated += 1 }
      } else {
        counts.created += 1
      }
      try changes.put(task)
      for comment in new { changes.comments.put(comment) }
    }
    counts.noteDifferingComments(differingComments)
    changes.describe(counts)
  }

  private func putProjectsAndMilestones(contested: inout Int) throws {
    for archived in records where [.project, .milestone, .sprint].contains(archived.record.kind) {
      let id = archived.record.id
      var record = archived.record
      if let ours = projects.stored.record(id), ours != record {
        let path =
          changes.projectDrafts.draft(id)?.original?.path ?? changes.milestoneDrafts.draft(id)?.original?.path
          ?? changes.sprintDrafts.draft(id)?.original?.path
        let versions = try path.map(history.records(at:))?.filter { $0.id == id } ?? []
        let base = ([ours] + versions).first { $0.exportMarks == archived.marks } ?? versions.last
        let merged = try ours.taking(changesOf: record, since: base)
        if merged != ours { contested += merged.overrides(since: [ours, record]).count }
        record = merged
      }
      if let project = record.project { changes.put(project) }
      if let milestone = record.milestone { changes.put(milestone) }
      if let sprint = record.sprint { changes.put(sprint) }
    }
  }

  /// Each task as it is to be stored, with the version that is here already.
  private func arrivals(among existing: Set<RecordID>, countingIn counts: inout ImportSummary) throws -> [(
    task: TaskRecord, known: TaskRecord?
  )] {
    let ofFormat1 = records.compactMap(\.record.task).filter(\.wasReadInFormat1)
    let rules = PlanReader.Rules(outside: try changes.earlierImports(beside: ofFormat1))
    let promotion = try Promotion(ofFormat1, projects: changes.projects, rules: rules)
    for milestone in promotion.reading.newMilestones { changes.put(milestone) }
    counts.looseParents = promotion.reading.parentsLeft
    let promoted = Dictionary(promotion.tasks.map { ($0.id, $0) }) { first, _ in first }
    return try records.compactMap { archived in
      try Interruption.check()
      guard let exported = archived.record.task else { return nil }
      let known = existing.contains(exported.id) ? try changes.existingTask(exported.id) : nil
      let theirs = promoted[exported.id] ?? exported
      guard let known else { return (theirs, nil) }
      guard !known.isLinkedToIssue else { return (known, known) }
      return (try updated(known, from: theirs, exported: archived.marks ?? "", contested: &counts.contested), known)
    }
  }

  private func updated(_ ours: TaskRecord, from theirs: TaskRecord, exported: String, contested: inout Int) throws
    -> TaskRecord
  {
    let areValuesSame = ours.values == theirs.values
    guard !areValuesSame || ours.unknown != theirs.unknown else { return ours }
    let path = changes.tasks.draft(ours.id)?.original?.path
    let versions = try path.map(history.records(at:))?.compactMap(\.task).filter { $0.id == ours.id } ?? []
    let original = ([ours] + versions).first { SourceMarks.of($0).string == exported }
    let noted = ours.unknown[Baseline.ownKey]?.string
    let isSameExport = Baseline.mark(ofExport: exported).map(SourceMarks.parse(noted).contains) ?? true
    // If the export is of a version that this store has had, nothing older counts.
    let first = versions.last.flatMap { SourceMarks.of($0).string }
    let last = original == nil || (isSameExport && noted != nil) ? noted ?? first : nil
    let baseline = Baseline(key: Baseline.ownKey, last: last, exported: exported)
    var task = SecondImport.update(ours, from: theirs, since: baseline, contested: &contested)
    if task.status != ours.status, task.status.isTerminal, let ended = theirs.completionDate {
      task.completionDate = ended
    }

    // One that an earlier version had has been removed here.
    let added = Set(theirs.values[.attachments].texts).subtracting(versions.flatMap { $0.values[.attachments].texts })
    task.values[.attachments] = FieldValue(added.union(task.values[.attachments].texts))
    guard let base = original ?? versions.last else { return task }
    for (key, value) in theirs.unknown where key != Baseline.ownKey && ours.unknown[key] == base.unknown[key] {
      task.unknown[key] = value
    }
    return task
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
