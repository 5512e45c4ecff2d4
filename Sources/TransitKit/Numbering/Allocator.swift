import TransitGit
import TransitSystem

/// Gives out numbers by optimistic updates of the counter branch.
///
/// A number is returned only once the authority's tip is known to hold its claim. The allocator has a lock of its
/// own, so a slow remote never holds up an edit.
struct Allocator {
  private let operation: Operation
  private let files: WorkingFiles
  private let memory: CounterMemory

  private static let patience = Duration.seconds(30)

  init(_ operation: Operation, files: WorkingFiles) {
    self.operation = operation
    self.files = files
    memory = CounterMemory(operation: operation)
  }

  /// Numbers new tasks, using the network only if the settings allow.
  func claim(_ tasks: [TaskRecord]) throws -> [RecordID: Int] {
    let preferred = tasks.compactMap { task in task.number.map { (task.id, $0) } }
    return try grant(ClaimRequest(wanted: tasks.map(\.id), preferred: preferred, settlesFiles: false, files: files))
  }

  /// The numbers that task files must take: for those that wait for one, and those that collide.
  func settle() throws -> [RecordID: Int] { try grant(ClaimRequest(wanted: [], settlesFiles: true, files: files)) }

  /// Runs `body` as the only allocator of the clone.
  func exclusively<Value>(_ body: () throws -> Value) throws -> Value {
    let layout = try operation.repository.layout
    guard let lock = try FileLock(layout.counterLock, patience: Self.patience * 2) else {
      throw NumberingObstacle(reason: "another Transit command is still waiting for the counter.")
    }
    return try Interruption.deferred {
      try lock.holding {
        try RefJournal(folder: layout.counterJournal, operation: operation).recover()
        return try body()
      }
    }
  }

  private func grant(_ request: ClaimRequest) throws -> [RecordID: Int] {
    let authority: String?
    do {
      authority = try memory.authority()
    } catch let error as TransitError where error.code == .syncFailed {
      throw NumberingObstacle(reason: "it is not clear which remote keeps the counter.", wayOut: error.hint)
    }
    guard let remote = authority else { return try exclusively { try grantLocally(request, remote: nil) } }
    if operation.options.isOffline { throw NumberingObstacle(reason: "working offline.") }
    if try !request.settlesFiles && !operation.settings.syncs {
      throw NumberingObstacle(reason: "transit.sync is off.")
    }
    return try exclusively {
      if try !request.settlesFiles && memory.failedRecently(remote) {
        throw NumberingObstacle(reason: "\(remote) could not be reached a moment ago.")
      }
      var contacted = remote
      do {
        return try memory.contacting(remote) { try grant(request, at: &contacted) }
      } catch let error as TransportError {
        throw NumberingObstacle(
          reason: error.description.sentence, refusingRemote: error.kind == .refused ? contacted : nil)
      }
    }
  }

  /// - Parameters:
  ///   - request: What to grant.
  ///   - remote: The remote to ask. It becomes `upstream` if the counter turns out to be there.
  private func grant(_ request: ClaimRequest, at remote: inout String) throws -> [RecordID: Int] {
    let objects = try operation.objects
    let transport = try memory.counterRemote(remote)
    var tip = try objects.resolve(transport.trackingRef) ?? objects.resolve(CounterMemory.lastKnownRef)
    try transport.fetchMissingFiles(of: tip)
    let known = try memory.counters(remote: remote)
    // Pushing on the last known tip saves a fetch. It is safe: the push fails if the remote has moved on.
    var mustFetch = try request.settlesFiles || !memory.hasSeenCounter(at: remote) || tip.flatMap(memory.counter) == nil
    let deadline = Waiting.uptime + Self.patience
    var losses = 0
    var lossesInPlace = 0
    while true {
      if mustFetch {
        let previous = tip
        tip = try transport.fetch()
        try operation.checkpoint("counter-fetched")
        lossesInPlace = tip == previous ? lossesInPlace : 0
        if tip == nil {
          if known.isEmpty, try upstreamHasCounter(insteadOf: remote) {
            remote = "upstream"
            return try grant(request, at: &remote)
          }
          // A forge makes the first branch that it receives the default one.
          guard try transport.hasBranches() else { return try grantLocally(request, remote: remote) }
          if known.isEmpty, try request.filesAreNumbered { throw Self.missingCounter }
        }
      }
      let (counter, numbers) = try request.grant(on: tip, known: known, in: objects)
      guard counter.isChanged else {
        if mustFetch { return try confirm(numbers, heldBy: tip, at: remote) }
        mustFetch = true
        continue
      }
      let commit = try memory.write(counter)
      try operation.checkpoint("claim-written")
      guard case .lostRace(let reason) = try transport.push(commit) else {
        try operation.checkpoint("claim-pushed")
        return try confirm(numbers, heldBy: commit, at: remote)
      }
      // A remote that keeps refusing though its tip stands still has a stale lock, not a rival.
      lossesInPlace += 1
      guard Waiting.uptime < deadline, lossesInPlace < 7 else {
        throw NumberingObstacle(reason: "\(remote) kept turning down the claim: \(reason).")
      }
      if mustFetch { try Backoff.wait(after: losses) }
      losses = losses + 1
      mustFetch = true
    }
  }

  /// In a fork whose `upstream` remote has not been fetched yet, that is where the counter is.
  private func upstreamHasCounter(insteadOf remote: String) throws -> Bool {
    guard remote != "upstream", try operation.settings.remote(preferring: "upstream") == "upstream" else {
      return false
    }
    return try memory.counterRemote("upstream").fetch() != nil
  }

  private func confirm(_ numbers: [RecordID: Int], heldBy tip: ObjectID?, at remote: String) throws -> [RecordID: Int] {
    guard let tip else { return numbers }
    try memory.remember(tip)
    try memory.noteCounter(at: remote)
    try operation.checkpoint("counter-remembered")
    if try operation.objects.resolve(CounterMemory.localRef).flatMap(memory.counter) != nil {
      // Its numbers are published now.
      try operation.repository.deleteBranchIfUnused(Counter.branch)
    }
    return numbers
  }

  private func grantLocally(_ request: ClaimRequest, remote: String?) throws -> [RecordID: Int] {
    let objects = try operation.objects
    while true {
      let tip = try objects.resolve(CounterMemory.localRef)
      let known = try memory.counters(remote: remote)
      if tip == nil, known.isEmpty, try request.filesAreNumbered { throw Self.missingCounter }
      let (counter, numbers) = try request.grant(on: tip, known: known, in: objects)
      guard counter.isChanged else { return numbers }
      let commit = try memory.write(counter)
      try operation.checkpoint("claim-written")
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
        "Run \"transit sync\" in the clone that has it; or, in a fork, add the original as the remote \"upstream\"; "
        + "or rebuild it from every branch with \"transit doctor --fix\".")
  }
}

/// Waits between tries. Full jitter keeps rivals from colliding again.
enum Backoff {
  static func wait(after losses: Int) throws {
    try Waiting.sleep(.milliseconds(Int.random(in: 0...(50 << min(losses, 5)))))
  }
}
