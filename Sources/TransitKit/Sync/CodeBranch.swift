import TransitCore
import TransitGit
import TransitSystem

/// The checked-out branch, which holds the user's code as well as the store.
struct CodeBranch: StoreBranch {
  let writer: Writer
  /// The checked-out branch.
  let branch: String
  let source: RemoteBranch
  let transport: Transport
  /// Whether the working tree may move forward over incoming code.
  let acceptsCode: Bool
  /// A commit that the branch must go on holding, because it is pushed to a branch that is there.
  var keeping: ObjectID?

  var ref: String { "refs/heads/" + branch }

  private func pull(_ manner: String) -> Message { "\(git: "pull", manner, source.remote.title, source.name)" }

  func start(at tip: ObjectID) throws {
    throw TransitError(.needsGit, advising: "\(branch) has no commit yet. \(pull("--ff-only"))")
  }

  func verify(_ tip: ObjectID, under head: ObjectID, bases: [ObjectID]) throws {
    try refuseIfRewritten(tip, under: head, bases: bases)
    if bases != [tip] { try Snapshot(of: tip, in: store.objects).store.map(transport.fetchMissingFiles) }
  }

  func replay(_ divergence: Divergence) throws -> Replay? {
    let ours = divergence.ourCommits.map(\.commit)
    let mayReplay = try !ours.contains { $0 == keeping } && store.objects.holdOnlyTasks(ours)
    if mayReplay, case let replay = try Replay(divergence, in: store.git), try replay.canReplace(branch: ref) {
      return replay
    }
    try refuseIfMergesAreForbidden()
    return nil
  }

  func move(from head: ObjectID, to target: ObjectID) throws -> [MergeOverride]? {
    try BranchMove(of: branch, from: source.title, by: writer).run(from: head, to: target) ? [] : nil
  }

  func noteHeld(_ tip: ObjectID) throws { try source.follow(tip) }

  /// A merge of the remote's tip that adds nothing to it is what `git pull` leaves after our commits were squashed.
  func plan(for head: ObjectID, holding tip: ObjectID) throws -> BranchPlan? {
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
    return BranchPlan(target: tip, landed: Set(ours))
  }

  /// Whether a tip of the remote branch lacks commits that it is known to have had, and that this branch builds on.
  func seemsRewritten(at tip: ObjectID) throws -> Bool {
    guard let head = try store.objects.resolve(ref) else { return false }
    return try RewriteDetector(ref, at: head, against: source, at: tip, in: store.git).wasRewrittenThere()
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

  func verify(code: Tree?, over head: ObjectID) throws {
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
