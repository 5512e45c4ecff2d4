import Git
import TransitSystem

extension TaskStore {
  /// Commits pending task edits, fetches, merges the remote branch of the same name, numbers waiting tasks and pushes.
  ///
  /// It never pushes code and never forces. Where the next step would involve code it does all that it safely can,
  /// then throws `needsGit` with the git command to run.
  @discardableResult
  public func sync(_ options: SyncOptions = SyncOptions()) throws -> SyncReport {
    try operate { operation in
      var sync = Sync(operation: operation, options: options)
      try sync.run()
      return sync.report
    }
  }
}

private struct Sync {
  let operation: Operation
  let options: SyncOptions
  var report = SyncReport()
  var obstacle: NumberingObstacle?

  mutating func run() throws {
    let repository = try operation.repository
    try operation.refuseIfBusy()
    try verifyBranchNames()
    if !options.isAutomatic { report.committedFiles = try operation.commitPending().count }
    try operation.checkpoint("pending-committed")
    let branch = try operation.branch
    let remote = try operation.settings.remote(ofBranch: branch)
    if remote != nil, operation.options.isOffline {
      throw TransitError(.syncFailed, "A sync needs the network. Run it without --offline.")
    }
    let transport = try remote.map { Transport(repository, remote: $0, timeout: try operation.settings.timeout) }
    if let source = options.source { note(try operation.mergeTasks(from: source, transport: transport)) }
    (report.remote, report.branch) = (remote, remote == nil ? nil : options.destination ?? branch)
    do {
      if let transport {
        guard let branch else {
          throw TransitError(.needsGit, "HEAD is detached, so there is no branch to sync. Run: git switch BRANCH")
        }
        try exchange(
          Integration(operation: operation, transport: transport, branch: branch, acceptsCode: !options.isAutomatic))
      } else {
        try number()
      }
    } catch let error as TransitError where error.code == .needsGit {
      if options.publishes, report.numbered.isEmpty, obstacle == nil { try number() }
      for numbering in report.numbered {
        operation.inform("Numbered \(numbering.task.handle): \(numbering.task.name.printable)")
      }
      if let obstacle { operation.warn(obstacle.error.hint) }
      throw error
    } catch let error as TransportError {
      throw TransitError(
        .syncFailed, "\(error.description.sentence) Your changes are safe here; run \"transit sync\" again later.")
    }
    if let obstacle { throw obstacle.error }
  }

  private mutating func exchange(_ integration: Integration) throws {
    let (transport, branch) = (integration.transport, integration.branch)
    let deadline = Waiting.uptime + .seconds(60)
    var (previous, lossesInPlace): (ObjectID?, Int) = (nil, 0)
    for round in 0... {
      let fetched = try CounterMemory(operation: operation).contacting(transport.remote) { try transport.fetch(branch) }
      guard let tip = fetched else {
        throw TransitError(
          .needsGit,
          "\(transport.remote) has no branch \(branch) yet, and publishing one is yours to do. "
            + "Run \"git push -u \(transport.remote.shellWord) \(branch.shellWord)\", then \"transit sync\".")
      }
      try operation.checkpoint("fetched")
      note(try integration.bringIn(tip))
      try operation.checkpoint("merged")
      guard options.publishes else { return }
      try number()
      guard let reason = try publish(onto: tip, integration) else { return }
      (previous, lossesInPlace) = (tip, tip == previous ? lossesInPlace + 1 : 0)
      guard Waiting.uptime < deadline, lossesInPlace < 5 else {
        throw TransitError(
          .syncFailed, "\(transport.remote) kept turning down the push: \(reason.sentence) Run \"transit sync\" again.")
      }
      try Backoff.wait(after: round)
    }
  }

  /// Pushes the outgoing commits if they hold only tasks. Returns the reason if the push lost a race.
  private mutating func publish(onto tip: ObjectID, _ integration: Integration) throws -> String? {
    let (objects, remote) = (try operation.objects, integration.transport.remote)
    let head = try integration.head()
    guard head != tip else { return nil }
    let outgoing = try operation.repository.commits(in: head, notIn: [tip])
    let (ours, theirs) = (try Snapshot(of: head, in: objects), try Snapshot(of: tip, in: objects))
    let destination = options.destination ?? integration.branch
    guard ours.code == theirs.code, try outgoing.allSatisfy(objects.holdsOnlyTasks) else {
      if ours.store == theirs.store { return nil }
      let refspec = options.destination.map { "HEAD:\($0)" } ?? integration.branch
      throw TransitError(
        .needsGit,
        "Your unpushed commits hold code as well as tasks, and Transit never publishes code. "
          + "When it is ready, run: git push \(remote.shellWord) \(refspec.shellWord)")
    }
    if destination != integration.branch { try Proposals(operation: operation).add(head) }
    do {
      if case .lostRace(let reason) = try integration.transport.push(head, to: destination) {
        guard destination != integration.branch else { return reason }
        throw TransitError(
          .syncFailed,
          "\(remote)/\(destination) has commits that this branch does not have. Give --to a new branch name.")
      }
    } catch let error as TransportError where error.kind == .refused {
      throw TransitError(
        .syncFailed,
        "\(error.description.sentence) If the branch is protected, publish the task commits for a pull request with: "
          + "transit sync --to BRANCH")
    }
    report.pushedCommits = outgoing.count
    try operation.checkpoint("pushed")
    return nil
  }

  private mutating func number() throws {
    do {
      report.numbered += try operation.settleNumbers()
      obstacle = nil
    } catch let error as NumberingObstacle {
      obstacle = error
    }
  }

  private mutating func note(_ arrival: Arrival) {
    report.receivedFiles += arrival.files
    report.overrides += arrival.overrides
    operation.report(arrival.overrides)
  }

  private func verifyBranchNames() throws {
    for name in [options.destination, options.source].compactMap({ $0 }) {
      guard name != Counter.branch, try operation.repository.isValidBranchName(name) else {
        throw TransitError.invalid("\(name.quoted) cannot be a branch for tasks. Expected a name such as tasks/triage.")
      }
    }
  }
}

extension String {
  /// The text with a full stop at its end.
  var sentence: String { hasSuffix(".") ? self : self + "." }
}
