import TransitCore

/// A write's dealings with the authority for claims. They all take place with no write lock held.
extension Transactor {
  /// Has the closure choose its claims, and wins them. Returns what the run that writes them starts from.
  func winClaims<Value>(strictly: Bool, ids: IDSupply, _ body: (ChangeSet) throws -> Value) throws -> Claiming {
    var chosen = Claiming()
    let book = try withoutActuallyEscaping(body) { body in
      try context.claimExchange.win(strictly: strictly) { book in
        chosen = try draft(body, ids: ids, claiming: Claiming(book: book)).changes.claiming
        return chosen.choices.compactMap { $0?.record }
      }
    }
    if chosen.isStrict,
      chosen.choices.contains(where: { $0.map { book.unconfirmed.contains($0.record.task) } ?? false })
    {
      try giveBack(Claiming(granted: chosen.choices))
      throw TransitError(.syncFailed, "Nothing was claimed, because no claim can be confirmed. Try again later.")
    }
    return Claiming(book: book, granted: chosen.choices, shortages: chosen.shortages)
  }

  /// Frees the new claims of a write that failed.
  func giveBack(_ claiming: Claiming) throws {
    for case let choice? in claiming.granted ?? [] where choice.previous?.since != choice.record.since {
      try context.claimExchange.release(choice.record.task, by: context.holder(named: choice.record.holder))
    }
  }

  /// Has the claims follow a write that is saved, and says what the writer should know of its tasks.
  func followed<Value>(_ outcome: Outcome<Value>) -> Outcome<Value> {
    let changes = outcome.changes
    let claiming = changes.claiming
    let commented = Set(changes.comments.changed.map(\.current.taskID))
    let touched = changes.tasks.all.filter { $0.original != nil && ($0.isChanged || commented.contains($0.current.id)) }
    let claimed = Dictionary(claiming.choices.compactMap { $0.map { ($0.record.task, $0.record) } }) { $1 }
    let writes = touched.compactMap { draft -> ClaimExchange.Write? in
      guard var before = draft.original?.record, !claiming.releases.contains(before.id) else { return nil }
      guard let record = claimed[before.id] else { return ClaimExchange.Write(before: before, after: draft.current) }
      // The authority knows of the claim itself, and only what the transaction did after it is news.
      before.status = .inProgress
      before.lastStatusChangeDate = record.statusDate
      before.values[.assignee] = .text(record.holder)
      let isAsClaimed = draft.current.status == .inProgress && draft.current.assignee == record.holder
      return isAsClaimed ? nil : ClaimExchange.Write(before: before, after: draft.current)
    }
    claiming.shortages.forEach(monitor.inform)
    afterwards {
      for task in claiming.releases {
        try context.claimExchange.release(task, by: context.holder(named: changes.actor))
      }
      try context.claimExchange.follow(writes) { try context.holder(named: changes.actor) }
      if !writes.isEmpty { try correctLostClaims(committing: nil) }
      try context.claimExchange.mainLine.warnOfChanges(to: touched.map(\.current), in: changes.files, monitor: monitor)
    }
    return outcome
  }

  /// Before a sync: settles claims that were made without contact, so that one that has lost is not published.
  func withdrawLostClaims() throws {
    guard !context.store.surroundings.isOffline else { return }
    try context.claimExchange.settleUnconfirmed()
    try correctLostClaims(committing: true)
  }

  private func correctLostClaims(committing: Bool?) throws {
    try context.claimExchange.takeLostClaims { lostClaims in
      guard !lostClaims.isEmpty else { return }
      let outcome = try write(committing: committing) {
        let changes = emptyChangeSet()
        for lostClaim in lostClaims {
          guard let task = try changes.existingTask(lostClaim.task).flatMap(lostClaim.corrected) else { continue }
          changes.tasks.put(task)
          changes.claimWrites[task.id] = { $0.yielding }
        }
        return Outcome(value: (), changes: changes)
      }
      for task in outcome.changes.tasks.changed.map(\.current) {
        monitor.inform(
          "\(task.handle) is back to \(task.status.rawValue), with \(task.assignee?.printable ?? "nobody"), whose claim won."
        )
      }
    }
  }

  /// The commit is made, so a failure after it must not look like the write's own.
  package func afterwards(_ body: () throws -> Void) {
    do {
      try translatingErrors(body)
    } catch {
      monitor.warn("The change is saved, but its claim may lag behind. \(TransitError(wrapping: error).message)")
    }
  }
}
