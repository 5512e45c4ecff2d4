/// What was finished between two commits.
public struct Changelog: Sendable, Hashable {
  /// The revision that it starts after; nil for the beginning.
  public let start: String?
  /// The revision that it ends with; nil for the present.
  public let end: String?
  /// The tasks that were done by the end, and not at the start, by number.
  public let tasks: [TaskSummary]

  package init(start: String?, end: String?, tasks: [TaskSummary]) {
    self.start = start
    self.end = end
    self.tasks = tasks
  }
}
