/// A column of the board.
package struct BoardColumn: Sendable, Hashable {
  /// Its place from the left.
  package let index: Int
  package let title: String
  package let statuses: [TaskStatus]
  /// The most cards that it should hold.
  package let limit: Int?

  /// The status that a card takes when it is moved here.
  package var firstStatus: TaskStatus { statuses[0] }
  package var holdsOnlyEnded: Bool { statuses.allSatisfy(\.isTerminal) }
  package func isOverLimit(among tasks: [TaskSummary]) -> Bool {
    limit.map { limit in tasks.count { $0.status.word.column == index && !$0.status.isTerminal } > limit } ?? false
  }

  package var shortTitle: String { Workflow.columnWording[title]?.short ?? title }

  /// What it says when it is empty.
  package var emptyText: String {
    Workflow.columnWording[title]?.empty
      ?? (holdsOnlyEnded ? "Nothing ended here in the past 48 hours." : "Nothing is here.")
  }

  /// Whether a task is on the board: it is active, ended in the past 48 hours, or ended at an unknown time.
  package static func shows(status: TaskStatus, completionDate: Timestamp?, at now: Timestamp) -> Bool {
    guard status.isTerminal, let completionDate else { return true }
    return completionDate >= now.adding(seconds: -48 * 3600)
  }
}
