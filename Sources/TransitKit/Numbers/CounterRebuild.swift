import TransitGit

extension Allocator {
  /// Whether tasks have numbers though neither this clone nor its remote has a counter.
  func isCounterLost(files: WorkingFiles) throws -> Bool {
    let authority = try memory.authority()
    guard try memory.counters(remote: authority).isEmpty,
      try files.haveNumbers()
    else { return false }
    guard let authority else { return true }
    guard !store.surroundings.isOffline else {
      throw NumberingObstacle(reason: "this clone has no counter, and is working offline.")
    }
    let remotes = [authority, try store.settings.remote(preferring: "upstream") ?? authority].sortedSet
    return try remotes.allSatisfy { try memory.counterRemote($0).fetch() == nil }
  }

  /// Makes a counter from the numbers on every branch, as this clone's last known one. The next allocation publishes it.
  func rebuildCounter(files: WorkingFiles) throws {
    let repository = try store.git
    let objects = try store.objects
    if let remote = try memory.authority() {
      try Transport(repository, remote: Remote(remote), timeout: store.settings.timeout).fetchAllBranches()
    }
    var tasks = try files.summaries(.all)
    var highest = 0
    var previous: ObjectID?
    for commit in try repository.refs(under: ["refs/heads", "refs/remotes", RemoteBranch.namespace]).map(\.id) {
      guard let tree = try Snapshot(of: commit, in: objects).store else { continue }
      for change in try objects.storeChanges(from: previous, to: tree) {
        guard let task = try objects.record(at: change.path, in: change.new?.blob)?.task else { continue }
        tasks.append(task.summary)
        highest = max(highest, task.formerNumbers.last { $0 <= NumberRequest.longestJump } ?? 0)
      }
      previous = tree
    }
    var counter = try Counter(at: nil, in: objects)
    let oldestFirst = tasks.sorted { ($0.creationDate, $0.id) < ($1.creationDate, $1.id) }
    try counter.restore(oldestFirst.compactMap { Grant($0, atMost: NumberRequest.longestJump) })
    counter.advance(to: highest + 1)
    try exclusively { try memory.remember(memory.write(counter)) }
  }
}
