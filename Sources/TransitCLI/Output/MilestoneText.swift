import TransitKit
import TransitTerminal

extension ListContext {
  /// The cells of a milestone's row in a table.
  func row(of milestone: Milestone, progress: TaskProgress, estimate: Amount?) -> [Line] {
    [
      Line(milestone.name, .bold), Line(milestone.status.rawValue, milestone.hasEnded ? .dim : .plain),
      Line(projects.name(of: milestone.projectID), Theme.style(of: projects.color(of: milestone.projectID))),
      Theme.bar(progress) + Line(estimate.map { " Σ\($0)" } ?? "", .dim),
      milestone.dueDate.map { Theme.due($0, isOverdue: milestone.isOverdue(on: today)) } ?? "",
    ]
  }
}

extension StoreView {
  func lines(of milestones: [Milestone]) throws -> [Line] {
    let context = try context(of: [], countingSubtasks: false)
    let members = try members(of: milestones)
    return table(
      milestones.map {
        let tasks = members[$0.id] ?? []
        return context.row(of: $0, progress: TaskProgress(of: tasks.map(\.status)), estimate: tasks.estimate)
      })
  }

  /// All about a milestone but its tasks.
  func lines(of detail: MilestoneDetail, width: Int?) -> [Line] {
    let milestone = detail.milestone
    var facts: [(String, Line)] = [
      ("Status", Line(milestone.status.rawValue)), ("Project", Line(projects.name(of: milestone.projectID))),
    ]
    if let day = milestone.dueDate {
      facts.append(
        (
          "Due",
          Line(day.description) + Line(milestone.isOverdue(on: today) ? "  ! overdue" : "", Style(.bold, color: .red))
        ))
    }
    if let estimate = detail.tasks.estimate { facts.append(("Estimate", Line(estimate.description))) }
    facts += [("Progress", Theme.bar(detail.progress)), ("Id", Line(milestone.id.description, .dim))]
    for (field, values) in milestone.losers.shown {
      facts += values.map { ("Superseded " + field, Line($0)) }
    }
    let description = milestone.description?.wrapped(to: width ?? .max).map { Line($0) } ?? []
    return [Line("◆ " + milestone.name, .bold)] + description + [""] + table(facts.map { [Line($0 + ":", .dim), $1] })
      + detail.burnUp.lines
  }
}
