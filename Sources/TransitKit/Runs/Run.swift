import TransitCore
import TransitGit
import TransitSystem

/// Works through the ready tasks: it claims each, and starts a process that attends the command's ``Attempt`` at it.
package final class Run {
  /// An attempt that has been started.
  package struct Job: Sendable {
    package let order: AttemptOrder
    package let task: TaskSummary
    package let branch: String?
    package let start: Duration
  }

  package enum Event {
    case started(Job)
    case ended(Job, AttemptResult)
    /// It comes several times a second.
    case running([Job])
  }

  /// Each attempt, in the order in which they ended.
  package private(set) var results: [(job: Job, result: AttemptResult)] = []
  /// Why it could not go on to the end.
  package private(set) var failure: TransitError?

  private var store: TaskStore
  private let query: TaskQuery
  private let options: RunOptions
  private let site: RunSite
  private var attendant: Subprocess
  private let input: (RecordID, Transaction) throws -> JSON
  private let tell: (Event) -> Void
  private var running: [(job: Job, process: RunningProcess)] = []
  private var claim = ClaimOptions()
  private let lease: Duration
  /// What the names of its attempts start with.
  private let name: String
  private let heldNotices = HeldNotices()
  private var nextLook = Duration.zero
  /// Since when there has been a free place and no task for it.
  private var idleSince: Duration?
  private var lastContact: Duration?
  private var isDrained = false

  /// - Parameters:
  ///   - query: The tasks to take.
  ///   - store: Where they are.
  ///   - options: What to run, and how.
  ///   - attendant: A program that calls ``Attendant/serve(on:options:wording:)``, and prints the result.
  ///   - input: What the command is told of a task that has just been claimed.
  ///   - tell: Follows the run.
  package init(
    through query: TaskQuery, in store: TaskStore, options: RunOptions, attendant: Subprocess,
    input: @escaping (RecordID, Transaction) throws -> JSON, tell: @escaping (Event) -> Void
  ) throws {
    self.store = store
    self.store.options.commits = true
    self.store.options.allowsPrompts = false
    self.query = query
    self.options = options
    self.attendant = attendant
    self.input = input
    self.tell = tell
    site = try translatingErrors { try RunSite(for: options, in: store) }
    name =
      "\(try store.actor().shortened(to: 40).replacing("/", with: "-"))-\(String(store.options.random() & 0xFF_FFFF, width: 6, radix: 16))"
    let configured = try store.withParts { try $0.store.settings[.lease].map(ClaimOptions.lease(parsing:)) }
    lease = [options.lease, configured].compactMap { $0 }.first { $0 > .zero } ?? .seconds(300)
    claim.lease = lease
    claim.isForRun = true
  }

  /// Returns when nothing is left that could become ready, or a ``StopRequest`` has come and the commands have ended.
  package func finish() throws {
    let notify = store.options.onNotice
    store.options.onNotice = { [heldNotices] in $0.isWarning ? notify($0) : heldNotices.add($0) }
    let register = try RunRegister(of: store)
    try register.sweep()
    let entry = try register.enter(name, worktrees: site.folder)
    // It frees a claim that is being made as this process is killed, of which no attempt knows yet.
    let sweeper = try attendant.start()
    try sweeper.send(input: JSON.object(["sweep": .string(name), "checkout": .string(site.checkout)]).line())
    attendant.inherited = entry.descriptor
    try entry.holding { try work() }
    if failure == nil, !results.contains(where: { $0.result.outcome == .broken }) { try register.leave(name) }
    sweeper.stop(allowing: .zero)
    Files.removeIfEmpty(site.folder)
    if results.isEmpty, let failure { throw failure }
    if !results.isEmpty, let obstacle = try store.exchangeUnasked(publishing: true) {
      store.options.monitor.warn("The run's task changes are not all published. \(obstacle.message)")
    }
    if isDrained { heldNotices.take().last.map(notify) }
  }

  private func work() throws {
    while true {
      collect()
      let isStopping = StopRequest.exitStatus != nil
      if isStopping { for (_, process) in running { process.closeInput() } }
      let isTaking = !isStopping && failure == nil && results.count + running.count < options.limit ?? .max
      if running.isEmpty, !isTaking || isDrained { break }
      if isTaking, running.count < options.jobs, Waiting.uptime >= nextLook {
        look()
      } else {
        try Waiting.sleep(.milliseconds(25))
      }
      tell(.running(running.map(\.job)))
    }
  }

  /// Claims and starts one task, or works out when to look again.
  private func look() {
    let start = Waiting.uptime
    let idle = start - (idleSince ?? start)
    do {
      _ = heldNotices.take()
      if idleSince != nil || lastContact == nil { try store.exchangeUnasked(publishing: false) }
      let head = try store.head()
      let job = try claimNext()
      lastContact = Waiting.uptime
      if let job {
        idleSince = nil
        return try launch(job)
      }
      idleSince = idleSince ?? start
      let prospect = try store.prospect(of: query, options: claim, within: max(.zero, options.wait - idle))
      // A run that has done something tells of the obstacle when it publishes.
      isDrained =
        try prospect == .none && running.isEmpty && store.isStill(at: head, warningOfObstacle: results.isEmpty)
      nextLook = Waiting.uptime + (prospect == .none && running.isEmpty ? .zero : TaskStore.pause(afterWaiting: idle))
    } catch {
      let error = TransitError(wrapping: error)
      let isPassing = [.syncFailed, .repositoryBusy].contains(error.code)
      guard isPassing, let lastContact, !running.isEmpty || start - lastContact < .seconds(120) else {
        failure = error
        return
      }
      if store.options.recentWarnings.isDue(error.message, at: store.options.now()) {
        store.options.monitor.warn(error.message)
      }
      idleSince = idleSince ?? start
      nextLook = Waiting.uptime + TaskStore.pause(afterWaiting: idle)
    }
  }

  private func claimNext() throws -> Job? {
    let actor = "\(name)-\(results.count + running.count + 1)"
    var terms = claim
    terms.actor = actor
    // A command can let go of its task some time before it ends.
    terms.passesOver.formUnion(running.map(\.job.task.id))
    let start = Waiting.uptime
    return try store.write(as: .claim) {
      try $0.claimNextTask(matching: query, options: terms)
    } then: { id, transaction in
      guard let id else { return nil }
      let task = try transaction.task(id)
      let order = AttemptOrder(
        task: id, handle: task.handle, actor: actor, checkout: site.checkout, worktree: site.worktree(for: task),
        log: site.log(for: task, at: store.options.now()), command: site.command, input: try input(id, transaction),
        timeout: options.timeout, lease: lease, start: start)
      return Job(order: order, task: task.summary, branch: task.metadata[ClaimMark.branch], start: Waiting.uptime)
    }
  }

  private func launch(_ job: Job) throws {
    do {
      let process = try attendant.start()
      try process.send(input: job.order.json.line())
      running.append((job, process))
    } catch {
      free(job)
      throw error
    }
    isDrained = false
    tell(.started(job))
  }

  private func collect() {
    for (job, process) in running where process.exitStatus != nil {
      running.removeAll { $0.process === process }
      let result = (try? process.finish()).flatMap { AttemptResult($0.output) }
      if result == nil { free(job) }
      note(result ?? AttemptResult(.broken, because: "The process that attended it was killed."), of: job)
    }
  }

  private func note(_ result: AttemptResult, of job: Job) {
    results.append((job, result))
    // Only a failure counts against a task, so any other ending could repeat for ever.
    if [.released, .broken].contains(result.outcome) { claim.passesOver.insert(job.task.id) }
    if results.count >= 3, results.suffix(3).allSatisfy({ $0.result.outcome == .broken }) {
      failure =
        failure ?? TransitError(.gitFailed, "Three attempts in a row could not be made, so no more were started.")
    }
    (isDrained, idleSince, nextLook, lastContact) = (false, nil, .zero, Waiting.uptime)
    tell(.ended(job, result))
  }

  /// If this fails too, the lease runs out.
  private func free(_ job: Job) {
    var holder = store
    holder.options.actor = job.order.actor
    _ = try? holder.conclude(job.task.id, after: .stopped)
  }
}
