import Testing
import TransitKit

@testable import TransitTestSupport

/// Which other branches a sync reads, and what it may put on them.
@Suite struct OtherBranchTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }
  var remote: Clone { clones.sandbox.remote }

  init() throws { clones = try TwoClones() }

  @Test func aFeaturesCodeIsNotPublishedOnMain() throws {
    let tip = try clones.remoteTip
    try a.sh("git switch -qc work")
    try a.commit("feature")
    try a.sh("git push -qu origin work && transit done 1")
    #expect(a.syncFailure { $0.destination = "main" }?.code == .needsGit)
    #expect(try clones.remoteTip == tip)
  }

  @Test func anExistingBranchTakesTasksButNeverMainsCode() throws {
    try b.sh("git push -q origin main:release")
    try a.sh("transit done 1 && transit sync --to release")
    let release = try remote.sh("git rev-parse release")
    #expect(try release == a.head)

    try b.commit("later")
    try b.sh("git push -q")
    try a.sh("transit add two")
    #expect(a.syncFailure { $0.destination = "release" }?.code == .needsGit)
    #expect(try remote.sh("git rev-parse release") == release)
  }

  @Test func aBranchThatSyncOpenedFollowsItsBase() throws {
    try a.sh("transit done 1 && transit sync --to pr")
    try b.commit("later")
    try b.sh("git push -q")
    try a.sh("transit add two && transit sync --to pr")
    #expect(try remote.sh("git rev-parse pr") == a.head)
  }

  @Test(arguments: ["--track origin/main", "--no-track"])
  func aForksBranchIgnoresAStrangersBranchOfTheSameName(tracking: String) throws {
    let fork = try clones.copyRemote(to: "fork.git")
    try b.sh("git switch -qc fix && transit edit 1 --label stranger && git push -q origin fix")
    try a.sh("git remote add fork ../fork.git && git config remote.pushDefault fork && git switch -qc fix \(tracking)")
    try a.sh("git push -q fork fix && transit done 1 && transit sync")
    #expect(try a.task(1).labels == [])
    #expect(try fork.sh("git rev-parse fix") == a.head)
  }

  @Test func aBranchThatIsPushedUnderAnotherNameStillReadsItsOwn() throws {
    try a.sh("git config remote.origin.push refs/heads/main:refs/heads/review && git push -q")
    try b.sh("transit done 1 && transit sync")
    try a.store.sync()
    #expect(try a.task(1).status == .done)
  }

  @Test func aTakeUsesTheRemotesBranchWhereTheLocalOneIsBehind() throws {
    try a.sh("git branch side && git push -q origin side")
    try b.sh("transit done 1 && git push -q origin main:side")
    try a.sh("transit sync --from side")
    #expect(try a.task(1).status == .done)
  }

  @Test func aTakeSaysWhenTheRemotesBranchHasGoneAnotherWay() throws {
    try b.sh("transit done 1 && git push -q origin main:side")
    try a.sh("git switch -qc side && transit edit 1 --label ours && git switch -q main")
    try a.store.sync(SyncOptions { $0.source = "side" })
    #expect(try a.task(1).labels == ["ours"])
    #expect(a.notices.contains("transit sync --from origin/side"))
  }
}
