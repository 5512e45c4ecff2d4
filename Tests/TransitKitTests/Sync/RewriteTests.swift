import Testing
import TransitKit

@testable import TransitTestSupport

/// Sync beside the user's amends, rebases, resets and forced pushes.
@Suite struct RewriteTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  @Test(
    arguments: [
      "git rm -q secret && git commit -q --amend --allow-empty -m amended",
      "git reset -q --hard HEAD~",
      "git reset -q --hard HEAD~ && transit edit 1 --label after",
      "git rebase -q --onto HEAD~2 HEAD~ main && git rm -q secret && git commit -qm removed",
    ], [false, true])
  func aBranchRewrittenHereIsLeftAlone(rewrite: String, isAutomatic: Bool) throws {
    try a.commit("secret")
    try a.sh("git push -q && " + rewrite)
    let head = try a.head

    let error = try #require(a.syncFailure { $0.isAutomatic = isAutomatic })
    #expect(error.code == .needsGit)
    #expect(error.hint.contains("git push --force-with-lease origin main"))
    #expect(try a.head == head)
    try a.sh("git push -q --force-with-lease origin main && transit sync")
    #expect(try clones.remoteTip == head)
  }

  @Test func aRewriteIsSeenUnderSomeoneElsesCommits() throws {
    try a.commit("secret")
    try a.sh("git push -q && git rm -q secret && git commit -q --amend --allow-empty -m amended")
    try b.sh("transit edit 1 --label theirs && transit sync")
    #expect(a.syncFailure()?.hint.contains("--force-with-lease") == true)
    #expect(try !a.attempt("git push --force-with-lease").succeeded)
  }

  @Test func aRewriteIsSeenWithoutAnyReflog() throws {
    try a.sh("git config core.logAllRefUpdates false && rm -r .git/logs")
    try a.commit("secret")
    try a.sh("git push -q && GIT_COMMITTER_DATE='2031-01-01 00:00Z' git commit -q --amend -m amended")
    #expect(a.syncFailure()?.hint.contains("--force-with-lease") == true)
  }

  @Test func aBranchThatWasResetToWaitForItsPullRequestFollowsTheMerge() throws {
    try a.sh("transit done 1 && git push -q origin main:pr && git reset -q --hard origin/main")
    try clones.merge("pr", by: "merge")
    try a.store.sync()
    #expect(try a.task(1).status == .done)
  }

  @Test(arguments: [
    "git switch -qc clean HEAD~ && git branch -M main",
    "git switch -qd HEAD~ && git branch -qD main && git switch -qc main",
    "git branch -m old && git switch -qc main HEAD~",
    "git rm -q secret && git checkout -q --orphan clean && git commit -qm start && git branch -M main",
    "git checkout -q --orphan clean && git commit -qm start && git branch -M main",
    "GIT_COMMITTER_DATE=2031-01-01T00:00Z git commit -q --amend -m amended && git reflog expire --expire=all --all "
      + "&& transit edit 1 --label x && transit edit 1 --label y",
  ])
  func aRewriteIsSeenAfterTheBranchHasLostItsLog(rewrite: String) throws {
    try a.commit("secret")
    try a.sh("git push -q && " + rewrite)
    let head = try a.head
    #expect(a.syncFailure()?.hint.contains("--force-with-lease") == true)
    #expect(try a.head == head)
  }

  @Test func aForcedPushIsNotOfferedFirstWhereItWouldRemoveOthersWork() throws {
    try b.sh("git config user.email other@example.com && transit done 1 && transit sync")
    try a.sh("git pull -q && git reset -q --hard ORIG_HEAD")
    #expect(try firstGitStep(ofSyncIn: a) == "pull")
  }

  @Test func aForcedPushIsOfferedFirstOnlyUntilSomeoneBuildsOnTheOldCommits() throws {
    try a.commit("secret")
    try a.sh("git push -q && git reset -q --hard HEAD~")
    #expect(try firstGitStep(ofSyncIn: a) == "push")
    try b.sh("transit done 1 && transit sync")
    #expect(try firstGitStep(ofSyncIn: a) == "pull")
  }

  private func firstGitStep(ofSyncIn clone: Clone) throws -> String? {
    #expect(throws: TransitError.self) { try clone.store.sync() }?.remedies.first?.arguments.first
  }

  @Test(arguments: [
    "git branch work && git reset -q --hard origin/main && git push -q origin work",
    "git push -q origin main:work && git reset -q --hard origin/main",
    "git switch -qc work && git push -q origin work && git switch -q main && git reset -q --hard HEAD~ && git branch -qD work",
    "git branch -m work && git switch -qc main origin/main && git push -q origin work",
    "git rebase -qf origin/main && git push -q origin main:work && git reset -q --hard origin/main",
    "git branch work && git reset -q --hard HEAD~ && git merge -q work && git reset -q --hard ORIG_HEAD && git push -q origin work",
  ])
  func commitsThatWereMovedToAnotherBranchComeBackByFastForward(move: String) throws {
    try a.commit("feature")
    try a.sh(move)
    try b.sh("git fetch -q && git push -q origin origin/work:main")
    try a.store.sync()
    #expect(try a.head == clones.remoteTip)
  }

  @Test func aProposalThatWasResetComesBackAfterItsBranchIsPruned() throws {
    try a.sh("transit done 1 && transit sync --to pr && git reset -q --hard origin/main")
    try b.sh("git fetch -q && git push -q origin origin/pr:main :pr")
    try a.sh("git fetch -qp && transit sync")
    #expect(try a.head == clones.remoteTip)
  }

  @Test(arguments: ["git reset -q --hard HEAD~", "git commit -q --amend -m redacted"])
  func aRewriteAfterThePullRequestWasMergedIsLeftAlone(rewrite: String) throws {
    try a.commit("secret")
    try a.sh("git push -q origin main:pr")
    try b.sh("git fetch -q && git push -q origin origin/pr:main")
    try a.sh("git pull -q && " + rewrite)
    let head = try a.head
    #expect(a.syncFailure()?.code == .needsGit)
    #expect(try a.head == head)
  }

  @Test func aBranchThatWasPushedToMainAndDeletedIsNoRewriteOfMain() throws {
    try a.sh("git switch -qc work")
    try a.commit("feature")
    try a.sh("git push -q origin work:main && git switch -q main && git branch -qD work")
    try a.store.sync()
    #expect(try a.head == clones.remoteTip)
  }

  @Test func aBranchRewrittenThereIsNotMergedBack() throws {
    try a.sh("git push -qf origin main~:main")
    try b.sh("transit add two")
    for _ in 0..<2 { #expect(b.syncFailure()?.hint.contains("was rewritten") == true) }
  }
}
