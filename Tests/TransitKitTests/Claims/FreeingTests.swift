import Testing
import TransitKit

@testable import TransitTestSupport

/// The ways in which a claim ends or moves, and who is told.
@Suite struct FreeingTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(
    arguments: KindOfStore.allCases,
    ["release 1", "abandon 1", "move 1 ready-for-review", "move 1 ready-for-implementation"])
  func aHolderIsToldOfWhatAnotherHasPublished(kind: KindOfStore, change: String) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("transit claim 1 --as ann && transit sync")
    try sandbox.clone("b").quiet.sh("transit \(change) && transit sync")
    try a.sh("transit sync")
    #expect(try a.warnings("comment 1 progress --as ann").contains("lost your claim on T-1"))
  }

  @Test(arguments: KindOfStore.allCases, ["release 1", "done 1", "move 1 ready-for-review", "move 1 planning"])
  func aHolderIsNotToldOfItsOwnChange(kind: KindOfStore, change: String) throws {
    let a = try sandbox.readyWork(2, in: kind)
    #expect(
      try !a.sh("transit claim 1 && transit \(change) 2>&1 && transit sync 2>&1 && transit comment 1 x 2>&1").contains(
        "lost"))
  }

  @Test func aReleaseFromABoardThatIsBehindTakesTheTaskBack() throws {
    let a = try sandbox.readyWork(2, in: .shared)
    let b = try sandbox.clone("b").quiet
    try b.sh("transit list")
    try a.sh("transit move 1 idea && transit claim 1 --wait")
    try b.sh("transit release 1")
    #expect(try b.task(1).status == .idea)
    #expect(try b.task(1).assignee == nil)
  }

  @Test func aReleaseFreesAnAssignedTaskAndCanBeFollowedByAClaim() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit edit 1 --assignee bob && transit release 1 && transit claim 1 --as ann")
    let batch = #"[{"intent": "release-task", "input": {"task": 1}}, {"intent": "claim-task", "input": {"task": 1}}]"#
    try a.sh("transit intent batch", input: batch)
    #expect(try a.claim(on: 1)["holder"] == "Tester")
  }

  @Test(
    arguments: KindOfStore.allCases,
    ["transit claim 1 && transit move 1 planning", "git switch -qd && transit claim 1 && transit done 1"])
  func workIsOfferedAgainByWhateverWayItComesBack(kind: KindOfStore, script: String) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh(script + " && git switch -qC main && transit sync")
    try sandbox.clone("b").quiet.sh("transit move 1 ready-for-implementation && transit sync")
    #expect(try sandbox.clone("c").quiet.claimNext() == 1)
  }

  @Test func aChangeThatTheAuthorityWasNeverToldOfCountsOnceItIsPublished() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit claim 1 && transit sync")
    try sandbox.clone("b").sh("transit move 1 ready-for-implementation --offline && git push -q")
    #expect(try sandbox.clone("c").claimNext() == 1)
  }

  @Test(arguments: KindOfStore.allCases, [false, true])
  func aClaimThatGitRevertsIsOfferedAgain(kind: KindOfStore, isHandedOver: Bool) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("transit claim 1 --as ann" + (isHandedOver ? " && transit move 1 ready-for-review --as ann" : ""))
    try a.sh("transit sync")
    let b = try sandbox.clone("b")
    let range = isHandedOver ? "HEAD~2.." : "HEAD"
    try b.sh(
      "git switch -q \(kind == .shared ? "transit-tasks" : "main") && git revert --no-edit \(range) && git push -q")
    #expect(try sandbox.clone("c").quiet.claimNext("--as bob") == 1)
    #expect(try a.json("done 1 --as ann")["error"] == "CLAIM_LOST")
  }

  @Test(arguments: KindOfStore.allCases) func aTaskThatIsPutBackByHandIsOfferedAgain(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("transit claim 1 --as ann && transit sync")
    let b = try sandbox.clone("b").quiet
    try b.sh(#"sed -i 's/"in-progress"/"ready-for-implementation"/; s/"ann"/null/' "$(transit path)"/tasks/*/*.json"#)
    #expect(try b.numbers("list --ready").sorted() == [1, 2])
    try b.sh("transit sync")
    #expect(try a.claimNext("--as bob") == 1)
  }

  @Test func aRevertThatIsNotPushedYetFreesTheTaskHere() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit claim 1 --as ann && git revert --no-edit HEAD")
    #expect(try a.claimNext("--as bob") == 1)
  }

  @Test(arguments: ["transit move 1 spec", "true"]) func anAnswerOnAnotherBranchFreesTheTaskOnceMerged(question: String)
    throws
  {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("git switch -qc work && transit claim 1 && \(question) && git push -qu origin work")
    let b = try sandbox.clone("b")
    try b.sh("git switch -qc answer origin/work && transit move 1 ready-for-implementation --offline")
    #expect(try sandbox.clone("c").claimNext() == 2)
    try b.sh("git switch -q main && git merge -q --squash answer && git commit -qm Answer && git push -q")
    #expect(try a.claimNext("--as bob") == 1)
  }

  @Test func aClaimOnABranchOutlastsOtherChangesToItsTaskOnMain() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("git switch -qc work && transit claim 1")
    let b = try sandbox.clone("b")
    try b.sh("transit edit 1 --priority high && transit sync")
    #expect(try b.claimNext() == 2)
  }

  @Test(arguments: [true, false]) func aWorktreeThatIsOutOfSightKeepsItsClaimIfLocked(isLocked: Bool) throws {
    let a = try sandbox.readyWork(2, in: .branch)
    let tree = try a.worktree("tree")
    try tree.sh("transit claim 1 --as ann")
    try a.sh((isLocked ? "git worktree lock ../tree && " : "") + "mv ../tree ../away")
    #expect(try a.claimNext("--as bob") == (isLocked ? 2 : 1))
    try a.sh("mv ../away ../tree")
    #expect(try tree.warnings("comment 1 back --as ann").contains("lost your claim") == !isLocked)
  }

  @Test(arguments: KindOfStore.allCases) func aCarriedClaimOutlivesItsFirstWorktree(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.worktree("first").quiet.sh("transit claim 1 --as ann")
    #expect(try !a.worktree("second").quiet.warnings("comment 1 here --as ann").contains("lost"))
    try a.sh("git worktree remove ../first")
    #expect(try a.claimNext("--as bob") == 2)
  }

  @Test func twoAgentsWithOneNameAreBothWarned() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit claim 1 --as agent")
    #expect(try sandbox.clone("b").warnings("next --claim --resume --as agent").contains("give each its own name"))
    try a.sh("transit claims")
    #expect(try a.warnings("show 1 --as agent").contains("carried to another worktree"))
  }

  @Test(arguments: KindOfStore.allCases) func reassignedWorkIsItsNewAssignees(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("transit claim 2 && transit edit 2 --assignee Bob && transit sync")
    #expect(try sandbox.clone("b").quiet.setting(["GIT_AUTHOR_NAME": "Bob"]).claimNext("--resume") == 2)
  }

  @Test func aBranchThatIsPushedAfterTheHandoverIsNamed() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh(
      "git switch -qc work && transit claim 1 && transit move 1 ready-for-review && git push -qu origin work && transit sync"
    )
    #expect(try sandbox.clone("b").claim(on: 1)["branch"] == "work")
  }

  @Test func closingMergedWorkSeesAReopeningOnTheRemotesBoard() throws {
    let a = try sandbox.readyWork(2, in: .shared)
    try a.sh("git commit -q --allow-empty -m 'Fixes T-1' && git push -q && transit move 1 ready-for-review --wait")
    try sandbox.clone("b").quiet.at(0).sh("transit move 1 ready-for-implementation --wait")
    try a.at(60).sh("transit done --merged")
    #expect(try a.task(1).status == .readyForImplementation)
  }

  @Test(arguments: ["-t bug", "--assignee nobody", "label:none"]) func nextBlamesFiltersThatMatchNothing(filter: String)
    throws
  {
    #expect(try sandbox.readyWork(1, in: .branch).warnings("next " + filter).contains("matches the filters"))
  }
}
