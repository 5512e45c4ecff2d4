/// The metadata that a claim writes on its task. It outlasts the claim, and tells a claimed task from an assigned one.
package enum ClaimMark {
  package static let branch = "git.branch"
  /// Stands in where HEAD is detached.
  package static let commit = "git.commit"
  package static let keys = [branch, commit]
  /// All that a claim writes.
  package static let fields =
    [TaskField.status, .assignee].map { StoredField.key($0.key) } + keys.map(StoredField.metadata)
}

extension TaskRecord {
  package var hasClaimMark: Bool { ClaimMark.keys.contains { metadata[$0] != nil } }

  /// Whether its status is one that follows a claim.
  package var isUnderWay: Bool { status == .inProgress || status == .readyForReview || status.isTerminal }

  /// Takes out what a claim wrote, but for the status.
  package mutating func unassign() {
    values[.assignee] = .empty
    for key in ClaimMark.keys { metadata[key] = nil }
    for field in ClaimMark.fields where field != .key(TaskField.status.key) { losers[field.name] = nil }
  }
}
