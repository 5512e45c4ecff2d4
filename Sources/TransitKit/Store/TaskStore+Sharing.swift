extension TaskStore {
  /// Moves the store from the default branch, with its history, to a shared board, and publishes that.
  ///
  /// It leaves one commit on the code branch, which replaces the files with a marker and is the user's to push. It is
  /// safe to repeat. Open the store again afterwards.
  @discardableResult
  public func share() throws -> SharingReport {
    try withParts(finishingMove: true, outbox: .takeAll) { parts in
      let code = try parts.ofHost()
      let state = RefreshState(of: try code.store.git.layout)
      let sharer = try Sharer(code.writer)
      try sharer.verifyCommitsAreAllowed(for: "share")
      guard try code.store.location.role() == .store || parts.store.kind == .besideCode else {
        if state.move == .sharing { state.move = nil }
        // Only the remote can say that it still has the board.
        if !options.isOffline { try sync(SyncOptions { $0.isAutomatic = true }) }
        return SharingReport(branch: nil, remote: try parts.branchStatus().remote)
      }
      try sharer.verifyBranch(for: "share")
      if parts.store.kind == .besideCode {
        _ = try Leftovers(in: code.writer)?.take()
        state.move = .sharing
        do { try sharer.publishCopy() } catch let error as TransitError {
          state.move = nil
          throw error
        }
      }
      let report = try TaskStore(at: code.store.location.root, options: options).sync()
      try parts.monitor.checkpoint("board-published")
      let branch = try sharer.leaveMarker() ? code.code.branch : nil
      state.move = nil
      return SharingReport(branch: branch, remote: report.branch == nil ? nil : report.remote)
    }
  }

  /// Moves a shared board's tasks back into `.transit`, as one commit on the default branch that is the user's to push.
  ///
  /// A note on the board stops other clones' writes, and their next sync takes over what they had not published. It is
  /// safe to repeat. Open the store again afterwards.
  @discardableResult
  public func unshare() throws -> SharingReport {
    var quiet = self
    quiet.options.backgroundProgram = nil
    return try quiet.withParts(finishingMove: true) { parts in
      try Sharer(parts.ofHost().writer).verifyCommitsAreAllowed(for: "unshare")
      guard parts.store.kind == .sharedBoard else {
        RefreshState(of: try parts.store.git.layout).move = nil
        _ = try Leftovers(in: parts.writer)?.take()
        return SharingReport(branch: nil, remote: nil)
      }
      defer { parts.store.forgetWrites() }
      return try Unsharer(board: parts.transactor, code: parts.ofHost().writer).run()
    }
  }

  /// The work of the process that ``StoreOptions/backgroundProgram`` is started for.
  package static func refreshInBackground(at path: String, options: StoreOptions, program: String) throws {
    let lock = Refresher.begin()
    try TaskStore(at: path, options: options).withParts {
      try Refresher($0.transactor)?.work(holding: lock, program: program)
    }
  }

  package static var refreshVerb: String { Refresher.verb }
}
