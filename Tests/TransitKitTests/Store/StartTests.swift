import Testing
import TransitKit

@testable import TransitTestSupport

/// `transit start`, and the branch that it makes for a task.
@Suite struct StartTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: KindOfStore.allCases) func startMakesABranchThatADotNames(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    #expect(try a.json("show .")["error"] == "TASK_NOT_FOUND")
    try a.sh("transit start 2 --branch && transit comment . . && transit add step --parent .")
    #expect(try a.sh("git branch --show-current") == "t-2-t2")
    #expect(try a.task(2).assignee == "Tester")
    #expect(try a.task(2).status == .inProgress)
    #expect(try a.json("show .")["comments"].array?.map { $0["text"] } == ["."])
    #expect(try a.json("show 3")["parent"]["displayId"] == 2)
    try a.sh("git switch -qc other main && transit start 1 && transit move . ready-for-review")
    #expect(try a.task(1).status == .readyForReview)
  }

  @Test func aStartThatFailsLeavesNoBranch() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try sandbox.clone("b").sh("transit claim 1 --as bob")
    #expect(try a.json("start 1 --branch")["error"] == "TASK_CLAIMED")
    #expect(try a.sh("git branch --list 't-*'") == "")
    #expect(try a.sh("git branch --show-current") == "main")
  }

  @Test func startFindsTheTasksBranchOnTheRemote() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit start 1 --branch --as ann && git push -qu origin HEAD")
    let b = try sandbox.clone("b")
    try b.sh("transit start 1 --branch --as ann")
    #expect(try b.sh("git rev-parse --abbrev-ref @{upstream}") == "origin/t-1-t1")
  }
}
