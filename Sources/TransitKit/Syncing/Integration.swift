import Git
import TransitSystem

/// What a merge brought in.
struct Arrival {
  var files = 0
  var overrides: [MergeOverride] = []
}

/// Brings a remote branch's tip into the checked-out branch.
struct Integration {
  let operation: Operation
  let transport: Transport
  let branch: String
  /// Whether the working tree may move forward over incoming code.
  let acceptsCode: Bool

  private var ref: String { "refs/heads/" + branch }
  private var place: String { "\(transport.remote)/\(branch)" }
  private func pull(_ option: String) -> String {
    "git pull \(option) \(transport.remote.shellWord) \(branch.shellWord)"
  }

  func head() throws -> ObjectID {
    guard let head = try operation.objects.resolve(ref) else {
      throw TransitError(.needsGit, "\(branch) has no commit yet. Run: \(pull("--ff-only"))")
    }
    return head
  }

  func bringIn(_ tip: ObjectID) throws -> Arrival {
    // The merge is worked out with no lock held, so it starts again if a commit is made meanwhile.
    for _ in 0..<50 {
      if let arrival = try attempt(tip, from: head()) { return arrival }
    }
    throw TransitError(.repositoryBusy, "\(branch) kept moving during the merge. Run \"transit sync\" again.")
  }

  private func attempt(_ tip: ObjectID, from head: ObjectID) throws -> Arrival? {
    guard head != tip else { return Arrival() }
    let (repository, objects) = (try operation.repository, try operation.objects)
    let bases = try repository.mergeBases(head, [tip])
    let (ours, theirs) = (try Snapshot(of: head, in: objects), try Snapshot(of: tip, in: objects))
    if bases != [head] { try refuseIfRewritten(tip, under: head, bases: bases) }
    if bases == [tip] { return try dropEmptyMerge(head, for: tip) ? Arrival() : nil }
    try theirs.store.map(transport.fetchMissingFiles)
    if let config = try objects.file(at: "config.json", in: theirs.store) {
      try StoreFormat.verify(config: config, at: "\(place):\(StorePath.config)")
    }
    let proposals = Proposals(operation: operation)
    let squashed = bases == [head] ? nil : try proposals.squashed(from: head, into: tip, bases: bases)
    let ancestors = bases + (squashed.map { [$0] } ?? [])
    let merge = bases == [head] ? nil : try StoreMerge(ours: head, theirs: tip, bases: ancestors, in: repository)
    let result = merge?.result ?? theirs
    guard var root = result.code else {
      throw TransitError(
        .needsGit,
        "Both this branch and \(place) have new code, which is yours to merge. Run \"\(pull("--no-rebase"))\", then \"transit sync\"."
      )
    }
    guard acceptsCode || root == ours.code else {
      throw TransitError(.needsGit, "\(place) has new code. Run: transit sync")
    }
    var target = tip
    if merge != nil {
      if let store = result.store { root[StorePath.root] = .folder(store) }
      let message = CommitMessage("merge \(CommitMessage.inert(place))").text(
        prefix: try operation.settings[.commitPrefix])
      target = try repository.writeCommit(
        tree: objects.write(.tree, root.content), parents: [head, tip], message: message)
      try operation.checkpoint("merge-written")
    }
    guard try fastForward(from: head, to: target) else { return nil }
    try squashed.map(proposals.remove(upTo:))
    try operation.checkpoint("fast-forwarded")
    _ = try dropEmptyMerge(target, for: tip)
    return Arrival(
      files: try objects.storeChanges(from: ours.store, to: result.store).count, overrides: merge?.overrides ?? [])
  }

  /// Merging a rewritten branch would bring back the commits that someone removed from it.
  private func refuseIfRewritten(_ tip: ObjectID, under head: ObjectID, bases: [ObjectID]) throws {
    let repository = try operation.repository
    if bases.isEmpty, repository.layout.isShallow {
      throw TransitError(
        .needsGit, "This shallow clone has too little history to merge \(place). Run: git fetch --unshallow")
    }
    guard let fork = try repository.forkPoint(of: head, from: transport.trackingRef(of: branch)), !bases.contains(fork),
      try !repository.isAncestor(fork, of: tip)
    else { return }
    throw TransitError(
      .needsGit,
      "\(place) was rewritten, and no longer has commits that this branch builds on. Run \"\(pull("--rebase"))\" to follow it, "
        + "or \"git push \(transport.remote.shellWord) \(branch.shellWord)\" after a merge to put them back.")
  }

  /// Moves the branch from a merge that adds nothing to the remote's tip, onto that tip: its task commits were
  /// squashed there. The trees are equal, so only the ref moves. Returns false if the branch has moved meanwhile.
  private func dropEmptyMerge(_ head: ObjectID, for tip: ObjectID) throws -> Bool {
    let objects = try operation.objects
    let commit = try objects.commit(head)
    guard commit.parents.count > 1, commit.parents.contains(tip), try commit.tree == objects.root(of: tip),
      try operation.repository.commits(in: head, notIn: [tip]).allSatisfy(objects.holdsOnlyTasks)
    else { return true }
    return try operation.exclusively { _, journal in
      try journal.refs.move(ref, from: head, to: tip, reason: "follow \(place)")
    }
  }

  private func fastForward(from head: ObjectID, to target: ObjectID) throws -> Bool {
    let repository = try operation.repository
    let locks = [
      repository.layout.indexFile + ".lock", repository.layout.lockFile(of: ref),
      repository.layout.lockFile(of: "HEAD"),
    ]
    return try operation.exclusively { lock, _ in
      // Git updates the files before it locks the ref, so a lock in its way would leave the merge half done.
      guard try Waiting.until(patience: RefJournal.patience, { !locks.contains(where: Files.exists) }) else {
        throw TransitError.locked("the repository", because: "\(locks.first(where: Files.exists) ?? locks[0]) exists")
      }
      try operation.refuseIfBusy()
      guard try operation.branch == branch else {
        throw TransitError(
          .repositoryBusy, "Another branch was checked out during the sync. Run \"transit sync\" again.")
      }
      guard try operation.objects.resolve(ref) == head else { return false }
      operation.registerMergeDriver()
      do {
        try repository.fastForward(branch, to: target, holding: lock.descriptor)
      } catch let error as GitError where error.kind == .locked {
        return false
      } catch let error as GitError
        where error.message.contains("would be overwritten") || error.message.contains("would lose")
      {
        let cause = error.message.split(separator: " Please ").first.map(String.init) ?? error.message
        throw TransitError(
          .needsGit,
          "What \(place) brings would overwrite uncommitted work. \(cause.sentence) "
            + "Commit it or run \"git stash -u\", then \"transit sync\".")
      }
      return true
    }
  }
}
