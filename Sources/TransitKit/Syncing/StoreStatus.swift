import Git

/// What a sync would have to do, as far as this clone knows without the network.
package struct StoreStatus: Sendable, Equatable {
  package var branch: String?
  package var remote: String?
  /// Whether the remote is known to have the branch.
  package var isPublished = false
  /// Whether commands other than `sync` may use the network.
  package var syncsAutomatically = true
  /// Commits that change tasks and are not on the remote branch.
  package var unpushed = 0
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
      if status.unpushed > 0, let remote = status.remote, let branch = status.branch {
        let (head, tip) = (
          try operation.commit(named: "HEAD"), try operation.commit(named: "refs/remotes/\(remote)/\(branch)")
        )
        status.hasUnpushedCode = try !operation.repository.commits(in: head, notIn: [tip]).allSatisfy(
          operation.objects.holdsOnlyTasks)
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
  fileprivate func branchStatus() throws -> StoreStatus {
    var status = StoreStatus()
    status.branch = try branch
    status.remote = try settings.remote(ofBranch: status.branch)
    status.syncsAutomatically = try settings.syncs
    guard let remote = status.remote else { return status }
    status.hasUnpublishedCounter = try objects.resolve(CounterMemory.localRef) != nil
    guard let branch = status.branch, let head = try objects.resolve("HEAD"),
      let tip = try objects.resolve("refs/remotes/\(remote)/\(branch)")
    else { return status }
    status.isPublished = true
    guard head != tip else { return status }
    let arguments = [
      "rev-list", "--left-right", "--full-history", "--no-merges", "\(head)...\(tip)", "--", StorePath.root,
    ]
    let sides = try repository.git.lines(arguments)
    (status.unpushed, status.unmerged) = (sides.count { $0.hasPrefix("<") }, sides.count { $0.hasPrefix(">") })
    return status
  }
}
