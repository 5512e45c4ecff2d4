import TransitCore
import TransitGit
import TransitSystem

/// What this clone knows of the counter and of the remote that keeps it.
package struct CounterMemory {
  /// The last counter that an authority confirmed. `git fetch --prune` cannot erase it here.
  static let lastKnownRef = "refs/transit/counter"
  /// The authority while no remote can be one.
  static let localRef = "refs/heads/" + Counter.branch

  let store: StoreRepository
  let monitor: Monitor

  private var layout: RepositoryLayout { get throws { try store.git.layout } }

  /// The trail of the moves of counter refs. Only the holder of the counter lock may use it.
  var journal: RefJournal { get throws { RefJournal(folder: try layout.counterJournal, of: store, monitor: monitor) } }

  /// The refs that an allocation locks.
  package static var refs: [String] { [lastKnownRef, localRef] }

  /// Whether this clone has given out numbers that no remote knows of.
  ///
  /// The local branch can also be a copy of the remote's, as in a bare clone or after a `git switch` to it.
  func hasUnpublishedGrants() throws -> Bool {
    let objects = try store.objects
    guard let local = try objects.resolve(Self.localRef), try objects.resolve(Self.lastKnownRef) != nil else {
      return false
    }
    guard let remote = try? authority(),
      let tip = try RemoteBranch(Counter.branch, on: Remote(remote), in: store.git).tip()
    else { return true }
    return try !store.git.isAncestor(local, of: tip)
  }

  /// The number that the counters in this clone give each task. Where they differ, the one that is furthest on counts.
  func knownNumbers() throws -> [RecordID: Int] {
    var numbers: [RecordID: Int] = [:]
    for var counter in try counters(remote: authority()).sorted(by: { $0.next < $1.next }) {
      for grant in try counter.grants() { numbers[grant.id] = grant.number }
    }
    return numbers
  }

  /// The remote that gives out numbers; nil if there is none.
  package func authority() throws -> String? {
    let hasUpstream =
      try store.git.config.remotes.contains("upstream")
      && (store.objects.resolve("refs/remotes/upstream/" + Counter.branch) != nil || hasSeenCounter(at: "upstream"))
    return try store.settings.remote(preferring: hasUpstream ? "upstream" : nil)
  }

  /// The newest commit of the counter branch that this clone knows. The user's own fetch may have brought it.
  func latestTip() throws -> ObjectID? {
    let objects = try store.objects
    let own = try objects.resolve(Self.localRef) ?? objects.resolve(Self.lastKnownRef)
    guard let remote = try? authority(), let fetched = try objects.resolve("refs/remotes/\(remote)/\(Counter.branch)")
    else { return own }
    guard let confirmed = try objects.resolve(Self.lastKnownRef) else { return fetched }
    return try store.git.isAncestor(confirmed, of: fetched) ? fetched : confirmed
  }

  /// Has a transport's next fetch bring the claims along, and the counter if that is where it was last seen.
  func bringCounter(with transport: Transport) throws {
    // Numbering reports it if the remote is in doubt.
    guard let remote = try? authority(), transport.remote == Remote(remote) else { return }
    transport.copiedRefs = (ClaimBook.prefix, ClaimBook.fetchedPrefix)
    guard try hasSeenCounter(at: remote) || store.objects.resolve("refs/remotes/\(remote)/\(Counter.branch)") != nil
    else { return }
    transport.passengers.append(Counter.branch)
  }

  /// The number that a commit of the counter branch gives a task.
  package func number(of id: RecordID, at tip: ObjectID?) throws -> Int? {
    var counter = try tip.flatMap(counter(at:))
    return try counter?.number(of: id)
  }

  /// The counters that this clone holds, most trusted first. A ref that holds something else is passed over.
  func counters(remote: String?) throws -> [Counter] {
    let refs = [Self.lastKnownRef] + (remote.map { ["refs/remotes/\($0)/\(Counter.branch)"] } ?? []) + [Self.localRef]
    var seen: Set<ObjectID> = []
    return try refs.compactMap(store.objects.resolve).filter { seen.insert($0).inserted }.compactMap(counter(at:))
  }

  func counter(at commit: ObjectID) throws -> Counter? {
    do { return try Counter(at: commit, in: store.objects) } catch is NumberingObstacle { return nil }
  }

  func counterRemote(_ name: String) throws -> CounterRemote {
    CounterRemote(name, in: try store.git, timeout: try store.settings.timeout)
  }

  /// Commits a counter, with the prefix that a forge's rule for messages may ask of every commit.
  func write(_ counter: Counter) throws -> ObjectID {
    try counter.write(in: store.git, prefix: store.settings[.commitPrefix])
  }

  /// Moves a counter ref if it is at `old`. The caller holds the counter lock.
  @discardableResult
  func move(_ ref: String, from old: ObjectID?, to new: ObjectID) throws -> Bool {
    try old == new || journal.move(ref, from: old, to: new, reason: "number tasks")
  }

  func remember(_ commit: ObjectID) throws {
    try move(Self.lastKnownRef, from: store.objects.resolve(Self.lastKnownRef), to: commit)
  }

  /// Whether the counter was last confirmed at the URL that a remote has now.
  func hasSeenCounter(at remote: String) throws -> Bool { try Files.firstLine(of: seenFile) == mark(of: remote) }

  func noteCounter(at remote: String) throws {
    if try !hasSeenCounter(at: remote) { try Files.write(mark(of: remote).bytes, to: seenFile) }
  }

  /// Whether a remote kept a command waiting in vain during the past minute.
  func failedRecently(_ remote: String) throws -> Bool {
    guard let (url, time) = try Files.firstLine(of: failureFile)?.cut(at: " "), let time = Timestamp(time) else {
      return false
    }
    return try url == mark(of: remote) && (time...time.adding(seconds: 60)).contains(store.surroundings.now())
  }

  /// Runs a network exchange, and notes whether the remote was slow to fail.
  func contacting<Value>(_ remote: String, _ body: () throws -> Value) throws -> Value {
    let start = Waiting.uptime
    do {
      let value = try body()
      try Files.remove(failureFile)
      return value
    } catch let error as TransportError {
      // A failure that cost no wait is not worth remembering: the next try may work.
      if error.kind == .unreachable, try Waiting.uptime - start >= min(.seconds(1), store.settings.timeout) {
        try Files.createFolder(layout.sharedFolder)
        try Files.write("\(mark(of: remote)) \(store.surroundings.now())".bytes, to: failureFile)
      }
      throw error
    }
  }

  private var seenFile: String { get throws { try layout.sharedFolder + "/authority" } }
  private var failureFile: String { get throws { try layout.sharedFolder + "/unreachable" } }

  /// A hash of a remote's URL, which may hold a password.
  func mark(of remote: String) throws -> String {
    String(Fingerprint.of(try store.git.config.fetchURL(of: Remote(remote)).bytes), radix: 16)
  }
}
