/// The tasks on the board: the active ones, and those that ended in the past 48 hours.
public struct TaskBoard: Sendable, Hashable {
  /// One column.
  public struct Column: Sendable, Hashable, Identifiable {
    /// The status that a card takes when it is moved here.
    public let id: TaskStatus
    /// Its heading.
    public let title: String
    /// The statuses that it shows.
    public let statuses: [TaskStatus]
    /// The most cards that it should hold.
    public let limit: Int?
    /// Its cards, from the top.
    public let tasks: [TaskSummary]
  }

  /// Every card, in board order.
  public package(set) var tasks: [TaskSummary] = []
  /// How many tasks of each project ended too long ago to be shown.
  public package(set) var olderCounts: [RecordID: Int] = [:]
  package var context = ListContext()

  package init() {}

  /// The active tasks that each blocked task waits for, by number.
  public var waiting: [RecordID: [TaskSummary]] { context.waiting }
  /// The branch that a task comes from, where that is not the current one.
  public var branches: [RecordID: String] { context.branches }
  /// How far the subtasks of each parent have got.
  public var subtaskProgress: [RecordID: TaskProgress] { context.subtaskProgress }
  /// The local day at which the board was read.
  public var today: CalendarDay { context.today }
  package var projects: ProjectDirectory { context.projects }

  /// The columns, from the left.
  public var columns: [Column] {
    let groups = Dictionary(grouping: tasks, by: \.status.word.column)
    return workflow.columns.map { column in
      Column(
        id: column.firstStatus, title: column.title, statuses: column.statuses, limit: column.limit,
        tasks: groups[column.index] ?? [])
    }
  }

  /// The workflow that gives the columns.
  public var workflow: Workflow { context.workflow }

  /// The project of a card; nil if its file is missing.
  public func project(of task: TaskSummary) -> Project? { projects[task.projectID] }

  /// The milestone of a card, if it has one.
  public func milestone(of task: TaskSummary) -> Milestone? { projects.milestone(task.milestoneID) }
}
