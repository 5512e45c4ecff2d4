import Testing
import TransitKit

@testable import TransitTestSupport

/// Sync and numbering under the settings that change where git pushes and what it merges.
@Suite struct GitSettingsTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }
  var remote: Clone { clones.sandbox.remote }

  init() throws { clones = try TwoClones() }

  @Test(arguments: [
    "git remote set-url --push origin ../other.git",
    "git remote set-url --add --push origin ../other.git && git remote set-url --add --push origin ~/remote.git",
    "git remote set-url --add --push origin ~/remote.git && git remote set-url --add --push origin ../other.git",
    "git remote set-url --add origin ../other.git",
    "git config url.../other.git.pushInsteadOf ~/remote.git",
  ])
  func aNumberIsDecidedAtTheFetchURL(setUp: String) throws {
    _ = try clones.copyRemote(to: "other.git")
    try a.sh(setUp)
    let numbers = try [b, a, b, a].map { try $0.store.addTask("new").number }
    #expect(numbers == [2, 3, 4, 5])
  }

  @Test func aPushURLThatTurnsPushingOffIsObeyed() throws {
    try a.sh("git remote set-url --push origin no_push")
    #expect(try a.store.addTask("two").number == nil)
    #expect(try b.store.addTask("three").number == 2)
  }

  @Test func everyPushURLGetsTheTasksAndNoneGetsCode() throws {
    let mirror = try clones.copyRemote(to: "mirror.git")
    try a.sh("git remote set-url --add origin ../mirror.git && transit done 1 && transit sync")
    let pushed = try a.head
    #expect(try clones.remoteTip == pushed)
    #expect(try mirror.sh("git rev-parse main") == pushed)
    #expect(try a.json("status")["unpushed"] == 0)

    try b.sh("git pull -q")
    try b.commit("private")
    try b.sh("git push -q")
    try a.sh("transit edit 1 --label x")
    #expect(a.syncFailure()?.code == .needsGit)
    #expect(try clones.remoteTip == a.head)
    #expect(try mirror.sh("git rev-parse main") == pushed)
  }

  @Test(arguments: ["branch.main.pushRemote fork", "remote.pushDefault fork", "branch.main.pushRemote ../fork.git"])
  func aPushGoesToThePushRemote(setting: String) throws {
    let fork = try clones.copyRemote(to: "fork.git")
    try b.sh("transit edit 1 --label upstream && transit sync")
    try a.sh("git remote add fork ../fork.git && git config \(setting) && transit done 1 && transit sync")
    #expect(try fork.sh("git rev-parse main") == a.head)
    #expect(try clones.remoteTip == b.head)
    #expect(try a.task(1).labels == ["upstream"])
    #expect(try a.json("status")["unpushed"] == 0)
    #expect(try a.json("status")["proposed"] == 0)
  }

  @Test(arguments: ["push.default upstream", "remote.origin.push refs/heads/work:refs/heads/main"])
  func aPushGoesToTheBranchThatGitWouldUpdate(setting: String) throws {
    try a.sh("git switch -qc work --track origin/main && git config \(setting) && transit done 1 && transit sync")
    #expect(try clones.remoteTip == a.head)
  }

  @Test func aPushForReviewIsLeftToGit() throws {
    let tip = try clones.remoteTip
    try a.sh("git config remote.origin.push HEAD:refs/for/main && transit done 1")
    #expect(a.syncFailure()?.code == .needsGit)
    #expect(try clones.remoteTip == tip)
  }

  @Test(arguments: ["merge.verifySignatures true", "branch.main.mergeOptions --verify-signatures"])
  func anUnsignedTipIsNotMergedWhereSignaturesAreVerified(setting: String) throws {
    try b.sh("transit done 1 && git push -q origin main main:side")
    try a.sh("git config \(setting)")
    let head = try a.head
    #expect(a.syncFailure()?.hint.contains("not signed") == true)
    #expect(a.syncFailure { $0.source = "side" }?.code == .needsGit)
    #expect(try a.head == head)

    try b.sh("ssh-keygen -qt ed25519 -N '' -f ../key && echo tester@example.com $(cat ../key.pub) > ../signers")
    try b.sh("git config --global gpg.format ssh && git config --global gpg.ssh.allowedSignersFile ~/signers")
    try b.sh("git config user.signingKey ~/key && git config commit.gpgSign true && transit add two && transit sync")
    try a.store.sync()
    #expect(try a.head == b.head)
  }

  @Test(arguments: ["pull.ff only", "merge.ff only"]) func noMergeCommitIsMadeWhereGitMakesNone(setting: String) throws
  {
    try b.sh("transit done 1 && transit sync")
    try a.sh("git config \(setting) && transit add two && git branch held")
    #expect(a.syncFailure()?.code == .needsGit)
    try a.sh("git branch -qD held && transit sync")
    #expect(try a.mergeCount == "0")
  }

  @Test(arguments: [
    "git replace --graft HEAD HEAD~3", "echo $(git rev-parse HEAD HEAD~3) > .git/info/grafts",
  ])
  func aReplacedHistoryDoesNotHideCode(disguise: String) throws {
    let tip = try clones.remoteTip
    try a.commit("secret")
    try a.sh("git rm -q secret && git commit -qm removed && transit done 1 && " + disguise)
    #expect(a.syncFailure()?.code == .needsGit)
    #expect(try clones.remoteTip == tip)
  }

  @Test func noHookRunsDuringASync() throws {
    try b.sh("transit done 1 && transit sync")
    try a.sh("transit add two --offline")
    for hook in ["reference-transaction", "post-merge", "post-checkout", "post-index-change", "pre-push"] {
      try a.script(".git/hooks/" + hook, "echo \(hook) >> ~/ran")
    }
    try a.store.sync()
    #expect(try a.read("../ran") == "")
  }

  @Test func everyCommitHasThePrefixThatAForgeAsksFor() throws {
    let rule = "[ -z \"$(git log --format=%s $3 --not --all | grep -v '^OPS-1 ')\" ]"
    try remote.script("hooks/update", rule)
    #expect(try b.store.addTask("refused").number == nil)
    try a.sh("transit config commitPrefix OPS-1")
    #expect(try a.store.addTask("two").number == 2)
    try a.store.sync()
  }
}
