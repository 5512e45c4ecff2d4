import TransitCore

/// Sends the fields of one update, each in a request of its own, so that one refusal holds up no other.
struct FieldWriter {
  let reader: MirrorReader
  let accounts: Accounts
  let issueUpdate: IssueUpdate
  /// The issue as it was a moment ago.
  let issue: ForgeIssue

  private var forge: any Forge { reader.api.forge }
  private var mirror: Mirror { reader.mirror }

  /// Returns the reason if the forge would not have the value.
  func write(_ field: IssueField) throws -> String? {
    let wanted = issueUpdate.wanted[field] ?? []
    // A claim names an agent. Sending that would take the issue from a person, and give it to nobody.
    if field == .assignee, let name = wanted.first, try !forge.api.canAssign(name) {
      return "\(name.quoted) is not a login that can be assigned there"
    }
    let before = issueUpdate.before[field] ?? []
    var refusals: [String] = []
    /// One item that is refused holds up no other.
    @discardableResult
    func attempt(_ request: () throws -> Void) throws -> Bool {
      do { try request() } catch let error as ForgeError
        where error.kind == .rejected || (field.needsPushAccess && error.kind != .unanswered)
      {
        refusals.append(error.reason)
        return false
      }
      return true
    }
    let (added, removed) = (wanted.filter { !before.contains($0) }, before.filter { !wanted.contains($0) })
    switch field {
    case .title:
      try attempt { try forge.api.edit(issue, ["title": JSON(wanted.first)]) }
    case .body:
      let text = wanted.joined(separator: "\n")
      try attempt {
        try forge.api.edit(
          issue, forge.request(forText: issue.marker(trusting: accounts)?.marker.appended(to: text) ?? text))
      }
    case .state:
      try attempt { try forge.api.edit(issue, forge.request(for: IssueState(wanted) ?? .open)) }
    case .assignee:
      try attempt { try forge.assign(added, inPlaceOf: removed, to: issue) }
    case .labels:
      try sendLabels(adding: added, removing: removed, by: attempt)
    case .milestone:
      // One that belongs to a group or an organisation cannot be renamed from here, and then the issue moves.
      if try issueUpdate.renamesMilestone && attempt(renameMilestone)
        && mirror.issues[issue.number]?.milestone == wanted.first
      {
        break
      }
      try attempt { try forge.setMilestone(wanted.first, of: issue) }
    case .parent:
      try attempt { try forge.setParent(issues(wanted).first, of: issue) }
    case .blockedBy:
      for blocker in issues(removed) { try attempt { try forge.setBlocking(false, of: issue, by: blocker) } }
      for blocker in issues(added) { try attempt { try forge.setBlocking(true, of: issue, by: blocker) } }
    }
    return refusals.sortedSet.joined(separator: "; ").nonEmpty
  }

  private func sendLabels(
    adding wanted: [String], removing unwanted: [String], by attempt: (() throws -> Void) throws -> Bool
  ) throws {
    var added = wanted
    for label in issue.labels {
      guard let old = unwanted.first(where: label.name.isSameName) else { continue }
      if let new = issueUpdate.renamedLabels[old], !mirror.catalog.hasLabel(new),
        try attempt({ try forge.rename(label, to: new) })
      {
        added.removeAll { $0 == new }
        try reader.readCatalog()
      } else {
        _ = try attempt { try forge.remove(label, from: issue) }
      }
    }
    guard !added.isEmpty, try !attempt({ try forge.add(labels: added, to: issue) }), added.count > 1 else { return }
    for label in added { _ = try attempt { try forge.add(labels: [label], to: issue) } }
  }

  private func renameMilestone() throws {
    guard let old = issue.milestone, let new = issueUpdate.wanted[.milestone]?.first, !mirror.catalog.hasMilestone(new)
    else { return }
    try forge.api.rename(milestone: old, to: new)
    try reader.readCatalog()
  }

  private func issues(_ numbers: [String]) -> [ForgeIssue] {
    numbers.compactMap { Int($0).flatMap { mirror.issues[$0] } }
  }
}
