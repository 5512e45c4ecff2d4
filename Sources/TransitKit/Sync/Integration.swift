import TransitCore
import TransitGit
import TransitSystem

/// Brings the tip of a remote branch into the checked-out branch.
struct Integration {
  let writer: Writer
  /// The checked-out branch.
  let branch: String
  let source: RemoteBranch
  let transport: Transport
  /// Whether the working tree may move forward over incoming code.
  let acceptsCode: Bool
  /// A commit that the branch must go on holding, because it is pushed to a branch that is there.
  var keeping: ObjectID?

  /// Where the branch is to go.
  private struct Plan {
    let target: ObjectID
    let snapshot: Snapshot
    var overrides: [MergeOverride] = []
    /// Our commits that the remote turns out to have taken.
    var landed: Set<ObjectID> = []
  }

  private var ref: String { "refs/heads/" + branch }
  private var store: StoreRepository { writer.store }
  private var monitor: Monitor { writer.monitor }

  private func pull(_ manner: String) -> Message { "\(git: "pull", manner, source.remote.title, source.name)" }

  func bringIn(_ tip: ObjectID) throws -> Arrival {
    // The merge is worked out with no lock held, so it starts again if a commit is made meanwhile.
    for _ in 0..<50 {
      guard let head = try store.objects.resolve(ref) else {
        throw TransitError(.needsGit, advising: "\(branch) has no commit yet. \(pull("--ff-only"))")
      }
      guard let arrival = try attempt(tip, from: head) else { continue }
      try source.follow(tip)
      return arrival
    }
    throw TransitError(.repositoryBusy, advising: "\(branch) kept moving during the merge. \(step: .sync) again.")
  }

  /// Returns nil if the branch has moved meanwhile.
  private func attempt(_ tip: ObjectID, from head: ObjectID) throws -> Arrival? {
    guard head != tip else { return Arrival() }
    let repository = try store.git
    let objects = try repository.objects
    let bases = try repository.mergeBases(head, [tip])
    try refuseIfRewritten(tip, under: head, bases: bases)
    guard let plan = try bases == [tip] ? planToDropEmptyMerge(head, for: tip) : plan(tip, from: head, bases: bases)
    else { return Arrival() }

    let ours = try Snapshot(of: head, in: objects)
    let incoming = try repository.commits(in: tip, notIn: [head])
    let move = BranchMove(of: branch, from: source.title, by: writer)
    guard try move.run(from: head, to: plan.target) else { return nil }
    try Publications(in: repository).forgetProposals(among: plan.landed)
    try monitor.checkpoint("fast-forwarded")
    return Arrival(
      files: try objects.storeChanges(from: ours.store, to: plan.snapshot.store).count, commits: incoming.count,
      hasCode: plan.snapshot.code != ours.code, overrides: plan.overrides)
  }

  private func plan(_ tip: ObjectID, from head: ObjectID, bases: [ObjectID]) throws -> Plan {
    let repository = try store.git
    let objects = try repository.objects
    let theirs = try Snapshot(of: tip, in: objects)
    try repository.refuseIfUnsigned(tip, named: source.title, onBranch: branch)
    try theirs.store.map(transport.fetchMissingFiles)
    try objects.verifyFormat(of: theirs.store, named: source.title)
    if try objects.role(of: theirs.store) == .marker { throw StoreWasShared() }
    guard bases != [head] else {
      try refuseUnwantedCode(theirs.code, over: head)
      return Plan(target: tip, snapshot: theirs)
    }

    let divergence = try Divergence(ours: head, theirs: tip, bases: bases, in: repository)
    try refuseUnwantedCode(divergence.code, over: head)
    let prefix = try store.settings[.commitPrefix]
    let message = CommitMessage("merge \(CommitMessage.inert(source.title))").text(prefix: prefix)
    let ours = divergence.ourCommits.map(\.commit)
    let mayReplay = try !ours.contains { $0 == keeping } && objects.holdOnlyTasks(ours)
    let plan: Plan
    if mayReplay, case let replay = try Replay(divergence, in: repository), try replay.canReplace(branch: ref) {
      plan = Plan(
        target: try replay.write(message: message), snapshot: replay.merge.snapshot, overrides: replay.merge.overrides,
        landed: replay.dropped)
    } else {
      let merge = try divergence.merge()
      try refuseIfMergesAreForbidden()
      let target = try repository.writeCommit(
        tree: merge.snapshot.writeRoot(in: objects), parents: [head, tip], message: message)
      plan = Plan(target: target, snapshot: merge.snapshot, overrides: merge.overrides)
    }
    try monitor.checkpoint("merge-written")
    return plan
  }

  /// A merge of the remote's tip that adds nothing to it is what `git pull` leaves after our commits were squashed.
  private func planToDropEmptyMerge(_ head: ObjectID, for tip: ObjectID) throws -> Plan? {
    let objects = try store.objects
    let commit = try objects.commit(head)
    guard keeping == nil, commit.parents.count > 1, commit.parents.contains(tip),
      try commit.tree == objects.root(of: tip)
    else { return nil }
    let ours = try store.git.commits(in: head, notIn: [tip])
    guard try objects.holdOnlyTasks(ours) else { return nil }
    // Commits that cancel each other out add nothing either, and are still to be published.
    let parent = commit.parents.first { $0 != tip }
    let fork = try parent.flatMap { try store.git.mergeBases($0, [tip]).first }
    guard try Snapshot(of: parent, in: objects).store != Snapshot(of: fork, in: objects).store else { return nil }
    return Plan(target: tip, snapshot: try Snapshot(of: tip, in: objects), landed: Set(ours))
  }

  /// Merging a rewritten branch would bring back the commits that someone took off it.
  private func refuseIfRewritten(_ tip: ObjectID, under head: ObjectID, bases: [ObjectID]) throws {
    let repository = try store.git
    let detector = RewriteDetector(ref, at: head, against: source, at: tip, in: repository)
    if bases != [tip], let rewrite = try detector.rewriteHere(isRelated: !bases.isEmpty) { throw refusal(of: rewrite) }
    if bases.isEmpty, repository.layout.isShallow {
      throw TransitError(
        .needsGit,
        advising: "This shallow clone has too little history to merge \(source.title). \(git: "fetch", "--unshallow")")
    }
    guard bases != [head], try detector.wasRewrittenThere() else { return }
    throw TransitError(
      .needsGit,
      advising: "\(source.title) was rewritten, and no longer has commits that this branch builds on. "
        + "\(pull("--rebase")) to follow it, or \(git: "push", source.remote.title, source.name) after a merge to put them back."
    )
  }

  /// A forced push is offered first only where it can remove nothing but the user's own old commits.
  private func refusal(of rewrite: RewriteDetector.Rewrite) -> TransitError {
    let refspec = branch == source.name ? branch : "\(branch):\(source.name)"
    let force: Message = "\(step: .runRiskyGit, "push", "--force-with-lease", source.remote.title, refspec)"
    let cause: Message =
      "\(branch) was amended, rebased or reset here, and \(source.title) still has the old commits, so Transit left it alone."
    let advice: Message =
      rewrite.dropsOthersWork
      ? "It also holds what others wrote or merged. To take all of it, \(pull("--no-rebase")). Only if you mean to remove that work, \(force)."
      : "To publish it as it is, \(force). To take the old commits back, \(pull("--no-rebase"))."
    return TransitError(.needsGit, advising: "\(cause) \(advice)")
  }

  private func refuseUnwantedCode(_ code: Tree?, over head: ObjectID) throws {
    guard code != nil else {
      throw TransitError(
        .needsGit,
        advising: "Both this branch and \(source.title) have new code, which is yours to merge. "
          + "\(pull("--no-rebase")), then \(step: .sync).")
    }
    guard try acceptsCode || code == Snapshot(of: head, in: store.objects).code else {
      throw TransitError(.needsGit, advising: "\(source.title) has new code. \(step: .sync)")
    }
  }

  private func refuseIfMergesAreForbidden() throws {
    guard try store.git.config.forbidsMergeCommits(onBranch: branch) else { return }
    throw TransitError(
      .needsGit,
      advising:
        "Bringing in \(source.title) needs a merge commit, and your git configuration allows only fast-forwards. "
        + "\(pull("--rebase")), then \(step: .sync).")
  }
}
