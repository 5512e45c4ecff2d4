@testable import TransitTestSupport

/// What the users of a shared board do with their code, which Transit must leave as it is.
extension BoardSimulation {
  mutating func commitCode(at place: Place) throws {
    try changeCode("echo x > f\(time) && git add f\(time) && git commit -qm 'Change code' f\(time)", at: place)
  }

  mutating func switchBranch(at place: Place, _ random: inout Seeded) throws {
    let home = place.worktree == 0 ? "main" : "second"
    let target = random.pick(["-c work-\(time)", "--detach", home])
    try changeCode("git stash -q && git switch -q \(target) && git stash pop -q --index", at: place)
  }

  /// Rebases on the remote's main. Then it either pushes, or stays in the middle of the rebase.
  mutating func rebase(at place: Place, _ random: inout Seeded) throws {
    try commitCode(at: place)
    let ways = [
      "git rebase -q origin/main && git push -q origin HEAD:refs/heads/main",
      "GIT_SEQUENCE_EDITOR='echo break >>' git rebase -qi origin/main",
    ]
    try changeCode("git fetch -q origin main && " + random.pick(ways), at: place)
    count("rebases")
  }

  func verifyCode(of index: Int) throws {
    let now = try code(of: index)
    try require(now == sites[index].code, "the code of \(sites[index].name) was\n\(sites[index].code)\nand is\n\(now)")
    try require(sandbox.remote.tip(of: "main") == remoteCode, "the remote's main has moved")
  }

  func code(of index: Int) throws -> String {
    let script = "git for-each-ref refs/heads && git worktree list && git ls-files --stage && git status --porcelain"
    return try sites[index].worktrees.map { try $0.sh(script) }.joined(separator: "\n")
  }

  /// Runs git in a worktree, after finishing any rebase that was left there.
  private mutating func changeCode(_ script: String, at place: Place) throws {
    try verifyCode(of: place.site)
    note(script, at: place)
    try clone(at: place).sh(
      """
      if [ -d "$(git rev-parse --git-path rebase-merge)" ]; then git rebase --continue || exit; fi
      \(script)
      """)
    sites[place.site].code = try code(of: place.site)
    remoteCode = sandbox.remote.tip(of: "main")
  }
}
