import TransitCore
import TransitGit

/// One sync: it commits pending edits, brings in the remote branch, numbers waiting tasks and pushes.
package struct Sync {
  private let transactor: Transactor
  private let options: SyncOptions
  private let afterFetch: () throws -> Void
  private var report = SyncReport()
  private var obstacle: NumberingObstacle?
  /// Whether the remote turned down the push, which it would do again.
  private var wasRefused = false

  /// - Parameters:
  ///   - options: What to do.
  ///   - transactor: The store.
  ///   - afterFetch: Can stop the sync before anything is merged. Each fetch brings the remote's shared board along.
  package static func run(_ options: SyncOptions, with transactor: Transactor, afterFetch: @escaping () throws -> Void)
    throws -> SyncReport
  {
    var sync = Sync(transactor: transactor, options: options, afterFetch: afterFetch)
    try sync.run()
    return sync.report
  }

  private var writer: Writer { transactor.writer }
  private var store: StoreRepository { writer.store }
  private var monitor: Monitor { writer.monitor }

  private mutating func run() throws {
    try writer.refuseIfNested()
    try writer.refuseIfBusy()
    try options.verifyBranchNames(in: store.git)
    guard options.destination != SharedBoard.branch else {
      throw TransitError.invalid(
        "\(SharedBoard.branch) is the name of a shared board. Name another branch, or \(step: .share)")
    }
    if !options.isAutomatic { report.committedFiles = try PendingEdits(writer).commit().count }
    try monitor.checkpoint("pending-committed")
    let branch = try store.branch
    let route = try Route(ofBranch: branch, in: store)
    if route != nil, store.surroundings.isOffline { throw TransitError.syncWhileOffline }
    if let source = options.source { try take(from: source, into: branch, route: route) }
    report.remote = route?.target.remote.title
    report.branch = route.flatMap { options.destination ?? (branch == nil ? nil : $0.target.name) }
    do {
      if let route { try exchange(branch, along: route) } else { try number() }
    } catch let error as TransportError {
      try stop(for: .syncStopped(by: error))
    } catch let error as TransitError {
      try stop(for: error)
    }
    try reportObstacle(route: route)
  }

  private mutating func take(from source: String, into branch: String?, route: Route?) throws {
    // The source may build on the remote's newer commits, and change back what they changed. That shows only beside them.
    if let branch, let target = route?.target {
      do {
        _ = try bringIn(target, into: branch, pushingThrough: transport(to: target), keeping: nil)
      } catch is TransportError {
        // The exchange meets it again, and reports it after the take.
      } catch let error as TransitError where error.code == .needsGit {
        // Likewise.
      }
    }
    let transports = try [route?.target, route?.upstream].compactMap { try $0.map(transport(to:)) }
    let arrival = try BranchMerge(writer: writer, name: source, transports: transports).run()
    report.source = source
    report.takenFiles = arrival.files
    note(arrival)
  }

  private mutating func exchange(_ branch: String?, along route: Route) throws {
    guard let branch else {
      throw TransitError(
        .needsGit,
        advising: "HEAD is detached, so there is no branch to sync. \(step: .completeGit, "switch", "BRANCH")")
    }
    let transport = try transport(to: route.target)
    let publisher = Publisher(
      repository: try store.git, branch: branch, route: route, transport: transport,
      destination: options.destination)
    var race = PushRace(at: transport, patience: .seconds(60))
    for round in 0... {
      if options.publishes { try transactor.allocator.memory.bringCounter(with: transport) }
      let tip = try bringIn(route.target, into: branch, pushingThrough: transport, keeping: nil)
      if let upstream = route.upstream, round == 0 {
        _ = try bringIn(upstream, into: branch, pushingThrough: transport, keeping: tip)
      }
      guard let tip else { throw Self.unpublished(branch, route: route) }
      guard options.publishes else { return }
      try number()
      guard let reason = try publish(onto: tip, with: publisher) else { return }
      try race.waitAfterLosing(onto: tip, reason: reason)
    }
  }

  /// Fetches a remote branch and brings it in. Returns its tip, or nil if the remote lacks it.
  private mutating func bringIn(
    _ source: RemoteBranch, into branch: String, pushingThrough outlet: Transport, keeping: ObjectID?
  ) throws -> ObjectID? {
    let transport = source.remote == outlet.remote ? outlet : try transport(to: source)
    monitor.progress(.fetching)
    let memory = transactor.allocator.memory
    guard let tip = try memory.contacting(source.remote.name, { try transport.fetch(source.name) }) else { return nil }
    try afterFetch()
    try monitor.checkpoint("fetched")
    monitor.progress(.merging)
    let integration = Integration(
      writer: writer, branch: branch, source: source, transport: transport,
      acceptsCode: !options.isAutomatic,
      keeping: keeping)
    note(try integration.bringIn(tip))
    try monitor.checkpoint("merged")
    return tip
  }

  /// Returns the reason if the push lost a race.
  private mutating func publish(onto tip: ObjectID, with publisher: Publisher) throws -> String? {
    guard let head = try store.objects.resolve("refs/heads/" + publisher.branch) else { return nil }
    monitor.progress(.pushing)
    do {
      switch try publisher.publish(head, onto: tip) {
      case .lostRace(let reason): return reason
      case .onlyCodeIsLeft: report.hasUnpushedCode = true
      case .pushed(let count): report.pushedCommits = count
      }
    } catch let error as TransportError where error.kind == .refused {
      wasRefused = true
      throw TransitError(
        .syncFailed, advising: "\(error.description.sentence) \(try adviceAfterRefusal(head, tip: tip))")
    }
    if options.destination != nil, options.destination != publisher.route.target.name {
      report.proposal = head == tip || report.hasUnpushedCode ? .empty(base: publisher.route.target.title) : .open
    }
    if report.pushedCommits > 0 { try monitor.checkpoint("pushed") }
    return nil
  }

  private func adviceAfterRefusal(_ head: ObjectID, tip: ObjectID) throws -> Message {
    if options.destination != nil { return "Name a branch that you may push to." }
    let advice: Message = "If the branch is protected, publish the task commits for a pull request. \(step: .propose)"
    let messages = try store.git.commits(in: head, notIn: [tip]).map {
      try store.objects.commit($0).message
    }
    let takenCount = messages.count { CommitMessage.source(in: $0) != nil }
    guard takenCount > 0 else { return advice }
    let waiting: Message =
      "What was taken from another branch needs no push: it arrives with that branch's own pull request, "
      + "and a second one would conflict with it."
    return takenCount == messages.count ? waiting : "\(waiting) Merge that one first. \(advice)"
  }

  /// Ends a sync that cannot go on, saying what it has done so far.
  private mutating func stop(for error: TransitError) throws {
    guard error.code == .needsGit || error.code == .syncFailed else { throw error }
    if error.code == .needsGit, options.publishes, report.numbered.isEmpty, obstacle == nil { try number() }
    // Taking another branch's tasks is what was asked for. What only the user or a pull request can publish may wait.
    if report.takenFiles > 0, options.destination == nil, error.code == .needsGit || wasRefused {
      return leave(error.message)
    }
    for numbering in report.numbered {
      monitor.inform("Numbered \(numbering.task.handle): \(numbering.task.name.printable)")
    }
    if let obstacle { monitor.warn(obstacle.message) }
    throw failure(error.code, error.message)
  }

  private mutating func reportObstacle(route: Route?) throws {
    guard let obstacle else { return }
    // A contributor may push to the fork but not to the counter's remote, and has done all that they can.
    guard let refuser = obstacle.refusingRemote, refuser != route?.target.remote.name else {
      throw failure(.syncFailed, obstacle.message)
    }
    leave("You may not push to \(refuser), which gives out the numbers. A maintainer's next sync numbers your tasks.")
  }

  /// An error that starts with what has been done.
  private func failure(_ code: TransitError.Code, _ message: Message) -> TransitError {
    TransitError(code, advising: Message(joining: [report.progress.map { Message($0) }, message]))
  }

  private mutating func leave(_ reason: Message) {
    report.leftUndone.append(Notice(reason))
    monitor.warn(reason)
  }

  private mutating func number() throws {
    do {
      report.numbered += try transactor.settleNumbers()
      obstacle = nil
    } catch let error as NumberingObstacle {
      obstacle = error
    }
  }

  private mutating func note(_ arrival: Arrival) {
    report.receivedFiles += arrival.files
    report.receivedCommits += arrival.commits
    report.receivedCode = report.receivedCode || arrival.hasCode
    report.overrides += arrival.overrides
    monitor.report(arrival.overrides)
  }

  private func transport(to branch: RemoteBranch) throws -> Transport {
    let transport = Transport(try store.git, remote: branch.remote, timeout: try store.settings.timeout)
    transport.companion = SharedBoard.branch
    return transport
  }

  private static func unpublished(_ branch: String, route: Route) -> TransitError {
    let remote = route.target.remote.title
    let tracking = route.upstream == nil ? ["-u"] : []
    return TransitError(
      .needsGit,
      advising: "\(remote) has no branch \(route.target.name) yet, and publishing one is yours to do. "
        + "\(git: ["push"] + tracking + [remote, branch]), then \(step: .sync).")
  }
}

extension SyncOptions {
  package func verifyBranchNames(in repository: Repository) throws {
    for name in [destination, source].compactMap({ $0 }) {
      guard name != Counter.branch, name.utf8.count <= Limits.nameLength, try repository.isValidBranchName(name) else {
        throw TransitError.invalid("\(name.quoted) cannot be a branch for tasks. Expected a name such as tasks/triage.")
      }
    }
  }
}
