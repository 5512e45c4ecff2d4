import TransitKit

@testable import TransitTestSupport

/// What simulated users do with Transit's sync.
extension Simulation {
  /// Syncs main, and takes any step that it leaves to git.
  mutating func sync(by index: Int, _ random: inout Seeded) throws {
    guard users[index].feature == nil else { return }
    for _ in 0..<4 {
      guard let hint = try runSync(by: index, SyncOptions()) else { return }
      count("syncs that needed git")
      if hint.contains("--force-with-lease") {
        try publishRewrite(by: index, &random)
      } else if hint.contains("was rewritten") {
        try pull(by: index, rebasing: true)
      } else if hint.contains("git pull --no-rebase") {
        try pull(by: index, rebasing: false)
      } else {
        try require(hint.contains("git push origin main"), "sync failed: \(hint)")
        note(index, "git push")
        try clone(index).sh("git push -q origin main")
        try notePush(by: index)
      }
    }
    throw Failure(description: "following the hints of sync did not end")
  }

  /// Runs a sync on main, and checks what it did to tasks and to code. Returns the hint if it needs git.
  mutating func runSync(by index: Int, _ options: SyncOptions, taking taken: Oracle.Writes = []) throws -> String? {
    let clone = clone(index)
    let remoteTip = sandbox.remote.tip(of: "main")
    let before = try CodeState(of: clone)
    note(index, "sync \(options.destination.map { "--to " + $0 } ?? options.source.map { "--from " + $0 } ?? "")")
    try countIfAcrossUpgrade("syncs", of: remoteTip, in: clone, from: sandbox.remote)
    var hint: String?
    do {
      hint = try clone.store.sync(options).leftUndone.first?.description
    } catch let error as TransitError where error.code == .needsGit {
      hint = error.hint
    }
    let after = try CodeState(of: clone, since: remoteTip)
    try require(after.onRemote == before.onRemote, "sync changed the remote's code")
    try require(after.commits.isSuperset(of: before.commits), "sync dropped a code commit")
    try require(after.commits.isSubset(of: before.commits.union(before.onRemote)), "sync made a code commit")
    if users[index].hasRewritten {
      try require(hint?.contains("git push --force-with-lease") == true, "sync did not see a rewrite: \(hint ?? "")")
      try require(after.commits == before.commits, "sync brought back code that was removed")
    }

    if after.holdsRemoteTip {
      count("conflicts in a sync", by: oracle.conflictCount(merging: users[index].main, remote))
      users[index].main.formUnion(remote)
      users[index].mustRebase = false
    }
    users[index].main.formUnion(taken)
    try verify(clone, holds: users[index].main)
    if hint == nil, options.destination == nil {
      try require(
        clone.tip(of: "main") == sandbox.remote.tip(of: "main") || after.commits != after.onRemote, "unpushed")
    }
    if clone.tip(of: "main") == sandbox.remote.tip(of: "main") { try notePush(by: index) }
    count("syncs")
    return hint
  }

  mutating func notePush(by index: Int) throws {
    remote = users[index].main
    // A pull request whose commits are on main is closed.
    try closePullRequest(of: index)
  }

  /// Takes the feature branch's tasks into main, and goes on working on the branch.
  mutating func takeFromBranch(by index: Int) throws {
    guard let feature = users[index].feature.take() else { return }
    try clone(index).sh("git switch -q main")
    _ = try runSync(by: index, SyncOptions { $0.source = feature.name }, taking: feature.writes)
    try clone(index).sh("git switch -q \(feature.name)")
    users[index].feature = feature
    count("takes from a branch")
  }

  /// Publishes main's task commits for a pull request, with Transit or with git.
  mutating func propose(by index: Int, _ random: inout Seeded) throws {
    guard users[index].feature == nil, users[index].request == nil, !users[index].hasRewritten,
      !users[index].mustRebase
    else { return }
    let branch = "request-\(time)"
    if random.below(2) == 0 {
      guard try runSync(by: index, SyncOptions { $0.destination = branch }) == nil else { return }
    } else {
      let code = try CodeState(of: clone(index))
      guard code.commits.isSubset(of: code.onRemote), !users[index].main.isSubset(of: remote) else { return }
      note(index, "git push main:\(branch)")
      try clone(index).sh("git push -q origin main:\(branch)")
    }
    guard !sandbox.remote.tip(of: branch).isEmpty else { return }
    users[index].request = PullRequest(branch: branch, writes: users[index].main)
  }

  mutating func closePullRequest(of index: Int) throws {
    guard let request = users[index].request.take() else { return }
    try clone(index).sh("git push -q origin :\(request.branch)")
  }
}

/// The commits that change code, in a clone's HEAD and on the remote's main.
struct CodeState {
  let commits: Set<String>
  let onRemote: Set<String>
  let holdsRemoteTip: Bool

  init(of clone: Clone, since remoteTip: String? = nil) throws {
    let list = "rev-list --full-history --no-merges"
    let ancestry = remoteTip.map { "git merge-base --is-ancestor \($0) HEAD && echo holds" } ?? ""
    let script = """
      git \(list) HEAD -- ':!.transit'; echo /; git -C ../remote.git \(list) main -- ':!.transit'; echo /
      \(ancestry)
      """
    let parts = try clone.attempt(script).text.pieces(separatedBy: "/").map { Set($0.trimmed.lines) }
    commits = parts[0]
    onRemote = parts[1]
    holdsRemoteTip = parts[2] == ["holds"]
  }
}
