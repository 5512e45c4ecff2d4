import TransitGit

/// A point in history to look at.
package enum Moment: Sendable {
  case revision(String)
  case date(Timestamp)
}

extension TaskStore {
  /// The local and remote branches, as people write them.
  package func branchNames() throws -> [String] {
    try operate { try $0.repository.refs(under: ["refs/heads", "refs/remotes"]).map(\.name.shortRefName) }
  }

  /// Answers a request from a past moment, or from the working files with other branches laid over them.
  package func read<Value>(at moment: Moment?, branches: Bool, _ body: (StoreView) throws -> Value) throws -> Value {
    try operate { operation in
      guard let moment else {
        guard branches else { return try body(StoreView(WorkingFiles(operation), of: operation)) }
        let overlay = try BranchOverlay(over: WorkingFiles(operation), of: operation)
        return try body(StoreView(overlay, of: operation, branches: overlay.branches))
      }
      guard !branches else {
        throw TransitError.invalid("--at shows one commit, so it cannot go with --branches. Give one of them.")
      }
      let (commit, time) = try operation.commit(at: moment)
      return try body(StoreView(CommitFiles(commit, of: operation, skip: operation.report), of: operation, time: time))
    }
  }
}

extension Operation {
  func commit(named revision: String) throws -> ObjectID {
    if let commit = try repository.commit(named: revision) { return commit }
    warnIfShallow()
    let names = try repository.refs(under: ["refs/heads", "refs/remotes", "refs/tags"]).map(\.name.shortRefName)
    throw TransitError.invalid(
      "\(revision.quoted) is not a branch, tag or commit here.\(Suggestion.sentence(for: revision, among: names)) "
        + "If it is on the remote, run \"git fetch\" first.")
  }

  fileprivate func commit(at moment: Moment) throws -> (commit: ObjectID?, time: Timestamp?) {
    switch moment {
    case .revision(let revision):
      let commit = try commit(named: revision)
      return (commit, try objects.commit(commit).author.map { Timestamp(seconds: $0.seconds) })
    case .date(let date):
      let arguments = [
        "rev-list", "-1", "--first-parent", "--min-age=\(max(0, date.seconds))", "\(try commit(named: "HEAD"))", "--",
      ]
      let commit = try repository.git.lines(arguments).first.flatMap { ObjectID($0) }
      if commit == nil { warnIfShallow() }
      return (commit, date)
    }
  }

  /// Where a commit left some others.
  func forkPoint(of commit: ObjectID, from others: [ObjectID], named name: String) throws -> ObjectID {
    if let base = try repository.mergeBases(commit, others).first { return base }
    let cause =
      try repository.layout.isShallow
      ? " in this shallow clone, whose history is cut short. Run: git fetch --unshallow" : "."
    throw TransitError(.needsGit, "There is no commit in common with \(name.printable)\(cause)")
  }

  /// The default branch as the remote has it and as this clone has it, whichever exist.
  func defaultBranch() throws -> [Ref] {
    guard let name = try defaultBranchName() else {
      throw TransitError(
        .needsGit, "Transit cannot tell which branch is the default. Run: git remote set-head origin BRANCH")
    }
    return try tips(ofBranch: name)
  }

  func defaultBranchName() throws -> String? {
    let named = try settings.remote(preferring: "upstream").flatMap(repository.defaultBranch(of:))
    let candidates = [named, try repository.config["init.defaultBranch"], "main", "master", "trunk"]
    return try candidates.compactMap { $0 }.first { try !tips(ofBranch: $0).isEmpty }
  }

  private func tips(ofBranch name: String) throws -> [Ref] {
    var tips: [Ref] = []
    if let remote = try settings.remote(preferring: "upstream") {
      let branch = try RemoteBranch(name, on: Remote(remote), in: repository)
      if let tip = try branch.tip() { tips.append(Ref(name: branch.trackingRef ?? branch.fetchedRef, id: tip)) }
    }
    if let tip = try objects.resolve("refs/heads/" + name) { tips.append(Ref(name: "refs/heads/" + name, id: tip)) }
    return tips
  }

  func warnIfShallow() {
    guard store.layout?.isShallow == true else { return }
    warn("This is a shallow clone, so its history is cut short. For all of it, run: git fetch --unshallow")
  }
}

extension String {
  /// A ref's name as people write it: `main`, `origin/main`.
  var shortRefName: String {
    removingPrefix("refs/heads/") ?? removingPrefix("refs/remotes/") ?? removingPrefix("refs/tags/") ?? self
  }
}
