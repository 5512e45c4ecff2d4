import TransitCore
import TransitGit

/// The commits and branches that people name.
extension Repository {
  /// The commit that a revision names. It is an error if there is none.
  func existingCommit(named revision: String, monitor: Monitor) throws -> ObjectID {
    if let commit = try commit(named: revision) { return commit }
    monitor.warnIfShallow(layout)
    let names = try refs(under: ["refs/heads", "refs/remotes", "refs/tags"]).map(\.name.shortRefName)
    throw TransitError.invalid(
      "\(revision.quoted) is not a branch, tag or commit here.\(Suggestion.sentence(for: revision, among: names)) "
        + "If it is on the remote, \(git: "fetch") first.")
  }

  /// Where a commit left some others.
  func forkPoint(of commit: ObjectID, from others: [ObjectID], named name: String) throws -> ObjectID {
    if let base = try mergeBases(commit, others).first { return base }
    let ending: Message =
      layout.isShallow ? " in this shallow clone, whose history is cut short. \(git: "fetch", "--unshallow")" : "."
    throw TransitError(.needsGit, advising: "There is no commit in common with \(name.printable)\(ending)")
  }

  /// The default branch as the remote has it and as this clone has it, whichever exist.
  func defaultBranchTips() throws -> [Ref] {
    guard let name = try defaultBranchName() else {
      throw TransitError(
        .needsGit,
        advising:
          "Transit cannot tell which branch is the default. \(step: .completeGit, "remote", "set-head", "origin", "BRANCH")"
      )
    }
    return try tips(ofBranch: name)
  }

  func defaultBranchName() throws -> String? {
    let named = try mainRemote().flatMap(defaultBranch(of:))
    let candidates = [named, try config["init.defaultBranch"], "main", "master", "trunk"]
    return try candidates.compactMap { $0 }.first { try !tips(ofBranch: $0).isEmpty }
  }

  private func mainRemote() throws -> String? { try Settings(config).remote(preferring: "upstream") }

  private func tips(ofBranch name: String) throws -> [Ref] {
    var tips: [Ref] = []
    if let remote = try mainRemote() {
      let branch = try RemoteBranch(name, on: Remote(remote), in: self)
      if let tip = try branch.tip() { tips.append(Ref(name: branch.trackingRef ?? branch.fetchedRef, id: tip)) }
    }
    if let tip = try objects.resolve("refs/heads/" + name) { tips.append(Ref(name: "refs/heads/" + name, id: tip)) }
    return tips
  }
}

extension String {
  /// A ref's name as people write it: `main`, `origin/main`.
  var shortRefName: String {
    removingPrefix("refs/heads/") ?? removingPrefix("refs/remotes/") ?? removingPrefix("refs/tags/") ?? self
  }
}
