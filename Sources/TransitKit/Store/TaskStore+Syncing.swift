extension TaskStore {
  /// Commits pending task edits, brings in the remote branch, numbers waiting tasks and pushes.
  ///
  /// Unpublished task commits are replayed on the remote's tip, so history stays linear. It never pushes code and
  /// never forces. Where the next step would involve code it does all that it safely can, then throws `needsGit` with
  /// the git command to run.
  ///
  /// On a shared board it exchanges that branch alone, and takes in task changes that have reached the default branch.
  @discardableResult
  public func sync(_ options: SyncOptions = SyncOptions()) throws -> SyncReport {
    try withParts(outbox: options.isAutomatic ? .takeUncommitted : .takeAll) { parts in
      guard !parts.store.isSandboxed else { throw TransitError.sandboxed("sync") }
      try parts.writer.refuseIfNested()
      parts.store.isSyncing = !options.isAutomatic
      if options.publishes { try parts.transactor.withdrawLostClaims() }
      // A sync that stops short has still been in contact.
      defer {
        if options.publishes {
          parts.transactor.afterwards { try parts.claimExchange.settleIfNeeded(tidying: !options.isAutomatic) }
        }
      }
      guard parts.store.kind == .besideCode else { return try syncBoard(options, with: parts) }
      do {
        return try syncBranch(options, with: parts)
      } catch let fetched as SharedBoardWasFetched {
        return try syncNewlyShared(fetched.board, options, with: parts)
      } catch is StoreWasShared {
        return try syncNewlyShared(boardOfMarker(with: parts), options, with: parts)
      } catch let error as TransitError where error.code == .needsGit && !options.isAutomatic {
        // A branch that cannot be synced may not have been fetched either, and a shared board has no need of it.
        guard let board = try self.options.finder.newlySharedStore(beside: parts.store) else { throw error }
        return try syncNewlyShared(board, options, with: parts)
      }
    }
  }

  private func syncBoard(_ options: SyncOptions, with parts: Parts) throws -> SyncReport {
    var report = try SharedBoardRoute.sync(options, with: parts.transactor)
    guard let joined = takeJoinedCommit() else { return report }
    let objects = try parts.store.objects
    let files = try objects.changes(from: nil, to: objects.root(of: joined))
    report.receivedFiles += files.count { StorePath.kind(of: $0.path) != nil || StorePath.isView($0.path) }
    report.receivedCommits += try parts.store.git.commits(in: joined, notIn: []).count
    return report
  }

  private func syncBranch(_ options: SyncOptions, with parts: Parts) throws -> SyncReport {
    if !options.isAutomatic, let count = try Leftovers(in: parts.writer)?.take(), count > 0 {
      parts.monitor.inform("Took \(count.counted("change")) that this clone had not published on the shared board.")
    }
    return try CodeBranchRoute.sync(options, with: parts.transactor) { [finder = self.options.finder] in
      guard !options.isAutomatic, let board = try finder.fetchedBoard(beside: parts.store) else { return }
      throw SharedBoardWasFetched(board: board)
    }
  }

  private func boardOfMarker(with parts: Parts) throws -> StoreLocator.Found {
    guard let found = try options.finder.fetchedStore(around: parts.store.location.root) else {
      throw TransitError(
        .needsGit,
        advising: "The tasks have moved to a shared board, which was not found. \(git: "fetch"), then \(step: .sync).")
    }
    return found
  }

  private func syncNewlyShared(_ found: StoreLocator.Found, _ options: SyncOptions, with parts: Parts) throws
    -> SyncReport
  {
    parts.monitor.inform("The tasks have moved to the shared board on \(SharedBoard.branch). This clone now uses it.")
    var taking = options
    if !options.isAutomatic { taking.source = try options.source ?? parts.store.branch }
    return try TaskStore(found, options: self.options).sync(taking)
  }

  /// Commits the store's files that differ from HEAD, and nothing else, and returns their paths.
  ///
  /// A damaged file is left out, and named to ``StoreOptions/onNotice``.
  @discardableResult
  public func commitPending() throws -> [String] {
    try withParts(outbox: .takeAll) { parts in
      let paths = try PendingEdits(parts.writer).commit()
      if try parts.store.isKeptByJujutsu {
        parts.monitor.inform("Here jj makes the commits. The task files are in its working change.")
      }
      return paths
    }
  }

  /// What a sync would have to do, as far as this clone knows. It uses no network.
  public func status() throws -> StoreStatus { try withParts { try $0.status() } }

  /// Settles the store's files that git left conflicted, and stages them. It does not commit.
  @discardableResult
  public func resolve() throws -> ConflictResolution {
    try withParts { parts in
      let code = try parts.ofHost().writer.keepingFormat
      let settled =
        try parts.store.kind == .sharedBoard && !code.store.isKeptByJujutsu
        ? MarkerConflict(board: parts.writer, code: code).resolve() : nil
      return try settled ?? Resolver.run(with: code)
    }
  }

  /// The branch that commits go to; nil if HEAD is detached. It starts git only where the HEAD file cannot tell.
  public func currentBranch() throws -> String? { try branchHint ?? withParts { try $0.store.branch } }

  /// The checked-out branch, found without starting git; nil if that cannot tell.
  package var branchHint: String? { location.kind.ownBranch?.name ?? location.layout?.branchHint }

  /// The part of the status that needs no look at the files.
  package func branchStatus() throws -> StoreStatus { try withParts { try $0.branchStatus() } }

  /// The local and remote branches, as people write them.
  public func branchNames() throws -> [String] {
    try withParts { try $0.store.git.refs(under: ["refs/heads", "refs/remotes"]).map(\.name.shortRefName) }
  }

  /// Runs as git's merge driver, and says whether the merge is clean.
  ///
  /// - Parameters:
  ///   - versions: The files that git hands over.
  ///   - path: The file's path in the repository.
  ///   - folder: The root of the working tree, where git runs its drivers.
  ///   - options: The environment, and where to report values that lose.
  package static func merge(_ versions: MergeDriver.Versions, of path: String, in folder: String, options: StoreOptions)
    throws -> Bool
  {
    try translatingErrors {
      let layout = try options.surroundings.finder.repository(around: folder)
      let parts = Parts(StoreLocation(root: folder, layout: layout), options: options)
      return try MergeDriver(in: parts.store, monitor: parts.monitor).merge(versions, of: path)
    }
  }
}

/// Stops the sync of a store that turns out to have been shared, while its marker still waits in a pull request.
private struct SharedBoardWasFetched: Error {
  let board: StoreLocator.Found
}
