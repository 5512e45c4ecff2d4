import TransitCore
import TransitGit
import TransitSystem

/// The step between drafting a write and saving it, in which the authority agrees to what it means for claims.
///
/// So a write that is refused has changed nothing. No lock is held over the network.
struct ClaimStep<Value> {
  private let transactor: Transactor
  private let committing: Bool?
  private let isFencing: Bool
  private let body: (ChangeSet) throws -> Value
  private let ids: IDSupply
  private var latest: (changes: ChangeSet, result: Result<Value, any Error>)?
  /// What to say of a write that went straight to the remote's board.
  private var boardWarnings: [Message] = []

  init(_ transactor: Transactor, committing: Bool?, fencing: Bool, drafting body: @escaping (ChangeSet) throws -> Value)
  {
    self.transactor = transactor
    self.committing = committing
    self.body = body
    isFencing = fencing
    ids = IDSupply(random: transactor.context.store.surroundings.random)
  }

  private var store: StoreRepository { transactor.context.store }
  private var exchange: ClaimExchange { transactor.context.claimExchange }
  private var plan: ClaimPlan { latest?.changes.claims ?? ClaimPlan() }

  /// Runs the closure. A failure is kept for later, since it may rest on claims that have changed.
  @discardableResult
  mutating func draft(from start: ClaimPlan = ClaimPlan(), at time: Timestamp? = nil) throws -> ClaimPlan {
    let changes = try transactor.changeSet(ids: ids, at: time)
    changes.claims = start
    let result = Result { [body, isFencing] in
      let value = try body(changes)
      try changes.enforceGates()
      try changes.planHandovers(fencing: isFencing)
      return value
    }
    latest = (changes, result)
    return changes.claims
  }

  /// What the closure gave, or threw.
  mutating func outcome() throws -> Transactor.Outcome<Value> {
    guard let latest else {
      try draft()
      return try outcome()
    }
    return Transactor.Outcome(value: try latest.result.get(), changes: latest.changes)
  }

  mutating func run() throws -> Transactor.Outcome<Value> {
    if let reason = try store.reasonToStayOffline() { return try runOffline(because: reason) }
    var board: FetchedBoard?
    let decision: ClaimExchange.Decision
    do {
      let isHandover = plan.publishesBoard && !plan.restsOnAll && !plan.restsOnLimit && plan.choices.isEmpty
      decision = try exchange.contact(insisting: latest == nil || plan.need == .leave, pushingFirst: isHandover) {
        round in
        board = round.board
        return try decide(in: round)
      }
    } catch let obstacle as ClaimObstacle {
      return try run(despite: obstacle)
    } catch let interruption as Interruption {
      // The push may have arrived.
      try? Cancellation.ignoring { try exchange.keep(plan.reversal(at: exchange.now)) }
      throw interruption
    }
    if let commit = decision.board, let board { return try finish(publishedAs: commit, on: board) }
    let isFirstCommit = !store.hasFreshCommit
    let outcome = try save()
    store.hasOnlyClaimed = isFirstCommit && outcome.changes.onlyClaims
    if try plan.publishesBoard && store.objects.resolve(SharedBoard.ref) != board?.tip {
      try Refresher(transactor)?.publishHandover()
    }
    return transactor.followed(outcome)
  }

  /// A handover on a shared board cannot be published without a commit, whatever `transit.autoCommit` says.
  private var commits: Bool? { committing ?? transactor.writer.commits ?? (plan.publishesBoard ? true : nil) }

  private mutating func decide(in round: ClaimExchange.Round) throws -> ClaimExchange.Decision {
    // A loser's write must be taken back before anything builds on it, or publishes it.
    try transactor.correctLostClaims(committing: committing)
    let isStale = latest.map { !$0.changes.isCurrent || $0.changes.claims.isOutdated(by: round.state) } ?? true
    if isStale { try draft(from: ClaimPlan(on: round.state)) } else { latest?.changes.claims.carry(onto: round.state) }
    _ = try outcome()
    guard !plan.publishesBoard || commits == true else {
      throw TransitError.invalid(
        "On a shared board, a change to a claimed task is published at once, so it needs a commit. \(step: .allowCommit)"
      )
    }
    guard plan.publishesBoard, let tip = try round.board?.tip else { return .init(plan: plan) }
    if let failure = round.boardFailure { throw failure }
    let commit = try boardCommit(on: round.state)
    return .init(plan: plan, board: commit == tip ? nil : commit)
  }

  /// The write as a commit on the clone's board, to which nothing moves until the remote has it.
  private mutating func boardCommit(on state: ClaimState) throws -> ObjectID? {
    if store.location.format() < StoreFormat.version { try transactor.writer.upgrade?(true) }
    let drafted = try outcome().changes
    let (numbers, obstacle) = try drafted.newTasks.isEmpty ? ([:], nil) : transactor.numbers(for: drafted)
    return try transactor.writer.withFiles(committing: true) { _ in
      if !drafted.isCurrent { try draft(from: ClaimPlan(on: state)) }
      let changes = try outcome().changes
      try changes.assign(toNewTasks: numbers)
      boardWarnings = try changes.warnings() + (obstacle.map { [$0.warning] } ?? [])
      return try transactor.commit(changes, on: store.objects.resolve(SharedBoard.ref))
    }
  }

  private mutating func finish(publishedAs commit: ObjectID, on board: FetchedBoard) throws -> Transactor.Outcome<Value>
  {
    let outcome = try outcome()
    transactor.bringIn(published: commit, of: outcome.changes, on: board, warnings: boardWarnings)
    return transactor.followed(outcome)
  }

  /// Saves the draft. If that fails, the claims go back to what they were.
  private mutating func save() throws -> Transactor.Outcome<Value> {
    let agreed = plan
    var again = ClaimPlan(on: agreed.state)
    again.granted = agreed.choices
    do {
      return try transactor.write(committing: commits) {
        if latest?.changes.isCurrent != true { try draft(from: again, at: latest?.changes.now) }
        return try outcome()
      }
    } catch {
      reverse(agreed)
      throw error
    }
  }

  private func reverse(_ agreed: ClaimPlan) {
    guard case let reversal = agreed.reversal(at: exchange.now), !reversal.isEmpty else { return }
    // What the remote does not take now, it gets at the next contact.
    try? Cancellation.ignoring {
      try exchange.keep(reversal)
      try exchange.settle()
    }
  }

  /// The claims are made in this clone alone, and the next contact settles them.
  private mutating func runOffline(because reason: String) throws -> Transactor.Outcome<Value> {
    try ClaimLedger.update(in: store.git) { ledger in
      let state = try exchange.knownState(by: ledger)
      if latest?.changes.claims.isOutdated(by: state) ?? true { try draft(from: ClaimPlan(on: state)) }
      _ = try self.outcome()
      guard !plan.isStrict else {
        throw TransitError(.syncFailed, "Nothing was \(plan.verb), because the remote cannot be asked: \(reason)")
      }
      plan.enter(in: &ledger, isConfirmed: false, on: try transactor.context.code.branch)
      // What was to be said of an earlier claim is not about a new one.
      ledger.news.removeAll { news in news.claimant == nil && plan.held[news.task].map { news.seen >= $0.since } == true
      }
    }
    let outcome = try save()
    if plan.claimed.contains(where: plan.book.unconfirmed.contains) {
      transactor.monitor.warn(
        "The claim is not confirmed, so another clone may have the task too. The next contact settles it: \(reason)")
    }
    return transactor.followed(outcome, telling: plan.news, despite: reason)
  }

  private mutating func run(despite obstacle: ClaimObstacle) throws -> Transactor.Outcome<Value> {
    if latest == nil { try draft() }
    if case .failure(let error as TransitError)? = latest?.result, error.code == .claimLost { throw error }
    guard plan.need == .leave else {
      _ = try outcome()
      return transactor.followed(try save(), telling: plan.news, despite: obstacle.reason)
    }
    guard obstacle.isInDoubt else {
      if obstacle.isPartial { reverse(plan) }
      let way: Message = plan.isStrict ? "" : " To go ahead in this clone alone, \(step: .goOffline)"
      throw TransitError(
        .syncFailed,
        advising: "Nothing was \(plan.verb), because the remote did not confirm it: \(obstacle.reason) Try again.\(way)"
      )
    }
    try exchange.keep(plan.reversal(at: exchange.now).filter { plan.claimed.contains($0.task) })
    let fate =
      plan.claimed.isEmpty
      ? "Run the command again, which finishes it." : "If it did, the next contact frees it. Try again."
    throw TransitError(
      .syncFailed,
      "Nothing was \(plan.verb) in this clone, and the remote does not say whether the push arrived: \(obstacle.reason) \(fate)"
    )
  }
}

extension ClaimPlan {
  fileprivate var verb: String { restsOnAll && subjects.isEmpty && news.isEmpty ? "claimed" : "changed" }
}
