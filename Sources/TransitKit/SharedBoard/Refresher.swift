import TransitCore
import TransitGit
import TransitSystem

/// Keeps a shared board current, with no daemon: a command starts a short-lived process when there is cause.
struct Refresher {
  /// The hidden command that such a process runs.
  static let verb = "__refresh"
  /// After this long a process hands over to a new one, and after five times as long it is stopped.
  private static let secondsAtWork = 60

  /// Each command starts a process for a write that is still unpublished, until this many have failed in a row.
  private static let promptTries = 3

  /// With the rest of the command, a read takes no more than three seconds.
  private static let longestWait = Duration.milliseconds(2800)
  private static let secondsBetweenWaits = 60

  private let transactor: Transactor
  private let host: RepositoryLayout
  private let state: RefreshState

  /// Nil for a store that is not shared.
  init?(_ transactor: Transactor) {
    guard let host = transactor.context.store.location.host else { return nil }
    self.transactor = transactor
    self.host = host
    state = RefreshState(of: host)
  }

  private var store: StoreRepository { transactor.context.store }
  private var monitor: Monitor { transactor.writer.monitor }

  /// Notes that a call's commit waits to be published.
  func noteWrite() {
    if store.hasFreshCommit { state.noteWrite(isClaim: store.hasOnlyClaimed) }
  }

  /// Publishes a call's write before the call returns. One that changed nothing may be the repeat of one that could
  /// not be published, so it publishes whatever waits.
  func publishNow() throws {
    guard store.wasAskedToCommit, try !store.git.config.remotes.isEmpty,
      try store.objects.resolve(SharedBoard.ref) != store.objects.resolve(SharedBoard.seenRef)
    else { return }
    let saved: Message = "The change is saved in this clone, but not published"
    if store.surroundings.isOffline {
      return monitor.warnOnce("\(saved), because Transit is offline. Later, \(step: .sync)")
    }
    guard try store.settings.syncs else {
      return monitor.warnOnce("\(saved), because transit.sync is off. To publish it, \(step: .sync)")
    }
    do {
      let report = try SharedBoardRoute.sync(SyncOptions { $0.isAutomatic = true }, with: transactor)
      if let reason = report.leftUndone.first { throw TransitError(.syncFailed, advising: reason.message) }
    } catch let error as TransitError {
      throw TransitError(
        error.code,
        advising: "\(saved), so do not make it again. \(error.message)")
    }
  }

  /// Publishes a handover that could not go in one push with its claim, as when another remote has the board.
  func publishHandover() throws {
    guard try !store.git.config.remotes.isEmpty else { return }
    do {
      _ = try SharedBoardRoute.sync(SyncOptions { $0.isAutomatic = true }, with: transactor)
    } catch let error as TransitError {
      throw TransitError(error.code, advising: "The change is saved in this clone, but not published. \(error.message)")
    }
  }

  /// Before a read of a board that is long out of date, waits for a refresh. Returns what to say if there is none.
  func freshen(running program: String) throws -> Message? {
    let (last, now) = (state.lastRefresh, store.surroundings.now())
    guard case let schedule = try RefreshSchedule(of: store, state: state), schedule.isOn,
      last == nil ? state.seenAt != nil : schedule.isStale(since: last, at: now)
    else { return nil }
    let hasJustWaited =
      state.lastVainWait.map { ($0..<$0.adding(seconds: Self.secondsBetweenWaits)).contains(now) } ?? false
    if host.isWritable, !store.surroundings.isOffline, !hasJustWaited {
      let isRefreshed = { state.lastRefresh.map { $0 != last } ?? false }
      try start(program)
      _ = try Waiting.until(patience: Self.longestWait) {
        try isRefreshed() || FileLock(state.lockFile, patience: .zero) != nil
      }
      if isRefreshed() { return nil }
      state.lastVainWait = store.surroundings.now()
    }
    let age =
      last.map { "was last refreshed \((now.seconds - $0.seconds).span) ago, at \($0.localText)" }
      ?? "could not be refreshed"
    let way: Message = host.isWritable ? " To wait for the latest, \(step: .sync)" : ""
    return "This board \(age), so it may be behind.\(way)"
  }

  /// Says once what went wrong in the background, and starts a process if one is wanted or due.
  func tend(running program: String) throws {
    guard host.isWritable, case let schedule = try RefreshSchedule(of: store, state: state), schedule.isOn else {
      return
    }
    let now = store.surroundings.now()
    if let failure = state.failure, state.isNews(failure.hint, about: "failure") {
      monitor.warn("The shared board could not be synced. \(failure.message)")
    }
    let isOwed = state.isWanted || (1...Self.promptTries).contains(state.unfinishedTries)
    guard !store.surroundings.isOffline, isOwed || schedule.isDue(since: state.lastAttempt, at: now) else {
      return
    }
    try start(program)
  }

  /// The work of the background process.
  func work(holding lock: FileLock, program: String) throws {
    let deadline = Waiting.uptime + .seconds(Self.secondsAtWork)
    var turn: FileLock? = lock
    while let held = turn {
      try held.holding {
        repeat {
          try waitForMore()
          // A claim that cannot be settled now is settled at the next contact.
          try? transactor.withdrawLostClaims()
          // Its failure is noted for a later command to tell.
          if try !forgetIfPublished() {
            _ = try? SharedBoardRoute.sync(SyncOptions { $0.isAutomatic = true }, with: transactor, hasTurn: true)
          }
          if state.failure == nil { try? transactor.context.claimExchange.settleIfNeeded(tidying: false) }
        } while state.isWanted && Waiting.uptime < deadline && !isHostGone
      }
      if isHostGone { return try start(program) }
      // A write that came after the last look found the lock taken, and so started nothing.
      guard state.isWanted else { return }
      guard Waiting.uptime < deadline else { return try start(program) }
      turn = try FileLock(state.lockFile, patience: .zero)
    }
  }

  private var isAllPublished: Bool {
    (try? store.objects.resolve(SharedBoard.ref) == store.objects.resolve(SharedBoard.seenRef)) ?? false
  }

  /// Lets a burst of writes go in one push, or with a handover. A command that wants to sync ends the wait.
  private func waitForMore() throws {
    guard state.isWanted else { return }
    try Waiting.sleep(.milliseconds(150))
    // Each push makes work for every other clone, and in a fleet the next handover takes a claim's commit along.
    if state.isCrowded(at: store.surroundings.now()) {
      try state.standBack(for: .seconds(60)) { state.isWantedOnlyForClaims && !isAllPublished }
    }
    let end = Waiting.uptime + (try Pacing(of: store).pause())
    while Waiting.uptime < end, !state.isAwaited, !isAllPublished { try Waiting.sleep(.milliseconds(50)) }
  }

  /// Says whether the writes that it was started for have gone with another push.
  private func forgetIfPublished() throws -> Bool {
    guard state.isWanted, state.failure == nil, isAllPublished else { return false }
    state.isWanted = false
    // A write may have come between the two.
    guard isAllPublished else {
      state.isWanted = true
      return false
    }
    state.unfinishedTries = 0
    return true
  }

  /// For the background process, before it opens anything.
  static func begin() -> FileLock { Detached.begin(endingWithin: UInt32(secondsAtWork * 5)) }

  /// Whether the worktree through which this process reaches the clone has been removed, and the board has not.
  private var isHostGone: Bool { !Files.exists(host.workTree + "/.git") && Files.exists(store.location.root) }

  /// A folder that leads to the board for as long as the clone lasts. A linked worktree can be removed at any moment.
  private var lastingFolder: String {
    host.gitDirectory == host.commonDirectory && !isHostGone ? host.workTree : store.location.root
  }

  private func start(_ program: String) throws {
    guard let lock = try FileLock(state.lockFile, patience: .zero) else { return }
    state.lastAttempt = store.surroundings.now()
    var variables = store.surroundings.variables
    // With these, git, SSH or a signer could open a window to ask something.
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "GPG_TTY", "SSH_ASKPASS"] { variables[name] = nil }
    variables["GIT_ASKPASS"] = ""
    variables["SSH_ASKPASS_REQUIRE"] = "never"
    try Detached.start(Subprocess(program, [Self.verb, "-C", lastingFolder], variables: variables), holding: lock)
  }
}
