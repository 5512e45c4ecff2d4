/// What the rows and cards of some tasks show beyond their own fields.
package struct ListContext: Sendable, Hashable {
  package var projects = ProjectDirectory([])
  package var workflow = Workflow.current
  package var today = CalendarDay(ordinal: 0)
  /// The branch that a task comes from, where that is not the current one.
  package var branches: [RecordID: String] = [:]
  /// The active tasks that each blocked task waits for, by number.
  package var waiting: [RecordID: [TaskSummary]] = [:]
  /// How far the subtasks of each parent have got.
  package var subtaskProgress: [RecordID: TaskProgress] = [:]

  /// The tasks that wait for a person by their claims, whatever their files say.
  package var awaitingByClaims: Set<RecordID> = []

  /// For the tasks that have a verification.
  package var verified: [RecordID: Verification.State] = [:]

  package init() {}

  package func awaitsPerson(_ task: TaskSummary) -> Bool {
    (task.openQuestion != nil || awaitingByClaims.contains(task.id)) && !task.status.isTerminal
  }
}
