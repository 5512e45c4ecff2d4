import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct HandoverTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: KindOfStore.allCases, ["move 1 ready-for-review", "done 1", "abandon 1"])
  func handedOverWorkIsNeverOfferedAgain(kind: KindOfStore, ending: String) throws {
    let a = try sandbox.readyWork(3, in: kind)
    let b = try sandbox.clone("b").quiet
    try a.atMinute(0).sh("git switch -qc work && transit next --claim --lease 1m && transit \(ending)")
    try a.sh("git switch -qc next main")
    #expect(try a.atMinute(60).claimNext() == 2)
    #expect(try b.atMinute(61).claimNext() == 3)
  }

  @Test(arguments: KindOfStore.allCases) func aClaimIsClearedOnceItsEndingIsPublished(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let behind = try sandbox.clone("b").quiet
    try behind.sh("transit list")
    try a.sh("transit claim 1 && transit done 1 && transit sync")
    #expect(try behind.claimNext() == 2)
    #expect(try behind.claim(on: 1) == .null)
    #expect(try sandbox.remoteClaims().count == 1)
    #expect(try behind.json("claim 1")["error"] == "PRECONDITION_FAILED")
  }

  @Test(arguments: KindOfStore.allCases) func workThatIsSentBackIsOfferedAgain(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let reviewer = try sandbox.clone("b").quiet
    try a.sh("transit claim 1 --as ann && transit move 1 ready-for-review --as ann && transit sync")
    try reviewer.sh("transit sync && transit move 1 ready-for-implementation --comment 'Add a test' && transit sync")
    #expect(try sandbox.clone("c").quiet.claimNext() == 1)
  }

  @Test(arguments: KindOfStore.allCases) func aHandoverWhoseBranchIsGoneIsFlagged(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("git switch -qc work && transit claim 1 && transit move 1 ready-for-review && git switch -q main")
    #expect(try a.claim(on: 1)["branchGone"] == false)
    try a.sh("git branch -qD work")
    #expect(try a.claim(on: 1)["branchGone"] == true)
    try a.sh("transit release 1")
    #expect(try a.claimNext() == 1)
  }

  @Test(arguments: ["done 1", "edit 1 --assignee bob", "edit 1 --blocked-by 3"])
  func aStaleBranchRespectsTheDefaultBranch(change: String) throws {
    let a = try sandbox.readyWork(3, in: .branch)
    let b = try sandbox.clone("b")
    try b.sh("git switch -qc stale")
    try a.sh("transit \(change) && transit sync")
    #expect(try b.claimNext() == 2)
    #expect(try b.numbers("list --ready") == [3])
    #expect(try b.warnings("show 1").contains("main has changed T-1"))
    #expect(try b.warnings("comment 1 hello").contains("main has changed T-1"))
    #expect(try b.warnings("show 3") == "")
  }

  @Test func nextSaysWhenWorkWaitsOnAnotherBranchOrIsFinished() throws {
    let a = try sandbox.readyWork(1, in: .branch)
    try a.sh("git switch -qc work && transit claim 1 && transit done 1")
    #expect(try a.warnings("next").contains("the work is finished"))
    try a.sh("git switch -q main")
    #expect(try a.warnings("next --claim").contains("1 task is waiting on another branch"))
  }

  @Test func searchesAndQueriesCanSeeOtherBranches() throws {
    let a = try sandbox.readyWork(1, in: .branch)
    try a.sh("git switch -qc work && transit add needle && git switch -q main")
    #expect(try a.numbers("search needle") == [])
    #expect(try a.numbers("search needle --branches") == [2])
    #expect(try a.json("intent get-task", input: #"{"task": 2, "branches": true}"#)["name"] == "needle")
    #expect(try a.json("intent query-tasks", input: #"{"branches": true}"#).numbers == [2, 1])
  }

  @Test(arguments: KindOfStore.allCases) func aHandoverDoesNotStopClosingButAReopeningDoes(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("git switch -qc work && transit claim 1 && git commit -q --allow-empty -m 'Fixes T-1'")
    try a.at(0).sh("transit move 1 ready-for-review")
    try a.sh("git switch -q main && git merge -q --no-ff --no-edit work")
    #expect(try a.at(30).numbers("done --merged") == [])
    try a.sh("git push -q")
    try a.at(60).sh("transit done --merged")
    #expect(try a.task(1).status == .done)
    try a.at(120).sh("transit move 1 ready-for-review && transit done --merged")
    #expect(try a.task(1).status == .readyForReview)
  }
}
