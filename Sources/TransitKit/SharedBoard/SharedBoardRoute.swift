import TransitCore
import TransitGit
import TransitSystem

/// The sync of a shared board. An automatic one, as in the background, only exchanges commits and numbers new tasks.
final class SharedBoardRoute: SyncRoute {
  private let sync: Sync
  private let state: RefreshState
  /// Nil without a remote.
  private var remote: SharedBoardRemote?
  /// Whether it has got as far as the exchange, whose failures later commands are to report.
  private var hasOpened = false

  private let isInBackground: Bool

  private init(for sync: Sync, isInBackground: Bool) throws {
    self.sync = sync
    self.isInBackground = isInBackground
    state = RefreshState(of: try sync.store.git.layout)
  }

  /// - Parameters:
  ///   - options: What to do.
  ///   - transactor: The board.
  ///   - hasTurn: Whether the caller holds the lock under which one process at a time syncs the board.
  static func sync(_ options: SyncOptions, with transactor: Transactor, hasTurn: Bool = false) throws -> SyncReport {
    let route = try SharedBoardRoute(for: Sync(options, with: transactor), isInBackground: hasTurn)
    try transactor.writer.refuseIfNested()
    // Two at once are safe, and only wasteful, so a long wait ends in going ahead.
    let turn = hasTurn ? nil : try route.state.waitForTurn(patience: .seconds(30))
    defer {
      turn?.holding {}
      route.store.forgetWrites()
    }
    return try route.runNotingFailure()
  }

  private var options: SyncOptions { sync.options }
  private var transactor: Transactor { sync.transactor }
  private var writer: Writer { sync.writer }
  private var store: StoreRepository { sync.store }
  private var monitor: Monitor { sync.monitor }

  private func runNotingFailure() throws -> SyncReport {
    do {
      let report = try translatingErrors { try sync.run(along: self) }
      if options.publishes {
        state.failure = nil
        state.unfinishedTries = 0
      }
      return report
    } catch let error as TransitError where hasOpened && !store.surroundings.isOffline && error.code != .invalidInput {
      state.failure = error
      if !isInBackground { _ = state.isNews(error.hint, about: "failure") }
      throw error
    }
  }

  func open() throws -> Transport? {
    hasOpened = true
    if options.publishes, !store.surroundings.isOffline { state.beginPublishing() }
    remote = try SharedBoardRemote.asking(for: store) { [monitor] error in
      monitor.warnOnce(
        "Could not look for the original's board: \(error.description.sentence) "
          + "If the tasks are not the original's, \(step: .configure, "remote", "NAME")")
    }
    guard let remote else {
      try takeFromCodeBranches(through: nil)
      return nil
    }
    if store.surroundings.isOffline { throw TransitError.syncWhileOffline }
    sync.report.remote = remote.transport.remote.title
    sync.report.branch = options.destination ?? SharedBoard.branch
    state.lastAttempt = store.surroundings.now()
    if !options.isAutomatic { try CodeBranches(of: writer, through: remote.transport)?.bringDefaultBranch() }
    return remote.transport
  }

  func pushOnKnownTip() throws -> (ref: Ref, condition: PushCondition?)? {
    let repository = try store.git
    guard let remote, try remote.wasLastSeen, let seen = try remote.seenTip(), try remote.branch.tip() == seen,
      let head = try repository.objects.resolve(SharedBoard.ref), head != seen,
      try repository.isAncestor(seen, of: head),
      try store.location.role() == .store, try !isHeldBack(head), try repository.objects.startsNoBuild(head)
    else { return nil }
    let ref = Ref(name: "refs/heads/" + SharedBoard.branch, id: head, expecting: seen)
    guard !options.isAutomatic, let code = CodeBranches(of: writer, through: remote.transport) else {
      return (ref, nil)
    }
    return try code.conditionOfStayingShared().map { (ref, $0) }
  }

  func notePublished(_ commit: ObjectID) throws { try remote?.noteHeld(commit) }

  /// What waits for a pull request is published only when the user asks.
  private func isHeldBack(_ head: ObjectID) throws -> Bool {
    try options.isAutomatic
      && (Publications(in: store.git).isProposal(head) || BranchDelivery.isNote(store.objects.commit(head)))
  }

  func bringIn(round: Int) throws -> ObjectID? {
    let tip = try remote.flatMap(bringIn(from:))
    if round == 0 { try takeFromCodeBranches(through: remote?.transport) }
    return tip
  }

  func numbersTasks(round: Int) throws -> Bool {
    try (round == 0 || sync.report.numbered.isEmpty) && (!options.isAutomatic || isNumberingWorthwhile())
  }

  var patience: Duration { .seconds(isInBackground ? 200 : 60) }

  /// The branch takes one push for each round trip. A fleet's publishers that all kept trying would only use up the
  /// machines and the remote, so they stand back for several rounds, unless a command is waiting for them.
  func pause(after losses: Int, lastRound: Duration) throws {
    guard isInBackground, !state.isAwaited else { return try OptimisticPush.pause(after: losses) }
    let now = store.surroundings.now()
    if losses > 1 || state.isCrowded(at: now) { state.lastCrowd = now }
    try state.standBack(for: min(lastRound * (losses > 1 ? 16 : 4), .seconds(30)))
  }

  func stop(for error: TransitError) throws { throw error }

  func stop(for obstacle: NumberingObstacle) throws {
    if sync.report.committedOn != nil, obstacle.refusingRemote != nil {
      return leave("New tasks get their numbers when the board takes them.")
    }
    guard options.destination != nil, obstacle.refusingRemote != nil else {
      throw TransitError(.syncFailed, advising: obstacle.message)
    }
    leave("You may not push to the remote that gives out the numbers. A maintainer's next sync numbers your tasks.")
  }

  /// Returns the remote's tip, or nil if it has no board.
  private func bringIn(from remote: SharedBoardRemote) throws -> ObjectID? {
    let seen = try remote.formerTip()
    let tip = try sync.fetch(remote.branch, through: remote.transport)
    let branch = SharedBoardBranch(
      writer: writer, remote: remote, onLoss: options.onLoss, seen: seen)
    guard let tip else {
      try refuseIfUnshared(at: remote)
      try sync.merging { try branch.follow(nil) }
      return nil
    }
    let content = try remote.content(of: tip)
    guard content != .foreign else { throw remote.foreignError }
    try sync.merging { try branch.follow(tip) }
    state.noteRefresh(at: store.surroundings.now())
    guard content != .unshared else { throw state.unsharedError }
    return tip
  }

  /// A board that was unshared has no more use, so its branch may well have been deleted. It must not come back.
  private func refuseIfUnshared(at remote: SharedBoardRemote) throws {
    if try store.location.role() == .unshared { throw state.unsharedError }
    guard let code = CodeBranches(of: writer, through: remote.transport) else { return }
    if try remote.seenTip() != nil { try code.fetchDefaultBranchIfUnknown() }
    _ = try code.defaultBranch()
  }

  /// Takes what has reached the default branch, and what the user names.
  private func takeFromCodeBranches(through transport: Transport?) throws {
    guard !options.isAutomatic, let code = CodeBranches(of: writer, through: transport) else { return }
    let sources = try code.defaultBranch() + (options.source.map(code.branch(named:)) ?? [])
    for source in sources {
      if case let count = try OutboxIntake(transactor).take(from: source.tip), count > 0 {
        sync.report.source = source.name
        sync.report.takenFiles += count
        sync.note(Arrival(files: count))
      }
      let untaken = try UntakenSearch(on: store).versions(in: source.tip, working: source.working)
      guard let taken = try writer.take(untaken, from: source.tip, named: source.name), !taken.changes.isEmpty else {
        continue
      }
      sync.report.source = source.name
      sync.report.takenFiles += taken.changes.count
      sync.note(Arrival(files: taken.changes.count, overrides: taken.overrides))
    }
  }

  /// Unasked, the counter is contacted only for cause, and never where that would commit a change that was held back
  /// or upgrade the board.
  private func isNumberingWorthwhile() throws -> Bool {
    try store.location.format() == StoreFormat.version && sync.needsNumbering() && store.pendingPaths().isEmpty
  }

  func publish(onto tip: ObjectID?) throws -> String? {
    let repository = try store.git
    guard let remote, let head = try repository.objects.resolve(SharedBoard.ref) else { return nil }
    let outgoing = head == tip ? [] : try repository.commits(in: head, notIn: tip.map { [$0] } ?? [])
    if let destination = options.destination, destination != SharedBoard.branch {
      try propose(head, count: outgoing.count, on: destination, for: remote)
      return nil
    }
    guard !outgoing.isEmpty else { return nil }
    if try isHeldBack(head) { return nil }
    if store.location.format() == StoreFormat.version, try !repository.objects.startsNoBuild(head) {
      let note = try repository.writeCommit(
        tree: repository.objects.startingNoBuild(repository.objects.root(of: head)), parents: [head],
        message: store.text(of: CommitMessage("keep the board from being deployed")))
      _ = try SharedBoardBranch.advance(from: head, to: note, by: writer)
      return try publish(onto: tip)
    }
    // A forge makes the first branch that it receives the default one.
    guard try tip != nil || remote.transport.hasBranches() else {
      state.lastAttempt = nil
      sync.report.branch = nil
      leave("\(remote.transport.remote.title) has no branch yet. The board is published once you have pushed one.")
      return nil
    }
    monitor.progress(.pushing)
    do {
      if let reason = try remote.push(head, onto: tip) { return reason }
    } catch let error as TransportError where error.kind == .refused {
      try deliverOnBranch(tip == nil ? [] : outgoing, after: error)
      return nil
    }
    sync.report.pushedCommits += outgoing.count
    state.noteRefresh(at: store.surroundings.now())
    try monitor.checkpoint("pushed")
    return nil
  }

  private func deliverOnBranch(_ outgoing: [ObjectID], after refusal: TransportError) throws {
    let cause: Message = "\(refusal.description.sentence) Your changes are safe here."
    guard !outgoing.isEmpty, let delivery = try BranchDelivery(of: writer) else {
      throw TransitError(
        .syncFailed,
        advising:
          "\(cause) If the branch is protected, sync on a branch of your own, which then carries them. Or publish them for a pull request. \(step: .propose)"
      )
    }
    let branch = delivery.branch.printable
    guard !options.isAutomatic else {
      throw TransitError(.syncFailed, advising: "\(cause) To have them go with the branch \(branch), \(step: .sync)")
    }
    let count = try delivery.deliver(outgoing)
    sync.report.branch = nil
    sync.report.committedOn = delivery.branch
    let place =
      count == 0
      ? "Your changes are on \(branch) already" : "So Transit committed \(count.counted("change")) on \(branch)"
    leave(
      "\(refusal.description.sentence) \(place), in \(StorePath.outbox). Push that branch: the board takes what it carries when it is merged."
    )
  }

  private func propose(_ head: ObjectID, count: Int, on destination: String, for board: SharedBoardRemote)
    throws
  {
    guard count > 0 else {
      sync.report.proposal = .empty(base: board.branch.title)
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
    sync.report.remote = transport.remote.title
    sync.report.pushedCommits = count
    sync.report.proposal = .open
  }

  private func leave(_ reason: Message) { sync.leave(reason, quietly: options.isAutomatic) }
}
