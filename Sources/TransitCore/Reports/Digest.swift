/// How the work stands, for a stand-up. A task is in each list that fits it.
package struct Digest: Sendable {
  package let since: Timestamp
  package let until: Timestamp
  package var finished: [TaskSummary] = []
  package var started: [TaskSummary] = []
  package var blocked: [TaskSummary] = []
  /// For a person's answer, or for a review.
  package var waiting: [TaskSummary] = []
  /// Those that are under way and have not changed in the period, each with when it last did, the longest first.
  package var still: [(task: TaskSummary, since: Timestamp)] = []
  package var context = ListContext()

  package init(since: Timestamp, until: Timestamp) { (self.since, self.until) = (since, until) }
}
