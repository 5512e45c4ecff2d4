import TransitCore

/// Sends the fields of one update, each in a request of its own, so that one refusal holds up no other.
struct FieldWriter {
  let forge: any Forge
  let mirror: Mirror
  let accounts: Accounts
  let issueUpdate: IssueUpdate
  /// The issue as it was a moment ago.
  let issue: ForgeIssue

  /// Returns the reason if the forge would not have the value.
  func write(_ field: IssueField) throws -> String? {
    let wanted = issueUpdate.wanted[field] ?? []
    // A claim names an agent. Sending that would take the issue from a person, and give it to nobody.
    if field == .assignee, let name = wanted.first, try !forge.api.canAssign(name) {
      return "\(name.quoted) is not a login that can be assigned there"
    }
    do {
      try send(wanted, as: field)
      return nil
    } catch let error as ForgeError
      where error.kind == .rejected || (field.needsPushAccess && error.kind != .unanswered)
    {
      return error.reason
    }
  }

  private func send(_ wanted: [String], as field: IssueField) throws {
    let before = issueUpdate.before[field] ?? []
    let added = wanted.filter { !before.contains($0) }
    let removed = before.filter { !wanted.contains($0) }
    switch field {
    case .title:
      try forge.api.edit(issue, ["title": JSON(wanted.first)])
    case .body:
      let text = wanted.joined(separator: "\n")
      try forge.api.edit(issue, ["body": JSON(issue.marker(trusting: accounts)?.marker.appended(to: text) ?? text)])
    case .state:
      try forge.api.edit(issue, request(for: IssueState(wanted) ?? .open))
    case .assignee:
      let others = issue.assignees.filter { login in !(removed + added).contains(where: login.isSameName) }
      try forge.api.edit(issue, ["assignees": JSON(added + others)])
    case .labels:
      for label in issue.labels where removed.contains(where: label.name.isSameName) {
        try forge.remove(label, from: issue)
      }
      if !added.isEmpty { try forge.add(labels: added, to: issue) }
    case .milestone:
      try forge.setMilestone(wanted.first, of: issue)
    case .parent:
      try forge.setParent(issues(wanted).first, of: issue)
    case .blockedBy:
      for blocker in issues(removed) { try forge.setBlocking(false, of: issue, by: blocker) }
      for blocker in issues(added) { try forge.setBlocking(true, of: issue, by: blocker) }
    }
  }

  /// GitHub changes a reason only along with the state, and an issue is never reopened for the sake of one.
  private func request(for state: IssueState) -> JSON {
    guard state != .open else { return ["state": "open"] }
    guard forge.api.kind.hasCloseReasons else { return ["state": "closed"] }
    return ["state": "closed", "state_reason": state == .completed ? "completed" : "not_planned"]
  }

  private func issues(_ numbers: [String]) -> [ForgeIssue] {
    numbers.compactMap { Int($0).flatMap { mirror.issues[$0] } }
  }
}
