import TransitCore
import TransitGit
import TransitSystem

/// Gives out numbers by optimistic updates of the counter branch.
///
/// A number is returned only once the authority's tip is known to hold its grant. The allocator has a lock of its
/// own, so a slow remote never holds up an edit.
package struct Allocator {
  package let memory: CounterMemory
  let store: StoreRepository
  private let monitor: Monitor

  private static let patience = Duration.seconds(30)

  package init(_ store: StoreRepository, monitor: Monitor) {
    self.store = store
    self.monitor = monitor
    memory = CounterMemory(store: store, monitor: monitor)
  }

  /// Numbers new tasks, using the network only if the settings allow.
  func numbers(for tasks: [TaskRecord], joining files: WorkingFiles, along push: NewTasksPush? = nil) throws
    -> [RecordID: Int]
  {
    let preferred = tasks.compactMap { task in task.number.map { Grant(id: task.id, number: $0) } }
    return try grant(
      NumberRequest(wanted: tasks.map(\.id), preferred: preferred, settlesFiles: false, files: files, tasksPush: push))
  }

  /// The numbers that task files must take: for those that wait for one, and those that collide.
  package func numbers(settling files: WorkingFiles) throws -> [RecordID: Int] {
    try grant(NumberRequest(wanted: [], settlesFiles: true, files: files))
  }

  /// Changes other files at the authority. It returns only once the authority's tip is known to hold the changes.
  package func exchange(_ counterEdit: CounterEdit, joining files: WorkingFiles) throws {
    _ = try grant(NumberRequest(wanted: [], settlesFiles: false, files: files, counterEdit: counterEdit))
  }

  /// Clears up behind a killed command. It never waits: a journal whose lock is held belongs to a live one.
  func recoverIfNeeded() throws {
    guard let layout = store.location.layout, RefJournal.isUnfinished(in: layout.counterJournal), layout.isWritable,
      let lock = try FileLock(layout.counterLock, patience: .zero)
    else { return }
    try lock.holding { try memory.journal.recover() }
  }

  /// Runs `body` as the only allocator of the clone.
  func exclusively<Value>(_ body: () throws -> Value) throws -> Value {
    let layout = try store.git.layout
    guard let lock = try FileLock(layout.counterLock, patience: Self.patience * 2) else {
      throw NumberingObstacle(reason: "another Transit command is still waiting for the counter.")
    }
    return try Interruption.deferred {
      try lock.holding {
        try memory.journal.recover()
        return try body()
      }
    }
  }

  private func grant(_ request: NumberRequest) throws -> [RecordID: Int] {
    monitor.progress(.numbering)
    let authority: String?
    do {
      authority = try memory.authority()
    } catch let error as TransitError where error.code == .syncFailed {
      throw NumberingObstacle(reason: "it is not clear which remote keeps the counter.", wayOut: error.message)
    }
    guard let remote = authority else { return try exclusively { try grantLocally(request, remote: nil) } }
    if store.surroundings.isOffline { throw NumberingObstacle(reason: "working offline.") }
    let insists = request.settlesFiles || request.counterEdit?.insists == true
    if try !request.settlesFiles && !store.settings.syncs && !store.isSyncing {
      throw NumberingObstacle(reason: "transit.sync is off.")
    }
    return try exclusively {
      if try !insists && memory.failedRecently(remote) {
        throw NumberingObstacle(reason: "\(remote) could not be reached a moment ago.")
      }
      var contacted = remote
      do {
        if try memory.findsCounterUpstream(insteadOf: remote) { contacted = "upstream" }
        return try memory.contacting(contacted) { try grant(request, at: &contacted) }
      } catch let error as TransportError {
        throw NumberingObstacle(
          reason: error.description.sentence, refusingRemote: error.kind == .refused ? contacted : nil)
      }
    }
  }

  /// - Parameters:
  ///   - request: What to grant.
  ///   - remote: The remote to ask. It becomes `upstream` if the counter turns out to be there.
  private func grant(_ request: NumberRequest, at remote: inout String) throws -> [RecordID: Int] {
    let objects = try store.objects
    let transport = try memory.counterRemote(remote)
    var tip = try objects.resolve(transport.trackingRef) ?? objects.resolve(CounterMemory.lastKnownRef)
    try transport.fetchMissingFiles(of: tip)
    let known = try memory.counters(remote: remote)
    // Pushing on the last known tip saves a fetch. It is safe: the push fails if the remote has moved on.
    let companion = try request.counterEdit?.companion(transport.transport)
    var mustFetch =
      try request.settlesFiles || request.counterEdit != nil || !memory.hasSeenCounter(at: remote)
      || tip.flatMap(memory.counter) == nil
    let subject = request.counterEdit == nil ? "new numbers" : "push"
    let refusal = { [remote] (reason: String) in
      NumberingObstacle(reason: "\(remote) kept turning down the \(subject): \(reason).")
    }
    return try OptimisticPush.run(for: Self.patience, orThrow: refusal) { round in
      defer { mustFetch = true }
      if mustFetch {
        // A claim is decided on the very latest.
        let brought = request.settlesFiles && round == 0 ? try transport.broughtTip() : nil
        tip = try brought ?? transport.fetch(along: companion)
        try monitor.checkpoint("counter-fetched")
        if tip == nil, let numbers = try grant(request, withoutCounterAt: &remote, transport, isNew: known.isEmpty) {
          return .done(numbers)
        }
      }
      let (counter, numbers) = try request.grant(on: tip, known: known, in: objects)
      guard counter.isChanged else { return mustFetch ? .done(try confirm(numbers, heldBy: tip, at: remote)) : .stale }
      let commit = try memory.write(counter)
      try monitor.checkpoint("grant-written")
      let ref = Ref(name: CounterMemory.localRef, id: commit)
      if round == 0,
        let hasArrived = try request.tasksPush?.push(with: ref, granting: numbers, through: transport.transport)
      {
        guard hasArrived else { return .stale }
      } else if case .lostRace(let reason) = try transport.push(commit) {
        return mustFetch ? .lost(onto: tip, reason: reason) : .stale
      }
      try monitor.checkpoint("grant-pushed")
      return .done(try confirm(numbers, heldBy: commit, at: remote))
    }
  }

  /// Where a remote has no counter. Nil if one is to be pushed there.
  private func grant(
    _ request: NumberRequest, withoutCounterAt remote: inout String, _ transport: CounterRemote, isNew: Bool
  ) throws -> [RecordID: Int]? {
    if isNew, try upstreamHasCounter(insteadOf: remote) {
      remote = "upstream"
      return try grant(request, at: &remote)
    }
    // A forge makes the first branch that it receives the default one.
    guard try transport.hasBranches() else { return try grantLocally(request, remote: remote) }
    if isNew, try request.filesAreNumbered { throw Self.missingCounter }
    return nil
  }

  /// In a fork whose `upstream` remote has not been fetched yet, that is where the counter is.
  private func upstreamHasCounter(insteadOf remote: String) throws -> Bool {
    guard remote != "upstream", try store.settings.remote(preferring: "upstream") == "upstream" else {
      return false
    }
    return try memory.counterRemote("upstream").fetch() != nil
  }

  private func confirm(_ numbers: [RecordID: Int], heldBy tip: ObjectID?, at remote: String) throws -> [RecordID: Int] {
    guard let tip else { return numbers }
    try memory.remember(tip)
    try memory.noteCounter(at: remote)
    try monitor.checkpoint("counter-remembered")
    if try store.objects.resolve(CounterMemory.localRef).flatMap(memory.counter) != nil {
      // Its numbers are published now.
      try store.git.deleteBranchIfUnused(Counter.branch)
    }
    return numbers
  }

  private func grantLocally(_ request: NumberRequest, remote: String?) throws -> [RecordID: Int] {
    let objects = try store.objects
    while true {
      let tip = try objects.resolve(CounterMemory.localRef)
      let known = try memory.counters(remote: remote)
      if tip == nil, known.isEmpty, try request.filesAreNumbered { throw Self.missingCounter }
      let (counter, numbers) = try request.grant(on: tip, known: known, in: objects)
      guard counter.isChanged else { return numbers }
      let commit = try memory.write(counter)
      try monitor.checkpoint("grant-written")
      guard try memory.move(CounterMemory.localRef, from: tip, to: commit) else { continue }
      try memory.remember(commit)
      return numbers
    }
  }

  private static var missingCounter: NumberingObstacle {
    NumberingObstacle(
      reason:
        "tasks here have numbers, but neither this clone nor its remote has the counter (the \(Counter.branch) branch).",
      wayOut:
        "\(step: .sync) in the clone that has it; or, in a fork, add the original as the remote \"upstream\"; "
        + "or \(step: .repair) to rebuild it from every branch.")
  }
}

extension RepositoryLayout {
  var counterLock: String { sharedFolder + "/allocator" }
  var counterJournal: String { sharedFolder + "/counter-journal" }
}
