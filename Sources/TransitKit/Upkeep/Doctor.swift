import TransitCore
import TransitGit
import TransitSystem

/// Looks for what is wrong with a clone, and mends what it can if asked. It never removes another program's lock.
final class Doctor {
  private let transactor: Transactor
  private var isFixing: Bool
  private var findings: [DoctorFinding] = []

  init(_ transactor: Transactor, fixing: Bool) {
    self.transactor = transactor
    isFixing = fixing
  }

  private var writer: Writer { transactor.writer }
  private var store: StoreRepository { writer.store }

  func run() throws -> [DoctorFinding] {
    try writer.refuseIfNested()
    if let first = try unwritableFolders().first {
      try found(
        "\(first.printable) cannot be written to, so no change can be committed here.",
        "In a sandbox, changes wait in \(StorePath.outbox) for the next command outside. Otherwise give yourself leave to write there, or work in a clone of your own."
      )
      isFixing = false
    }
    try examineLocks()
    try examineSetUp()
    try examineFiles()
    try examineCounter()
    return findings
  }

  private func found(_ problem: Message, _ treatment: Message, fix: (() throws -> Void)? = nil) throws {
    if isFixing { try fix?() }
    findings.append(DoctorFinding(problem, treatment, isFixable: fix != nil, isFixed: isFixing && fix != nil))
  }

  private func unwritableFolders() throws -> [String] {
    let layout = try store.location.host ?? store.git.layout
    let inGit = ["objects", "refs", "refs/heads", "transit"].map { layout.commonDirectory + "/" + $0 }
    let folders = [layout.gitDirectory, layout.commonDirectory] + inGit + [store.location.absolute(StorePath.root)]
    return folders.filter { Files.exists($0) && access($0, W_OK) != 0 }
  }

  private func examineLocks() throws {
    let layout = try store.git.layout
    let branch = try store.objects.currentBranch().map { [$0] } ?? []
    let locks = [layout.indexFile + ".lock"] + (["HEAD"] + CounterMemory.refs + branch).map(layout.lockFile(of:))
    if try Waiting.until(patience: .seconds(1), { !locks.contains(where: Files.exists) }) { return }
    for lock in locks where Files.exists(lock) {
      try found("Another program holds \(lock.printable).", "If no git is running, one has crashed: remove that file.")
    }
  }

  private func examineSetUp() throws {
    let repository = try store.git
    do {
      _ = try repository.identity()
    } catch let error as GitError {
      try found("Git does not know who you are.", Message(error.message))
    }
    if let driver = writer.mergeDriver, try !driver.isRegistered(in: repository) {
      try found("The merge driver is not registered in this clone.", "Register it.") {
        try driver.register(in: repository)
      }
    }
    guard store.kind.followsCode else { return }
    if let rule = try repository.ruleIgnoringStore() {
      try found("Git ignores Transit's files.", "Remove the rule \(rule).")
    }
    if try repository.isOutsideSparseCone(StorePath.root) {
      try found("The sparse checkout leaves out .transit.", "\(git: "sparse-checkout", "add", StorePath.root)")
    }
  }

  private func examineFiles() throws {
    let location = store.location
    if !location.missingFormatFiles().isEmpty {
      try found("\(StorePath.attributes) is missing, so git will not use the merge driver.", "Write it again.") {
        [writer] in
        _ = try writer.withFiles {
          try $0.apply(location.missingFormatFiles(), message: CommitMessage("restore .gitattributes"))
        }
      }
    }
    let inventory = try Inventory(location)
    for problem in inventory.damage {
      try found("\(problem.placed(under: location.boardRoot)).", problem.wayOut(under: location.boardRoot))
    }
    let repairs = try Repair.all(in: inventory)
    if isFixing, !repairs.isEmpty {
      try writer.withFiles { files in
        // Read again under the lock, so that no edit made meanwhile is overwritten.
        let changes = try Repair.all(in: Inventory(location)).flatMap(\.changes)
        try files.apply(changes, message: CommitMessage("repair \(changes.count.counted("file"))"))
      }
    }
    findings += repairs.map { DoctorFinding($0.problem, $0.treatment, isFixable: true, isFixed: isFixing) }
    let current = isFixing && !repairs.isEmpty ? try Inventory(location) : inventory
    for problem in Check.wrongValues(in: current) {
      try found("\(problem.placed(under: location.boardRoot)).", "Change the value in that file.")
    }
  }

  private func examineCounter() throws {
    let files = WorkingFiles(store.location, caching: .none)
    let transactor = transactor
    do {
      if try transactor.allocator.isCounterLost(files: files) {
        try found("Tasks have numbers, but there is no counter here or on the remote.", "Rebuild it from every branch.")
        {
          try transactor.allocator.rebuildCounter(files: files)
          _ = try transactor.settleNumbers()
        }
      }
      let holders = Dictionary(grouping: try files.summaries(.all).compactMap(\.number)) { $0 }
      for number in holders.filter({ $0.value.count > 1 }).keys.sorted() {
        try found("Several tasks are \(Workflow.current.handle(number)).", "Give each its own number.") {
          _ = try transactor.settleNumbers()
        }
      }
    } catch let obstacle as NumberingObstacle {
      try found("Tasks cannot be numbered: \(obstacle.reason)", obstacle.wayOut)
    } catch let error as TransportError {
      try found(
        "This clone has no counter, and \(error.description.sentence)",
        "\(step: .diagnose) again when it can be reached.")
    }
  }
}
