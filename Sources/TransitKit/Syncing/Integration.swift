import TransitGit
import TransitSystem

/// What a merge brought in.
struct Arrival {
  /// How many of the store's files changed.
  var files = 0
  /// How many commits are new to the branch.
  var commits = 0
  var hasCode = false
  var overrides: [MergeOverride] = []
}

/// Brings the tip of a remote branch into the checked-out branch.
struct Integration {
  let operation: Operation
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
  private var remoteAndBranch: String { "\(source.remote.title.shellWord) \(source.name.shellWord)" }

  func bringIn(_ tip: ObjectID) throws -> Arrival {
    // The merge is worked out with no lock held, so it starts again if a commit is made meanwhile.
    for _ in 0..<50 {
      guard let head = try operation.objects.resolve(ref) else {
        throw TransitError(.needsGit, "\(branch) has no commit yet. Run: git pull --ff-only \(remoteAndBranch)")
      }
      guard let arrival = try attempt(tip, from: head) else { continue }
      try source.follow(tip)
      return arrival
    }
    throw TransitError(.repositoryBusy, "\(branch) kept moving during the merge. Run \"transit sync\" again.")
  }

  /// Returns nil if the branch has moved meanwhile.
  private func attempt(_ tip: ObjectID, from head: ObjectID) throws -> Arrival? {
    guard head != tip else { return Arrival() }
    let repository = try operation.repository
    let objects = try repository.objects
    let bases = try repository.mergeBases(head, [tip])
    try refuseIfRewritten(tip, under: head, bases: bases)
    guard let plan = try bases == [tip] ? planToDropEmptyMerge(head, for: tip) : plan(tip, from: head, bases: bases)
    else { return Arrival() }

    let ours = try Snapshot(of: head, in: objects)
    let incoming = try repository.commits(in: tip, notIn: [head])
    let move = BranchMove(operation: operation, branch: branch, sourceTitle: source.title)
    guard try move.run(from: head, to: plan.target) else { return nil }
    try Publications(in: repository).forgetProposals(among: plan.landed)
    try operation.checkpoint("fast-forwarded")
    return Arrival(
      files: try objects.storeChanges(from: ours.store, to: plan.snapshot.store).count, commits: incoming.count,
      hasCode: plan.snapshot.code != ours.code, overrides: plan.overrides)
  }

  private func plan(_ tip: ObjectID, from head: ObjectID, bases: [ObjectID]) throws -> Plan {
    let repository = try operation.repository
    let objects = try repository.objects
    let theirs = try Snapshot(of: tip, in: objects)
    try repository.refuseIfUnsigned(tip, named: source.title, onBranch: branch)
    try theirs.store.map(transport.fetchMissingFiles)
    try objects.verifyFormat(of: theirs.store, named: source.title)
    guard bases != [head] else {
      try refuseUnwantedCode(in: theirs, over: head)
      return Plan(target: tip, snapshot: theirs)
    }

    let divergence = try Divergence(ours: head, theirs: tip, bases: bases, in: repository)
    let merge = try divergence.merge()
    try refuseUnwantedCode(in: merge.snapshot, over: head)
    let prefix = try operation.settings[.commitPrefix]
    let message = CommitMessage("merge \(CommitMessage.inert(source.title))").text(prefix: prefix)
    let mustMerge = keeping.map { kept in divergence.graph.ours.nodes.contains { $0.id == kept } } ?? false
    let target: ObjectID
    if !mustMerge, let replay = try Replay(divergence, ofBranch: ref, in: repository) {
      target = try replay.write(endingAt: merge.snapshot.store, message: message)
    } else {
      try refuseIfMergesAreForbidden()
      target = try repository.writeCommit(
        tree: merge.snapshot.writeRoot(in: objects), parents: [head, tip], message: message)
    }
    try operation.checkpoint("merge-written")
    let landed = divergence.graph.ours.nodes.map(\.id).filter { divergence.landing(of: $0) != nil }
    return Plan(target: target, snapshot: merge.snapshot, overrides: merge.overrides, landed: Set(landed))
  }

  /// A merge of the remote's tip that adds nothing to it is what `git pull` leaves after our commits were squashed.
  private func planToDropEmptyMerge(_ head: ObjectID, for tip: ObjectID) throws -> Plan? {
    let objects = try operation.objects
    let commit = try objects.commit(head)
    guard keeping == nil, commit.parents.count > 1, commit.parents.contains(tip),
      try commit.tree == objects.root(of: tip)
    else { return nil }
    let ours = try operation.repository.commits(in: head, notIn: [tip])
    guard try objects.holdOnlyTasks(ours) else { return nil }
    // Commits that cancel each other out add nothing either, and are still to be published.
    let parent = commit.parents.first { $0 != tip }
    let fork = try parent.flatMap { try operation.repository.mergeBases($0, [tip]).first }
    guard try Snapshot(of: parent, in: objects).store != Snapshot(of: fork, in: objects).store else { return nil }
    return Plan(target: tip, snapshot: try Snapshot(of: tip, in: objects), landed: Set(ours))
  }

  /// Merging a rewritten branch would bring back the commits that someone took off it.
  private func refuseIfRewritten(_ tip: ObjectID, under head: ObjectID, bases: [ObjectID]) throws {
    let repository = try operation.repository
    if bases != [tip], try repository.wasRewrittenHere(ref, at: head, against: source, at: tip) {
      let refspec = branch == source.name ? branch : "\(branch):\(source.name)"
      throw TransitError(
        .needsGit,
        "\(branch) was amended, rebased or reset here, and \(source.title) still has the old commits, so Transit left it "
          + "alone. To publish it as it is, run \"git push --force-with-lease \(source.remote.title.shellWord) "
          + "\(refspec.shellWord)\". To take the old commits back, run \"git pull --no-rebase \(remoteAndBranch)\".")
    }
    if bases.isEmpty, repository.layout.isShallow {
      throw TransitError(
        .needsGit, "This shallow clone has too little history to merge \(source.title). Run: git fetch --unshallow")
    }
    guard bases != [head], try repository.wasRewrittenThere(source, at: tip, under: head) else { return }
    throw TransitError(
      .needsGit,
      "\(source.title) was rewritten, and no longer has commits that this branch builds on. "
        + "Run \"git pull --rebase \(remoteAndBranch)\" to follow it, "
        + "or \"git push \(remoteAndBranch)\" after a merge to put them back.")
  }

  private func refuseUnwantedCode(in result: Snapshot, over head: ObjectID) throws {
    guard result.code != nil else {
      throw TransitError(
        .needsGit,
        "Both this branch and \(source.title) have new code, which is yours to merge. "
          + "Run \"git pull --no-rebase \(remoteAndBranch)\", then \"transit sync\".")
    }
    guard try acceptsCode || result.code == Snapshot(of: head, in: operation.objects).code else {
      throw TransitError(.needsGit, "\(source.title) has new code. Run: transit sync")
    }
  }

  private func refuseIfMergesAreForbidden() throws {
    guard try operation.repository.config.forbidsMergeCommits(onBranch: branch) else { return }
    throw TransitError(
      .needsGit,
      "Bringing in \(source.title) needs a merge commit, and your git configuration allows only fast-forwards. "
        + "Run \"git pull --rebase \(remoteAndBranch)\", then \"transit sync\".")
  }
}

extension Repository {
  /// Refuses a commit that `git merge` would refuse on a branch, for its signature.
  func refuseIfUnsigned(_ commit: ObjectID, named name: String, onBranch branch: String?) throws {
    guard try config.verifiesSignatures(onBranch: branch ?? ""), let fault = try signatureFault(of: commit) else {
      return
    }
    throw TransitError(
      .needsGit,
      "Your git configuration asks for a good signature on what is merged (merge.verifySignatures), and "
        + "\(name.printable) at \(commit.short) has none: \(fault.sentence) "
        + "If you trust it, run: git merge --no-verify-signatures \(commit.short)")
  }
}
