import TransitCore

/// Validates a store's files. It writes nothing and uses no network.
package struct Check {
  private let inventory: Inventory
  private var report = CheckReport()

  /// - Parameters:
  ///   - location: The store.
  ///   - gate: Also refuses what must not be merged into the base of a pull request.
  package static func run(at location: StoreLocation, gate: PullRequestGate?) throws -> CheckReport {
    let workflow = Workflow.current
    // With a mistake there, every status and type would seem to be wrong.
    guard workflow.problems.isEmpty else {
      var report = CheckReport()
      report.errors = workflow.problems
      return report
    }
    var check = Check(inventory: try Inventory(location))
    check.report.warnings = workflow.definition.superseded.map {
      FileProblem(
        path: StorePath.workflow, "this lost a merge: \($0.printable); to accept or restore it, \(step: .editWorkflow)")
    }
    check.checkFiles()
    check.checkNumbers()
    check.checkValues()
    try check.checkPromotions()
    check.checkProjects()
    check.checkComments()
    try check.checkAttachments(at: location)
    var report = check.report
    _ = try WorkingFiles(location).viewEntries { report.errors.append($0) }
    report.errors += try gate?.problems(merging: check.inventory) ?? []
    report.errors.sort(by: Self.precedes)
    report.warnings.sort(by: Self.precedes)
    return report
  }

  /// The errors in files that can be read, which only a person can mend.
  static func wrongValues(in inventory: Inventory) -> [FileProblem] {
    guard Workflow.current.problems.isEmpty else { return Workflow.current.problems }
    var check = Check(inventory: inventory)
    check.checkValues()
    return check.report.errors.sorted(by: precedes)
  }

  private static func precedes(_ a: FileProblem, _ b: FileProblem) -> Bool {
    (a.path, a.line, a.cause) < (b.path, b.line, b.cause)
  }

  private mutating func checkFiles() {
    report.errors += inventory.damage + inventory.entries.flatMap(\.repeats)
    for group in inventory.twins {
      let first = group[0].file.path.printable
      report.errors += group.dropFirst().map {
        $0.problem(at: "id", "has the same id as \(first); \(step: .repair) to join them")
      }
    }
  }

  private mutating func checkValues() {
    report.errors += inventory.entries.flatMap(Self.breaches)
    checkTasks()
    checkReferences()
    checkMilestones()
  }

  /// A file that is still in format 1 has a warning of its own.
  private mutating func checkPromotions() throws {
    guard inventory.format > 1 else { return }
    let tasks = inventory.tasks
    let old = inventory.idsInFormat1
    let promotion = try Promotion(stored: tasks.map(\.task), upgraded: old, projects: inventory.projects)
    let pending = promotion.changed.sorted().map { tasks[$0] }.filter { !old.contains($0.task.id) }
    guard let first = pending.first else { return }
    let count = pending.count == 1 ? "this task has" : "this task and \((pending.count - 1).counted("other")) have"
    report.warnings.append(
      first.entry.problem(
        at: "metadata", "\(count) an imported parent, milestone or due date that is not yet a field; \(step: .upgrade)")
    )
  }

  private mutating func checkNumbers() {
    for case (let number?, let group) in Dictionary(grouping: inventory.tasks, by: \.task.number) {
      for (entry, task) in group {
        guard let other = group.first(where: { $0.task.id != task.id })?.entry.file.path else { continue }
        report.errors.append(
          entry.problem(
            at: "displayId",
            "\(Workflow.current.handle(number)) is also \(other.printable); \(step: .sync) to repair that"))
      }
    }
  }

  private mutating func checkTasks() {
    report.taskCount = Set(inventory.tasks.map(\.task.id)).count
    for (entry, task) in inventory.tasks {
      if task.status.isTerminal, task.completionDate == nil {
        let cause: Message = "\(task.status.rawValue) with no completion date, so it stays on the board"
        report.warnings.append(entry.problem(at: "completionDate", cause))
      }
      for (field, word) in task.values.unknownWords {
        let words = field.words?.joined(separator: ", ") ?? ""
        report.errors.append(
          entry.problem(at: field.key, "\(field.key.quoted) is \(word.quoted); expected one of: \(words)"))
      }
      for field in task.workflow.fields {
        guard let value = task.metadata[field.name], field.place(of: value) == nil else { continue }
        let expected =
          field.kind == .choice
          ? "one of: " + field.choices.joined(separator: ", ")
          : field.kind == .text ? "one line" : "a " + field.kind.rawValue
        report.errors.append(
          entry.problem(at: field.name, "\(field.name.quoted) is \(value.quoted); expected \(expected)"))
      }
      if entry.hasMisplacedKeys {
        let cause: Message = "the planning keys come after the id, where edits conflict on a forge; \(step: .repair)"
        report.warnings.append(entry.problem(at: "id", cause))
      }
      for field in entry.misfits {
        let cause: Message =
          "\(field.key.quoted) cannot be read, so its value shows as the metadata \(TaskRecord.keptPrefix + field.key)"
        report.errors.append(entry.problem(at: field.key, cause))
      }
    }
    let old = inventory.tasks.filter { inventory.format > 1 && $0.entry.isInFormat1 && $0.entry.misfits.isEmpty }
    if let first = old.first {
      let count = old.count == 1 ? "this file is" : "this file and \((old.count - 1).counted("other")) are"
      report.warnings.append(FileProblem(path: first.entry.file.path, "\(count) still in format 1; \(step: .upgrade)"))
    }
  }

  private mutating func checkReferences() {
    for loose in inventory.looseReferences {
      let cause: Message = "there is no \(loose.noun) \(loose.target)"
      guard loose.field.entry.presence != .required else {
        report.errors.append(loose.entry.problem(at: loose.field.key, cause))
        continue
      }
      report.warnings.append(
        loose.entry.problem(at: loose.field.key, loose.isMendable ? "\(cause); \(step: .repair)" : cause))
    }
    for (entry, milestone) in inventory.foreignMilestones {
      let cause: Message = "the milestone \(milestone.name.quoted) belongs to another project; \(step: .repair)"
      report.warnings.append(entry.problem(at: TaskField.milestone.key, cause))
    }
    for cycle in inventory.cycles {
      report.warnings.append(
        cycle.entry.problem(at: cycle.cut.field.key, "in a cycle (\(cycle.path)); \(step: .repair)"))
    }
  }

  private mutating func checkMilestones() {
    let milestones = inventory.entries.compactMap(\.record.milestone)
    let projects = Set(inventory.entries.compactMap { $0.record.project?.id })
    for entry in inventory.entries {
      guard let milestone = entry.record.milestone else { continue }
      if !projects.contains(milestone.projectID) {
        report.errors.append(entry.problem(at: "projectId", "there is no project \(milestone.projectID)"))
      }
      if !Milestone.Status.allCases.contains(milestone.status) {
        let words = Milestone.Status.words.joined(separator: ", ")
        report.errors.append(
          entry.problem(at: "status", "\"status\" is \(milestone.status.rawValue.quoted); expected one of: \(words)"))
      }
      let siblings = milestones.filter { $0.id < milestone.id && $0.projectID == milestone.projectID }
      guard siblings.contains(where: { $0.isNamed(milestone.name) }) else { continue }
      report.warnings.append(
        entry.problem(
          at: "name", "another milestone of its project is also called \(milestone.name.quoted); rename one"))
    }
  }

  private mutating func checkProjects() {
    let projects = inventory.entries.compactMap(\.record.project)
    report.projectCount = Set(projects.map(\.id)).count
    for entry in inventory.entries {
      guard let project = entry.record.project else { continue }
      guard projects.contains(where: { $0.id < project.id && $0.isNamed(project.name) }) else { continue }
      report.warnings.append(
        entry.problem(at: "name", "another project is also called \(project.name.quoted); rename one"))
    }
  }

  private mutating func checkComments() {
    report.commentCount = inventory.entries.count { $0.record.comment?.isDeleted == false }
    for stray in inventory.strayComments {
      let cause: Message =
        stray.taskPath == nil
        ? "there is no task \(stray.comment.taskID)" : "not in its task's folder; \(step: .repair) to move it"
      report.warnings.append(stray.entry.problem(at: "taskId", cause))
    }
  }

  private mutating func checkAttachments(at location: StoreLocation) throws {
    var isWhole: [String: Bool] = [:]
    for (entry, task) in inventory.tasks {
      for attachment in task.attachments {
        isWhole[attachment.hash] =
          try isWhole[attachment.hash]
          ?? ((try? StoreFile(attachment.path, under: location.root))?.bytes.contentHash == attachment.hash)
        guard isWhole[attachment.hash] == false else { continue }
        let cause: Message =
          "the content of \(attachment.name.quoted) is missing or changed; attach it again, or remove it"
        report.errors.append(entry.problem(at: TaskField.attachments.key, cause))
      }
    }
  }

  /// Values past a limit. They are still read, so that nothing is lost, but no command would write them.
  private static func breaches(in entry: Inventory.Entry) -> [FileProblem] {
    var problems = entry.record.longTexts.filter { $0.text.utf8.count > Limits.textBytes }.map {
      entry.problem(at: $0.key, "\($0.key.quoted) is larger than the limit of 1 MiB")
    }
    if let name = entry.record.task?.name ?? entry.record.referenceName, (try? Limits.line(name, as: "name")) == nil {
      problems.append(entry.problem(at: "name", "the name must be one line of 1 to \(Limits.nameLength) characters"))
    }
    return problems
  }
}

extension AnyRecord {
  /// The values that may run to many lines, each with its key in the file.
  fileprivate var longTexts: [(key: String, text: String)] {
    switch self {
    case .project(let project): return [("description", project.description)]
    case .milestone(let milestone): return [("description", milestone.description ?? "")]
    case .sprint: return []
    case .comment(let comment): return [("text", comment.text)]
    case .task(let task):
      return TaskField.allCases.flatMap { field -> [(key: String, text: String)] in
        if case .prose = field.kind { return [(field.key, task.values[field].text ?? "")] }
        return task.values[field].pairs.map { ($0.key, $0.value) }
      }
    }
  }
}
