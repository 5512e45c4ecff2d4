/// The five columns of the board, and what they show.
package enum BoardColumn: Int, CaseIterable, Sendable {
  case idea, planning, spec, inProgress, ended

  package init(_ status: TaskStatus) {
    self =
      switch status {
      case .idea: .idea
      case .planning: .planning
      case .spec, .readyForImplementation: .spec
      case .inProgress, .readyForReview: .inProgress
      case .done, .abandoned: .ended
      }
  }

  package var title: String { ["Idea", "Planning", "Spec", "In Progress", "Done / Abandoned"][rawValue] }
  package var shortTitle: String { ["Idea", "Plan", "Spec", "Active", "Done"][rawValue] }

  package var statuses: [TaskStatus] { TaskStatus.allCases.filter { BoardColumn($0) == self } }

  /// The status that a card takes when it is moved here: never a handoff, and never abandoned.
  package var firstStatus: TaskStatus { [.idea, .planning, .spec, .inProgress, .done][rawValue] }

  /// Whether a task is on the board: it is active, ended in the past 48 hours, or ended at an unknown time.
  package static func shows(status: TaskStatus, completionDate: Timestamp?, at now: Timestamp) -> Bool {
    guard status.isTerminal, let completionDate else { return true }
    return completionDate >= now.adding(seconds: -48 * 3600)
  }
}
