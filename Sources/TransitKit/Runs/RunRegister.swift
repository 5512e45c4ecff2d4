import TransitCore
import TransitSystem

/// The runs of a clone. Each has a file, which it and its attempts keep locked, and which it removes if it ends well.
struct RunRegister {
  private var store: TaskStore
  private let folder: String

  init(of store: TaskStore) throws {
    self.store = store
    self.store.options.commits = true
    folder = try store.runsFolder() + "/live"
  }

  func enter(_ name: String, worktrees: String) throws -> FileLock {
    guard let lock = try FileLock(folder + "/" + name, patience: .seconds(60)) else {
      throw TransitError(.repositoryBusy, "Another run has this one's name. Try again.")
    }
    try Files.write(worktrees.bytes, to: folder + "/" + name)
    return lock
  }

  func leave(_ name: String) throws { try Files.remove(folder + "/" + name) }

  /// Clears up behind the runs that were killed: saves the notes in their worktrees, and frees their claims.
  ///
  /// - Parameter awaited: A run whose attempts are about to end.
  func sweep(waitingFor awaited: String? = nil) throws {
    for name in try Folder.entries(at: folder).map(\.name) {
      do {
        try FileLock(existing: folder + "/" + name, patience: .seconds(name == awaited ? 300 : 0))?.holding {
          // One without its folder is only just being entered.
          guard let worktrees = Files.firstLine(of: folder + "/" + name)?.nonEmpty else { return }
          if try clearUp(behind: name, in: worktrees) { try leave(name) }
        }
      } catch {
        store.options.monitor.warn(
          "The claims of a run that was killed are left to lapse. \(TransitError(wrapping: error).message)")
      }
    }
  }

  /// False if one of its commands is still running.
  private func clearUp(behind name: String, in worktrees: String) throws -> Bool {
    let claims = try store.claims().filter {
      $0.holder.hasPrefix(name + "-") && [.working, .lapsed].contains($0.state)
    }
    let cleared = try claims.filter { claim in
      var holder = store
      holder.options.actor = claim.holder
      let worktree = RunWorktree(
        path: worktrees + "/" + RunSite.name(of: claim.id, number: claim.number, handle: claim.handle), checkout: holder
      )
      guard let lock = try worktree.lock(patience: .zero) else { return false }
      try lock.holding {
        if Files.exists(worktree.path + "/.git") {
          try worktree.takeOutbox()
          try worktree.bringTaskChangesBack()
        }
        _ = try holder.conclude(claim.id, after: .stopped)
      }
      return true
    }
    if let obstacle = try store.exchangeUnasked(publishing: true), !cleared.isEmpty { throw obstacle }
    return cleared.count == claims.count
  }
}
