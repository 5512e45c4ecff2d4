import Testing
import TransitKit

@testable import TransitTestSupport

/// What a sync's fetches do to the refs that stand for the remote's branches.
@Suite struct TrackingRefTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  @Test(arguments: [false, true]) func aFetchLeavesTheLeaseInForce(isAutomatic: Bool) throws {
    try a.commit("ours")
    try b.commit("theirs")
    try b.sh("git push -q")
    #expect(a.syncFailure { $0.isAutomatic = isAutomatic }?.code == .needsGit)
    #expect(try !a.attempt("git push --force-with-lease").succeeded)
    #expect(try a.sh("git rev-list -g refs/transit/remotes/origin/main").contains(b.head))
  }

  @Test func takingFromABranchLeavesItsLeaseInForce() throws {
    try a.sh("git push -q origin main:side && git branch -q mine origin/side")
    try b.sh("git pull -q && git switch -q side && transit done 1 && git push -q")
    try a.sh("transit sync --from side")
    #expect(try a.sh("git rev-parse origin/side") == a.sh("git rev-parse mine"))
  }

  @Test func theTrackingRefFollowsWhatTheBranchHolds() throws {
    try b.sh("transit done 1 && transit sync")
    try a.store.sync()
    #expect(try a.sh("git rev-parse origin/main") == b.head)
  }

  @Test func whicheverFetchIsFresherIsRead() throws {
    try b.sh("transit add two && echo x > fix && git add fix && git commit -qm 'Fixes T-1' && git push -q")
    #expect(a.syncFailure { $0.isAutomatic = true }?.code == .needsGit)
    #expect(try a.json("status")["unmerged"] == 1)
    #expect(try a.json("show 2 --branches")["branch"] == "origin/main")
    #expect(try a.json("done --merged").array?.count == 1)

    try b.sh("transit add three && git push -q")
    try a.sh("git fetch -q")
    #expect(try a.json("status")["unmerged"] == 2)
    #expect(try a.json("show 3 --branches")["name"] == "three")
  }

  @Test func aBranchCanTakeTheNameOfAFolderOfBranches() throws {
    try a.sh("git switch -qc work && git push -qu origin work && transit sync && git push -q origin :work")
    try a.sh("git branch -qm work/more && git push -qu origin work/more && transit done 1 && transit sync")
    #expect(try clones.sandbox.remote.sh("git rev-parse work/more") == a.head)
  }
}
