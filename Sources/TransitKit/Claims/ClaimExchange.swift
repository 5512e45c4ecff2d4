import TransitCore
import TransitGit
import TransitSystem

/// The way to the authority for claims: read them, decide, push without force, and try again if someone else was first.
package struct ClaimExchange {
  /// What is to be pushed after one reading of the claims.
  struct Decision {
    var plan: ClaimPlan
    /// A commit for the shared board, which moves with the claims or not at all.
    var board: ObjectID?
  }

  /// One reading.
  struct Round {
    let state: ClaimState
    /// Nil unless the authority has the shared board too.
    let board: FetchedBoard?
    /// What kept that from being merged.
    let boardFailure: TransitError?
  }

  let code: CodeRepository
  let writer: Writer
  let memory: CounterMemory
  let mainLine: MainLine

  /// For this long after a lost race, claims spread over the tasks of equal priority from the start.
  private static let secondsOfSpreading = 60

  init(writer: Writer, code: CodeRepository, memory: CounterMemory) {
    self.writer = writer
    self.code = code
    self.memory = memory
    mainLine = MainLine(of: writer.store, code: code, counter: memory)
  }

  var store: StoreRepository { writer.store }
  var monitor: Monitor { writer.monitor }
  var now: Timestamp { store.surroundings.now() }

  /// The claims as of the last contact, with what this clone has done since. It uses no network.
  func knownState() throws -> ClaimState {
    guard let layout = store.location.layout else { return .empty }
    return try knownState(by: ClaimLedger(of: layout))
  }

  func knownState(by ledger: ClaimLedger) throws -> ClaimState {
    let settlement = try settlement(of: ClaimAuthority.knownBook(in: memory), by: ledger)
    var book = settlement.value.book
    let open = ledger.entries.filter { !$0.value.isConfirmed && book[$0.key.task].map(ClaimLedger.Key.init) == $0.key }
    book.unconfirmed = Set(open.keys.map(\.task))
    var reviewed = ledger
    try settlement.value.update(&reviewed, to: book, isHeld: false)
    return ClaimState(book: book, entries: reviewed.entriesByTask, publishedTip: settlement.publishedTip)
  }

  /// The branch of the work, if the remote that has the claims may be told its name.
  func publishedBranch() throws -> String? { try mainLine.nameIfPublished(code.branch) }

  func knownBook() throws -> ClaimBook { try knownState().book }

  /// Returns once the authority has what a closure decides, along with all that the clone had still to tell it.
  ///
  /// - Parameters:
  ///   - insisting: Whether the caller can do nothing without an answer.
  ///   - tidying: Whether to also clear away other clones' needless claims. That would make claimers race each other.
  ///   - pushingFirst: Whether the decision rests only on the shared board and on the claims that it changes. The push then
  ///     checks all of that, so the first try can go by what the clone knows.
  ///   - decide: Is asked again after each lost race.
  @discardableResult
  func contact(
    insisting: Bool, tidying: Bool = false, pushingFirst: Bool = false, deciding decide: (Round) throws -> Decision
  ) throws -> Decision {
    do {
      let authority = try ClaimAuthority(memory, mainLine: mainLine, insisting: insisting)
      let name = authority.remoteName ?? "this clone"
      let refusal = { (reason: String) in
        ClaimObstacle(
          reason:
            "\(name) kept turning down the push: \(reason.sentence) It may be hiding \(ClaimBook.prefix)* from fetches."
        )
      }
      return try OptimisticPush.run(for: .seconds(insisting ? 300 : 30), orThrow: refusal) { round in
        let known = try pushingFirst && round == 0 ? bookToPushOn(at: authority) : nil
        return try attempt(at: authority, on: known, isAfterRace: round > 0, tidying: tidying, deciding: decide)
      }
    } catch let error as TransportError {
      throw ClaimObstacle(reason: error.description.sentence)
    } catch let obstacle as NumberingObstacle {
      throw ClaimObstacle(reason: obstacle.reason)
    }
  }

  /// The claims as of the last contact, if they and the board are all settled in this clone.
  private func bookToPushOn(at authority: ClaimAuthority) throws -> ClaimBook? {
    guard let remote = try FetchedBoard(of: writer)?.remote, remote.transport.remote.name == authority.remoteName,
      try Pacing(of: store).favoursPushingFirst(through: remote.transport), try remote.wasLastSeen,
      try remote.seenTip() == mainLine.publishedTip(), case let ledger = ClaimLedger(of: try store.git.layout),
      !ledger.hasUnsettled, case let book = try ClaimAuthority.knownBook(in: memory)
    else { return nil }
    return ledger.entries.values.allSatisfy { $0.loss == nil && book[$0.record.task] == $0.record } ? book : nil
  }

  private func attempt(
    at authority: ClaimAuthority, on known: ClaimBook?, isAfterRace: Bool, tidying: Bool,
    deciding decide: (Round) throws -> Decision
  ) throws -> OptimisticPush.Attempt<Decision> {
    let layout = try store.git.layout
    let ledger = ClaimLedger(of: layout)
    let board = try FetchedBoard(of: writer).flatMap {
      $0.remote.transport.remote.name == authority.remoteName ? $0 : nil
    }
    let stored = try known ?? authority.fetch()
    try monitor.checkpoint("claims-fetched")
    let boardFailure = try known == nil ? board?.take() : nil
    let (settlement, publishedTip) = try settlement(of: stored, by: ledger)
    // A loss is certain even if the push then fails.
    let entries = try ClaimLedger.update(in: store.git) { current in
      try settlement.update(&current, to: settlement.book, isHeld: false)
      return current.entriesByTask
    }
    let isRecent = ledger.lastRace.map { ($0...$0.adding(seconds: Self.secondsOfSpreading)).contains(now) } ?? false
    let state = ClaimState(
      book: settlement.book, entries: entries, publishedTip: publishedTip, isContended: isAfterRace || isRecent)
    let decision: Decision
    do { decision = try decide(Round(state: state, board: board, boardFailure: boardFailure)) } catch is TransitError
      where known != nil
    {
      return .stale
    }

    let plan = decision.plan
    let changed = plan.book.changedTasks
    let due = tidying ? changed : changed.intersection(plan.changedTasks.union(settlement.ownTasks))
    if known != nil, decision.board == nil || !plan.changedTasks.isSubset(of: due) { return .stale }
    var refs = try plan.book.commit(due, racingAll: plan.restsOnLimit, with: memory)
    if let commit = decision.board {
      refs.append(Ref(name: "refs/heads/" + SharedBoard.branch, id: commit, expecting: try board?.remote.seenTip()))
    }
    let branch = try code.branch
    if plan.news.contains(where: { $0.claimant != nil }) {
      try ClaimLedger.update(in: store.git) { $0.noteOwnChanges(in: plan.news, on: branch) }
    }
    // Without a fetch, only the lease on the board shows that the claims may move.
    if !refs.isEmpty, let reason = try authority.push(refs, from: stored, onlyAtomically: known != nil) {
      if board != nil { try Pacing(of: store).note(rival: true) }
      if known != nil {
        // The holder has changed nothing, so nothing that the fetch shows can be its own doing.
        try ClaimLedger.update(in: store.git) { current in
          for (key, entry) in ledger.entries where changed.contains(entry.record.task) {
            current.entries[key]?.ownChange = entry.ownChange
          }
        }
        return .stale
      }
      let tips = (Array(stored.tips.values) + [publishedTip].compactMap { $0 }).map(\.description).sorted()
      return .lost(onto: try ObjectID(of: .blob, tips.joined().bytes), reason: reason)
    }
    monitor.pointOfNoReturn("claims-pushed")
    // Whoever races for claims will race to publish them too.
    if isAfterRace, !plan.choices.isEmpty, board != nil { RefreshState(of: layout).lastCrowd = now }
    try Cancellation.ignoring {
      try ClaimLedger.update(in: store.git) { current in
        plan.enter(in: &current, isConfirmed: true, on: branch)
        current.noteOwnChanges(in: plan.news, on: branch)
        try settlement.update(
          &current, to: plan.book, isHeld: true, adding: Set(plan.held.values.map(ClaimLedger.Key.init)))
        if !isRecent { current.lastRace = nil }
        if isAfterRace, !plan.choices.isEmpty { current.lastRace = now }
      }
    }
    return .done(decision)
  }

  private func settlement(of book: ClaimBook, by ledger: ClaimLedger) throws -> (
    value: Settlement, publishedTip: ObjectID?
  ) {
    let published = PublishedTasks(mainLine, of: store, at: try mainLine.publishedTip())
    let worktrees = Worktrees(
      of: try code.layout ?? store.git.layout, store: store.location, isBesideStore: code.isBesideStore)
    return (try Settlement(book, ledger: ledger, published: published, worktrees: worktrees, now: now), published.tip)
  }
}
