import TransitCore

/// What writes and reads of a task mean for its claim.
extension ClaimDesk {
  /// A task that a write changed or commented on.
  package struct Write {
    let before: TaskRecord
    let after: TaskRecord

    package init(before: TaskRecord, after: TaskRecord) {
      self.before = before
      self.after = after
    }
  }

  /// Tells the authority of handovers and releases, renews the writer's leases, and says which claims it has lost.
  package func follow(_ writes: [Write], by actor: () throws -> Holder) throws {
    guard let layout = store.location.layout else { return }
    let ledger = Ledger(of: layout)
    let claimedHere = Set(ledger.entries.keys.map(\.task))
    let relevant = writes.filter {
      claimedHere.contains($0.after.id) || ($0.before.isUnderWay && $0.before.assignee != nil)
    }
    guard !relevant.isEmpty else { return }
    let holder = try actor()
    let book = try knownBook()
    let branch = try nameIfPublished(code.branch)
    var news: [ClaimNews] = []
    var renewing: [RecordID] = []
    for write in relevant {
      let id = write.after.id
      let own = (ledger.entries(for: id).map(\.record) + [book[id]].compactMap { $0 }).first { $0.isHeld(by: holder) }
      // The task may have been claimed since this clone's last contact.
      guard own != nil || book[id] != nil || (write.before.metadata["git.branch"] != nil && !write.isMerelyClosing)
      else { continue }
      let seen = max(write.before.lastStatusChangeDate, own?.since ?? write.before.lastStatusChangeDate)
      news += write.changes.map { ClaimNews(task: id, change: $0, seen: seen, branch: own == nil ? nil : branch) }
      guard let own, own.isWorking else { continue }
      // A shared board shows by itself that a claim is gone.
      let isShown = write.before.lastStatusChangeDate <= own.statusDate && write.before.assignee == own.holder
      let isEvidentlyHeld = store.location.isShared && isShown && book[id] == own && !book.unconfirmed.contains(id)
      if own.isHalfRun(at: now) || !isEvidentlyHeld { renewing.append(id) }
    }
    if !news.isEmpty || !renewing.isEmpty { try settle(telling: news, renewing: renewing, by: holder) }
    try tellOfLosses(among: relevant.map(\.after), to: holder)
  }

  /// For a read of a task: says so if the reader has lost its claim. Only a lease that has run out is cause to ask.
  package func look(at task: TaskRecord, as actor: () throws -> Holder) throws {
    guard let layout = store.location.layout, case let entries = Ledger(of: layout).entries(for: task.id),
      !entries.isEmpty, layout.isWritable
    else { return }
    let holder = try actor()
    guard let own = entries.first(where: { $0.record.isHeld(by: holder) }) else { return }
    if own.loss == nil, own.record.isWorking, try own.record.hasLapsed(at: now) || knownBook()[task.id] != own.record {
      try settle()
    }
    try tellOfLosses(among: [task], to: holder)
    if own.record.hasLapsed(at: now), try knownBook()[task.id] == own.record {
      monitor.warn("Your lease on \(task.handle) has run out, so it is offered again. Claim it again to keep it.")
    }
  }

  /// Frees a task's claim, whoever holds it.
  package func release(_ task: RecordID, by holder: Holder) throws {
    // Offline, it must not free a claim that is made later. Another clone's clock may run ahead of this one's.
    let since = try knownBook()[task]?.since
    try settle(telling: [ClaimNews(task: task, change: .release, seen: max(now, since ?? now))], by: holder)
  }

  private func tellOfLosses(among tasks: [TaskRecord], to holder: Holder) throws {
    func losses(in ledger: Ledger) -> [(TaskRecord, Ledger.Entry)] {
      tasks.flatMap { task in
        ledger.entries(for: task.id).filter { $0.loss != nil && $0.record.isHeld(by: holder) }.map { (task, $0) }
      }
    }
    guard try !losses(in: Ledger(of: store.git.layout)).isEmpty else { return }
    try exclusively { ledger in
      for (task, entry) in losses(in: ledger) {
        monitor.warn("You have lost your claim on \(task.handle): \(entry.loss ?? ""). Stop work on it.")
        ledger.entries[Ledger.Key(entry.record)] = nil
      }
      try ledger.save()
    }
  }
}

extension ClaimDesk.Write {
  fileprivate var changes: [ClaimNews.Change] {
    var changes: [ClaimNews.Change] = []
    if after.status != before.status { changes.append(.status(after.status, after.lastStatusChangeDate)) }
    guard after.assignee != before.assignee else { return changes }
    if let name = after.assignee { return changes + [.reassignment(name)] }
    // Work that is handed on or finished stays so, whoever is named on it.
    let isHandedOn =
      after.status == .readyForReview || after.status.isTerminal
      || (after.status.isHandoff && after.status != before.status)
    return isHandedOn ? changes : [.release]
  }

  /// A handover never lapses, so its ending can wait for the default branch to show it.
  fileprivate var isMerelyClosing: Bool { before.status != .inProgress && after.status.isTerminal }
}

extension TaskRecord {
  /// Whether its status is one that follows a claim.
  package var isUnderWay: Bool { status == .inProgress || status == .readyForReview || status.isTerminal }
}
