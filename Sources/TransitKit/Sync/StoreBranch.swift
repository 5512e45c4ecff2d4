import TransitCore
import TransitGit

/// The branch that holds a store in this clone, with the rules for what may come into it.
protocol StoreBranch {
  var writer: Writer { get }
  /// Its name, as git's settings for it have it.
  var branch: String { get }
  var ref: String { get }
  /// The remote branch that comes in.
  var source: RemoteBranch { get }

  /// For a branch that has no commit yet.
  func start(at tip: ObjectID) throws
  /// Refuses a tip that is not to be merged at all.
  func verify(_ tip: ObjectID, under head: ObjectID, bases: [ObjectID]) throws
  /// Nil, unless the branch is to move though it holds the tip already.
  func plan(for head: ObjectID, holding tip: ObjectID) throws -> BranchPlan?
  /// Refuses the code that the merge would have. Nil is code that both sides have changed.
  func verify(code: Tree?, over head: ObjectID) throws
  /// Nil if the two tips need a merge commit.
  func replay(_ divergence: Divergence) throws -> Replay?
  /// Moves the ref and the files, and returns what lost to uncommitted edits. Nil if the ref is no longer at `head`.
  func move(from head: ObjectID, to target: ObjectID) throws -> [MergeOverride]?
  func noteHeld(_ tip: ObjectID) throws
}

/// Where a branch is to go.
struct BranchPlan {
  let target: ObjectID
  var overrides: [MergeOverride] = []
  /// Our commits that the remote turns out to have taken.
  var landed: Set<ObjectID> = []
}

extension StoreBranch {
  var store: StoreRepository { writer.store }

  /// Brings in the tip of the remote branch.
  func bringIn(_ tip: ObjectID) throws -> Arrival {
    // The merge is worked out with no lock held, so it starts again if a commit is made meanwhile.
    for _ in 0..<50 {
      guard let head = try store.objects.resolve(ref) else {
        try start(at: tip)
        continue
      }
      do {
        guard let arrival = try attempt(tip, from: head) else { continue }
        try noteHeld(tip)
        return arrival
      } catch let error as TransitError where error.code == .needsGit {
        // To a merge that began before it, another process's move looks like commits that were taken off the branch.
        if try store.objects.resolve(ref) == head { throw error }
      }
    }
    throw TransitError(.repositoryBusy, advising: "\(branch) kept moving during the merge. \(step: .sync) again.")
  }

  /// Returns nil if the branch has moved meanwhile.
  private func attempt(_ tip: ObjectID, from head: ObjectID) throws -> Arrival? {
    guard head != tip else { return Arrival() }
    let repository = try store.git
    let objects = try repository.objects
    let bases = try repository.mergeBases(head, [tip])
    try verify(tip, under: head, bases: bases)
    guard let plan = try bases == [tip] ? plan(for: head, holding: tip) : plan(tip, from: head, bases: bases) else {
      return Arrival()
    }

    let incoming = try repository.commits(in: tip, notIn: [head])
    guard let overrides = try move(from: head, to: plan.target) else { return nil }
    try Publications(in: repository).forgetProposals(among: plan.landed)
    try writer.monitor.checkpoint("fast-forwarded")
    let (before, after) = (try Snapshot(of: head, in: objects), try Snapshot(of: plan.target, in: objects))
    return Arrival(
      files: try objects.storeChanges(from: before.store, to: after.store).count, commits: incoming.count,
      hasCode: store.kind.followsCode && after.code != before.code, overrides: plan.overrides + overrides)
  }

  private func plan(_ tip: ObjectID, from head: ObjectID, bases: [ObjectID]) throws -> BranchPlan {
    let repository = try store.git
    let objects = try repository.objects
    let theirs = try Snapshot(of: tip, in: objects)
    try repository.refuseIfUnsigned(tip, named: source.title, onBranch: branch)
    try objects.verifyFormat(of: theirs.store, named: source.title)
    if try objects.role(of: theirs.store) == .marker { throw StoreWasShared() }
    guard bases != [head] else {
      try verify(code: theirs.code, over: head)
      return BranchPlan(target: tip)
    }

    let divergence = try Divergence(ours: head, theirs: tip, bases: bases, in: repository)
    try verify(code: divergence.code, over: head)
    let message = try store.text(of: CommitMessage("merge \(CommitMessage.inert(source.title))"))
    let plan: BranchPlan
    if let replay = try replay(divergence) {
      plan = BranchPlan(
        target: try replay.write(message: message), overrides: replay.merge.overrides, landed: replay.dropped)
    } else {
      let merge = try divergence.merge()
      let target = try repository.writeCommit(
        tree: merge.snapshot.writeRoot(in: objects), parents: [head, tip], message: message)
      plan = BranchPlan(target: target, overrides: merge.overrides)
    }
    try writer.monitor.checkpoint("merge-written")
    return plan
  }
}
