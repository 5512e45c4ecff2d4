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
  /// Whether a write to a shared board is published without a sync.
  var publishesUnasked = false

  package init(_ context: ChangeSet.Context, writer: Writer, allocator: Allocator) {
    self.context = context
    self.writer = writer
    self.allocator = allocator
  }

  private var store: StoreRepository { context.store }
  private var random: () -> UInt64 { store.surroundings.random }
  var monitor: Monitor { writer.monitor }

  /// What a write has to do with claims.
  package enum Purpose {
    /// The actor's own changes. Those of a claimed task need the authority's leave.
    case edit
    /// It is known to be about claims, so they are fetched first.
    case claim
    /// What an outside source has done. The claims follow once it is saved.
    case relay
  }

  private struct NeedsAuthority: Error {}

  /// Runs `body` under the write lock, and saves its changes.
  ///
  /// Claims are settled and new tasks are numbered with no lock held, because that can take a push. `body` runs once,
  /// unless someone else changes what it went by meanwhile.
  @discardableResult
  package func run<Value>(committing: Bool? = nil, as purpose: Purpose = .edit, _ body: (ChangeSet) throws -> Value)
    throws -> Outcome<Value>
  {
    if store.isSandboxed { return try keepInOutbox(fencing: purpose != .relay, body) }
    return try withoutActuallyEscaping(body) { body in
      var step = ClaimStep(self, committing: committing, fencing: purpose != .relay, drafting: body)
      do {
        let outcome = try write(committing: committing) {
          guard purpose != .claim else { throw NeedsAuthority() }
          guard try step.draft().need == .nothing || purpose == .relay else { throw NeedsAuthority() }
          return try step.outcome()
        }
        return followed(outcome, telling: outcome.changes.claims.news)
      } catch is NeedsAuthority {
        return try step.run()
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

    let along =
      first.changes.claims.need == .nothing
      ? try NewTasksPush(of: first.changes, committing: committing, with: self) : nil
    let (numbers, obstacle) = try numbers(for: first.changes, along: along)
    if try along?.finish() == true {
      afterwards { try context.claimExchange.settleIfNeeded(tidying: false) }
      return first
    }
    let last = try writer.withFiles(committing: committing) { files in
      let isCurrent = try store.objects.resolve("HEAD") == head && first.changes.isCurrent
      let outcome = isCurrent ? first : try draft()
      try outcome.changes.assign(toNewTasks: numbers)
      try save(outcome.changes, to: files)
      return outcome
    }
    if let obstacle {
      monitor.warn(obstacle.warning)
    } else {
      afterwards { try context.claimExchange.settleIfNeeded(tidying: false) }
    }
    return last
  }

  /// The numbers for a change set's new tasks, or why there are none.
  func numbers(for changes: ChangeSet, along push: NewTasksPush? = nil) throws -> (
    numbers: [RecordID: Int], obstacle: NumberingObstacle?
  ) {
    var result: (numbers: [RecordID: Int], obstacle: NumberingObstacle?) = ([:], nil)
    do { result.numbers = try allocator.numbers(for: changes.newTasks, joining: changes.files, along: push) } catch let
      obstacle
      as NumberingObstacle
    {
      result.obstacle = obstacle
    }
    try monitor.checkpoint("numbered")
    return result
  }

  /// Runs `body` and throws its changes away. It takes no lock and asks for no number.
  package func rehearse<Value>(as purpose: Purpose = .edit, _ body: (ChangeSet) throws -> Value) throws -> Value {
    let (value, changes) = try draft(fencing: purpose != .relay, body)
    _ = try changes.fileChanges()
    return value
  }

  /// Runs `body` and checks its changes, as far as that can be done without the remote.
  func draft<Value>(fencing: Bool, _ body: (ChangeSet) throws -> Value) throws -> (value: Value, changes: ChangeSet) {
    let changes = try changeSet(ids: IDSupply(random: random))
    let value = try body(changes)
    try changes.enforceGates()
    try changes.planHandovers(fencing: fencing)
    return (value, changes)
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

  func changeSet(ids: IDSupply, at time: Timestamp? = nil) throws -> ChangeSet {
    if !store.kind.followsCode, try store.location.role() == .unshared { throw try store.unsharedError }
    return ChangeSet(context, ids: ids, at: time)
  }

  private func save(_ changes: ChangeSet, to files: LockedFiles) throws {
    let warnings = try changes.warnings()
    try files.apply(changes.fileChanges(), message: changes.commitMessage)
    report(changes, warnings: warnings)
  }

  func report(_ changes: ChangeSet, warnings: [Message]) {
    if let name = changes.firstProject?.name {
      monitor.inform("There was no project, so Transit added \(name.quoted), named for the repository.")
    }
    warnings.forEach(monitor.warn)
  }
}
