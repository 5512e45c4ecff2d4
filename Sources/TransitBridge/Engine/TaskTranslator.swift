import TransitCore
import TransitKit

/// Reads a task in an issue's terms, and writes an issue's values to a task.
struct TaskTranslator {
  let changes: ChangeSet
  let pairing: Pairing

  /// A parent or a blocker without an issue is left out, so nothing is said of it on the forge.
  func values(of task: TaskRecord) throws -> IssueValues {
    var values: IssueValues = [:]
    values[.title] = task.name.asName.map { [$0] }
    values[.body] = (task.description ?? "").comparableLines
    values[.labels] = task.labels
    values[.assignee] = task.assignee.map { [$0] } ?? []
    values[.blockedBy] = numbers(of: task.blockedBy)
    if task.values[.status].unknownWord == nil { values[.state] = IssueState(task.status).value }
    values[.parent] = numbers(of: task.values[.parent].ids)
    values[.milestone] =
      task.milestoneID == nil ? [] : try changes.projects.milestone(task.milestoneID).map { [$0.name] }
    return values
  }

  /// An issue's values without the issues that have no task here, which are left alone on the forge.
  func withinReach(_ values: IssueValues) -> IssueValues {
    var values = values
    values[.blockedBy] = values[.blockedBy]?.filter { !tasks(of: [$0]).isEmpty }
    if let parent = values[.parent], tasks(of: parent).count < parent.count { values[.parent] = nil }
    return values
  }

  /// The state that an import left, as far as the task or the issue still has it.
  func importedValues(of task: TaskRecord, from issue: ForgeIssue, ours: IssueValues, theirs: IssueValues)
    -> IssueValues
  {
    var values: IssueValues = [:]
    for field in [IssueField.title, .body, .assignee] {
      let candidates = [ours[field], theirs[field]].compactMap { $0 }
      values[field] = candidates.first { task.wasImported($0.joined(separator: "\n"), as: field.taskField) }
    }
    // An import keeps the space at the end of a body.
    if task.wasImported(issue.body.replacing("\r\n", with: "\n"), as: .description) { values[.body] = theirs[.body] }
    if task.wasImported(task.description, as: .description) { values[.body] = ours[.body] }
    values[.labels] =
      ((ours[.labels] ?? []) + (theirs[.labels] ?? [])).filter { task.wasImported($0, as: .labels) }.sortedSet
    let status = (task.workflow.statuses + TaskStatus.allCases).first { task.wasImported($0.rawValue, as: .status) }
    values[.state] = status.map { IssueState($0).value }
    if let id = task.milestoneID, task.wasImported(id.description, as: .milestone) {
      values[.milestone] = ours[.milestone]
    }
    for field in [IssueField.parent, .blockedBy] {
      let named = tasks(of: (ours[field] ?? []) + (theirs[field] ?? []))
      values[field] = numbers(of: named.filter { task.wasImported($0.description, as: field.taskField) })
    }
    return values
  }

  /// Gives a field a value. It throws if that would close a cycle.
  func set(_ field: IssueField, to value: [String], in task: inout TaskRecord) throws {
    var edited = task
    switch field {
    case .title, .body, .assignee:
      edited.values[field.taskField] = FieldValue(value.joined(separator: "\n"))
    case .labels:
      edited.values[.labels] = FieldValue(value)
    case .state:
      edited.move(to: (IssueState(value) ?? .open).status, at: changes.now)
    case .milestone:
      edited.values[.milestone] = try value.first.map { .id(try milestone(named: $0, in: task.projectID)) } ?? .empty
    case .parent:
      edited.values[.parent] = tasks(of: value).first.map(FieldValue.id) ?? .empty
    case .blockedBy:
      let unbridged = task.blockedBy.filter { pairing.issues[$0] == nil }
      edited.values[.blockedBy] = FieldValue(unbridged + tasks(of: value))
    }
    try changes.refuseCycles(in: edited, since: task)
    task = edited
  }

  private func numbers(of tasks: [RecordID]) -> [String] {
    tasks.compactMap { pairing.issues[$0] }.map { String($0.number) }.sortedSet
  }

  private func tasks(of numbers: [String]) -> [RecordID] {
    numbers.compactMap { Int($0).flatMap { pairing.tasks[$0] } }
  }

  /// The project's milestone of a name, created if need be as an import or any other clone would create it.
  private func milestone(named name: String, in projectID: RecordID) throws -> RecordID {
    let directory = try changes.projects
    if let known = directory.milestones.first(where: { $0.projectID == projectID && $0.isNamed(name) }) {
      return known.id
    }
    let id = try directory.freeID(from: Milestone.derivedID(for: name, in: projectID), for: .milestone)
    let date = directory[projectID]?.creationDate ?? changes.now
    changes.put(Milestone(id: id, projectID: projectID, name: name, creationDate: date))
    return id
  }
}
