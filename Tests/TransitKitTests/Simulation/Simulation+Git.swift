import TransitKit

@testable import TransitTestSupport

/// What simulated users and their forge do with plain git.
extension Simulation {
  mutating func pull(by index: Int, rebasing: Bool) throws {
    guard users[index].feature == nil else { return }
    let clone = clone(index)
    // After a forced push, only a rebase leaves the old commits out. After one's own rewrite, only a merge is safe.
    let rebases = users[index].mustRebase || (rebasing && !users[index].hasRewritten)
    note(index, rebases ? "git pull --rebase" : "git pull")
    try clone.sh("git fetch -q origin")
    count("conflicts in a pull", by: oracle.conflictCount(merging: users[index].main, remote))
    if rebases {
      try closePullRequest(of: index)
      try rebase("git pull -q --rebase origin main", by: index)
    } else {
      try merge("origin/main", holding: remote, by: index) { "git merge -q --no-edit \($0)" }
    }
    users[index].hasRewritten = false
    users[index].mustRebase = false
  }

  mutating func branchOrLand(by index: Int, _ random: inout Seeded) throws {
    let clone = clone(index)
    guard let feature = users[index].feature else {
      users[index].feature = Feature(name: "work-\(time)", writes: users[index].main)
      note(index, "branch")
      try clone.sh("git switch -qc work-\(time)")
      return
    }
    users[index].feature = nil
    try clone.sh("git switch -q main")
    let squashes = random.below(3) == 0
    note(index, squashes ? "squash the branch" : "merge the branch")
    try merge(feature.name, holding: feature.writes, by: index) {
      squashes ? "git merge -q --squash \($0)" : "git merge -q --no-edit --no-ff \($0)"
    }
    try clone.sh("git branch -qD \(feature.name)")
  }

  /// Publishes the feature branch, rebases it on the remote's main, and checks that a sync leaves it so.
  mutating func rebaseBranch(by index: Int) throws {
    guard let feature = users[index].feature, !users[index].mustRebase, !users[index].hasRewritten else { return }
    let clone = clone(index)
    note(index, "push the branch and rebase it")
    try clone.sh("git push -q origin \(feature.name) && git fetch -q origin")
    try rebase("git rebase -q origin/main", by: index)
    let rebased = clone.tip(of: feature.name)
    if try !clone.attempt("git merge-base --is-ancestor origin/\(feature.name) HEAD").succeeded {
      let hint = failure { try clone.store.sync(SyncOptions { $0.publishes = false }) }?.hint ?? ""
      try require(hint.contains("git push --force-with-lease"), "sync did not see a rebase: \(hint)")
      try require(clone.tip(of: feature.name) == rebased, "sync moved a rebased branch")
      count("rebases of a pushed branch")
    }
    try clone.sh("git push -q origin :\(feature.name)")
  }

  /// Picks one of the latest edits, whoever made it and whether or not it is here already.
  mutating func cherryPick(by index: Int, _ random: inout Seeded) throws {
    let clone = clone(index)
    guard let edit = edits.suffix(8).randomElement(using: &random) else { return }
    let isMissing = try tasks(in: clone)[edit.task] == nil
    note(index, "cherry-pick \(edit.commit.prefix(8)) of \(users[edit.author].name)")
    try clone.sh("git fetch -q ../\(users[edit.author].name) +\(edit.commit):refs/picked")
    try git("cherry-picks", "git cherry-pick \(edit.commit)", by: index)
    users[index].writes.formUnion(
      isMissing
        ? oracle.writes(to: edit.task, on: edit.after)
        : oracle.picked(edit.after.subtracting(edit.before), madeOn: edit.before))
    if isMissing { count("cherry-picks of a missing task") }
    try verify(clone, holds: users[index].writes)
  }

  mutating func commitCode(by index: Int) throws {
    guard users[index].canChangeCode else { return }
    note(index, "commit code")
    try clone(index).sh("echo x > code-\(time) && git add code-\(time) && git commit -qm 'Change code' code-\(time)")
  }

  /// Amends a code commit on main, which has often been pushed.
  mutating func amend(by index: Int, _ random: inout Seeded) throws {
    guard users[index].canChangeCode, !users[index].mustRebase else { return }
    let clone = clone(index)
    if try !clone.sh("git log -1 --format=%s").hasPrefix("Change code") {
      try commitCode(by: index)
      if !users[index].isOffline, !users[index].hasRewritten, random.below(3) > 0 { try sync(by: index, &random) }
      guard try clone.sh("git log -1 --format=%s").hasPrefix("Change code") else { return }
    }
    guard try noteRewrite(by: index) else { return }
    note(index, "amend")
    try clone.sh("echo y > more-\(time) && git add more-\(time) && git commit -q --amend --no-edit more-\(time)")
    count("amends")
    if !users[index].isOffline, random.below(2) == 0 { try sync(by: index, &random) }
  }

  /// Drops the last edit, if nobody else has it.
  mutating func reset(by index: Int) throws {
    let user = users[index]
    guard user.canChangeCode, let edit = user.lastEdit, edit.commit == user.clone.tip(of: "main") else { return }
    guard try noteRewrite(by: index) else { return }
    note(index, "reset")
    try clone(index).sh("git reset -q --keep HEAD~")
    users[index].main = edit.before
    count("resets")
  }

  /// Follows the hint after a rewrite: forces the push, or takes the old commits back.
  mutating func publishRewrite(by index: Int, _ random: inout Seeded) throws {
    let others = users.indices.filter { $0 != index }
    let dropped = remote.subtracting(users[index].main)
    let isSafe = others.allSatisfy { users[$0].isAtRest && users[$0].main.isDisjoint(with: dropped) }
    guard isSafe, random.below(4) > 0 else { return try pull(by: index, rebasing: false) }
    let clone = clone(index)
    let remoteTip = sandbox.remote.tip(of: "main")
    note(index, "git push --force-with-lease")
    guard try clone.attempt("git push -q --force-with-lease origin main").succeeded else {
      count("leases that refused")
      return try pull(by: index, rebasing: false)
    }
    try require(try clone.sh("git rev-list -g main").contains(remoteTip), "the lease let someone's commits be lost")
    users[index].hasRewritten = false
    for other in others { users[other].mustRebase = true }
    try notePush(by: index)
    count("forced pushes")
  }

  /// The forge has no merge driver. It closes a pull request that conflicts.
  mutating func mergePullRequest(_ random: inout Seeded) throws {
    let open = users.indices.filter { users[$0].request != nil && !users[$0].mustRebase }
    guard !open.isEmpty, case let index = random.pick(open), let request = users[index].request.take() else { return }
    let branch = "origin/" + request.branch
    let ways = [
      "merge": "git merge -q --no-ff --no-edit \(branch)",
      "squash": "git merge -q --squash \(branch) && git commit -qm '\(random.pick(["Triage (#1)", "Triage"]))'",
      "rebase": "git switch -qd \(branch) && git rebase -q -f main && git switch -qC main",
    ]
    let way = random.pick(ways.keys.sorted())
    let prunes = random.below(2) == 0
    note(index, "the forge does a \(way) of \(request.branch)\(prunes ? ", and the branch is pruned" : "")")
    try forge.sh("git fetch -q && git switch -qf main && git reset -q --hard origin/main")
    let isMerged = try forge.attempt((ways[way] ?? "") + " && git push -q origin main").succeeded
    if !isMerged { _ = try forge.attempt("git rebase --abort; git reset -q --hard") }
    if prunes || !isMerged { try clone(index).sh("git push -q origin :\(request.branch)") }
    guard isMerged else { return count("pull requests that conflict") }
    remote.formUnion(request.writes)
    try verify(forge, holds: remote)
    count("pull requests by \(way)")
  }

  /// Notes that the tip of main is about to be dropped. Returns false if the remote has it as the side of a merge,
  /// since dropping that means no more than waiting for a pull request.
  private mutating func noteRewrite(by index: Int) throws -> Bool {
    let tip = users[index].clone.tip(of: "main")
    guard try sandbox.remote.attempt("git merge-base --is-ancestor \(tip) main").succeeded else { return true }
    guard try sandbox.remote.sh("git rev-list --first-parent main").contains(tip) else { return false }
    users[index].hasRewritten = true
    return true
  }

  private mutating func merge(
    _ branch: String, holding theirs: Oracle.Writes, by index: Int, with command: (String) -> String
  )
    throws
  {
    try countIfAcrossUpgrade("git merges", of: branch, in: clone(index))
    try git("merges", command(branch), by: index)
    users[index].main.formUnion(theirs)
    try verify(clone(index), holds: users[index].main)
  }

  private mutating func rebase(_ command: String, by index: Int) throws {
    try countIfAcrossUpgrade("git rebases", of: "origin/main", in: clone(index))
    try git("rebases", command, by: index)
    users[index].writes.formUnion(remote)
    try verify(clone(index), holds: users[index].writes)
  }

  private mutating func git(_ event: String, _ command: String, by index: Int) throws {
    let hasDriver = users[index].hasDriver
    if !hasDriver { note(index, "  with no driver") }
    let conflicts = try clone(index).merge(with: command, hasDriver: hasDriver)
    count(hasDriver ? event : event + " with no driver")
    count(hasDriver ? "conflicts resolved" : "conflicts resolved with no driver", by: conflicts)
  }
}

extension Simulation.User {
  /// Whether nothing but its main can hold a commit that a forced push drops.
  var isAtRest: Bool { feature == nil && request == nil && !hasRewritten }
  var canChangeCode: Bool { feature == nil && request == nil }
}
