extension TaskStore {
  /// The task in a status that ``claimNextTask(in:)`` would take, as far as this clone knows; nil if there is none.
  public func nextTask(in status: TaskStatus = .readyForImplementation) throws -> TaskRecord? {
    try nextTask(matching: .ready(in: status))
  }

  /// The first task that a claim could take. It uses no network. If there is none, a notice says why.
  ///
  /// - Parameters:
  ///   - query: Start from ``TaskQuery/ready(in:)``, and add filters.
  ///   - options: Say whose unfinished task comes first, if any.
  public func nextTask(matching query: TaskQuery, options: ClaimOptions = ClaimOptions()) throws -> TaskRecord? {
    try withParts { parts in
      let view = try parts.reader.view()
      return try parts.transactor.context.nextTask(matching: query, options: options, in: view, monitor: parts.monitor)
        .map { try view.stored(.id($0)).record }
    }
  }

  /// Claims the next task in a status, as ``claimNextTask(matching:options:)`` does.
  public func claimNextTask(in status: TaskStatus = .readyForImplementation) throws -> TaskRecord? {
    try write {
      try $0.claimNextTask(in: status)
    } then: { id, transaction in
      try id.map { try transaction.task($0) }
    }
  }

  /// Wins the first task that is offered, and sets `in-progress`, the assignee and `git.branch`. Nil if there is none.
  ///
  /// The first claim at the authority wins, on any machine. Where that cannot be asked, the claim is made in this clone,
  /// is not confirmed, and is settled at the next contact.
  public func claimNextTask(matching query: TaskQuery, options: ClaimOptions = ClaimOptions()) throws -> Claim? {
    try write {
      try $0.claimNextTask(matching: query, options: options)
    } then: { id, transaction in
      try id.flatMap(transaction.claim(on:))
    }
  }

  /// Wins one task, or renews the claim on it. It fails with `taskClaimed` if someone else has the task.
  @discardableResult
  public func claim(_ task: some TaskNaming, options: ClaimOptions = ClaimOptions()) throws -> Claim {
    try write {
      try $0.claim(task, options: options)
    } then: { id, transaction in
      guard let claim = try transaction.claim(on: id) else {
        throw TransitError(.repositoryBusy, "The claim was lost as it was made. Try again.")
      }
      return claim
    }
  }

  /// Frees a task's claim, whoever holds it, and returns the task.
  @discardableResult
  public func release(_ task: some TaskNaming) throws -> TaskRecord {
    try write {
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
      if isAsking { try parts.claimExchange.settle() }
      var claims = try parts.claimExchange.claims(
        in: parts.claimExchange.knownBook(), source: parts.reader.files(),
        asking: try? parts.transactor.context.holder())
      try parts.claimExchange.flagGoneBranches(in: &claims, isAsking: isAsking)
      return claims
    }
  }

  /// Reads one task. A notice says if the reader has lost its claim, or if the default branch has changed the task.
  package func look<Value>(
    at task: TaskReference, from viewpoint: Viewpoint = .workingFiles, _ body: (StoreView) throws -> Value
  ) throws -> Value {
    guard viewpoint == .workingFiles else { return try read(at: viewpoint, body) }
    return try withParts { parts in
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
  public func claimNextTask(in status: TaskStatus = .readyForImplementation, by claimant: String? = nil) throws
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

  /// The claim that this transaction has made on a task.
  package func claim(on id: RecordID) throws -> Claim? { try use { try $0.claim(on: id) } }

  /// The task that a claim would take, with this transaction's changes.
  package func nextTask(matching query: TaskQuery, options: ClaimOptions) throws -> RecordID? {
    try use { try $0.context.nextTask(matching: query, options: options, in: $0.view, monitor: nil) }
  }

  /// Every claim as of the last contact.
  package func knownClaims() throws -> [Claim] {
    try use {
      try $0.context.claimExchange.claims(
        in: $0.context.claimExchange.knownBook(), source: $0.view.source, asking: $0.context.holder())
    }
  }
}

extension ChangeSet.Context {
  fileprivate func nextTask(matching query: TaskQuery, options: ClaimOptions, in view: StoreView, monitor: Monitor?)
    throws -> RecordID?
  {
    let book = try claimExchange.knownBook()
    if options.resumes, let own = try view.unfinishedTask(of: holder(named: options.actor), in: book, matching: query) {
      return own
    }
    let offers = try Offers(book, in: view, mainLine: claimExchange.mainLine)
    if let first = try offers.first(matching: query) { return first.id }
    monitor?.inform(try offers.shortage(of: query))
    return nil
  }
}
