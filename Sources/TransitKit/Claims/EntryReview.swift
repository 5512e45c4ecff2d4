import TransitCore

/// Works out what has become of a claim that was made here, and so whether its holder has lost it.
struct EntryReview {
  let book: ClaimBook
  let published: PublishedTasks
  let now: Timestamp

  /// For this long a holder that has lost a task is kept from changing it.
  private static let secondsOfFence = 30 * 86400

  /// The entry as it is to be kept, if at all, and what must be taken back of its holder's writes.
  func outcome(of old: ClaimLedger.Entry) throws -> (entry: ClaimLedger.Entry?, lostClaim: LostClaim?) {
    if let loss = old.loss { return (loss.date.adding(seconds: Self.secondsOfFence) < now ? nil : old, nil) }
    var entry = old
    let own = old.record
    let wasAtWork = own.isWorking || !old.isConfirmed
    // A holder that has let go may repeat that, not knowing that it worked, after someone else has taken the task.
    func lost(_ reason: String, isOwnDoing: Bool = false) -> ClaimLedger.Entry {
      let isNews = wasAtWork && !isOwnDoing
      entry.loss = ClaimLedger.Loss(reason: reason, date: now, wasAtWork: isNews, isTold: !isNews)
      return entry
    }

    guard let record = book[own.task] else {
      let version = try published[own.task]
      let hasEnded = version?.status.isTerminal == true
      let isOwnDoing = version != nil && version?.lastStatusChangeDate == old.ownChange?.date
      guard !isOwnDoing, wasAtWork else { return (hasEnded ? nil : lost("it was let go", isOwnDoing: true), nil) }
      guard let version, version.isUnderWay, version.status.category != .working else {
        return (lost("it was released"), nil)
      }
      let lostClaim = hasEnded ? unknowingWrite(of: old).map { LostClaim(of: $0, to: version) } : nil
      return (lost("it is \(version.status.rawValue)"), lostClaim)
    }
    let isOwnDoing = record.lastChange == old.ownChange?.date
    guard ClaimLedger.Key(record) == ClaimLedger.Key(own) else {
      if record.isReleased { return (lost("it was released"), nil) }
      if record.isSameClaim(as: own) { return (lost("it was carried to another worktree, under the same name"), nil) }
      let name = record.holder == own.holder ? "\(record.holder) in another worktree" : record.holder
      let reason = old.isConfirmed ? "\(name) has taken it over" : "\(name) reached the remote first"
      return (lost(reason), unknowingWrite(of: old).map { LostClaim(of: $0, to: record) })
    }
    // A fetch that began before the holder's own push can end after it.
    guard (record.since, record.lastChange) >= (own.since, own.lastChange) || !old.isConfirmed else {
      return (old, nil)
    }
    if record.isReleased { return (lost("it was released", isOwnDoing: isOwnDoing), nil) }
    entry.record = record
    entry.isConfirmed = true
    let wasInterrupted = wasAtWork && !record.isWorking && !isOwnDoing
    return (wasInterrupted ? lost("it was moved to \(record.status.rawValue)") : entry, nil)
  }

  /// The claim as of what its holder last wrote without the authority's leave; nil if it wrote nothing so.
  private func unknowingWrite(of entry: ClaimLedger.Entry) -> ClaimRecord? {
    let date = entry.ownChange.flatMap { $0.date > entry.record.statusDate ? $0.date : nil }
    guard date != nil || !entry.isConfirmed else { return nil }
    var lost = entry.record
    lost.statusDate = date ?? lost.statusDate
    return lost
  }
}
