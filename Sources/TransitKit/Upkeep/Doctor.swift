import TransitGit
import TransitSystem

/// Something wrong with a clone.
package struct Finding: Sendable, Equatable {
  package let problem: String
  /// What `doctor --fix` does about it, or what the user must do.
  package let remedy: String
  /// Whether `doctor --fix` can mend it.
  package let isFixable: Bool
  package var isFixed = false
}

extension TaskStore {
  /// Looks for what is wrong with the clone, and mends what it can if asked. It never removes another program's lock.
  package func doctor(fixing: Bool) throws -> [Finding] {
    try operate { operation in
      var doctor = Doctor(operation: operation, isFixing: fixing)
      try doctor.examineRepository()
      try doctor.examineFiles()
      try doctor.examineCounter()
      return doctor.findings
    }
  }
}

private struct Doctor {
  let operation: Operation
  let isFixing: Bool
  var findings: [Finding] = []

  mutating func found(_ problem: String, _ remedy: String, fix: (() throws -> Void)? = nil) throws {
    var finding = Finding(problem: problem, remedy: remedy, isFixable: fix != nil)
    if isFixing, let fix {
      try fix()
      finding.isFixed = true
    }
    findings.append(finding)
  }

  mutating func examineRepository() throws {
    let (operation, repository) = (operation, try operation.repository)
    let refs =
      ["HEAD", CounterMemory.lastKnownRef, CounterMemory.localRef]
      + [try operation.objects.currentBranch()].compactMap { $0 }
    let locks = [repository.layout.indexFile + ".lock"] + refs.map(repository.layout.lockFile(of:))
    if try !Waiting.until(patience: .seconds(1), { !locks.contains(where: Files.exists) }) {
      for lock in locks where Files.exists(lock) {
        try found(
          "Another program holds \(lock.printable).", "If no git is running, one has crashed: remove that file.")
      }
    }
    do { _ = try repository.identity() } catch let error as GitError {
      try found("Git does not know who you are.", error.message)
    }
    if let command = operation.options.mergeDriver.map(MergeDriver.command),
      try repository.config[MergeDriver.configKey] != command
    {
      try found("The merge driver is not registered in this clone.", "Register it.") {
        try repository.configure(MergeDriver.configKey, command)
      }
    }
    if let rule = try operation.ignoreRule() { try found("Git ignores Transit's files.", "Remove the rule \(rule).") }
    if try operation.isOutsideSparseCheckout {
      try found("The sparse checkout leaves out .transit.", "Run: git sparse-checkout add .transit")
    }
  }

  mutating func examineFiles() throws {
    let operation = operation
    if !operation.missingFormatFiles().isEmpty {
      try found("\(StorePath.attributes) is missing, so git will not use the merge driver.", "Write it again.") {
        _ = try Writer.run(operation) {
          try $0.apply(operation.missingFormatFiles(), message: CommitMessage("restore .gitattributes"))
        }
      }
    }
    let inventory = try Inventory(root: operation.store.root)
    for problem in inventory.damage { try found("\(problem).", problem.wayOut) }
    let repairs = try Self.repairs(in: inventory)
    if isFixing, !repairs.isEmpty {
      try Writer.run(operation) { writer in
        // Read again under the lock, so that no edit made meanwhile is overwritten.
        let changes = try Self.repairs(in: Inventory(root: operation.store.root)).flatMap(\.changes)
        try writer.apply(changes, message: CommitMessage("repair \(changes.count.counted("file"))"))
      }
    }
    findings += repairs.map { Finding(problem: $0.problem, remedy: $0.remedy, isFixable: true, isFixed: isFixing) }
  }

  private static func repairs(in inventory: Inventory) throws -> [(
    problem: String, remedy: String, changes: [FileChange]
  )] {
    var repairs: [(problem: String, remedy: String, changes: [FileChange])] = []
    var handled: Set<String> = []
    for group in inventory.twins {
      let files = group.map(\.file).sorted { $0.path.precedes($1.path) }
      guard let joined = try AnyRecord.joining(files.compactMap { try $0.record() }) else { continue }
      handled.formUnion(files.map(\.path))
      let changes = try FileChange.storing(joined.record, in: files, orAt: "")
      repairs.append(("\(files.count) files hold \(joined.title).", "Join them into one.", changes))
    }
    for entry in inventory.entries where !entry.repeats.isEmpty && handled.insert(entry.file.path).inserted {
      let changes = try FileChange.storing(entry.record.record, in: [entry.file], orAt: "")
      repairs.append(
        ("\(entry.file.path.printable) has a key twice.", "Keep the last value, and the other as superseded.", changes))
    }
    for case (let entry, let comment, let taskPath?) in inventory.strayComments where !handled.contains(entry.file.path)
    {
      let changes = [
        FileChange(path: entry.file.path, old: entry.file.bytes, new: nil),
        FileChange(path: StorePath.of(comment, taskPath: taskPath, inFull: true), old: nil, new: comment.file),
      ]
      repairs.append(("\(entry.file.path.printable) is not in its task's folder.", "Move it there.", changes))
    }
    return repairs
  }

  mutating func examineCounter() throws {
    let (operation, files) = (operation, WorkingFiles(root: operation.store.root, cacheFolder: nil) { _ in })
    do {
      if try operation.isCounterLost(files: files) {
        try found("Tasks have numbers, but there is no counter here or on the remote.", "Rebuild it from every branch.")
        {
          try operation.rebuildCounter(files: files)
          _ = try operation.settleNumbers()
        }
      }
      let numbers = try files.summaries(Sieve()).compactMap(\.number)
      for number in Dictionary(grouping: numbers, by: { $0 }).filter({ $0.value.count > 1 }).keys.sorted() {
        try found("Several tasks are T-\(number).", "Give each its own number.") { _ = try operation.settleNumbers() }
      }
    } catch let obstacle as NumberingObstacle {
      try found("Tasks cannot be numbered: \(obstacle.reason)", obstacle.wayOut)
    } catch let error as TransportError {
      try found(
        "This clone has no counter, and \(error.description.sentence)",
        "Run \"transit doctor\" again when it can be reached.")
    }
  }
}
