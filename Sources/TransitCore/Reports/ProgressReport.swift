/// What ended in a period, and how long it took.
public struct ProgressReport: Sendable, Hashable {
  /// The start of the period.
  public let since: Timestamp
  /// Its end, which is when the report was made.
  public let until: Timestamp
  /// The tasks that were done or abandoned, earliest first.
  public let tasks: [TaskSummary]
  /// The seconds that each task spent in each active status.
  public let durations: [RecordID: [TaskStatus: Int]]
  /// How all the tasks of the period have got on.
  public let burnUp: BurnUp
  /// The milestones that are open, or had a task end in the period.
  public let milestones: [MilestoneDetail]
  package let context: ListContext

  package var projects: ProjectDirectory { context.projects }

  package init(
    since: Timestamp, until: Timestamp, context: ListContext, burnUp: BurnUp, milestones: [MilestoneDetail],
    tasks: [TaskSummary],
    durations: [RecordID: [TaskStatus: Int]]
  ) {
    self.since = since
    self.until = until
    self.context = context
    self.burnUp = burnUp
    self.milestones = milestones
    self.tasks = tasks
    self.durations = durations
  }
}
