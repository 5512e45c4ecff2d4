import TransitCore
import TransitGit

/// The sync of a store beside the code: with the checked-out branch's own remote branch, and never with code.
final class CodeBranchRoute: SyncRoute {
  private let sync: Sync
  private let afterFetch: () throws -> Void
  /// Nil without a remote.
  private var link: (route: Route, transport: Transport)?
  private var checkedOut: String?
  /// Whether the remote turned down the push, which it would do again.
  private var wasRefused = false

  private init(for sync: Sync, afterFetch: @escaping () throws -> Void) {
    self.sync = sync
    self.afterFetch = afterFetch
  }

  /// - Parameters:
  ///   - options: What to do.
  ///   - transactor: The store.
  ///   - afterFetch: Can stop the sync before anything is merged. Each fetch brings the remote's shared board along.
  static func sync(_ options: SyncOptions, with transactor: Transactor, afterFetch: @escaping () throws -> Void) throws
    -> SyncReport
  {
    try transactor.writer.refuseIfBusy()
    guard options.destination != SharedBoard.branch else {
      throw TransitError.invalid(
        "\(SharedBoard.branch) is the name of a shared board. Name another branch, or \(step: .share)")
    }
    guard options.onLoss == .stop else {
      throw TransitError.invalid(
        "Only a shared board has lost commits to restore or accept. Beside the code, \(step: .sync), which names the git command for that."
      )
    }
    let sync = Sync(options, with: transactor)
    guard try !sync.store.isKeptByJujutsu else { return try sync.run(along: JujutsuRoute(sync: sync)) }
    return try sync.run(along: CodeBranchRoute(for: sync, afterFetch: afterFetch))
  }

  private var options: SyncOptions { sync.options }
  private var store: StoreRepository { sync.store }
  private var monitor: Monitor { sync.monitor }

  func open() throws -> Transport? {
    checkedOut = try store.branch
    link = try Route(ofBranch: checkedOut, in: store).map { ($0, try transport(to: $0.target)) }
    if link != nil, store.surroundings.isOffline { throw TransitError.syncWhileOffline }
    if let source = options.source { try take(from: source) }
    sync.report.remote = link?.route.target.remote.title
    sync.report.branch = link.flatMap { options.destination ?? (checkedOut == nil ? nil : $0.route.target.name) }
    return link?.transport
  }

  func pushOnKnownTip() throws -> (ref: Ref, condition: PushCondition?)? {
    let repository = try store.git
    guard let branch = checkedOut, let (route, transport) = link, route.upstream == nil, route.foreignTarget == nil,
      let tip = try route.target.tip(), let head = try repository.objects.resolve("refs/heads/" + branch), head != tip,
      try repository.isAncestor(tip, of: head), try repository.holdsNoCode(head, beyond: tip),
      try transport.branch(SharedBoard.branch).tip() == nil, try repository.objects.commit(head).parents.count < 2,
      try !RewriteDetector("refs/heads/" + branch, at: head, against: route.target, at: tip, in: repository)
        .wasRewrittenThere()
    else { return nil }
    // If the tasks have moved to a shared board, the changes belong there.
    return (
      Ref(name: "refs/heads/" + route.target.name, id: head, expecting: tip),
      PushCondition(branch: SharedBoard.branch, isAt: nil)
    )
  }

  func notePublished(_ commit: ObjectID) throws { try link?.route.target.follow(commit) }

  func bringIn(round: Int) throws -> ObjectID? {
    guard let branch = checkedOut, let (route, transport) = link else {
      throw TransitError(
        .needsGit,
        advising: "HEAD is detached, so there is no branch to sync. \(step: .completeGit, "switch", "BRANCH")")
    }
    let tip = try bringIn(route.target, into: branch, pushingThrough: transport, keeping: nil)
    if let upstream = route.upstream, round == 0 {
      _ = try bringIn(upstream, into: branch, pushingThrough: transport, keeping: tip)
    }
    guard let tip else { throw Self.unpublished(branch, route: route) }
    return tip
  }

  func numbersTasks(round: Int) -> Bool { true }

  func publish(onto tip: ObjectID?) throws -> String? {
    guard var tip, let branch = checkedOut, let (route, transport) = link,
      let head = try store.objects.resolve("refs/heads/" + branch)
    else { return nil }
    // What another process of this clone has brought in since is not ours to publish.
    if let later = try route.target.tip(), later != tip, try store.git.isAncestor(tip, of: later),
      try store.git.isAncestor(later, of: head)
    {
      tip = later
    }
    let publisher = CodeFreePush(
      repository: try store.git, branch: branch, route: route, transport: transport, destination: options.destination)
    monitor.progress(.pushing)
    let pushedFirst = sync.report.pushedCommits
    do {
      switch try publisher.publish(head, onto: tip) {
      case .lostRace(let reason): return reason
      case .onlyCodeIsLeft: sync.report.hasUnpushedCode = true
      case .pushed(let count): sync.report.pushedCommits += count
      }
    } catch let error as TransportError where error.kind == .refused {
      wasRefused = true
      throw TransitError(
        .syncFailed, advising: "\(error.description.sentence) \(try adviceAfterRefusal(head, tip: tip))")
    }
    if options.destination != nil, options.destination != publisher.route.target.name {
      sync.report.proposal =
        head == tip || sync.report.hasUnpushedCode ? .empty(base: publisher.route.target.title) : .open
    }
    if sync.report.pushedCommits > pushedFirst { try monitor.checkpoint("pushed") }
    return nil
  }

  /// Says what it has done so far.
  func stop(for error: TransitError) throws {
    guard error.code == .needsGit || error.code == .syncFailed else { throw error }
    if error.code == .needsGit, options.publishes, sync.report.numbered.isEmpty, sync.obstacle == nil {
      try sync.number()
    }
    // Taking another branch's tasks is what was asked for. What only the user or a pull request can publish may wait.
    if sync.report.takenFiles > 0, options.destination == nil, error.code == .needsGit || wasRefused {
      return sync.leave(error.message)
    }
    for numbering in sync.report.numbered {
      monitor.inform("Numbered \(numbering.task.handle): \(numbering.task.name.printable)")
    }
    if let obstacle = sync.obstacle { monitor.warn(obstacle.message) }
    throw failure(error.code, error.message)
  }

  func stop(for obstacle: NumberingObstacle) throws {
    // A contributor may push to the fork but not to the counter's remote, and has done all that they can.
    // So has an agent that may push only to its own branch.
    let isOnOwnBranch = try !wasRefused && checkedOut != store.git.defaultBranchName()
    guard let refuser = obstacle.refusingRemote, isOnOwnBranch || refuser != link?.route.target.remote.name else {
      throw failure(.syncFailed, obstacle.message)
    }
    sync.leave(
      "You may not push to the counter on \(refuser), which gives out the numbers. A maintainer's next sync numbers your tasks."
    )
  }

  private func take(from source: String) throws {
    // The source may build on the remote's newer commits, and change back what they changed. That shows only beside them.
    if let checkedOut, let target = link?.route.target {
      do {
        _ = try bringIn(target, into: checkedOut, pushingThrough: transport(to: target), keeping: nil)
      } catch is TransportError {
        // The exchange meets it again, and reports it after the take.
      } catch let error as TransitError where error.code == .needsGit {
        // Likewise.
      }
    }
    let transports = try [link?.route.target, link?.route.upstream].compactMap { try $0.map(transport(to:)) }
    let arrival = try BranchMerge(writer: sync.writer, name: source, transports: transports).run()
    sync.report.source = source
    sync.report.takenFiles = arrival.files
    sync.note(arrival)
  }

  private func bringIn(
    _ source: RemoteBranch, into branch: String, pushingThrough outlet: Transport, keeping: ObjectID?
  )
    throws -> ObjectID?
  {
    let transport = source.remote == outlet.remote ? outlet : try transport(to: source)
    let local = CodeBranch(
      writer: sync.writer, branch: branch, source: source, transport: transport, acceptsCode: !options.isAutomatic,
      keeping: keeping)
    // A tip that another process of this clone has overtaken looks like a rewind. Only the same tip again proves one.
    var refused: [(tip: ObjectID, error: TransitError)] = []
    while let tip = try sync.fetch(source, through: transport) {
      if let last = refused.last, last.tip == tip || refused.count == 20 { throw last.error }
      try afterFetch()
      do {
        try sync.merging { try local.bringIn(tip) }
        return tip
      } catch let error as TransitError where error.code == .needsGit {
        guard try local.seemsRewritten(at: tip) else { throw error }
        refused.append((tip, error))
      }
    }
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

  /// An error that starts with what has been done.
  private func failure(_ code: TransitError.Code, _ message: Message) -> TransitError {
    TransitError(code, advising: Message(joining: [sync.report.progress.map { Message($0) }, message]))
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
