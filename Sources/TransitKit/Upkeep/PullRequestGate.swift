import TransitGit

extension Operation {
  /// What merging the working files into a revision would break: a lost task, a changed id, or a number given twice.
  func problems(merging inventory: Inventory, into revision: String) throws -> [FileProblem] {
    let base = try commit(named: revision)
    let fork = try forkPoint(of: commit(named: "HEAD"), from: [base], named: revision)
    let tasks = inventory.tasks
    let byID = Dictionary(tasks.map { ($0.task.id, $0) }) { first, _ in first }
    let byPath = Dictionary(tasks.map { ($0.entry.file.path, $0) }) { first, _ in first }
    let damaged = Set(inventory.damage.map(\.path))
    var problems: [FileProblem] = []

    let atFork = try CommitFiles(fork, of: self, skip: { _ in }).allTasks()
    for old in atFork where byID[old.record.id] == nil && !damaged.contains(old.path) {
      if let (entry, task) = byPath[old.path] {
        problems.append(
          entry.problem(at: "id", "the id changed from \(old.record.id) to \(task.id); an id never changes"))
      } else {
        let handle = old.record.handle
        problems.append(
          FileProblem(path: old.path, "\(handle) was deleted; restore the file, and run \"transit abandon \(handle)\""))
      }
    }

    let forkNumbers = Dictionary(atFork.map { ($0.record.id, $0.record.number) }) { first, _ in first }
    let atBase = base == fork ? atFork : try CommitFiles(base, of: self, skip: { _ in }).allTasks()
    let owners = Dictionary(atBase.compactMap { old in old.record.number.map { ($0, old.record) } }) { first, _ in first
    }
    let memory = CounterMemory(operation: self)
    var claims: [RecordID: Int] = [:]
    for var counter in try memory.counters(remote: memory.authority()).sorted(by: { $0.next < $1.next }) {
      claims.merge(try counter.claims()) { $1 }
    }
    let claimants = Dictionary(claims.map { ($0.value, $0.key) }) { min($0, $1) }
    for (entry, task) in tasks where forkNumbers[task.id] != task.number {
      guard let number = task.number else { continue }
      let cause: String
      if let owner = owners[number], owner.id != task.id, byID[owner.id] == nil {
        cause = "T-\(number) is \(owner.name.quoted) on \(revision.printable)"
      } else if let claim = claims[task.id], claim != number {
        cause = "the counter gave this task T-\(claim), not T-\(number)"
      } else if claims[task.id] == nil, let claimant = claimants[number] {
        cause = "the counter gave T-\(number) to another task (\(claimant.short))"
      } else {
        continue
      }
      problems.append(entry.problem(at: "displayId", cause + "; \"transit sync\" repairs that"))
    }
    return problems
  }
}
