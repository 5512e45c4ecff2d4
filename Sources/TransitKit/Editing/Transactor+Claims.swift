import TransitCore

/// What follows a write, for claims. It takes place with no write lock held.
extension Transactor {
  /// Has the claims follow a write that is saved, and says what the writer should know of its tasks.
  ///
  /// - Parameters:
  ///   - outcome: The write.
  ///   - news: What the authority has not heard of it.
  ///   - obstacle: Why it cannot be told now, if that is known.
  func followed<Value>(_ outcome: Outcome<Value>, telling news: [ClaimNews] = [], despite obstacle: String? = nil)
    -> Outcome<Value>
  {
    let changes = outcome.changes
    let exchange = context.claimExchange
    let commented = Set(changes.comments.changed.map(\.current.taskID))
    let touched = changes.tasks.all.filter { $0.original != nil && ($0.isChanged || commented.contains($0.current.id)) }
      .map(\.current)
    let settled = changes.claims.changedTasks
    changes.claims.shortages.forEach(monitor.inform)
    afterwards {
      try exchange.keep(news)
      if !news.isEmpty, let reason = try obstacle ?? exchange.settle()?.reason {
        monitor.warn("Other clones learn of this at the next contact: \(reason)")
      }
      try exchange.noteWork(on: touched.filter { !settled.contains($0.id) }) {
        try context.holder(named: changes.actor)
      }
      if case let lost = try changes.claims.lostTasks.compactMap(changes.existingTask), !lost.isEmpty {
        try exchange.tellOfLosses(among: lost, to: context.holder(named: changes.actor))
      }
      if !touched.isEmpty { try correctLostClaims(committing: nil) }
      try exchange.mainLine.warnOfChanges(to: touched, in: changes.files, monitor: monitor)
    }
    return outcome
  }

  /// Before a sync: settles what was done to claims without contact, so that a loser's write is not published.
  func withdrawLostClaims() throws {
    guard !context.store.surroundings.isOffline else { return }
    try context.claimExchange.settleUnconfirmed()
    try correctLostClaims(committing: true)
  }

  func correctLostClaims(committing: Bool?) throws {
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
