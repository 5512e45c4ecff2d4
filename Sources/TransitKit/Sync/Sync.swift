import TransitCore
import TransitGit

/// Where a sync goes, which is all that differs between the kinds of store.
protocol SyncRoute {
  /// Does what comes before the exchange. Nil if there is no remote to exchange with.
  func open() throws -> Transport?
  /// What could be published if the remote is as the clone last saw it, with that tip as the lease. Nil if only a fetch can tell.
  func pushOnKnownTip() throws -> (ref: Ref, condition: PushCondition?)?
  func notePublished(_ commit: ObjectID) throws
  /// Fetches the remote branch and merges it in. Returns its tip, or nil if the remote lacks it.
  func bringIn(round: Int) throws -> ObjectID?
  func numbersTasks(round: Int) throws -> Bool
  /// Returns the reason if the push lost a race.
  func publish(onto tip: ObjectID?) throws -> String?
  /// For how long to go on losing races.
  var patience: Duration { get }
  func pause(after losses: Int, lastRound: Duration) throws
  /// Throws, unless what has been done is enough.
  func stop(for error: TransitError) throws
  /// The same for tasks that could not be numbered.
  func stop(for obstacle: NumberingObstacle) throws
}

extension SyncRoute {
  func pushOnKnownTip() -> (ref: Ref, condition: PushCondition?)? { nil }
  func notePublished(_ commit: ObjectID) {}
  var patience: Duration { .seconds(60) }
  func pause(after losses: Int, lastRound: Duration) throws { try OptimisticPush.pause(after: losses) }
}

/// One sync: it commits pending edits, brings in the remote branch, numbers waiting tasks and pushes.
final class Sync {
  let transactor: Transactor
  let options: SyncOptions
  var report = SyncReport()
  private(set) var obstacle: NumberingObstacle?

  init(_ options: SyncOptions, with transactor: Transactor) {
    self.options = options
    self.transactor = transactor
  }

  var writer: Writer { transactor.writer }
  var store: StoreRepository { writer.store }
  var monitor: Monitor { writer.monitor }

  func run(along route: some SyncRoute) throws -> SyncReport {
    try options.verifyBranchNames(in: store.git)
    if !options.isAutomatic { report.committedFiles = try PendingEdits(writer).commit().count }
    try monitor.checkpoint("pending-committed")
    let transport = try route.open()
    do {
      if let transport {
        try exchange(through: transport, along: route)
      } else if try route.numbersTasks(round: 0) {
        try number()
      }
    } catch let error as TransportError {
      try route.stop(for: .syncStopped(by: error))
    } catch let error as TransitError {
      try route.stop(for: error)
    }
    if let obstacle { try route.stop(for: obstacle) }
    return report
  }

  private func exchange(through transport: Transport, along route: some SyncRoute) throws {
    let refusal = { (reason: String) in
      TransitError(
        .syncFailed,
        advising: "\(transport.remote.title) kept turning down the push: \(reason.sentence) \(step: .sync) again.")
    }
    try pushFirst(through: transport, along: route)
    try OptimisticPush.run(for: route.patience, orThrow: refusal, pausing: route.pause) { round in
      if options.publishes { try transactor.allocator.memory.bringCounter(with: transport) }
      let tip = try route.bringIn(round: round)
      guard options.publishes else { return .done(()) }
      if try route.numbersTasks(round: round) { try number() }
      return try route.publish(onto: tip).map { .lost(onto: tip, reason: $0) } ?? .done(())
    }
  }

  /// Where nobody else has written, this is the sync's only connection. The round that follows it deals with all else.
  private func pushFirst(through transport: Transport, along route: some SyncRoute) throws {
    let pacing = try Pacing(of: store)
    guard options.publishes, options.destination == nil, options.source == nil, options.onLoss == .stop,
      try pacing.favoursPushingFirst(through: transport), let (ref, condition) = try route.pushOnKnownTip(),
      try condition == nil || PushCondition.prepare(in: store.git), let tip = ref.expected,
      try !needsNumbering()
    else { return }
    monitor.progress(.pushing)
    do {
      let outcome = try transactor.allocator.memory.contacting(transport.remote.name) {
        try transport.push([ref], beforeFetch: true, provided: condition)
      }
      if case .lostRace = outcome { return pacing.note(rival: true) }
      try route.notePublished(ref.id)
      if outcome == .accepted { report.pushedCommits = try store.git.commits(in: ref.id, notIn: [tip]).count }
    } catch let error as TransportError where error.kind == .refused {
      return pacing.note(rival: true)
    }
    try monitor.checkpoint("pushed")
  }

  /// Whether a task has no number or shares one, or the clone has given out numbers that no remote knows of.
  func needsNumbering() throws -> Bool {
    var numbers: Set<Int> = []
    let waiting = try transactor.context.reader.files().summaries { _, number in
      number.map { !numbers.insert($0).inserted } ?? true
    }
    return try !waiting.isEmpty || transactor.allocator.memory.hasUnpublishedGrants()
  }

  /// Fetches a branch. Nil if the remote lacks it.
  func fetch(_ branch: RemoteBranch, through transport: Transport) throws -> ObjectID? {
    monitor.progress(.fetching)
    return try transactor.allocator.memory.contacting(branch.remote.name) { try transport.fetch(branch.name) }
  }

  func merging(_ merge: () throws -> Arrival) throws {
    try monitor.checkpoint("fetched")
    monitor.progress(.merging)
    let arrival = try merge()
    note(arrival)
    try Pacing(of: store).note(arrival)
    try monitor.checkpoint("merged")
  }

  func number() throws {
    do {
      report.numbered += try transactor.settleNumbers()
      obstacle = nil
    } catch let error as NumberingObstacle {
      obstacle = error
    }
  }

  func note(_ arrival: Arrival) {
    report.receivedFiles += arrival.files
    report.receivedCommits += arrival.commits
    report.receivedCode = report.receivedCode || arrival.hasCode
    report.overrides += arrival.overrides
    monitor.report(arrival.overrides)
  }

  /// Notes what the sync has not done, and need not.
  func leave(_ reason: Message, quietly: Bool = false) {
    report.leftUndone.append(Notice(reason))
    if !quietly { monitor.warn(reason) }
  }
}

extension SyncOptions {
  func verifyBranchNames(in repository: Repository) throws {
    for name in [destination, source].compactMap({ $0 }) {
      guard name != Counter.branch, name.utf8.count <= Limits.nameLength, try repository.isValidBranchName(name) else {
        throw TransitError.invalid("\(name.quoted) cannot be a branch for tasks. Expected a name such as tasks/triage.")
      }
    }
  }
}
