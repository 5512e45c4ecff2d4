import TransitCore
import TransitGit
import TransitSystem

/// Turns change sets into commits, with numbers for their new tasks.
package struct Transactor {
  /// What a closure returned, and the changes that it made, in which new tasks have their numbers.
  package struct Outcome<Value> {
    package let value: Value
    package let changes: ChangeSet
  }

  package let context: ChangeSet.Context
  package let writer: Writer
  package let allocator: Allocator

  package init(_ context: ChangeSet.Context, writer: Writer, allocator: Allocator) {
    self.context = context
    self.writer = writer
    self.allocator = allocator
  }

  private var store: StoreRepository { context.store }
  private var random: () -> UInt64 { store.surroundings.random }
  var monitor: Monitor { writer.monitor }

  /// Runs `body` under the write lock, and saves its changes.
  ///
  /// Claims are won and new tasks are numbered with no lock held, because that can take a push. For claims, and if the
  /// store changes meanwhile, `body` runs again.
  @discardableResult
  package func run<Value>(committing: Bool? = nil, _ body: (ChangeSet) throws -> Value) throws -> Outcome<Value> {
    let ids = IDSupply(random: random)
    var isStrict = false
    do {
      return try followed(write(committing: committing) { try draft(body, ids: ids, noting: &isStrict) })
    } catch is Claiming.BookNeeded {
      let claiming = try winClaims(strictly: isStrict, ids: ids, body)
      do {
        return try followed(write(committing: committing) { try draft(body, ids: ids, claiming: claiming) })
      } catch {
        try? Cancellation.ignoring { try giveBack(claiming) }
        throw error
      }
    }
  }

  func write<Value>(committing: Bool?, drafting draft: () throws -> Outcome<Value>) throws -> Outcome<Value> {
    var head: ObjectID?
    var newTasks: [TaskRecord] = []
    let first = try writer.withFiles(committing: committing) { files in
      let outcome = try draft()
      newTasks = outcome.changes.newTasks
      if newTasks.isEmpty { try save(outcome.changes, to: files) } else { head = try store.objects.resolve("HEAD") }
      return outcome
    }
    guard !newTasks.isEmpty else { return first }

    var numbers: [RecordID: Int] = [:]
    var obstacle: NumberingObstacle?
    do {
      numbers = try allocator.numbers(for: newTasks, joining: first.changes.files)
    } catch let error as NumberingObstacle {
      obstacle = error
    }
    try monitor.checkpoint("numbered")

    let last = try writer.withFiles(committing: committing) { files in
      let isCurrent = try store.objects.resolve("HEAD") == head && first.changes.isCurrent
      let outcome = isCurrent ? first : try draft()
      let added = Set(outcome.changes.tasks.added.map(\.id))
      try outcome.changes.assign(numbers.filter { added.contains($0.key) })
      try save(outcome.changes, to: files)
      return outcome
    }
    if let obstacle {
      monitor.warn("Saved without a number: \(obstacle.reason) \(obstacle.wayOut)")
    } else {
      afterwards { try context.claimExchange.settleIfNeeded(tidying: false) }
    }
    return last
  }

  /// Runs `body` and throws its changes away. It takes no lock and asks for no number.
  package func rehearse<Value>(_ body: (ChangeSet) throws -> Value) throws -> Value {
    let outcome = try draft(
      body, ids: IDSupply(random: random), claiming: Claiming(book: context.claimExchange.knownBook()))
    _ = try outcome.changes.fileChanges()
    return outcome.value
  }

  /// Changes that the caller saves itself, under a lock that it holds.
  func emptyChangeSet() -> ChangeSet { ChangeSet(context, ids: IDSupply(random: random)) }

  /// Numbers the tasks that wait for a number, and renumbers those that lost a collision, in one commit.
  func settleNumbers() throws -> [SyncReport.Numbering] {
    let numbers = try allocator.numbers(settling: context.reader.files())
    guard !numbers.isEmpty else { return [] }
    try monitor.checkpoint("numbered")
    let changes = try run(committing: true) { try $0.assign(numbers) }.changes
    return changes.tasks.changed.map {
      SyncReport.Numbering(task: $0.current.summary, formerNumber: $0.original?.record.number)
    }
  }

  func draft<Value>(_ body: (ChangeSet) throws -> Value, ids: IDSupply, claiming: Claiming) throws -> Outcome<Value> {
    let changes = try changeSet(ids: ids)
    changes.claiming = claiming
    return Outcome(value: try body(changes), changes: changes)
  }

  /// The first run. It ends in `BookNeeded` if the closure wants a claim, even if the closure caught that.
  private func draft<Value>(_ body: (ChangeSet) throws -> Value, ids: IDSupply, noting isStrict: inout Bool) throws
    -> Outcome<Value>
  {
    let changes = try changeSet(ids: ids)
    let result = Result { try body(changes) }
    isStrict = changes.claiming.isStrict
    if changes.claiming.isWanted { throw Claiming.BookNeeded() }
    return Outcome(value: try result.get(), changes: changes)
  }

  private func changeSet(ids: IDSupply) throws -> ChangeSet {
    if !store.kind.followsCode, try store.location.role() == .unshared { throw SharedBoard.unsharedError }
    return ChangeSet(context, ids: ids)
  }

  private func save(_ changes: ChangeSet, to files: LockedFiles) throws {
    let warnings = try changes.warnings()
    try files.apply(changes.fileChanges(), message: changes.commitMessage)
    if let name = changes.firstProject?.name {
      monitor.inform("There was no project, so Transit added \(name.quoted), named for the repository.")
    }
    warnings.forEach(monitor.warn)
  }
}
