import TransitCore
import TransitGit

/// Finds what merging the working files into a revision would break: a lost task, a changed id, a number given twice, or a gate.
package struct PullRequestGate {
  private let revision: String
  private let store: StoreRepository
  private let counter: CounterMemory
  private let monitor: Monitor

  package init(into revision: String, of store: StoreRepository, counter: CounterMemory, monitor: Monitor) {
    self.revision = revision
    self.store = store
    self.counter = counter
    self.monitor = monitor
  }

  func problems(merging inventory: Inventory) throws -> [FileProblem] {
    let base = try store.git.existingCommit(named: revision, monitor: monitor)
    let head = try store.git.existingCommit(named: "HEAD", monitor: monitor)
    let fork = try store.git.forkPoint(of: head, from: [base], named: revision)
    let atFork = try CommitFiles(fork, in: store.objects).allTasks()
    let atBase = base == fork ? atFork : try CommitFiles(base, in: store.objects).allTasks()
    return try losses(in: inventory, since: atFork)
      + wrongNumbers(in: inventory, since: atFork.map(\.record), against: atBase.map(\.record))
      + passedGates(in: inventory, since: atFork.map(\.record), from: fork, to: head)
  }

  /// The tasks that were moved on this branch and fall short, unless a forced move, an import or a forge put them there.
  private func passedGates(in inventory: Inventory, since atFork: [TaskRecord], from fork: ObjectID?, to head: ObjectID)
    throws -> [FileProblem]
  {
    let files = WorkingFiles(store.location)
    let view = try StoreView(files, over: files, time: store.surroundings.now())
    view.openCode = { try codeView(at: nil) }
    let before = Dictionary(atFork.map { ($0.id, $0) }) { first, _ in first }
    let forced = Dictionary(
      grouping: inventory.entries.compactMap(\.record.comment).filter { $0.unknown[TaskComment.forcedKey] != nil },
      by: \.taskID)
    return try inventory.tasks.compactMap { entry, task in
      guard !view.workflow.requirements(of: task.status).isEmpty, before[task.id]?.status != task.status,
        !task.wasImported(TaskField.status.stored(task.values[.status]).string ?? "", as: .status),
        !(task.isLinkedToIssue && task.status.isTerminal)
      else { return nil }
      let isForced = forced[task.id]?.contains { note in
        view.workflow.status(stored: note.unknown[TaskComment.forcedKey] ?? .null, category: .null) == task.status
          && before[task.id].map { note.creationDate >= $0.lastStatusChangeDate } ?? true
      }
      guard isForced != true,
        let refusal = task.status.refusal(
          of: task.handle, lacking: try view.unmetRequirements(of: task.status, by: task)),
        try !metGate(task, in: entry.file.path, from: fork, to: head)
      else { return nil }
      return entry.problem(
        at: TaskField.status.key,
        "\(refusal); mend that, or move it back"
      )
    }
  }

  /// Whether a task had all that its status requires in the commit that last moved it there.
  private func metGate(_ task: TaskRecord, in path: String, from fork: ObjectID?, to head: ObjectID) throws -> Bool {
    let objects = try store.objects
    var query = LogQuery(from: [head], paths: [path])
    query.excluded = fork.map { [$0] } ?? []
    query.isStrictlyOrdered = true
    for entry in try store.git.log(query) {
      guard let file = entry.files.first, let moved = try objects.record(at: path, in: file.new)?.task else { continue }
      guard moved.status == task.status else { return false }
      if try file.old.contains(where: { try objects.record(at: path, in: $0)?.task?.status == task.status }) {
        continue
      }
      let view = try StoreView(
        CommitFiles(entry.commit, in: objects), over: WorkingFiles(store.location), time: store.surroundings.now())
      view.openCode = { try codeView(at: entry.commit) }
      return try view.unmetRequirements(of: task.status, by: moved).isEmpty
    }
    return false
  }

  private func codeView(at commit: ObjectID?) throws -> CodeView? {
    try CodeView(of: CodeRepository(of: store), at: commit, in: store.surroundings, monitor: monitor)
  }

  private func losses(in inventory: Inventory, since atFork: [Stored<TaskRecord>]) -> [FileProblem] {
    let ids = Set(inventory.tasks.map(\.task.id))
    let byPath = Dictionary(inventory.tasks.map { ($0.entry.file.path, $0) }) { first, _ in first }
    let damaged = Set(inventory.damage.map(\.path))
    return atFork.filter { !ids.contains($0.record.id) && !damaged.contains($0.path) }.map { old in
      if let (entry, task) = byPath[old.path] {
        return entry.problem(at: "id", "the id changed from \(old.record.id) to \(task.id); an id never changes")
      }
      let handle = old.record.handle
      return FileProblem(
        path: old.path, "\(handle) was deleted; restore the file, and \(step: .abandonTask, handle) instead")
    }
  }

  private func wrongNumbers(in inventory: Inventory, since atFork: [TaskRecord], against atBase: [TaskRecord]) throws
    -> [FileProblem]
  {
    let ids = Set(inventory.tasks.map(\.task.id))
    let forkNumbers = Dictionary(atFork.map { ($0.id, $0.number) }) { first, _ in first }
    let baseOwners = Dictionary(grouping: atBase, by: \.number)
    let granted = try counter.knownNumbers()
    let holders = Dictionary(granted.map { ($0.value, $0.key) }) { min($0, $1) }

    func fault(of task: TaskRecord) -> String? {
      guard let number = task.number, forkNumbers[task.id] != number else { return nil }
      if let owner = baseOwners[number]?.first, owner.id != task.id, !ids.contains(owner.id) {
        return "\(Workflow.current.handle(number)) is \(owner.name.quoted) on \(revision.printable)"
      }
      if let own = granted[task.id] {
        return own == number
          ? nil : "the counter gave this task \(Workflow.current.handle(own)), not \(Workflow.current.handle(number))"
      }
      return holders[number].map { "the counter gave \(Workflow.current.handle(number)) to another task (\($0.short))" }
    }

    return inventory.tasks.compactMap { entry, task in
      fault(of: task).map { entry.problem(at: "displayId", "\($0); \(step: .sync) to repair that") }
    }
  }
}
