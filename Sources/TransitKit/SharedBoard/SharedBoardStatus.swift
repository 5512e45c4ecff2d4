import TransitCore

/// The part of a store's status that is about a shared board. It uses no network.
struct SharedBoardStatus {
  private let writer: Writer
  private let counter: CounterMemory

  init(_ writer: Writer, counter: CounterMemory) {
    self.writer = writer
    self.counter = counter
  }

  private var store: StoreRepository { writer.store }

  /// How the clone's board stands to the remote's.
  func branchStatus() throws -> StoreStatus {
    let repository = try store.git
    let state = RefreshState(of: repository.layout)
    var status = StoreStatus()
    status.mode = .shared
    status.branch = SharedBoard.branch
    status.syncsAutomatically = try store.settings.syncs
    if try store.location.role() == .unshared { status.refreshFailure = state.unsharedError }
    guard let remote = try SharedBoardRemote(of: store), let head = try store.objects.resolve("HEAD") else {
      return status
    }
    let seen = try remote.seenTip() ?? remote.branch.tip()
    status.remote = remote.transport.remote.title
    status.isPublished = seen != nil
    status.hasUnpublishedCounter = try counter.hasUnpublishedGrants()
    status.lastRefresh = state.lastRefresh
    status.isStale = try RefreshSchedule(of: store, state: state).isStale(
      since: state.lastRefresh, at: store.surroundings.now())
    status.refreshFailure = status.refreshFailure ?? state.failure
    status.unmerged =
      try remote.branch.tip().map { $0 == head ? 0 : try repository.commits(in: $0, notIn: [head]).count } ?? 0
    guard head != seen else { return status }
    // A push that is under way has moved the remote's tip before the clone notes that it has seen it.
    let outgoing = try repository.commits(in: head, notIn: [seen, remote.branch.tip()].compactMap { $0 })
    status.proposed =
      try seen.map { try Publications(in: repository).commits(in: head, notIn: $0).intersection(outgoing).count } ?? 0
    let undelivered = try outgoing.prefix { try !BranchDelivery.isNote(repository.objects.commit($0)) }
    status.proposed = max(status.proposed, outgoing.count - undelivered.count)
    status.unpushed = outgoing.count - status.proposed
    return status
  }

  /// Adds the task changes that the checked-out code branch, or a board that was unshared, has and the store lacks.
  func addUntaken(to status: inout StoreStatus) throws {
    let intake: Intake
    if let host = store.location.host {
      let code = StoreRepository(StoreLocation(host), in: store.surroundings)
      guard let head = try code.objects.resolve("HEAD") else { return }
      let versions = try UntakenSearch(on: store).versions(in: head, working: code.settledWorkingTree())
      guard !versions.isEmpty else { return }
      intake = try Intake(versions, into: writer)
      intake.warnOfDamage(on: try code.branch ?? head.short)
      status.untakenSource = intake.changes.isEmpty ? nil : try code.branch ?? head.short
    } else {
      guard let leftovers = try Leftovers(in: writer) else { return }
      intake = try leftovers.intake()
      for problem in intake.damage { writer.monitor.warn(leftovers.error(for: problem).message) }
      status.untakenSource = intake.changes.isEmpty ? nil : SharedBoard.branch
    }
    status.untakenFiles = intake.changes.map(\.path).sortedSet
    status.untakenTasks = TaskOrder.number.sorted(Array(intake.tasks.values))
  }
}
