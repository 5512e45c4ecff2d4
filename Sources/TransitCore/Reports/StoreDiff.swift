/// What changed between two versions of a store, worked out from the files alone.
public struct StoreDiff: Sendable, Hashable {
  /// All that happened to one task.
  public struct TaskChange: Sendable, Hashable, Identifiable {
    /// The task as it is afterwards, or as it was if it was removed.
    public let task: TaskRecord
    /// Nil if only its comments changed.
    package let change: RecordChange?
    package var comments: [RecordChange] = []

    /// The task's id.
    public var id: RecordID { task.id }
    /// The task beforehand; nil if it was added.
    public var before: TaskRecord? { change == nil ? task : change?.old?.task }
    /// The task afterwards; nil if its file was removed.
    public var after: TaskRecord? { change == nil ? task : change?.new?.task }
    /// The fields whose values differ, as the task's file names them. A metadata key is `metadata.KEY`.
    public var changedFields: [String] { change?.fields.map(\.field.name) ?? [] }
    /// The comments that were added, and the new versions of those that were edited.
    public var addedComments: [TaskComment] { comments.compactMap { $0.new?.comment } }
    /// The comments that were removed, and the old versions of those that were edited.
    public var removedComments: [TaskComment] { comments.compactMap { $0.old?.comment } }
  }

  /// What happened to one project.
  public struct ProjectChange: Sendable, Hashable, Identifiable {
    /// The project's id.
    public let id: RecordID
    /// The project beforehand; nil if it was added.
    public let before: Project?
    /// The project afterwards; nil if its file was removed.
    public let after: Project?
  }

  /// What happened to one milestone.
  public struct MilestoneChange: Sendable, Hashable, Identifiable {
    /// The milestone's id.
    public let id: RecordID
    /// The milestone beforehand; nil if it was added.
    public let before: Milestone?
    /// The milestone afterwards; nil if its file was removed.
    public let after: Milestone?
  }

  /// A task that code commits name.
  public struct Mention: Sendable, Hashable, Identifiable {
    /// The task as it is now.
    public let task: TaskRecord
    /// Whether one of the commits says that it closes the task.
    public let closes: Bool
    /// The commits, newest first.
    public let commits: [HistoryEntry]

    /// The task's id.
    public var id: RecordID { task.id }

    package init(_ task: TaskRecord, closes: Bool, commits: [HistoryEntry]) {
      self.task = task
      self.closes = closes
      self.commits = commits
    }
  }

  /// Where the store is not beside the code: the tasks that the range's commits mention, by number.
  public package(set) var mentions: [Mention] = []
  /// The tasks that changed, by number.
  public private(set) var tasks: [TaskChange] = []
  /// For those of its tasks that have a verification.
  package var verified: [RecordID: Verification.State] = [:]
  private var projectChanges: [RecordChange] = []
  private var milestoneChanges: [RecordChange] = []
  private var sprintChanges: [RecordChange] = []
  let workflow = Workflow.current
  /// The names of the projects and milestones, and the handles of the tasks that the changes refer to.
  package private(set) var names: [RecordID: String] = [:]

  /// The projects that changed.
  public var projects: [ProjectChange] {
    projectChanges.map { ProjectChange(id: $0.latest.id, before: $0.old?.project, after: $0.new?.project) }
  }

  /// The milestones that changed.
  public var milestones: [MilestoneChange] {
    milestoneChanges.map { MilestoneChange(id: $0.latest.id, before: $0.old?.milestone, after: $0.new?.milestone) }
  }

  /// The changes to projects, milestones and sprints.
  package var otherChanges: [RecordChange] { projectChanges + milestoneChanges + sprintChanges }

  /// The names of the views that an undo took back.
  package var changedViews: [String] = []
  /// The lines of the workflow's file that changed.
  package private(set) var workflowChange: Happening?

  /// Whether nothing changed.
  public var isEmpty: Bool { tasks.isEmpty && otherChanges.isEmpty && mentions.isEmpty && workflowChange == nil }

  /// Finds a record that the changes refer to but do not hold.
  package typealias Context = (RecordID, StorePath.Kind) throws -> AnyRecord?

  /// No file stands for the default workflow.
  package mutating func noteWorkflow(from old: [UInt8]?, to new: [UInt8]?) {
    guard old != new else { return }
    let sides = [old, new].map {
      String(bytes: $0 ?? WorkflowDefinition.standard.file).lines.map { $0.removingSuffix(",") ?? $0 }.filter {
        !$0.isEmpty
      }
    }
    workflowChange = .text(label: "workflow", lines: Self.unified(sides[0], sides[1]))
  }

  package init(_ changes: [RecordChange], context: Context) throws {
    projectChanges = changes.filter { $0.latest.project != nil }
    sprintChanges = changes.filter { $0.latest.sprint != nil }
    milestoneChanges = changes.filter { $0.latest.milestone != nil }
    tasks = changes.compactMap { change in change.latest.task.map { TaskChange(task: $0, change: change) } }
    try attachComments(among: changes, context: context)
    tasks.removeAll { $0.comments.isEmpty && $0.change?.fields.isEmpty != false }
    tasks.sort { ($0.task.number ?? .max, $0.task.creationDate) < ($1.task.number ?? .max, $1.task.creationDate) }
    try nameReferences(in: changes, context: context)
  }

  private mutating func attachComments(among changes: [RecordChange], context: Context) throws {
    var positions = Dictionary(tasks.enumerated().map { ($1.task.id, $0) }) { first, _ in first }
    for stored in changes {
      let versions = [stored.old, stored.new].map { $0?.comment?.isDeleted == true ? nil : $0 }
      guard let id = stored.latest.comment?.taskID, let change = RecordChange(old: versions[0], new: versions[1]) else {
        continue
      }
      if positions[id] == nil, let task = try context(id, .task)?.task {
        positions[id] = tasks.count
        tasks.append(TaskChange(task: task, change: nil))
      }
      if let position = positions[id] { tasks[position].comments.append(change) }
    }
  }

  private mutating func nameReferences(in changes: [RecordChange], context: Context) throws {
    for change in changes { names[change.latest.id] = change.latest.referenceName }
    let projects = milestoneChanges.compactMap { $0.latest.milestone?.projectID }
    for id in projects where names[id] == nil {
      names[id] = try context(id, .project)?.referenceName ?? id.short
    }
    let versions = changes.flatMap { [$0.old?.task, $0.new?.task] }.compactMap { $0 }
    for field in TaskField.allCases {
      guard let kind = field.kind.target else { continue }
      for id in versions.flatMap({ $0.values[field].ids }) where names[id] == nil {
        names[id] = try context(id, kind)?.referenceName ?? id.short
      }
    }
  }
}
