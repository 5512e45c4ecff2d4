import TransitCore

/// An issue in a task's terms.
extension ForgeIssue {
  /// - Parameters:
  ///   - kind: The forge.
  ///   - accounts: Whose markers count.
  ///   - ours: The task's values. They decide where the issue can be read in several ways.
  ///   - agreed: What both sides last had, which does likewise.
  func values(on kind: ForgeKind, trusting accounts: Accounts, ours: IssueValues, agreed: IssueValues) -> IssueValues {
    func spelled(_ name: String, as field: IssueField) -> String {
      let known = (ours[field] ?? []) + (agreed[field] ?? [])
      return known.contains(name) ? name : known.first { $0.isSameName(as: name) } ?? name
    }
    let text = marker(trusting: accounts)?.text ?? body
    var values: IssueValues = [:]
    values[.title] = [title.asName ?? "Issue \(number)"]
    values[.body] = text.utf8.count <= Limits.textBytes ? text.comparableLines : nil
    values[.state] = state(on: kind, ours: IssueState(ours[.state]), agreed: IssueState(agreed[.state])).value
    values[.labels] = labels.map(\.name).filter { $0.asName == $0 }.map { spelled($0, as: .labels) }.sortedSet
    values[.assignee] = assignee(preferring: (ours[.assignee] ?? []) + (agreed[.assignee] ?? []))
    values[.milestone] = milestone?.asName.map { [spelled($0, as: .milestone)] } ?? []
    values[.blockedBy] = blockers?.map { String($0) }.sortedSet
    if kind.hasParents { values[.parent] = hasParent ? parent.map { [String($0)] } : [] }
    return values
  }

  /// The mark of the task that it was published for, with the rest of its body.
  func marker(trusting accounts: Accounts) -> (marker: TaskMarker, text: String)? {
    accounts.include(author) ? TaskMarker.find(in: body) : nil
  }

  /// Whether another reading of the issue has the same in a field.
  func isSame(as other: ForgeIssue, in field: IssueField) -> Bool {
    switch field {
    case .title: title == other.title
    case .body: body == other.body
    case .labels: Set(labels.map(\.name)) == Set(other.labels.map(\.name))
    case .assignee: Set(assignees) == Set(other.assignees)
    case .milestone: milestone == other.milestone
    case .parent: parent == other.parent && hasParent == other.hasParent
    case .blockedBy: blockers == other.blockers
    case .state: isOpen == other.isOpen && closeReason == other.closeReason
    }
  }

  private func state(on kind: ForgeKind, ours: IssueState?, agreed: IssueState?) -> IssueState {
    if isOpen { return .open }
    guard kind.hasCloseReasons else { return [ours, agreed].compactMap { $0 }.first { $0 != .open } ?? .completed }
    return closeReason == "not_planned" || closeReason == "duplicate" ? .notPlanned : .completed
  }

  /// A task has one assignee, so it keeps the one that it knows while that one is among the issue's.
  private func assignee(preferring known: [String]) -> [String] {
    let kept = known.first { name in assignees.contains { $0.isSameName(as: name) } }
    return (kept ?? assignees.first?.asName).map { [$0] } ?? []
  }
}
