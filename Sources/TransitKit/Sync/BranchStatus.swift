import TransitCore
import TransitGit

/// Finds what a sync would have to do, without the network.
struct BranchStatus {
  private let store: StoreRepository
  private let counter: CounterMemory

  init(_ store: StoreRepository, counter: CounterMemory) {
    self.store = store
    self.counter = counter
  }

  /// Adds what the files show to a status of the branch.
  func status(of files: WorkingFiles, onBranch branch: StoreStatus) throws -> StoreStatus {
    var status = branch
    status.uncommitted = try store.isKeptByJujutsu ? [] : store.pendingPaths()
    status.operation = try store.git.operationInProgress()
    status.unnumbered = TaskOrder.number.sorted(try files.summaries { _, number in number == nil })
    if status.unpushed > 0, status.mode == .branch, let head = try store.objects.resolve("HEAD"),
      let tip = try Route(ofBranch: status.branch, in: store)?.target.tip()
    {
      status.hasUnpushedCode = try !store.objects.holdOnlyTasks(store.git.commits(in: head, notIn: [tip]))
    }
    return status
  }

  /// The part of the status that needs no look at the files.
  func branchStatus() throws -> StoreStatus {
    var status = StoreStatus()
    status.branch = try store.branch
    status.syncsAutomatically = try store.settings.syncs
    guard try !store.isKeptByJujutsu else {
      status.branch = try CodeRepository(of: store).branch
      status.remote = try store.settings.remote(preferring: nil)
      status.hasUnpublishedCounter = try status.remote != nil && counter.hasUnpublishedGrants()
      return status
    }
    guard let route = try Route(ofBranch: status.branch, in: store) else { return status }
    status.remote = route.target.remote.title
    status.hasUnpublishedCounter = try counter.hasUnpublishedGrants()
    guard status.branch != nil, let head = try store.objects.resolve("HEAD"), let tip = try route.target.tip() else {
      status.isUnfetched = try !store.git.config.fetches(route.target.name, from: route.target.remote)
      return status
    }
    status.isPublished = true
    let upstreamTip = try route.upstream?.tip()
    for source in Set([tip, upstreamTip ?? tip]) {
      status.unmerged = max(status.unmerged, try taskCommits(in: source, notIn: head).count)
    }

    let outgoing = try taskCommits(in: head, notIn: tip)
    guard !outgoing.isEmpty else { return status }
    // What came from the upstream of a fork is on a remote too, and still has to be pushed to the fork.
    let published = try Publications(in: store.git).commits(in: head, notIn: tip)
    let upstream = try upstreamTip.map { Set(try store.git.commits(in: $0, notIn: [tip])) } ?? []
    status.proposed = outgoing.count { published.contains($0) && !upstream.contains($0) }
    status.unpushed = outgoing.count - status.proposed
    return status
  }

  private func taskCommits(in tip: ObjectID, notIn other: ObjectID) throws -> [ObjectID] {
    tip == other ? [] : try store.git.commits(in: tip, notIn: [other], changing: StorePath.root)
  }
}
