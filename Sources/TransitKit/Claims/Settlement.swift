import TransitCore

/// Brings the authority's claims and the clone's ledger into agreement.
struct Settlement {
  var book: ClaimBook
  var ledger: ClaimLedger
  let now: Timestamp
  /// A task as the remote's board or default branch has it.
  let published: (RecordID) throws -> TaskRecord?
  /// Whether a claim was written where `published` reads, so that a later change there has seen it.
  let isOnMainLine: (ClaimRecord) throws -> Bool
  /// A branch's name, if the authority may be told it.
  let publicName: (String?) throws -> String?

  /// The clone's claims go in first, so that its news can apply to them.
  mutating func run(in worktrees: Worktrees) throws {
    for entry in ledger.entries.values.sorted(by: { $0.record.since < $1.record.since }) where entry.loss == nil {
      try assert(entry)
    }
    for news in ledger.news { news.apply(to: &book, now: now) }
    for record in book.records.values where record.isWorking {
      guard let news = try worktrees.news(of: record) else { continue }
      news.apply(to: &book, now: now)
      if case .status = news.change { ledger.entries[ClaimLedger.Key(record)]?.ownNews = news }
    }
    for record in book.records.values { try follow(record) }
  }

  /// Notes that the authority holds the book.
  mutating func confirm(in worktrees: Worktrees) throws {
    ledger.news = []
    ledger.lostClaims.removeAll { !worktrees.isKnown($0.place) }
    for (key, entry) in ledger.entries {
      let settled = entry.loss == nil ? try settled(entry) : entry
      ledger.entries[key] = worktrees.isKnown(key.place) ? settled : nil
    }
  }

  /// The first claim wins. One that the authority has lost, as when its branch was deleted, is put back.
  private mutating func assert(_ entry: ClaimLedger.Entry) throws {
    let own = entry.record
    guard let record = book[own.task] else {
      if try !isOver(entry) { book[own.task] = own }
      return
    }
    guard !entry.isConfirmed else { return }
    let isRenewal =
      !record.isReleased && (ClaimLedger.Key(record) == ClaimLedger.Key(own) || record.isSameClaim(as: own))
    let wasFree = record.hasLapsed(at: now) || (record.isReleased && own.since > record.since)
    if isRenewal || wasFree { book[own.task] = own }
  }

  private func isOver(_ entry: ClaimLedger.Entry) throws -> Bool {
    guard let version = try published(entry.record.task) else { return false }
    if version.status.isTerminal { return true }
    let isOwnWork = !entry.isConfirmed && version.assignee == entry.record.holder
    return version.lastStatusChangeDate > entry.record.statusDate && !isOwnWork
  }

  /// Has a claim catch up with its task as everyone can see it, and with its branch.
  private mutating func follow(_ current: ClaimRecord) throws {
    var record = current
    let version = try published(record.task)
    if let version, record.isWorking, record.isMovedOn(in: version), try isOnMainLine(record) {
      record.follow(version.status, at: version.lastStatusChangeDate, now: now)
    }
    if record.branch == nil { record.branch = try publicName(ledger.entries[ClaimLedger.Key(record)]?.branch) }
    book[record.task] = version.map(record.isOutdated) == true ? nil : record
  }

  /// An entry as it is to be kept; nil if there is nothing more to hold or to tell.
  private mutating func settled(_ old: ClaimLedger.Entry) throws -> ClaimLedger.Entry? {
    var entry = old
    let record = book[entry.record.task]
    let isAtStake = !entry.isGivenUp && (entry.record.isWorking || !entry.isConfirmed)
    if let record, ClaimLedger.Key(record) == ClaimLedger.Key(entry.record), !record.isReleased {
      let isEndedByAnother = isAtStake && !record.isWorking && entry.ownNews == nil
      if isEndedByAnother {
        entry.loss = "it was moved to \(record.status.rawValue)"
        entry.endDate = record.statusDate
      }
      entry.record = record
      entry.isConfirmed = true
      entry.ownNews = nil
      return entry
    }
    guard isAtStake else { return nil }
    entry.loss = try record.map { Self.loss(of: entry, to: $0) } ?? lossOfClearedClaim(entry)
    if record == nil { entry.endDate = try published(entry.record.task)?.lastStatusChangeDate }
    if let lostClaim = try lostClaim(of: entry, to: record) { ledger.lostClaims.append(lostClaim) }
    return entry.loss == nil ? nil : entry
  }

  /// Nil where the holder ended the work itself.
  private func lossOfClearedClaim(_ entry: ClaimLedger.Entry) throws -> String? {
    guard let version = try published(entry.record.task) else { return "it was released" }
    guard entry.ownNews?.statusChange?.status != version.status else { return nil }
    return version.isUnderWay && version.status != .inProgress ? "it is \(version.status.rawValue)" : "it was released"
  }

  private static func loss(of entry: ClaimLedger.Entry, to record: ClaimRecord) -> String {
    let own = entry.record
    if record.isReleased { return "it was released" }
    if record.isSameClaim(as: own) { return "it was carried to another worktree, under the same name" }
    let name = record.holder == own.holder ? "\(record.holder) in another worktree" : record.holder
    return entry.isConfirmed ? "\(name) has taken it over" : "\(name) reached the remote first"
  }

  /// What a loser wrote without knowing of its loss: its claim, or a handover. An ending stands, whoever made it.
  private func lostClaim(of entry: ClaimLedger.Entry, to record: ClaimRecord?) throws -> LostClaim? {
    let change = entry.ownNews?.statusChange
    guard change?.status.isTerminal != true, change != nil || !entry.isConfirmed else { return nil }
    var lost = entry.record
    lost.statusDate = change?.date ?? lost.statusDate
    if let record { return record.isReleased || record.isSameClaim(as: lost) ? nil : LostClaim(of: lost, to: record) }
    guard let version = try published(lost.task), version.status.isTerminal else { return nil }
    return LostClaim(of: lost, to: version)
  }
}
