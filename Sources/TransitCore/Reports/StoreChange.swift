/// What has changed in a store's files since it was last looked at.
public struct StoreChange: Sendable, Hashable {
  /// The tasks that are new, or whose file or comments were written, as they are now, by number.
  public package(set) var tasks: [TaskSummary] = []
  /// The tasks that are gone, as after a switch to another branch.
  public package(set) var removedTasks: Set<RecordID> = []
  /// The projects that are new or changed.
  public package(set) var projects: [Project] = []
  /// The projects that are gone.
  public package(set) var removedProjects: Set<RecordID> = []
  /// The milestones that are new or changed.
  public package(set) var milestones: [Milestone] = []
  /// The milestones that are gone.
  public package(set) var removedMilestones: Set<RecordID> = []

  package init() {}
}
