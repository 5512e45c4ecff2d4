import TransitCore

/// The contacts that no write waits for, and what they have to tell a holder.
extension ClaimExchange {
  /// Keeps news for the next contact.
  func keep(_ news: [ClaimNews]) throws {
    guard !news.isEmpty else { return }
    let branch = try code.branch
    try ClaimLedger.update(in: store.git) { ledger in
      ledger.news += news
      ledger.noteOwnChanges(in: news, on: branch)
    }
  }

  /// Tells the authority what it lacks, and learns what it has. Returns why not, since the next contact will do.
  ///
  /// - Parameters:
  ///   - tidying: Whether to clear away every needless claim.
  ///   - renewal: Tasks whose holder is at work here, so that a lease which is half over is renewed.
  @discardableResult
  func settle(tidying: Bool = false, renewing renewal: (tasks: [RecordID], holder: Holder)? = nil) throws
    -> ClaimObstacle?
  {
    let layout = try code.layout ?? store.git.layout
    do {
      try contact(insisting: false, tidying: tidying) { round in
        var plan = ClaimPlan(on: round.state)
        guard let (tasks, holder) = renewal else { return Decision(plan: plan) }
        for record in tasks.compactMap({ plan.book[$0] }) where record.isWorking && record.isHeld(by: holder) {
          var renewed = record
          if record.isHalfRun(at: now) { renewed.renew(at: now) }
          // A claim goes where its holder works, so that it does not end with a worktree that they have left.
          try Place.establish(layout, durably: store.git.config.waitsForDisk)
          if !record.isOfRun { renewed.place = Place(layout) }
          if renewed != record { plan.hold(renewed) }
        }
        return Decision(plan: plan)
      }
      return nil
    } catch let obstacle as ClaimObstacle {
      return obstacle
    }
  }

  /// Asks once in a fresh clone, since `git clone` brings no claims and it would take every claimed task for a free one.
  func learnIfFresh() throws {
    guard let layout = store.location.layout, layout.isWritable, !ClaimAuthority.wasAsked(in: layout),
      try store.reasonToStayOffline() == nil, let remote = try? memory.authority(),
      try !memory.hasSeenCounter(at: remote)
    else { return }
    try settle()
  }

  /// Settles after another exchange with the remote, if there is cause.
  ///
  /// - Parameter tidying: Whether a claim that can be cleared away is cause enough.
  func settleIfNeeded(tidying: Bool) throws {
    guard let layout = store.location.layout, case let ledger = ClaimLedger(of: layout),
      tidying || ledger.entries.values.contains(where: { $0.loss == nil }) || ledger.hasUnsettled
    else { return }
    let book = try knownState(by: ledger).book
    let own = ledger.entries.values.filter { $0.loss == nil }.map(\.record)
    let changed = book.changedTasks
    let hasOwnNews = own.contains { book[$0.task] != $0 || changed.contains($0.task) }
    if ledger.hasUnsettled || hasOwnNews || (tidying && !changed.isEmpty) { try settle(tidying: tidying) }
  }

  /// After a write to some tasks: renews the writer's leases on them, and says which it has lost.
  func noteWork(on tasks: [TaskRecord], by actor: () throws -> Holder) throws {
    guard let layout = store.location.layout, case let claimedHere = ClaimLedger(of: layout).entriesByTask,
      case let relevant = tasks.filter({
        claimedHere[$0.id] != nil || ($0.status.category == .working && $0.assignee != nil)
      }
      ),
      !relevant.isEmpty
    else { return }
    let holder = try actor()
    let book = try knownBook()
    let own = relevant.compactMap { task -> (record: ClaimRecord, isEvident: Bool)? in
      let known =
        (claimedHere[task.id] ?? []).filter { $0.loss == nil }.map(\.record) + [book[task.id]].compactMap { $0 }
      return known.first { $0.isWorking && $0.isHeld(by: holder) }.map { ($0, isEvidentlyHeld($0, of: task, in: book)) }
    }
    let due = own.filter {
      $0.record.isHalfRun(at: now) || ($0.record.place != holder.place && !$0.record.isOfRun) || !$0.isEvident
    }.map(
      \.record)
    if !due.isEmpty, let obstacle = try settle(renewing: (due.map(\.task), holder)),
      due.contains(where: { $0.isHalfRun(at: now) })
    {
      monitor.warn("The lease was not renewed: \(obstacle.reason)")
    }
    // A worktree gets its name when a claim first comes to it.
    try tellOfLosses(among: relevant, to: due.isEmpty ? holder : actor())
  }

  /// While its lease runs, a claim is taken to hold until the clone learns otherwise. A handover always asks.
  private func isEvidentlyHeld(_ own: ClaimRecord, of task: TaskRecord, in book: ClaimBook) -> Bool {
    let isShown = task.lastStatusChangeDate <= own.statusDate && task.assignee == own.holder
    return (store.kind.followsCode || isShown) && book[task.id] == own && !book.unconfirmed.contains(task.id)
  }

  /// For a read of a task: says so if the reader has lost its claim. Only a lease that has run out is cause to ask.
  func look(at task: TaskRecord, as actor: () throws -> Holder) throws {
    guard let layout = store.location.layout, let entries = ClaimLedger(of: layout).entriesByTask[task.id],
      layout.isWritable
    else { return }
    let holder = try actor()
    guard let own = entries.first(where: { $0.record.isHeld(by: holder) }) else { return }
    if own.loss == nil, own.record.isWorking, try own.record.hasLapsed(at: now) || knownBook()[task.id] != own.record {
      try settle()
    }
    try tellOfLosses(among: [task], to: holder)
    if own.record.hasLapsed(at: now), try knownBook()[task.id] == own.record {
      monitor.warn("Your lease on \(task.handle) has run out, so it is offered again. Renew it to keep it.")
    }
  }

  func tellOfLosses(among tasks: [TaskRecord], to holder: Holder) throws {
    let layout = try store.git.layout
    let entries = ClaimLedger(of: layout).entriesByTask
    let untold = tasks.flatMap { task in
      (entries[task.id] ?? []).filter { $0.loss?.isTold == false && $0.record.isNamed(for: holder) }.map { (task, $0) }
    }
    guard !untold.isEmpty else { return }
    // Whoever has carried a claim here has lost nothing. That news is for the worktree that it has left.
    let book = try knownBook()
    try ClaimLedger.update(in: store.git) { ledger in
      for (task, entry) in untold where entry.record.place == holder.place || book[task.id]?.place != holder.place {
        monitor.warn("You have lost your claim on \(task.handle): \(entry.loss?.reason ?? ""). Stop work on it.")
        ledger.entries[ClaimLedger.Key(entry.record)]?.loss?.isTold = true
      }
    }
  }
}
