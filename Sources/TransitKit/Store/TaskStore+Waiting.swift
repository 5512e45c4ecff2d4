import TransitCore
import TransitGit
import TransitSystem

/// Waiting for work, and having work wait for a person.
extension TaskStore {
  /// Releases a task and counts a failed attempt. It goes behind untried work, and at `transit.attempts` waits for a person.
  @discardableResult
  public func fail(_ task: some TaskNaming, because reason: String) throws -> TaskRecord {
    try write(as: .claim, { try $0.fail(task, because: reason) }, then: { try $1.task($0) })
  }

  /// Has a task wait for a person to answer a question, and frees it if someone is at work on it.
  @discardableResult
  public func ask(about task: some TaskNaming, _ question: String) throws -> TaskRecord {
    try write(as: .claim, { try $0.ask(about: task, question) }, then: { try $1.task($0) })
  }

  /// Answers a task that waits for a person, so that it is offered again, with no failed attempts.
  @discardableResult
  public func answer(_ task: some TaskNaming, with text: String) throws -> TaskRecord {
    try write(as: .claim, { try $0.answer(task, with: text) }, then: { try $1.task($0) })
  }

  /// Makes an attempt to claim a task until one wins, none can become ready, or the options' time is over.
  package func waiting<Value>(
    for query: TaskQuery, options claim: ClaimOptions, _ attempt: (TaskStore) throws -> Value?
  ) throws -> Value? {
    guard claim.wait > .zero else { return try attempt(self) }
    // Only the last attempt's reason for finding nothing is worth telling.
    let held = HeldNotices()
    var store = self
    store.options.onNotice = { [tell = options.onNotice] in $0.isWarning ? tell($0) : held.add($0) }
    defer { held.take().forEach(options.onNotice) }
    let start = Waiting.uptime
    let watcher = FolderWatcher()
    for round in 0... {
      _ = held.take()
      if round > 0 { try store.exchangeUnasked(publishing: false) }
      let head = try store.head()
      var failure: TransitError?
      do {
        if let value = try attempt(store) { return value }
      } catch let error as TransitError where error.code == .syncFailed && round > 0 {
        failure = error
      }
      let left = start + claim.wait - Waiting.uptime
      guard left > .zero,
        try store.pause(for: query, options: claim, after: Waiting.uptime - start, atMost: left, watcher)
          || !store.isStill(at: head)
      else {
        return try failure.map { throw $0 }
      }
    }
    return nil
  }

  /// How long to leave the remote alone, after waiting for so long already.
  package static func pause(afterWaiting waited: Duration) -> Duration {
    min(max(waited / 4, .milliseconds(500)), .seconds(30))
  }

  /// Sleeps until it is time to ask again, or this clone's own files offer a task. False if there is nothing to wait for.
  private func pause(
    for query: TaskQuery, options claim: ClaimOptions, after waited: Duration, atMost left: Duration,
    _ watcher: FolderWatcher
  ) throws -> Bool {
    func look() throws -> Prospect {
      _ = watcher.watch(foldersToWatch())
      watcher.drain()
      return try prospect(of: query, options: claim, within: left)
    }
    var pause = min(Self.pause(afterWaiting: waited), left)
    switch try look() {
    case .none: return false
    case .now: pause = min(pause, .milliseconds(200))
    case .later(let lapse):
      if let lapse { pause = min(pause, .milliseconds(max(200, lapse.milliseconds - options.now().milliseconds))) }
    }
    let end = Waiting.uptime + pause
    while Waiting.uptime < end {
      let hasChanged = watcher.wait(atMost: min(end - Waiting.uptime, .milliseconds(200)))
      try translatingErrors { try Waiting.sleep(.milliseconds(hasChanged ? 100 : 1)) }
      if hasChanged, try look() == .now { break }
    }
    return true
  }

  /// What waiting for some time could come to, as far as the clone knows. With no time, only runs are waited for.
  package func prospect(of query: TaskQuery, options claim: ClaimOptions, within time: Duration) throws -> Prospect {
    try withParts { parts in
      let changes = parts.transactor.emptyChangeSet()
      guard try changes.nextTask(matching: query, options: claim, isClaiming: true).id == nil else { return .now }
      let book = changes.claims.book
      let holder = try changes.context.holder(named: claim.actor)
      return try Offers(book, in: changes.view, by: parts.claimExchange).prospect(
        of: query, by: changes.now.adding(seconds: Int(time.components.seconds))
      ) { record in
        // A run publishes an ending just after it has told the claim.
        let hasJustEnded = record.status.isTerminal && record.statusDate.adding(seconds: 30) > changes.now
        guard time > .zero else { return record.isOfRun && (record.isWorking || hasJustEnded) }
        // An ending on the default branch needs only to be pushed.
        return try record.isWorking
          || (record.status.isTerminal && parts.claimExchange.mainLine.holdsWork(on: record.branch))
      } where: { task in
        !claim.passesOver.contains(task.id) && (claim.isForRun || book[task.id]?.isHeld(by: holder) != true)
      }
    }
  }

  /// The commit that the files are from.
  func head() throws -> ObjectID? { try withParts { try $0.store.git.head() } }

  /// Whether a look that began at a commit was the last word. Beside the code, claims and files arrive apart, so either
  /// can be ahead of the other, and that look counts only if a sync after it brings nothing.
  func isStill(at commit: ObjectID?, warningOfObstacle: Bool = true) throws -> Bool {
    guard mode == .branch else { return true }
    let obstacle = try exchangeUnasked(publishing: false)
    guard try head() == commit else { return false }
    if warningOfObstacle, let obstacle {
      options.monitor.warn("The tasks here may be out of date. \(obstacle.message)")
    }
    return true
  }

  /// Beside the code, syncs as an open board does: if the settings allow, and never with code. Returns what stood in the way.
  @discardableResult
  package func exchangeUnasked(publishing: Bool) throws -> TransitError? {
    guard mode == .branch || publishing, !options.isOffline, case let status = try branchStatus(), status.remote != nil,
      status.syncsAutomatically
    else { return nil }
    do {
      try sync(
        SyncOptions {
          $0.isAutomatic = true
          $0.publishes = publishing
        })
      return nil
    } catch let error as TransitError {
      return error
    }
  }
}

extension Transaction {
  /// Releases a task and counts a failed attempt, as ``TaskStore/fail(_:because:)`` does.
  @discardableResult
  public func fail(_ task: some TaskNaming, because reason: String) throws -> RecordID {
    try use { try $0.fail(task, because: reason) }
  }

  /// Has a task wait for a person, as ``TaskStore/ask(about:_:)`` does.
  @discardableResult
  public func ask(about task: some TaskNaming, _ question: String) throws -> RecordID {
    try use { try $0.ask(about: task, question) }
  }

  /// Ends a task's wait for a person, as ``TaskStore/answer(_:with:)`` does.
  @discardableResult
  public func answer(_ task: some TaskNaming, with text: String) throws -> RecordID {
    try use { try $0.answer(task, with: text) }
  }
}
