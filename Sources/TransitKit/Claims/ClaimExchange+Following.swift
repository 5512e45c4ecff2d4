import TransitCore

/// What writes and reads of a task mean for its claim.
extension ClaimExchange {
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
    let ledger = ClaimLedger(of: layout)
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
      let mayBeClaimedUnseen = write.before.hasClaimMark && !write.isMerelyClosing
      guard own != nil || book[id] != nil || mayBeClaimedUnseen else { continue }
      let seen = max(write.before.lastStatusChangeDate, own?.since ?? write.before.lastStatusChangeDate)
      news += write.changes.map { ClaimNews(task: id, change: $0, seen: seen, branch: own == nil ? nil : branch) }
      guard let own, own.isWorking else { continue }
      if own.isHalfRun(at: now) || own.place != holder.place || !isEvidentlyHeld(own, of: write.before, in: book) {
        renewing.append(id)
      }
    }
    if !news.isEmpty || !renewing.isEmpty { try settle(telling: news, renewing: renewing, by: holder) }
    // A worktree gets its name when a claim first comes to it.
    let told = try tellOfLosses(among: relevant.map(\.after), to: renewing.isEmpty ? holder : actor())
    try tellOfHolders(
      of: relevant.filter { !$0.changes.isEmpty && !told.contains($0.after.id) }.map(\.after), to: holder)
  }

  /// A shared board shows by itself that a claim is gone, so a write there need not ask.
  private func isEvidentlyHeld(_ own: ClaimRecord, of task: TaskRecord, in book: ClaimBook) -> Bool {
    let isShown = task.lastStatusChangeDate <= own.statusDate && task.assignee == own.holder
    return !store.kind.followsCode && isShown && book[task.id] == own && !book.unconfirmed.contains(task.id)
  }

  /// For a change that was made without seeing someone's claim, and so has left it standing.
  private func tellOfHolders(of tasks: [TaskRecord], to writer: Holder) throws {
    guard !tasks.isEmpty else { return }
    let book = try knownBook()
    for task in tasks {
      guard let record = book[task.id], record.isWorking, !record.isHeld(by: writer), record.place != nil else {
        continue
      }
      monitor.warn(
        "\(task.handle) is claimed by \(record.holder), who may still be at work on it. To stop that, \(step: .releaseTask, task.handle)"
      )
    }
  }

  /// For a read of a task: says so if the reader has lost its claim. Only a lease that has run out is cause to ask.
  package func look(at task: TaskRecord, as actor: () throws -> Holder) throws {
    guard let layout = store.location.layout, case let entries = ClaimLedger(of: layout).entries(for: task.id),
      !entries.isEmpty, layout.isWritable
    else { return }
    let holder = try actor()
    guard let own = entries.first(where: { $0.record.isHeld(by: holder) }) else { return }
    if own.loss == nil, own.record.isWorking, try own.record.hasLapsed(at: now) || knownBook()[task.id] != own.record {
      try settle()
    }
    _ = try tellOfLosses(among: [task], to: holder)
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

  /// Returns the tasks that it told of.
  private func tellOfLosses(among tasks: [TaskRecord], to holder: Holder) throws -> Set<RecordID> {
    func losses(in ledger: ClaimLedger) throws -> [(task: TaskRecord, entry: ClaimLedger.Entry)] {
      let all = tasks.flatMap { task in
        ledger.entries(for: task.id).filter { $0.loss != nil && $0.record.isHeld(by: holder) }.map {
          (task: task, entry: $0)
        }
      }
      guard !all.isEmpty else { return [] }
      // Whoever has carried a claim here has lost nothing. That news is for the worktree that it has left.
      let book = try knownBook()
      return all.filter { $0.entry.record.place == holder.place || book[$0.task.id]?.place != holder.place }
    }
    guard try !losses(in: ClaimLedger(of: store.git.layout)).isEmpty else { return [] }
    return try exclusively { ledger in
      let losses = try losses(in: ledger)
      for (task, entry) in losses {
        monitor.warn("You have lost your claim on \(task.handle): \(entry.loss ?? ""). Stop work on it.")
        ledger.entries[ClaimLedger.Key(entry.record)] = nil
      }
      try ledger.save()
      return Set(losses.map(\.task.id))
    }
  }
}

extension ClaimExchange.Write {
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
  var isUnderWay: Bool { status == .inProgress || status == .readyForReview || status.isTerminal }
}
