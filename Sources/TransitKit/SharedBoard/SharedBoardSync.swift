import TransitCore
import TransitGit
import TransitSystem

/// One sync of a shared board. An automatic one, as in the background, only exchanges commits and numbers new tasks.
package struct SharedBoardSync {
  private let transactor: Transactor
  private let options: SyncOptions
  private let state: RefreshState
  private var report = SyncReport()

  /// - Parameters:
  ///   - options: What to do.
  ///   - transactor: The board.
  ///   - hasTurn: Whether the caller holds the lock under which one process at a time syncs the board.
  package static func run(_ options: SyncOptions, with transactor: Transactor, hasTurn: Bool = false) throws
    -> SyncReport
  {
    let store = transactor.context.store
    var sync = SharedBoardSync(transactor: transactor, options: options, state: RefreshState(of: try store.git.layout))
    try transactor.writer.refuseIfNested()
    // Two at once are safe, and only wasteful, so a long wait ends in going ahead.
    let turn = hasTurn ? nil : try FileLock(sync.state.lockFile, patience: .seconds(30))
    defer {
      turn?.holding {}
      store.forgetWrites()
    }
    try sync.run(isInBackground: hasTurn)
    return sync.report
  }

  private var writer: Writer { transactor.writer }
  private var store: StoreRepository { writer.store }
  private var monitor: Monitor { writer.monitor }

  private mutating func run(isInBackground: Bool) throws {
    try options.verifyBranchNames(in: store.git)
    if !options.isAutomatic { report.committedFiles = try PendingEdits(writer).commit().count }
    try monitor.checkpoint("pending-committed")
    if options.publishes, !store.surroundings.isOffline { state.beginPublishing() }
    do {
      try translatingErrors { try syncWithRemoteIfAny() }
      if options.publishes {
        state.failure = nil
        state.unfinishedTries = 0
      }
    } catch let error as TransitError where !store.surroundings.isOffline && error.code != .invalidInput {
      state.failure = error
      if !isInBackground { _ = state.isNews(error.hint, about: "failure") }
      throw error
    }
  }

  private mutating func syncWithRemoteIfAny() throws {
    let chosen = try SharedBoardRemote.asking(for: store) { [monitor] error in
      monitor.warnOnce(
        "Could not look for the original's board: \(error.description.sentence) "
          + "If the tasks are not the original's, \(step: .configure, "remote", "NAME")")
    }
    guard let remote = chosen else {
      try takeFromCodeBranches(through: nil)
      if let obstacle = try number() { throw TransitError(.syncFailed, advising: obstacle.message) }
      return
    }
    if store.surroundings.isOffline { throw TransitError.syncWhileOffline }
    report.remote = remote.transport.remote.title
    report.branch = options.destination ?? SharedBoard.branch
    state.lastAttempt = store.surroundings.now()
    do {
      try exchange(with: remote)
    } catch let error as TransportError {
      throw TransitError.syncStopped(by: error)
    }
  }

  private mutating func exchange(with remote: SharedBoardRemote) throws {
    var race = PushRace(at: remote.transport, patience: .seconds(45))
    var obstacle: NumberingObstacle?
    if !options.isAutomatic { try CodeBranches(of: writer, through: remote.transport)?.bringDefaultBranch() }
    for round in 0... {
      if options.publishes { try transactor.allocator.memory.bringCounter(with: remote.transport) }
      let tip = try bringIn(from: remote)
      if round == 0 { try takeFromCodeBranches(through: remote.transport) }
      guard options.publishes else { return }
      if round == 0 || report.numbered.isEmpty { obstacle = try number() }
      guard let reason = try publish(onto: tip, at: remote) else { break }
      try race.waitAfterLosing(onto: tip, reason: reason)
    }
    guard let obstacle else { return }
    guard options.destination != nil, obstacle.refusingRemote != nil else {
      throw TransitError(.syncFailed, advising: obstacle.message)
    }
    leave("You may not push to the remote that gives out the numbers. A maintainer's next sync numbers your tasks.")
  }

  /// Returns the remote's tip, or nil if it has no board.
  private mutating func bringIn(from remote: SharedBoardRemote) throws -> ObjectID? {
    monitor.progress(.fetching)
    guard let tip = try transactor.allocator.memory.contacting(remote.transport.remote.name, remote.fetch) else {
      try refuseIfUnshared(at: remote)
      guard try remote.seenTip() != nil else { return nil }
      let news: Message = "\(remote.branch.title) was deleted, and this clone still has its tasks."
      if options.isAutomatic { throw TransitError(.syncFailed, advising: "\(news) To put it back, \(step: .sync)") }
      monitor.warnOnce("\(news) This sync puts it back.")
      return nil
    }
    try monitor.checkpoint("fetched")
    let content = try remote.content(of: tip)
    guard content != .foreign else { throw remote.foreignError }
    monitor.progress(.merging)
    let arrival = try SharedBoardMerge(writer: writer, remote: remote).bringIn(tip, restoringLost: !options.isAutomatic)
    report.receivedFiles += arrival.files
    report.receivedCommits += arrival.commits
    note(arrival.overrides)
    state.noteRefresh(at: store.surroundings.now())
    try monitor.checkpoint("merged")
    guard content != .unshared else { throw SharedBoard.unsharedError }
    return tip
  }

  /// A board that was unshared has no more use, so its branch may well have been deleted. It must not come back.
  private func refuseIfUnshared(at remote: SharedBoardRemote) throws {
    if try store.location.role() == .unshared { throw SharedBoard.unsharedError }
    guard let code = CodeBranches(of: writer, through: remote.transport) else { return }
    if try remote.seenTip() != nil { try code.fetchDefaultBranchIfUnknown() }
    _ = try code.defaultBranch()
  }

  /// Takes what has reached the default branch, and what the user names.
  private mutating func takeFromCodeBranches(through transport: Transport?) throws {
    guard !options.isAutomatic, let code = CodeBranches(of: writer, through: transport) else { return }
    let sources = try code.defaultBranch() + (options.source.map(code.branch(named:)) ?? [])
    for source in sources {
      let untaken = try UntakenSearch(on: store).versions(in: source.tip, working: source.working)
      guard let taken = try writer.take(untaken, from: source.tip, named: source.name), !taken.changes.isEmpty else {
        continue
      }
      report.source = source.name
      report.takenFiles += taken.changes.count
      report.receivedFiles += taken.changes.count
      note(taken.overrides)
    }
  }

  private mutating func number() throws -> NumberingObstacle? {
    guard try !options.isAutomatic || isNumberingWorthwhile() else { return nil }
    do {
      report.numbered += try transactor.settleNumbers()
      return nil
    } catch let obstacle as NumberingObstacle {
      return obstacle
    }
  }

  /// Unasked, the counter is contacted only for cause, and never where that would commit a change that was held back.
  private func isNumberingWorthwhile() throws -> Bool {
    var numbers: Set<Int> = []
    let waiting = try transactor.context.reader.files().summaries { _, number in
      number.map { !numbers.insert($0).inserted } ?? true
    }
    guard try !waiting.isEmpty || transactor.allocator.memory.hasUnpublishedGrants() else { return false }
    return try store.pendingPaths().isEmpty
  }

  /// Returns the reason if the push lost a race.
  private mutating func publish(onto tip: ObjectID?, at remote: SharedBoardRemote) throws -> String? {
    let repository = try store.git
    guard let head = try repository.objects.resolve(SharedBoard.ref) else { return nil }
    let outgoing = head == tip ? [] : try repository.commits(in: head, notIn: tip.map { [$0] } ?? [])
    if let destination = options.destination, destination != SharedBoard.branch {
      try propose(head, count: outgoing.count, on: destination, for: remote)
      return nil
    }
    guard !outgoing.isEmpty else { return nil }
    if options.isAutomatic, try Publications(in: repository).isProposal(head) { return nil }
    // A forge makes the first branch that it receives the default one.
    guard try tip != nil || remote.transport.hasBranches() else {
      state.lastAttempt = nil
      report.branch = nil
      leave("\(remote.transport.remote.title) has no branch yet. The board is published once you have pushed one.")
      return nil
    }
    monitor.progress(.pushing)
    do {
      if let reason = try remote.push(head) { return reason }
    } catch let error as TransportError where error.kind == .refused {
      throw TransitError(
        .syncFailed,
        advising:
          "\(error.description.sentence) Your changes are safe here. If the branch is protected, publish them for a pull request. \(step: .propose)"
      )
    }
    report.pushedCommits = outgoing.count
    try monitor.checkpoint("pushed")
    return nil
  }

  private mutating func propose(_ head: ObjectID, count: Int, on destination: String, for board: SharedBoardRemote)
    throws
  {
    guard count > 0 else {
      report.proposal = .empty(base: board.branch.title)
      return
    }
    let name = try store.settings.pushRemote(ofBranch: SharedBoard.branch) ?? board.transport.remote.name
    let transport = try SharedBoardRemote(name, of: store).transport
    for place in try transport.pushDestinations() {
      guard case .lostRace = try place.push(head, to: destination) else { continue }
      throw TransitError(
        .syncFailed,
        "\(place.remote.title)/\(destination) has commits that this board does not have. Name a new branch for them.")
    }
    try Publications(in: store.git).noteProposal(head, onBranch: destination)
    report.remote = transport.remote.title
    report.pushedCommits = count
    report.proposal = .open
  }

  private mutating func leave(_ reason: Message) {
    report.leftUndone.append(Notice(reason))
    if !options.isAutomatic { monitor.warn(reason) }
  }

  private mutating func note(_ overrides: [MergeOverride]) {
    report.overrides += overrides
    monitor.report(overrides)
  }
}
