import TransitCore
import TransitGit
import TransitSystem

/// What a call does about the outboxes before its own work.
extension Parts {
  enum OutboxUse {
    /// It changes nothing, as a check or a completion does not.
    case leave
    case takeUncommitted
    /// It is about to change the store.
    case takeAll
  }

  /// Takes in what waits. A failure is only a warning, and the next command tries again.
  func takeOutboxes(_ use: OutboxUse) throws {
    guard let own = code.layout else { return }
    // One store serves every worktree, unless it is beside the code.
    let trees = try (code.isBesideStore ? [own] : own.worktrees).filter { try !Outbox(in: $0).paths().isEmpty }
    guard !trees.isEmpty else { return }
    guard !store.isSandboxed else { return try transactor.showOutbox() }
    let failed: Message = "The changes in \(StorePath.outbox) have not all been taken in."
    guard use != .leave, options.takesOutboxes, options.commits != false,
      !options.recentWarnings.has(failed, at: options.now()),
      (try? writer.refuseIfNested()) != nil, (try? writer.refuseIfBusy()) != nil
    else { return }
    for tree in trees {
      let parts = tree == own ? self : workingIn(tree)
      defer { Refresher(parts.transactor)?.noteWrite() }
      do {
        try translatingErrors {
          try OutboxIntake(parts.transactor).takeFromWorkingTree(
            isWriting: use == .takeAll, patience: .seconds(tree == own ? 60 : 0))
        }.forEach(warnUnlessJustTold)
      } catch let error as TransitError {
        _ = options.recentWarnings.isDue(failed, at: options.now())
        monitor.warn("\(failed) \(error.message)")
      }
      if parts.store.wasAskedToCommit { store.wasAskedToCommit = true }
    }
  }

  private func workingIn(_ tree: RepositoryLayout) -> Parts {
    guard !code.isForeign, store.location.host != nil, let board = store.location.layout else {
      return Parts(store.location, code: tree, options: options)
    }
    return Parts(StoreLocation(board: board, host: tree), options: options)
  }
}
