import TransitCore
import TransitGit
import TransitSystem

/// The way to the authority for claims. It uses the counter's compare-and-swap, so the first claim wins.
///
/// Its lock is taken before the counter's and the writer's, and never while either is held.
package struct ClaimExchange {
  let store: StoreRepository
  let code: CodeRepository
  let monitor: Monitor
  let allocator: Allocator
  let mainLine: MainLine
  /// Merges the remote's tip of a shared board, once that has been fetched.
  package var takeBoard: () throws -> Void = {}

  package init(_ store: StoreRepository, code: CodeRepository, allocator: Allocator, monitor: Monitor) {
    self.store = store
    self.code = code
    self.allocator = allocator
    self.monitor = monitor
    mainLine = MainLine(of: store, counter: allocator.memory)
  }

  var now: Timestamp { store.surroundings.now() }

  /// The claims as of the last contact, with what this clone has done since. It uses no network.
  func knownBook() throws -> ClaimBook {
    guard let layout = store.location.layout else { return ClaimBook() }
    let ledger = ClaimLedger(of: layout)
    var book = try settlement(of: ledger, at: allocator.memory.latestTip()).book
    book.unconfirmed = Set(
      ledger.entries.filter { !$0.value.isConfirmed && book[$0.key.task].map(ClaimLedger.Key.init) == $0.key }.keys.map(
        \.task))
    return book
  }

  /// Wins claims, and returns the book that holds them.
  ///
  /// - Parameters:
  ///   - strictly: Whether to fail if the authority cannot be asked. Otherwise the claims are made in this clone.
  ///   - choose: Picks claims, given the others. It is asked again after each lost race.
  package func win(strictly: Bool, choosing choose: @escaping (ClaimBook) throws -> [ClaimRecord]) throws -> ClaimBook {
    try exclusively { ledger in
      try Place.establish(code.layout ?? store.git.layout)
      do {
        return try contact(&ledger, insisting: strictly, choosing: choose)
      } catch let obstacle as NumberingObstacle {
        guard !strictly, !obstacle.isBusy else {
          throw TransitError(
            .syncFailed, "Nothing was claimed, because no claim can be confirmed: \(obstacle.reason) Try again later.")
        }
        return try claimHere(choose, in: &ledger, because: obstacle.reason)
      }
    }
  }

  /// Tells the authority what it lacks, and learns what it has. A failure is a warning, since the next contact will do.
  package func settle(telling news: [ClaimNews] = [], renewing: [RecordID] = [], by holder: Holder? = nil) throws {
    try exclusively { ledger in
      ledger.news += news
      for (key, entry) in ledger.entries where holder.map(entry.record.isHeld) == true {
        if news.contains(where: { $0.frees(entry.record) }) { ledger.entries[key]?.isGivenUp = true }
        guard let change = news.last(where: { $0.task == key.task && $0.statusChange != nil }) else { continue }
        ledger.entries[key]?.ownNews = change
        // Another process can publish a write, and settle, before its writer gets here.
        if entry.endDate == change.statusChange?.date { ledger.entries[key]?.loss = nil }
      }
      try ledger.save()
      do {
        let layout = try code.layout ?? store.git.layout
        if !renewing.isEmpty { try Place.establish(layout) }
        _ = try contact(&ledger, insisting: false) { [now, here = Place(layout)] book in
          renewing.compactMap { book[$0] }.filter { $0.isWorking && holder.map($0.isHeld) == true }.compactMap {
            record in
            var renewed = record
            if record.isHalfRun(at: now) { renewed.renew(at: now) }
            // A claim goes where its holder works, so that it does not end with a worktree that they have left.
            renewed.place = here
            return renewed == record ? nil : renewed
          }
        }
      } catch let obstacle as NumberingObstacle {
        let isDue = try renewing.contains { try knownBook()[$0]?.isHalfRun(at: now) == true }
        guard !news.isEmpty || isDue else { return }
        monitor.warn(
          "Other clones learn of this at the next contact\(isDue ? ", and the lease was not renewed" : ""): \(obstacle.reason)"
        )
      }
    }
  }

  /// Settles after another exchange with the remote, if there is cause.
  ///
  /// - Parameter tidying: Whether a claim that can be cleared away is cause enough.
  func settleIfNeeded(tidying: Bool) throws {
    guard let layout = store.location.layout, case let ledger = ClaimLedger(of: layout),
      tidying || !ledger.entries.isEmpty || ledger.hasUnsettled
    else { return }
    let known = try settlement(of: ledger, at: allocator.memory.latestTip())
    let isChanged = try !known.book.edits(in: store.objects).isEmpty
    let hasLoss = ledger.entries.contains { $0.value.loss == nil && known.book[$0.key.task] != $0.value.record }
    if ledger.hasUnsettled || isChanged || hasLoss { try settle() }
  }

  /// A branch's name, if the authority has such a branch and so knows the name already.
  func nameIfPublished(_ branch: String?) throws -> String? {
    guard let branch else { return nil }
    guard let remote = try? allocator.memory.authority() else { return nil }
    return try RemoteBranch(branch, on: Remote(remote), in: store.git).tip() == nil ? nil : branch
  }

  func exclusively<Value>(_ body: (inout ClaimLedger) throws -> Value) throws -> Value {
    let layout = try store.git.layout
    guard let lock = try FileLock(layout.sharedFolder + "/claimer", patience: .seconds(180)) else {
      throw TransitError(
        .repositoryBusy, "Another Transit command has been claiming work for three minutes. Let it end, and try again.")
    }
    return try lock.holding {
      var ledger = ClaimLedger(of: layout)
      return try body(&ledger)
    }
  }

  private var worktrees: Worktrees {
    get throws {
      Worktrees(of: try code.layout ?? store.git.layout, store: store.location, isBesideStore: code.isBesideStore)
    }
  }

  private func settlement(of ledger: ClaimLedger, at tip: ObjectID?) throws -> Settlement {
    let objects = try store.objects
    let book = try ClaimBook(at: tip, in: objects)
    let published = book.records.isEmpty && ledger.entries.isEmpty ? nil : try mainLine.publishedStore()
    var settlement = Settlement(
      book: book, ledger: ledger, now: now, published: { try objects.find($0, .task, in: published)?.task },
      isOnMainLine: { [mainLine] in try mainLine.holdsWork(on: $0.branch) }, publicName: nameIfPublished)
    try settlement.run(in: worktrees)
    return settlement
  }

  private func contact(
    _ ledger: inout ClaimLedger, insisting: Bool, choosing choose: @escaping (ClaimBook) throws -> [ClaimRecord]
  ) throws -> ClaimBook {
    var outcome: (settlement: Settlement, won: [ClaimRecord])?
    let counterEdit = CounterEdit(insisting: insisting, companion: mainLine.branch(at:)) { [ledger] tip in
      try takeBoard()
      var settlement = try settlement(of: ledger, at: tip)
      let won = try choose(settlement.book)
      for record in won { settlement.book[record.task] = record }
      outcome = (settlement, won)
      return try settlement.book.edits(in: store.objects)
    }
    try allocator.exchange(counterEdit, joining: WorkingFiles(store.location))
    guard var settlement = outcome?.settlement else { return ClaimBook() }
    try monitor.checkpoint("claimed")
    for record in outcome?.won ?? [] { try note(record, isConfirmed: true, in: &settlement.ledger) }
    try settlement.confirm(in: worktrees)
    ledger = settlement.ledger
    try ledger.save()
    return settlement.book
  }

  private func claimHere(
    _ choose: (ClaimBook) throws -> [ClaimRecord], in ledger: inout ClaimLedger, because reason: String
  )
    throws -> ClaimBook
  {
    var book = try knownBook()
    let won = try choose(book)
    for record in won where book[record.task] != record {
      book[record.task] = record
      book.unconfirmed.insert(record.task)
      try note(record, isConfirmed: false, in: &ledger)
      // What was to be said of an earlier claim is not about this one.
      ledger.news.removeAll { $0.task == record.task && $0.seen >= record.since }
    }
    try ledger.save()
    if won.contains(where: { book.unconfirmed.contains($0.task) }) {
      monitor.warn(
        "The claim is not confirmed, so another clone may have the task too. The next contact settles it: \(reason)")
    }
    return book
  }

  private func note(_ record: ClaimRecord, isConfirmed: Bool, in ledger: inout ClaimLedger) throws {
    ledger.entries[ClaimLedger.Key(record)] = ClaimLedger.Entry(
      record: record, isConfirmed: isConfirmed, branch: try code.branch)
  }
}

extension ClaimNews {
  fileprivate func frees(_ record: ClaimRecord) -> Bool {
    guard case .status(let status, _) = change else { return task == record.task }
    return task == record.task && status == record.from
  }
}
