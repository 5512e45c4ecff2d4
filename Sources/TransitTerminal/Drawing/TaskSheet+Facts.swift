import TransitAPI
import TransitKit

/// The labelled values at the top of a sheet.
extension TaskSheet {
  func facts(in palette: Palette) -> [(String, Line)] {
    let task = detail.task
    var facts: [(String, Line)] = [
      (
        "Status",
        Line(task.status.rawValue, Theme.style(of: task.status))
          + Line("  since " + task.lastStatusChangeDate.localText, .dim)
      )
    ]
    func add(_ label: String, _ text: String?) { if let text { facts.append((label, Line(text))) } }
    add("Abandoned from", background.abandonedFrom?.rawValue)
    add("Branch", branch)
    facts.append(("Type", palette.hasColor ? Theme.badge(task.type, in: palette) : Line(task.type.rawValue)))
    facts.append(
      ("Project", Line(projects.name(of: task.projectID), Theme.style(of: projects.color(of: task.projectID)))))
    add("Priority", task.priority?.rawValue)
    add("Assignee", task.assignee)
    add(claim?.state == .lapsed ? "Lease ran out" : "Lease until", claim?.expires?.localText)
    if let claim, claim.holder != task.assignee { add("Claimed by", claim.holder) }
    if claim?.isConfirmed == false { add("Claim", "not confirmed") }
    add("Labels", task.labels.joined(separator: ", ").nonEmpty)
    for (field, word) in task.values.unknownWords { add("Unknown \(field.entry.noun)", word) }
    for field in TaskField.undrawn where field.entry.merge != .byLine {
      add(field.title, field.text(task.values[field], naming: \.short))
    }
    for field in task.workflow.fields { add(field.name, task.summary.ownFields[field.name]) }
    facts += planningFacts + relations + codeFacts
    add("Created", task.creationDate.localText)
    add("Ended", task.completionDate?.localText)
    add("Formerly", task.formerNumbers.map(task.workflow.handle).joined(separator: ", ").nonEmpty)
    facts.append(("Id", Line(task.id.description, .dim)))
    return facts
  }

  private static func line(_ other: TaskSummary?, id: RecordID, active: Style = .plain) -> Line {
    guard let other else { return Line("\(id.short) (not on this branch)") }
    return Line("\(other.handle) \(other.name) (\(other.status.rawValue))", other.status.isTerminal ? .dim : active)
  }

  private var planningFacts: [(String, Line)] {
    let task = detail.task
    var facts: [(String, Line)] = []
    if let id = task.milestoneID {
      facts.append(("Milestone", Line(detail.milestone?.name ?? "\(id.short) (not on this branch)")))
    }
    if let id = task.sprintID {
      facts.append(("Sprint", Line(projects.sprint(id)?.name ?? "\(id.short) (not on this branch)")))
    }
    let estimates = [
      task.values[.estimate].amount?.description, detail.totalEstimate.map { "\($0) with its subtasks" },
    ]
    if let text = estimates.compactMap({ $0 }).joined(separator: "; ").nonEmpty {
      facts.append(("Estimate", Line(text)))
    }
    if let day = task.dueDate {
      let mark = task.summary.isOverdue(on: today) ? Line("  ! overdue", Style(.bold, color: .red)) : ""
      facts.append(("Due", Line(day.description) + mark))
    }
    if let day = task.deferDate { facts.append(("Deferred to", Line(day.description))) }
    if let id = task.parentID { facts.append(("Parent", Self.line(detail.parent, id: id))) }
    if let issue = task.issueName {
      facts.append(("Issue", Line(issue) + Line(background.issueURL.map { "  " + $0 } ?? "", .dim)))
    }
    return facts
  }

  private var codeFacts: [(String, Line)] {
    var facts: [(String, Line)] = []
    if let state = detail.verified, let verification = detail.task.verification {
      let style = Theme.mark(state).spans.first?.style ?? .plain
      facts.append(("Verified", Line(state.rawValue, style) + Line("  \(verification.date.localText)", .dim)))
      facts.append(("Verified by", Line(verification.summary)))
    }
    facts += background.pullRequests.map { ("Pull request", Line($0)) }
    if !background.releases.isEmpty { facts.append(("Released in", Line(background.releases.joined(separator: ", ")))) }
    if let revert = background.revert {
      facts.append(
        (
          "Reverted",
          Line(
            "its fix was reverted by \(revert.commit.prefix(7)), on \(revert.date.local.dateText)", Style(color: .red))
        ))
    }
    return facts
  }

  private var relations: [(String, Line)] {
    var facts = detail.blockers.map {
      ($0.status.isTerminal ? "Waited for" : "Waits for", Self.line($0, id: $0.id, active: Style(color: .red)))
    }
    facts += detail.task.blockedBy.filter { detail.named[$0] == nil }.map { ("Blocker", Self.line(nil, id: $0)) }
    facts += detail.blocks.map { ("Blocks", Self.line($0, id: $0.id)) }
    facts += detail.links.map { ($0.kind.title, Self.line($0.task, id: $0.taskID)) }
    return facts + detail.linkedFrom.map { ($0.kind.reverseTitle, Self.line($0.task, id: $0.taskID)) }
  }
}
