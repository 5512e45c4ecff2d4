import TransitCore

/// Brings the authority's claims and the clone's ledger into agreement.
struct Settlement {
  var book: ClaimBook
  var ledger: Ledger
  let now: Timestamp
  /// A task as the remote's board or default branch has it.
  let published: (RecordID) throws -> TaskRecord?

  /// The clone's claims go in first, so that its news can apply to them.
  mutating func run(in worktrees: Worktrees) throws {
    for entry in ledger.entries.values.sorted(by: { $0.record.since < $1.record.since }) where entry.loss == nil {
      try assert(entry)
    }
    for news in ledger.news { news.apply(to: &book, now: now) }
    for record in book.records.values where record.isWorking {
      try worktrees.news(of: record)?.apply(to: &book, now: now)
    }
    for record in book.records.values where try published(record.task).map(record.isOutdated) == true {
      book[record.task] = nil
    }
  }

  /// Notes that the authority holds the book.
  mutating func confirm(in worktrees: Worktrees) throws {
    ledger.news = []
    ledger.forfeits.removeAll { !worktrees.exists($0.place) }
    for (key, var entry) in ledger.entries {
      let record = book[key.task]
      if let record, Ledger.Key(record) == key, !record.isReleased, entry.loss == nil {
        entry.record = record
        entry.isConfirmed = true
      } else if entry.loss == nil, !entry.isGivenUp, entry.record.isWorking || !entry.isConfirmed {
        entry.loss = Self.loss(of: entry.record, to: record)
        if !entry.isConfirmed { try forfeit(&entry, to: record) }
      }
      let isHeld = entry.loss == nil && entry.record == record
      ledger.entries[key] = (isHeld || entry.loss != nil) && worktrees.exists(key.place) ? entry : nil
    }
  }

  private mutating func forfeit(_ entry: inout Ledger.Entry, to record: ClaimRecord?) throws {
    if let record {
      guard entry.loss != nil, !record.isReleased else { return }
      return ledger.forfeits.append(Forfeit(of: entry.record, to: record))
    }
    guard let version = try published(entry.record.task), version.status.isTerminal,
      version.lastStatusChangeDate < entry.record.since
    else { return }
    entry.loss = "it was \(version.status.rawValue) already"
    ledger.forfeits.append(Forfeit(of: entry.record, to: version))
  }

  /// The first claim wins. One that the authority has lost, as when its branch was deleted, is put back.
  private mutating func assert(_ entry: Ledger.Entry) throws {
    let own = entry.record
    guard let record = book[own.task] else {
      let version = try published(own.task)
      let isOver = version.map { $0.status.isTerminal || $0.lastStatusChangeDate > own.statusDate } ?? false
      if !isOver || (!entry.isConfirmed && version?.assignee == own.holder && version?.status.isTerminal == false) {
        book[own.task] = own
      }
      return
    }
    guard !entry.isConfirmed else { return }
    let isSameHolder =
      Ledger.Key(record) == Ledger.Key(own) || (record.holder == own.holder && record.since == own.since)
    let isNew = own.since > record.since
    if (isSameHolder && !record.isReleased) || (record.isFree(at: now) && (isNew || !record.isReleased)) {
      book[own.task] = own
    }
  }

  /// Nil where there is nothing to tell: the task has ended, or its holder moved the claim.
  private static func loss(of own: ClaimRecord, to record: ClaimRecord?) -> String? {
    guard let record else { return nil }
    if record.isReleased { return "it was released" }
    if record.holder == own.holder, record.since == own.since { return nil }
    let name = record.holder == own.holder ? "\(record.holder) in another worktree" : record.holder
    return record.since < own.since ? "\(name) had claimed it first" : "\(name) has taken it over"
  }
}
