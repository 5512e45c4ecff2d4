import TransitCore

/// Brings the authority's claims into agreement with the clone's ledger, and with the published tasks.
struct Settlement {
  private(set) var book: ClaimBook
  /// The ledger as it was before the book was read.
  let ledger: ClaimLedger
  private let now: Timestamp
  private let published: PublishedTasks
  private let worktrees: Worktrees
  /// What holders here have done to their tasks without the authority being told.
  private(set) var foundNews: [ClaimNews] = []

  /// The clone's claims go in first, so that its news can apply to them.
  init(_ stored: ClaimBook, ledger: ClaimLedger, published: PublishedTasks, worktrees: Worktrees, now: Timestamp) throws
  {
    book = stored
    self.ledger = ledger
    self.published = published
    self.worktrees = worktrees
    self.now = now
    for entry in ledger.entries.values.sorted(by: { $0.record.since < $1.record.since }) where entry.loss == nil {
      try assert(entry)
    }
    for news in ledger.news { news.apply(to: &book, now: now) }
    for record in book.records.values where record.isWorking {
      guard let news = try worktrees.news(of: record, at: now) else { continue }
      news.apply(to: &book, now: now)
      if case .status = news.change { foundNews.append(news) }
    }
    // What a loser has written here, and not yet taken back, says nothing of the winner's claim.
    let contested = ledger.entries.values.filter { book[$0.record.task]?.isSameClaim(as: $0.record) == false }
    let live = book.records.values.filter { !$0.isReleased }
    for record in try published.returned(among: live, doubting: Set(contested.map(\.record.task))) {
      book[record.task]?.release(at: record.statusDate)
    }
    for record in book.records.values { try follow(record) }
  }

  /// The tasks whose claims this clone answers for.
  var ownTasks: Set<RecordID> {
    Set(ledger.entries.values.filter { $0.loss == nil }.map(\.record.task) + ledger.news.map(\.task))
  }

  /// The first claim wins. One that the authority has lost, as when its refs were deleted, is put back.
  private mutating func assert(_ entry: ClaimLedger.Entry) throws {
    let own = entry.record
    guard let record = book[own.task] else {
      if try !isOver(entry) { book[own.task] = own }
      return
    }
    let isRenewal =
      !record.isReleased && (ClaimLedger.Key(record) == ClaimLedger.Key(own) || record.isSameClaim(as: own))
    let wasFree = record.isFree(at: now) && own.since > record.since
    if wasFree || (isRenewal && !entry.isConfirmed) { book[own.task] = own }
  }

  private func isOver(_ entry: ClaimLedger.Entry) throws -> Bool {
    guard let version = try published[entry.record.task] else { return false }
    if version.status.isTerminal || entry.record.isOutdated(by: version) { return true }
    let isOwnWork = !entry.isConfirmed && version.assignee == entry.record.holder
    return version.lastStatusChangeDate > entry.record.statusDate && !isOwnWork
  }

  /// Has a claim catch up with its task as everyone can see it, and with its branch.
  private mutating func follow(_ current: ClaimRecord) throws {
    var record = current
    let version = try published[record.task]
    if let version, record.isWorking, record.isMovedOn(in: version),
      try record.repository != nil || published.holdsWork(on: record.branch)
    {
      record.follow(version.status, at: version.lastStatusChangeDate, now: now)
    }
    if record.branch == nil, !record.isReleased {
      record.branch = try published.name(ledger.entries[ClaimLedger.Key(record)]?.branch, of: record)
    }
    book[record.task] = record
    if let version, record.isOutdated(by: version) { book.clear(record, remembering: !version.status.isTerminal) }
  }

  /// Brings a ledger's entries up to date with a book, but for those that another process has changed meanwhile.
  ///
  /// - Parameters:
  ///   - current: The ledger as it is now.
  ///   - final: The book.
  ///   - isHeld: Whether the authority has that book. Otherwise only losses are certain.
  ///   - added: Entries that are new with the book.
  func update(_ current: inout ClaimLedger, to final: ClaimBook, isHeld: Bool, adding added: Set<ClaimLedger.Key> = [])
    throws
  {
    current.noteOwnChanges(in: foundNews, on: nil)
    let review = EntryReview(book: final, published: published, now: now)
    for (key, entry) in current.entries where added.contains(key) || ledger.entries[key]?.record == entry.record {
      let (kept, lostClaim) = try review.outcome(of: entry)
      if let lostClaim { current.lostClaims.append(lostClaim) }
      if isHeld || kept?.loss != nil { current.entries[key] = worktrees.isKnown(key.place) ? kept : nil }
    }
    guard isHeld else { return }
    current.news.removeAll(where: Set(ledger.news).contains)
    current.lostClaims.removeAll { !worktrees.isKnown($0.place) }
  }
}
