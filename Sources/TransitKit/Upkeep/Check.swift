import TransitSystem

/// The result of validating a store's files.
package struct CheckReport: Sendable {
  /// What makes the check fail.
  package var errors: [FileProblem] = []
  /// What is odd, but can come from an ordinary merge and does no harm.
  package var warnings: [FileProblem] = []
  package var taskCount = 0
  package var projectCount = 0
  package var commentCount = 0
}

extension TaskStore {
  /// Validates the files. It writes nothing and uses no network.
  ///
  /// - Parameter base: The revision that a pull request is for, to also refuse what must not be merged into it.
  package func check(against base: String? = nil) throws -> CheckReport {
    try operate { operation in
      let inventory = try Inventory(root: root)
      var report = CheckReport(inventory)
      if let base { report.errors += try operation.problems(merging: inventory, into: base) }
      report.errors.sort { ($0.path, $0.line, $0.cause) < ($1.path, $1.line, $1.cause) }
      report.warnings.sort { ($0.path, $0.line, $0.cause) < ($1.path, $1.line, $1.cause) }
      return report
    }
  }
}

extension CheckReport {
  init(_ inventory: Inventory) {
    let tasks = inventory.tasks
    let projects = inventory.entries.compactMap { entry in entry.record.project.map { (entry: entry, project: $0) } }
    let taskIDs = Set(tasks.map(\.task.id))
    let projectIDs = Set(projects.map(\.project.id))
    taskCount = taskIDs.count
    projectCount = projectIDs.count
    commentCount = inventory.entries.count { $0.record.comment != nil }
    errors = inventory.damage + inventory.entries.flatMap { $0.repeats + Self.breaches(in: $0) }
    for group in inventory.twins {
      errors += group.dropFirst().map {
        $0.problem(at: "id", "has the same id as \(group[0].file.path.printable); \"transit doctor --fix\" joins them")
      }
    }
    for (number, group) in Dictionary(grouping: tasks, by: \.task.number) {
      guard let number else { continue }
      for (entry, task) in group {
        guard let other = group.first(where: { $0.task.id != task.id }) else { continue }
        errors.append(
          entry.problem(
            at: "displayId", "T-\(number) is also \(other.entry.file.path.printable); \"transit sync\" repairs that"))
      }
    }
    for (entry, task) in tasks {
      if !projectIDs.contains(task.projectID) {
        errors.append(entry.problem(at: "projectId", "there is no project \(task.projectID)"))
      }
      for id in task.blockedBy where !taskIDs.contains(id) {
        warnings.append(entry.problem(at: "blockedBy", "there is no task \(id)"))
      }
      if task.status.isTerminal, task.completionDate == nil {
        warnings.append(
          entry.problem(
            at: "completionDate", "\(task.status.rawValue) with no completion date, so it stays on the board"))
      }
    }
    let cyclic = Self.tasksInCycles(tasks.map(\.task))
    warnings += tasks.filter { cyclic.contains($0.task.id) }.map {
      $0.entry.problem(at: "blockedBy", "its blockers form a cycle")
    }
    for (entry, project) in projects
    where projects.contains(where: { $0.project.id < project.id && $0.project.isNamed(project.name) }) {
      warnings.append(entry.problem(at: "name", "another project is also called \(project.name.quoted); rename one"))
    }
    for (entry, comment, taskPath) in inventory.strayComments {
      let cause =
        taskPath == nil
        ? "there is no task \(comment.taskID)" : "not in its task's folder; \"transit doctor --fix\" moves it"
      warnings.append(entry.problem(at: "taskId", cause))
    }
  }

  /// Values past a limit. They are still read, so that nothing is lost, but no command would write them.
  private static func breaches(in entry: Inventory.Entry) -> [FileProblem] {
    let task = entry.record.task
    let project = entry.record.project
    let texts =
      [("description", task?.description ?? project?.description), ("text", entry.record.comment?.text)]
      + (task?.metadata.map { ($0.key, $0.value) } ?? [])
    var problems = texts.filter { $0.1?.utf8.count ?? 0 > Limits.textBytes }.map {
      entry.problem(at: $0.0, "\($0.0.quoted) is larger than the limit of 1 MiB")
    }
    if let name = task?.name ?? project?.name, (try? Limits.line(name, as: "name")) == nil {
      problems.append(entry.problem(at: "name", "the name must be one line of 1 to \(Limits.nameLength) characters"))
    }
    return problems
  }

  /// The tasks that are left when those that wait for nothing, or that nothing waits for, are peeled away.
  private static func tasksInCycles(_ tasks: [TaskRecord]) -> Set<RecordID> {
    var edges = tasks.flatMap { task in task.blockedBy.map { (from: task.id, to: $0) } }
    for _ in 0..<2 {
      let incoming = Dictionary(grouping: edges, by: \.to)
      var outgoing = edges.reduce(into: [RecordID: Int]()) { $0[$1.from, default: 0] += 1 }
      var free = incoming.keys.filter { outgoing[$0] == nil }
      while let id = free.popLast() {
        for edge in incoming[id] ?? [] {
          outgoing[edge.from, default: 1] -= 1
          if outgoing[edge.from] == 0 { free.append(edge.from) }
        }
      }
      edges = edges.filter { outgoing[$0.from] ?? 0 > 0 && outgoing[$0.to] ?? 0 > 0 }.map { (from: $0.to, to: $0.from) }
    }
    return Set(edges.map(\.from))
  }
}
