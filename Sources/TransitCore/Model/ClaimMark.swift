/// The metadata that a claim writes on its task. It outlasts the claim, and tells a claimed task from an assigned one.
package enum ClaimMark {
  package static let branch = "git.branch"
  /// Stands in where HEAD is detached.
  package static let commit = "git.commit"
  /// The repository of that branch or commit, where it is not the store's own.
  package static let repository = "git.repo"
  package static let keys = [branch, commit, repository]
  /// All that a claim writes.
  package static let fields =
    [TaskField.status, .assignee].map { StoredField.key($0.key) } + keys.map(StoredField.metadata)
}

extension TaskRecord {
  package var hasClaimMark: Bool { metadata[ClaimMark.branch] != nil || metadata[ClaimMark.commit] != nil }

  /// Whether its status is one that follows a claim.
  package var isUnderWay: Bool { status.category != .backlog && status.category != .ready }

  /// Takes out what a claim wrote, but for the status.
  package mutating func unassign() {
    values[.assignee] = .empty
    for key in ClaimMark.keys { metadata[key] = nil }
    for field in ClaimMark.fields where field != .key(TaskField.status.key) { losers[field.name] = nil }
  }
}
