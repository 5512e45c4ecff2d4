extension TaskStore {
  /// The task in a status that ``claimNextTask(in:)`` would take, as far as this clone knows; nil if there is none.
  public func nextTask(in status: TaskStatus = .first(.ready)) throws -> TaskRecord? {
    try nextTask(matching: .ready(in: status))
  }

  /// The first task that a claim could take. Only a fresh clone asks the remote. If there is none, a notice says why.
  ///
  /// - Parameters:
  ///   - query: Start from ``TaskQuery/ready(in:)``, and add filters.
  ///   - options: Say whose unfinished task comes first, if any.
  public func nextTask(matching query: TaskQuery, options: ClaimOptions = ClaimOptions()) throws -> TaskRecord? {
    try reading { parts in
      try parts.claimExchange.learnIfFresh()
      let changes = parts.transactor.emptyChangeSet()
      let (id, shortage) = try changes.nextTask(matching: query, options: options)
      shortage.map(parts.monitor.inform)
      return try id.map { try changes.task($0) }
    }
  }

  /// Claims the next task in a status, as ``claimNextTask(matching:options:)`` does.
  public func claimNextTask(in status: TaskStatus = .first(.ready)) throws -> TaskRecord? {
    try write(as: .claim) {
      try $0.claimNextTask(in: status)
    } then: { id, transaction in
      try id.map { try transaction.task($0) }
    }
  }

  /// Wins the first task that is offered, and sets the first working status, the assignee and `git.branch`. Nil if there is none.
  ///
  /// The first claim at the authority wins, on any machine. If that does not confirm it, the call fails with `syncFailed`.
  /// Only offline is the claim made in this clone, unconfirmed, to be settled at the next contact.
  public func claimNextTask(matching query: TaskQuery, options: ClaimOptions = ClaimOptions()) throws -> Claim? {
    try waiting(for: query, options: options) { store in
      try store.write(as: .claim) {
        try $0.claimNextTask(matching: query, options: options)
      } then: { id, transaction in
        try id.flatMap(transaction.claim(on:))
      }
    }
  }

  /// Wins one task, or renews the claim on it. It fails with `taskClaimed` if someone else has the task.
  @discardableResult
  public func claim(_ task: some TaskNaming, options: ClaimOptions = ClaimOptions()) throws -> Claim {
    try write(as: .claim) {
      try $0.claim(task, options: options)
    } then: { id, transaction in
      guard let claim = try transaction.claim(on: id) else {
        throw TransitError(.repositoryBusy, "The claim was lost as it was made. Try again.")
      }
      return claim
    }
  }

  /// Extends the caller's lease on a task, and changes nothing else. It fails with `claimLost` if the claim is gone.
  ///
  /// - Parameters:
  ///   - task: The task; nil for every one that the caller is at work on.
  ///   - options: The actor, and a new length for the lease.
  @discardableResult
  public func renewClaims(on task: TaskReference? = nil, options: ClaimOptions = ClaimOptions()) throws -> [Claim] {
    try write(as: .claim) {
      try $0.renewClaims(on: task, options: options)
    } then: {
      try $1.claims(on: $0)
    }
  }

  /// Frees a task's claim, whoever holds it, and returns the task. It fails with `claimLost` for a former holder.
  @discardableResult
  public func release(_ task: some TaskNaming) throws -> TaskRecord {
    try write(as: .claim) {
      try $0.release(task)
    } then: {
      try $1.task($0)
    }
  }

  /// Every claim, oldest first.
  ///
  /// - Parameter asking: Whether to ask the authority first, where the network may be used.
  public func claims(asking: Bool = true) throws -> [Claim] {
    try withParts { parts in
      guard let layout = parts.store.location.layout else { return [] }
      let isAsking = try asking && layout.isWritable && !options.isOffline && parts.store.settings.syncs
      if isAsking { try parts.claimExchange.settle(tidying: true) }
      let state = try parts.claimExchange.knownState()
      var claims = try parts.claimExchange.claims(
        in: state.book, entries: state.entries, source: parts.reader.files(),
        asking: try? parts.transactor.context.holder())
      try parts.claimExchange.flagGoneBranches(in: &claims, isAsking: isAsking)
      return claims
    }
  }

  /// Has a fresh clone fetch the claims, before a read that goes by them.
  package func learnClaimsIfFresh() throws { try withParts { try $0.claimExchange.learnIfFresh() } }

  /// Reads one task. A notice says if the reader has lost its claim, or if the default branch has changed the task.
  package func look<Value>(
    at task: TaskReference, from viewpoint: Viewpoint = .workingFiles, _ body: (StoreView) throws -> Value
  ) throws -> Value {
    guard viewpoint == .workingFiles else { return try read(at: viewpoint, body) }
    return try reading { parts in
      let view = try parts.reader.view()
      let value = try body(view)
      let record = try view.stored(task).record
      // The task itself can be shown without git.
      try? parts.claimExchange.look(at: record) { try parts.transactor.context.holder() }
      try? parts.claimExchange.mainLine.warnOfChanges(to: [record], in: view.files, monitor: parts.monitor)
      return value
    }
  }
}

extension Transaction {
  /// Claims the next task in a status for `claimant`, or else for the store's actor.
  public func claimNextTask(in status: TaskStatus = .first(.ready), by claimant: String? = nil) throws
    -> RecordID?
  {
    try claimNextTask(matching: .ready(in: status), options: ClaimOptions { $0.actor = claimant })
  }

  /// Claims the first task that is offered, as ``TaskStore/claimNextTask(matching:options:)`` does.
  public func claimNextTask(matching query: TaskQuery, options: ClaimOptions = ClaimOptions()) throws -> RecordID? {
    try use { try $0.claimNextTask(matching: query, options: options) }
  }

  /// Claims one task, as ``TaskStore/claim(_:options:)`` does.
  @discardableResult
  public func claim(_ task: some TaskNaming, options: ClaimOptions = ClaimOptions()) throws -> RecordID {
    try use { try $0.claim(task, options: options) }
  }

  /// Frees a task's claim when the transaction ends, whoever holds it.
  @discardableResult
  public func release(_ task: some TaskNaming) throws -> RecordID { try use { try $0.release(task) } }

  /// Extends leases, as ``TaskStore/renewClaims(on:options:)`` does, and returns their tasks.
  @discardableResult
  public func renewClaims(on task: TaskReference? = nil, options: ClaimOptions = ClaimOptions()) throws -> [RecordID] {
    try use { try $0.renew(task, options: options) }
  }

  /// The claim that this transaction has made on a task.
  package func claim(on id: RecordID) throws -> Claim? { try claims(on: [id]).first }

  package func claims(on ids: [RecordID]) throws -> [Claim] { try use { try $0.heldClaims(on: ids) } }

  /// The task that a claim would take, with this transaction's changes.
  package func nextTask(matching query: TaskQuery, options: ClaimOptions) throws -> RecordID? {
    try use { try $0.nextTask(matching: query, options: options).id }
  }

  /// Every claim as of the last contact, with this transaction's changes.
  package func knownClaims() throws -> [Claim] {
    try use { changes in
      let entries = try changes.claimState().entries
      return try changes.context.claimExchange.claims(
        in: changes.claims.book, entries: entries, source: changes.view.source,
        asking: changes.context.holder(named: changes.callsActor))
    }
  }

  /// Makes some calls as an actor, or by force.
  package func acting<Value>(as actor: String?, forcing: Bool, _ body: () throws -> Value) throws -> Value {
    let changes = try use { $0 }
    let wasForced = changes.isForced
    changes.callsActor = actor
    changes.actor = actor ?? changes.actor
    changes.isForced = wasForced || forcing
    defer { (changes.callsActor, changes.isForced) = (nil, wasForced) }
    return try body()
  }
}
