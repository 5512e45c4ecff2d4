import TransitCore

/// A record's file as another branch or worktree has changed it.
struct BranchChange {
  let branch: String
  /// The file where the branch left ours; nil if the branch added it.
  let base: [UInt8]?
  let file: StoreFile
}

/// The working files with what other branches have changed laid over them, as a merge of each would leave it.
final class BranchOverlay: TaskSource {
  /// The branch that each overlaid task comes from.
  private(set) var branches: [RecordID: String] = [:]
  private let files: WorkingFiles
  private var tasks: [RecordID: Stored<TaskRecord>] = [:]
  private var newProjects: [RecordID: Stored<Project>] = [:]
  private var newMilestones: [RecordID: Stored<Milestone>] = [:]
  private var newSprints: [RecordID: Stored<Sprint>] = [:]
  private var comments: [RecordID: [TaskComment]] = [:]

  init(_ branchChanges: [BranchChange], over files: WorkingFiles) throws {
    self.files = files
    if branchChanges.count > 8 { try files.checkAllFiles() }
    // A file that is damaged on another branch is that branch's to mend.
    let changes = branchChanges.compactMap { change in
      (try? change.file.record()).map { (change, $0) }
    }
    for (change, record) in changes {
      switch record {
      case .task(let task): try add(task, from: change)
      case .project(let project):
        newProjects[project.id] = newProjects[project.id] ?? Stored(record: project, files: [change.file])
      case .milestone(let milestone):
        newMilestones[milestone.id] = newMilestones[milestone.id] ?? Stored(record: milestone, files: [change.file])
      case .sprint(let sprint):
        newSprints[sprint.id] = newSprints[sprint.id] ?? Stored(record: sprint, files: [change.file])
      case .comment: break
      }
    }
    for case (let change, .comment(let comment)) in changes where change.base == nil {
      guard let task = try task(withID: comment.taskID),
        try !comments(on: task).contains(where: { $0.id == comment.id })
      else { continue }
      comments[comment.taskID, default: []].append(comment)
      branches[comment.taskID] = branches[comment.taskID] ?? change.branch
    }
  }

  private func add(_ theirs: TaskRecord, from change: BranchChange) throws {
    guard let ours = try tasks[theirs.id] ?? files.task(withID: theirs.id) else {
      tasks[theirs.id] = Stored(record: theirs, files: [change.file])
      branches[theirs.id] = change.branch
      return
    }
    let base = change.base.flatMap { try? TaskRecord(file: $0) }.flatMap {
      $0.id == theirs.id ? AnyRecord.task($0) : nil
    }
    guard var merged = try RecordMerge.merge(base: base, ours: .task(ours.record), theirs: .task(theirs)).task else {
      return
    }
    merged.losers = ours.record.losers
    guard merged != ours.record else { return }
    tasks[theirs.id] = Stored(record: merged, files: ours.files)
    if branches[theirs.id] == nil || merged.status != ours.record.status { branches[theirs.id] = change.branch }
  }

  func projects() throws -> [Stored<Project>] {
    let ours = try files.projects()
    return ours + newProjects.values.filter { new in !ours.contains { $0.record.id == new.record.id } }
  }

  func milestones() throws -> [Stored<Milestone>] {
    let ours = try files.milestones()
    return ours + newMilestones.values.filter { new in !ours.contains { $0.record.id == new.record.id } }
  }

  func sprints() throws -> [Stored<Sprint>] {
    let ours = try files.sprints()
    return ours + newSprints.values.filter { new in !ours.contains { $0.record.id == new.record.id } }
  }

  func referrers(to id: RecordID) throws -> [TaskRecord] {
    try files.referrers(to: id).filter { tasks[$0.id] == nil }
      + tasks.values.map(\.record).filter { $0.values.namedTasks.contains(id) }
  }

  func summaries(_ indexFilter: IndexFilter) throws -> [TaskSummary] {
    try files.summaries(indexFilter).filter { tasks[$0.id] == nil }
      + tasks.values.map(\.record).filter(indexFilter.passes).map(\.summary)
  }

  func tasks(fitting reference: TaskReference) throws -> [Stored<TaskRecord>] {
    try files.tasks(fitting: reference).filter { tasks[$0.record.id] == nil }
      + tasks.values.filter { reference.matches($0.record) }
  }

  func comments(on task: Stored<TaskRecord>) throws -> [TaskComment] {
    try files.comments(on: task) + (comments[task.record.id] ?? [])
  }
}
