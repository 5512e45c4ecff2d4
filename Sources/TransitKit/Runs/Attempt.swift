import TransitCore
import TransitGit
import TransitSystem

/// One command at work on one claimed task, from the making of its worktree to the handover.
///
/// If the run ends first, it stops the command and frees the claim.
struct Attempt {
  private let order: AttemptOrder
  private let lifeline: Descriptor
  private let worktree: RunWorktree
  private let log: Descriptor
  /// When the lease was last asked for.
  private var renewal: Duration

  /// How long a command has to end, once it is asked to.
  private static let grace = Duration.seconds(5)

  /// - Parameters:
  ///   - order: What to do.
  ///   - lifeline: Its end means that the run has ended.
  ///   - options: What the store takes from its surroundings. Its notices go to the log.
  ///   - wording: The text of a notice.
  init(
    _ order: AttemptOrder, lifeline: Descriptor, options: StoreOptions, wording: @escaping @Sendable (Notice) -> String
  ) throws {
    self.order = order
    self.lifeline = lifeline
    renewal = order.start
    log = try Descriptor(opening: order.log, flags: O_WRONLY | O_CREAT | O_APPEND)
    var options = options
    options.actor = order.actor
    options.commits = true
    // A full disk is told by the write that follows.
    options.onNotice = { [log] in try? log.write("transit: \(wording($0))\n".bytes) }
    worktree = RunWorktree(path: order.worktree, checkout: try TaskStore(near: order.checkout, options: options))
  }

  private var checkout: TaskStore { worktree.checkout }

  mutating func run() -> AttemptResult {
    do {
      let lock = try waitForWorktree()
      return try lock.holding {
        try worktree.prepare(for: order.task)
        return finish(after: try attend(holding: lock))
      }
    } catch {
      _ = try? conclude(after: .stopped, in: checkout)
      return AttemptResult(.broken, because: TransitError(wrapping: error).hint)
    }
  }

  /// Another run's command may have let go of the task a little before it ends.
  private mutating func waitForWorktree() throws -> FileLock {
    for _ in 0..<120 {
      if let lock = try worktree.lock(patience: .seconds(1)) { return lock }
      guard try endingForLease() == nil, !isStopping(within: .zero) else { break }
    }
    throw TransitError(.repositoryBusy, "An earlier command is still running in \(order.worktree.printable). Stop it.")
  }

  private mutating func attend(holding lock: FileLock) throws -> CommandEnding {
    if let ending = try endingForLease() { return ending }
    guard !isStopping(within: .zero) else { return .stopped }
    let process: RunningProcess
    do { process = try start(holding: lock) } catch {
      noting { try worktree.removeIfClean() }
      guard (error as? SystemError)?.code == ENOEXEC else { throw error }
      throw TransitError.invalid(
        "\(order.command[0].quoted) cannot be started. A script needs a first line such as #!/bin/sh.")
    }
    defer {
      process.stop(allowing: Self.grace)
      process.stopLeftovers(allowing: .seconds(1))
    }
    let start = Waiting.uptime
    var nextLook = start + .seconds(1)
    while true {
      if let status = process.exitStatus {
        return status == 0 ? .succeeded : .failed("The command ended with the status \(status).")
      }
      guard !isStopping(within: .milliseconds(25)) else { return .stopped }
      if order.timeout > .zero, Waiting.uptime > start + order.timeout, process.exitStatus == nil {
        return .failed("The command was stopped after \(Int(order.timeout.components.seconds).counted("second")).")
      }
      guard Waiting.uptime > nextLook else { continue }
      if let ending = try endingForLease() { return ending }
      let wasTaken = noting { try worktree.takeOutbox() }
      nextLook = Waiting.uptime + (wasTaken ? min(.seconds(1), max(order.lease / 6, .milliseconds(200))) : .seconds(5))
    }
  }

  private func isStopping(within time: Duration) -> Bool {
    lifeline.isReadable(within: time) || StopRequest.exitStatus != nil
  }

  /// The command keeps the lock open, so its worktree stays closed to others even if this process is killed.
  private func start(holding lock: FileLock) throws -> RunningProcess {
    var variables = checkout.options.environment.withoutGitRedirections
    variables["TRANSIT_DIR"] = nil
    variables["TRANSIT_TASK"] = order.handle
    variables["TRANSIT_ACTOR"] = order.actor
    variables["PWD"] = order.worktree
    var command = Subprocess(order.command[0], Array(order.command.dropFirst()), variables: variables)
    command.inherited = lock.descriptor
    let path = order.log + ".input"
    try Files.write(order.input.line(), to: path)
    let input = try Descriptor(opening: path, flags: O_RDONLY)
    defer { input.close() }
    try Files.remove(path)
    return try Host.working(in: order.worktree) { try command.start(reading: input, writing: log) }
  }

  /// Renews the lease if a third of it has run. The command must end once someone else may have the task.
  private mutating func endingForLease() throws -> CommandEnding? {
    let now = Waiting.uptime
    guard order.lease > .zero, now > renewal + order.lease / 3 else { return nil }
    do {
      try checkout.renewClaims(on: .id(order.task))
      renewal = now
      return nil
    } catch let error as TransitError {
      checkout.options.monitor.warn(error.message)
      if [.claimLost, .taskClaimed].contains(error.code), try isLost { return .stopped }
      if [.claimLost, .taskClaimed, .preconditionFailed].contains(error.code) { renewal = now }
      return Waiting.uptime < renewal + order.lease
        ? nil : .failed("The lease could not be renewed, so the command was stopped.")
    }
  }

  /// A command that has let go of its task may still have work to commit.
  private var isLost: Bool {
    get throws {
      try checkout.withParts { parts in
        let changes = parts.transactor.emptyChangeSet()
        return try changes.loss(of: changes.task(order.task), by: changes.context.holder(), movingTo: nil) != nil
      }
    }
  }

  private func finish(after ending: CommandEnding) -> AttemptResult {
    noting { try persisting(in: checkout) { try RunWorktree(path: order.worktree, checkout: $0).takeOutbox() } }
    var result: AttemptResult
    do {
      try worktree.restoreTaskChanges(of: order.task, by: order.actor)
      result = try conclude(after: ending, in: worktree.store)
    } catch {
      // The command can leave its worktree in any state, such as in the middle of a merge.
      checkout.options.monitor.warn(TransitError(wrapping: error).message)
      noting { try worktree.bringTaskChangesBack() }
      do { result = try conclude(after: ending, in: checkout) } catch {
        result = AttemptResult(.broken, because: TransitError(wrapping: error).hint)
      }
    }
    result.branch = RepositoryLayout(workTree: worktree.path)?.branchHint
    let isBack = noting { try worktree.bringTaskChangesBack() }
    noting {
      if checkout.isBesideCode, let obstacle = try checkout.exchangeUnasked(publishing: true) { throw obstacle }
    }
    noting { if isBack { try worktree.removeIfClean() } }
    return result
  }

  private func conclude(after ending: CommandEnding, in store: TaskStore) throws -> AttemptResult {
    do {
      return try persisting(in: store) { try $0.conclude(order.task, after: ending) }
    } catch let error as TransitError where error.code == .gateFailed {
      guard case .succeeded = ending else { throw error }
      let refusal = error.hint.firstRange(of: " Nothing was changed.").map { String(error.hint[..<$0.lowerBound]) }
      return try conclude(after: .failed(refusal ?? error.hint), in: store)
    }
  }

  /// Tries again while the remote does not answer. In the end it goes on in this clone alone, for the next contact to settle.
  private func persisting<Value>(in store: TaskStore, _ body: (TaskStore) throws -> Value) throws -> Value {
    for seconds in [1, 2, 4] {
      do { return try body(store) } catch let error as TransitError where error.code == .syncFailed {
        store.options.monitor.warn(error.message)
        if isStopping(within: .seconds(seconds)), seconds > 1 { break }
      }
    }
    var offline = store
    offline.options.isOffline = true
    return try body(offline)
  }

  /// Runs a step whose failure must not stop those after it, and says whether it worked.
  @discardableResult
  private func noting(_ step: () throws -> Void) -> Bool {
    do {
      try step()
      return true
    } catch {
      checkout.options.monitor.warn(TransitError(wrapping: error).message)
      return false
    }
  }
}
