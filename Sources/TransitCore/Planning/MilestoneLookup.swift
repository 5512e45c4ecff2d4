/// The rules for finding a milestone.
extension ProjectDirectory {
  /// Every milestone that a reference fits. It is an error if there is none.
  package func milestones(fitting reference: MilestoneReference) throws(TransitError) -> [Milestone] {
    let project = try reference.project.map(find)?.id
    let isInProject = { (milestone: Milestone) in project == nil || milestone.projectID == project }
    let text = reference.description
    var matches = milestones(withIDStartingWith: text).filter(isInProject)
    if matches.isEmpty && !reference.isID { matches = milestones(named: text).filter(isInProject) }
    guard matches.isEmpty else { return matches }

    let candidates = milestones.filter(isInProject)
    let place = project.map { " in \(name(of: $0).quoted)" } ?? ""
    let suggestion = Suggestion.sentence(for: text, among: candidates.map(\.name))
    let names = candidates.filter { !$0.hasEnded }.prefix(12).map(\.name.quoted).joined(separator: ", ")
    let choices: Message = names.isEmpty ? "\(step: .addMilestone, text)" : "The open milestones are: \(names)."
    throw TransitError(
      .milestoneNotFound, advising: "There is no milestone \(text.quoted)\(place).\(suggestion) \(choices)")
  }

  /// The one milestone that a reference fits. Among several, one in the preferred project wins.
  package func findMilestone(_ reference: MilestoneReference, preferring project: RecordID? = nil) throws(TransitError)
    -> Milestone
  {
    let all = try milestones(fitting: reference)
    let preferred = all.filter { $0.projectID == project }
    let matches = preferred.isEmpty ? all : preferred
    guard matches.count > 1 else { return matches[0] }
    let list = matches.map { "\($0.id.short) in \(name(of: $0.projectID).quoted)" }.joined(separator: ", ")
    let isOneProject = Set(matches.map(\.projectID)).count == 1
    let advice: Message =
      isOneProject ? "Name one by its id, and rename it." : "Name one by its id, or \(step: .nameProject)"
    throw TransitError(
      .ambiguousMilestone,
      advising:
        "\(matches.count) milestones match \(reference.description.quoted): \(list). \(advice)"
    )
  }
}
