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
  package let projects: ProjectDirectory

  package init(
    since: Timestamp, until: Timestamp, projects: ProjectDirectory, tasks: [TaskSummary],
    durations: [RecordID: [TaskStatus: Int]]
  ) {
    self.since = since
    self.until = until
    self.projects = projects
    self.tasks = tasks
    self.durations = durations
  }
}
