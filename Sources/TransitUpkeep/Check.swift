import TransitCore
import TransitStorage

/// Validates a store's files. It writes nothing and uses no network.
package struct Check {
  private let inventory: Inventory
  private var report = CheckReport()

  /// - Parameters:
  ///   - location: The store.
  ///   - gate: Also refuses what must not be merged into the base of a pull request.
  package static func run(at location: StoreLocation, gate: PullRequestGate?) throws -> CheckReport {
    var check = Check(inventory: try Inventory(root: location.root))
    check.checkFiles()
    check.checkNumbers()
    check.checkTasks()
    check.checkProjects()
    check.checkComments()
    var report = check.report
    report.errors += try gate?.problems(merging: check.inventory) ?? []
    report.errors.sort(by: Self.precedes)
    report.warnings.sort(by: Self.precedes)
    return report
  }

  private static func precedes(_ a: FileProblem, _ b: FileProblem) -> Bool {
    (a.path, a.line, a.cause) < (b.path, b.line, b.cause)
  }

  private mutating func checkFiles() {
    report.errors += inventory.damage + inventory.entries.flatMap { $0.repeats + Self.breaches(in: $0) }
    for group in inventory.twins {
      let first = group[0].file.path.printable
      report.errors += group.dropFirst().map {
        $0.problem(at: "id", "has the same id as \(first); \(step: .repair) to join them")
      }
    }
  }

  private mutating func checkNumbers() {
    for case (let number?, let group) in Dictionary(grouping: inventory.tasks, by: \.task.number) {
      for (entry, task) in group {
        guard let other = group.first(where: { $0.task.id != task.id })?.entry.file.path else { continue }
        report.errors.append(
          entry.problem(at: "displayId", "T-\(number) is also \(other.printable); \(step: .sync) to repair that"))
      }
    }
  }

  private mutating func checkTasks() {
    let tasks = inventory.tasks
    let taskIDs = Set(tasks.map(\.task.id))
    let projectIDs = Set(inventory.entries.compactMap(\.record.project?.id))
    let cyclic = Self.tasksInCycles(tasks.map(\.task))
    let referring = TaskField.allCases.filter(\.kind.isReference)
    report.taskCount = taskIDs.count
    for (entry, task) in tasks {
      for field in referring {
        let isToTasks = field.kind.target == .task
        for id in task.values[field].ids where !(isToTasks ? taskIDs : projectIDs).contains(id) {
          let problem = entry.problem(at: field.key, "there is no \(isToTasks ? "task" : "project") \(id)")
          if field.entry.presence == .required {
            report.errors.append(problem)
          } else {
            report.warnings.append(problem)
          }
        }
      }
      if task.status.isTerminal, task.completionDate == nil {
        let cause: Message = "\(task.status.rawValue) with no completion date, so it stays on the board"
        report.warnings.append(entry.problem(at: "completionDate", cause))
      }
      if cyclic.contains(task.id) {
        report.warnings.append(entry.problem(at: "blockedBy", "its blockers form a cycle"))
      }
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
    report.commentCount = inventory.entries.count { $0.record.comment != nil }
    for stray in inventory.strayComments {
      let cause: Message =
        stray.taskPath == nil
        ? "there is no task \(stray.comment.taskID)" : "not in its task's folder; \(step: .repair) to move it"
      report.warnings.append(stray.entry.problem(at: "taskId", cause))
    }
  }

  /// Values past a limit. They are still read, so that nothing is lost, but no command would write them.
  private static func breaches(in entry: Inventory.Entry) -> [FileProblem] {
    var problems = entry.record.longTexts.filter { $0.text.utf8.count > Limits.textBytes }.map {
      entry.problem(at: $0.key, "\($0.key.quoted) is larger than the limit of 1 MiB")
    }
    if let name = entry.record.task?.name ?? entry.record.project?.name, (try? Limits.line(name, as: "name")) == nil {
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

extension AnyRecord {
  /// The values that may run to many lines, each with its key in the file.
  fileprivate var longTexts: [(key: String, text: String)] {
    switch self {
    case .project(let project): return [("description", project.description)]
    case .comment(let comment): return [("text", comment.text)]
    case .task(let task):
      return TaskField.allCases.flatMap { field -> [(key: String, text: String)] in
        if case .prose = field.kind { return [(field.key, task.values[field].text ?? "")] }
        return task.values[field].pairs.map { ($0.key, $0.value) }
      }
    }
  }
}
