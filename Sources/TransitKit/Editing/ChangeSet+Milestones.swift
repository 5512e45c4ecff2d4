import TransitCore

/// The rules for adding, changing and choosing milestones.
extension ChangeSet {
  package func addMilestone(
    _ name: String, in project: ProjectReference?, details: MilestoneEdit, workingIn folder: String? = nil
  ) throws -> Milestone {
    let projectID = try openProject(project ?? defaultProject(workingIn: folder)).id
    let id = try projects.freeID(from: Milestone.derivedID(for: name, in: projectID), for: .milestone)
    addedByName.insert(id)
    var edit = details
    edit.name = name
    return try save(Milestone(id: id, projectID: projectID, name: "", creationDate: newDate()), edit)
  }

  @discardableResult
  package func editMilestone(_ reference: MilestoneReference, _ edit: MilestoneEdit) throws -> Milestone {
    return try save(projects.findMilestone(reference), edit)
  }

  /// A milestone that a task can lead to.
  func milestone(_ reference: MilestoneReference, for task: TaskRecord) throws -> Milestone {
    let directory = try projects
    let milestone = try directory.findMilestone(reference, preferring: task.projectID)
    guard milestone.projectID == task.projectID else {
      throw TransitError.invalid(
        "The milestone \(milestone.name.quoted) is in \(directory.name(of: milestone.projectID).quoted), and the task is in "
          + "\(directory.name(of: task.projectID).quoted). Change the task's project too, or name a milestone of its own."
      )
    }
    if milestone.id != task.milestoneID { noteJoining(milestone) }
    return milestone
  }

  /// Starts a new subtask in its parent's milestone, unless its details name one or none.
  func inheritMilestone(of parent: TaskRecord, in task: inout TaskRecord, details: TaskEdit) throws {
    guard parent.projectID == task.projectID, !details.fields.contains(.milestone) else { return }
    task.values[.milestone] = parent.values[.milestone]
    if let milestone = try projects.milestone(task.milestoneID) { noteJoining(milestone) }
  }

  private func noteJoining(_ milestone: Milestone) {
    guard milestone.hasEnded else { return }
    remarks.append("The milestone \(milestone.name.quoted) is already \(milestone.status.rawValue).")
  }

  /// The project of a new task that names none: that of its milestone, if only one fits, or else the default.
  func impliedProject(of milestone: MilestoneReference?, workingIn folder: String?) throws -> ProjectReference {
    let fitting = try milestone.map { try projects.milestones(fitting: $0) } ?? []
    return fitting.count == 1 ? .id(fitting[0].projectID) : try defaultProject(workingIn: folder)
  }

  /// Takes a task that has changed its project out of the old project's milestone.
  func leaveForeignMilestone(_ task: inout TaskRecord) throws {
    guard let milestone = try projects.milestone(task.milestoneID), milestone.projectID != task.projectID else {
      return
    }
    task.values[.milestone] = .empty
    task.losers[TaskField.milestone.key] = nil
    guard tasks[task.id] != nil else { return }
    remarks.append("\(task.handle) left the milestone \(milestone.name.quoted), which belongs to its former project.")
  }

  private func save(_ old: Milestone, _ edit: MilestoneEdit) throws -> Milestone {
    var milestone = old
    try edit.apply(to: &milestone)
    let namesakes = try projects.milestones(named: milestone.name)
    if !old.isNamed(milestone.name), let twin = namesakes.first(where: { $0.projectID == old.projectID }) {
      let project = try projects.name(of: old.projectID)
      throw TransitError.invalid("\(project.quoted) already has a milestone \(twin.name.quoted). Choose another name.")
    }
    if milestone.name != old.name { try tieViews(to: .milestone, named: old.name) }
    put(milestone)
    return milestone
  }
}
