/// A task with its comments, and the tasks that it has to do with. Each list includes ended tasks, and is by number.
public struct TaskDetail: Sendable, Hashable, Identifiable {
  /// A link, seen from one of its ends.
  public struct Link: Sendable, Hashable {
    /// What it says of the task that holds it.
    public let kind: TaskLink.Kind
    /// The task at the other end.
    public let taskID: RecordID
    /// That task; nil if it is not on this branch.
    public let task: TaskSummary?
  }

  /// The task.
  public let task: TaskRecord
  /// Its comments and those of the tasks that were abandoned as its duplicates, oldest first.
  public let comments: [TaskComment]
  /// Its milestone, if it has one that exists.
  public let milestone: Milestone?
  /// Its file, relative to the root of the store.
  public let path: String
  /// What its verification says of the code as it is now; nil if it has none.
  public package(set) var verified: Verification.State?
  /// The tasks that its fields name.
  package let named: [RecordID: TaskSummary]
  /// The tasks whose fields name it, by number.
  private let referrers: [TaskRecord]
  /// What it waits for in place of abandoned blockers, and what waits for it in place of one.
  package var standIns: [TaskSummary] = []
  package var waitingOnStandIn: [TaskSummary] = []
  /// The duplicates whose comments it shows.
  package var duplicates: [RecordID: TaskSummary] = [:]
  /// The sum of its estimate and those of all the tasks below it; nil if none of those has one.
  package var totalEstimate: Amount?

  package init(
    task: TaskRecord, comments: [TaskComment], milestone: Milestone?, named: [TaskSummary], referrers: [TaskRecord],
    path: String
  ) {
    self.task = task
    self.comments = comments.filter { !$0.isDeleted }.sorted { ($0.creationDate, $0.id) < ($1.creationDate, $1.id) }
    self.milestone = milestone
    self.named = Dictionary(named.map { ($0.id, $0) }) { first, _ in first }
    self.referrers = referrers.sorted {
      ($0.number ?? .max, $0.creationDate, $0.id) < ($1.number ?? .max, $1.creationDate, $1.id)
    }
    self.path = path
  }

  /// The task's id.
  public var id: RecordID { task.id }
  /// The comments that were left on this very task.
  package var ownComments: [TaskComment] { comments.filter { $0.taskID == id } }

  /// The duplicate that one of its comments was left on; nil for one of its own.
  public func origin(of comment: TaskComment) -> TaskSummary? { duplicates[comment.taskID] }

  /// Its parent, if it has one that exists.
  public var parent: TaskSummary? { task.parentID.flatMap { named[$0] } }
  /// The tasks whose parent it is.
  public var subtasks: [TaskSummary] { referrers.filter { $0.parentID == id }.map(\.summary) }
  /// How many of its subtasks are done.
  public var progress: TaskProgress { TaskProgress(of: referrers.filter { $0.parentID == id }.map(\.status)) }
  /// The blockers that exist, and the tasks that an abandoned one duplicates or is superseded by.
  public var blockers: [TaskSummary] { TaskOrder.number.sorted(task.blockedBy.compactMap { named[$0] } + standIns) }
  /// The tasks that have it as a blocker.
  public var blocks: [TaskSummary] {
    TaskOrder.number.sorted(referrers.filter { $0.blockedBy.contains(id) }.map(\.summary) + waitingOnStandIn)
  }
  /// Whether it is active, and waits for an active task.
  public var isBlocked: Bool { !task.status.isTerminal && blockers.contains { !$0.status.isTerminal } }

  /// Its links to other tasks, by kind.
  public var links: [Link] {
    let links = task.links.map { Link(kind: $0.kind, taskID: $0.taskID, task: named[$0.taskID]) }
    return links.sorted {
      ($0.kind.rawValue, $0.task?.number ?? .max, $0.taskID) < ($1.kind.rawValue, $1.task?.number ?? .max, $1.taskID)
    }
  }

  /// Other tasks' links to it.
  public var linkedFrom: [Link] {
    referrers.flatMap { other in
      other.links.filter { $0.taskID == id }.map { Link(kind: $0.kind, taskID: other.id, task: other.summary) }
    }
  }
}
