import TransitGit

/// What a sync would have to do, as far as this clone knows without the network.
package struct StoreStatus: Sendable, Equatable {
  package var branch: String?
  package var remote: String?
  /// Whether the remote is known to have the branch.
  package var isPublished = false
  /// Whether commands other than `sync` may use the network.
  package var syncsAutomatically = true
  /// Commits that change tasks and are on no remote branch.
  package var unpushed = 0
  /// Commits that change tasks and wait on another remote branch, as for a pull request.
  package var proposed = 0
  /// Fetched commits that change tasks and are not merged.
  package var unmerged = 0
  package var uncommitted: [String] = []
  package var unnumbered: [TaskSummary] = []
  /// Whether this clone has claims that the remote has not been given.
  package var hasUnpublishedCounter = false

  /// Whether the unpushed commits hold code too, so that only git can push them.
  package var hasUnpushedCode = false
  /// The git operation that must end before anything can be committed, such as "merge".
  package var operation: String?

  package init() {}
}

extension TaskStore {
  package func status() throws -> StoreStatus {
    try operate { operation in
      var status = try operation.branchStatus()
      status.uncommitted = try operation.pendingPaths()
      status.operation = try operation.repository.operationInProgress()
      if status.unpushed > 0, let head = try operation.objects.resolve("HEAD"),
        let tip = try operation.route(ofBranch: status.branch)?.target.tip()
      {
        status.hasUnpushedCode = try !operation.objects.holdOnlyTasks(
          operation.repository.commits(in: head, notIn: [tip]))
      }
      try WorkingFiles(operation).visit(
        Sieve(), packed: { if $0.number == nil { status.unnumbered.append($0.summary) } },
        joined: { if $0.number == nil { status.unnumbered.append($0.summary) } })
      status.unnumbered = TaskOrder.number.sorted(status.unnumbered)
      return status
    }
  }

  /// The part of the status that needs no look at the files.
  package func branchStatus() throws -> StoreStatus { try operate { try $0.branchStatus() } }
}

extension Operation {
  func route(ofBranch branch: String?) throws -> Route? {
    try Route(ofBranch: branch ?? "HEAD", settings: settings, in: repository)
  }

  fileprivate func branchStatus() throws -> StoreStatus {
    var status = StoreStatus()
    status.branch = try branch
    status.syncsAutomatically = try settings.syncs
    guard let route = try route(ofBranch: status.branch) else { return status }
    status.remote = route.target.remote.title
    status.hasUnpublishedCounter = try objects.resolve(CounterMemory.localRef) != nil
    guard status.branch != nil, let head = try objects.resolve("HEAD"), let tip = try route.target.tip() else {
      return status
    }
    status.isPublished = true
    for source in Set([tip, try route.upstream?.tip() ?? tip]) where source != head {
      status.unmerged = max(
        status.unmerged, try repository.commits(in: source, notIn: [head], changing: StorePath.root).count)
    }
    guard head != tip else { return status }
    let outgoing = try repository.commits(in: head, notIn: [tip], changing: StorePath.root)
    guard !outgoing.isEmpty else { return status }
    // What came from the upstream of a fork is on a remote too, and still has to be pushed to the fork.
    let published = try Publications(in: repository).commits(in: head, notIn: tip)
    let upstream = try route.upstream?.tip().map { Set(try repository.commits(in: $0, notIn: [tip])) } ?? []
    status.proposed = outgoing.count { published.contains($0) && !upstream.contains($0) }
    status.unpushed = outgoing.count - status.proposed
    return status
  }
}
