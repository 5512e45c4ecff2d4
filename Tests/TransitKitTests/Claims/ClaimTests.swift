import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct ClaimTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: KindOfStore.allCases) func theFirstClaimWinsAcrossClones(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let b = try sandbox.clone("b").quiet
    try b.sh("transit list")
    #expect(try a.claimNext("--as ann") == 1)
    let refusal = try b.json("claim 1")
    #expect(refusal["error"] == "TASK_CLAIMED")
    #expect(refusal["hint"].string?.contains("claimed by ann") == true)
    #expect(try b.claimNext() == 2)
    #expect(try a.claimNext() == nil)
    #expect(try a.warnings("next").contains("2 tasks are claimed"))
  }

  @Test(arguments: KindOfStore.allCases) func aHolderIsAnActorInOneWorktree(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let tree = try a.worktree("tree").quiet
    try a.sh("transit claim 1 && transit claim 2 --as ann")
    #expect(try tree.json("claim 1")["hint"].string?.contains("Tester in another worktree") == true)
    #expect(try tree.claimNext("--resume") == nil)
    #expect(try tree.claimNext("--resume --as ann") == 2)
    #expect(try a.claimNext("--resume") == 1)
  }

  @Test func withNoRemoteTheCloneIsTheAuthority() throws {
    let a = try sandbox.repository()
    try a.sh("transit add one --status ready-for-implementation")
    let tree = try a.worktree("tree")
    #expect(try a.json("claim 1 --strict")["confirmed"] == true)
    #expect(try tree.json("claim 1")["error"] == "TASK_CLAIMED")
  }

  @Test(arguments: KindOfStore.allCases, ["--offline", "transit.sync"])
  func aClaimWithoutContactIsSettledAtTheNext(kind: KindOfStore, cause: String) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let b = try sandbox.clone("b").quiet
    func withoutContact(_ arguments: String) throws -> JSON {
      switch cause {
      case "--offline": return try a.json(arguments + " --offline")
      default:
        let config = ["GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "transit.sync", "GIT_CONFIG_VALUE_0": "false"]
        return try a.setting(config).json(arguments)
      }
    }
    #expect(try withoutContact("claim 1 --strict")["error"] == "SYNC_FAILED")
    #expect(try a.task(1).status == .readyForImplementation)
    #expect(try withoutContact("claim 1")["confirmed"] == false)
    #expect(try withoutContact("claim 2")["confirmed"] == false)
    try b.sh("transit claim 1 --as bob")
    #expect(try a.claim(on: 1)["holder"] == "bob")
    #expect(try a.claim(on: 2)["confirmed"] == true)
    #expect(try a.warnings("show 1").contains("lost your claim on T-1"))
    #expect(try b.json("claim 2")["error"] == "TASK_CLAIMED")
  }

  @Test(
    arguments: KindOfStore.allCases,
    ["true", "transit sync", "transit move 1 ready-for-review && transit sync", "transit done 1 && transit sync"])
  func aLaterClaimThatLostDoesNotWinTheMerge(kind: KindOfStore, meanwhile: String) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let b = try sandbox.clone("b").quiet
    try b.atMinute(0).sh("transit claim 1 --as bob && " + meanwhile)
    let won = try b.task(1)
    try a.atMinute(1).sh("transit claim 1 --as ann --offline")
    for clone in [a, b, a] { try clone.atMinute(2).sh("transit sync") }
    for task in try [a.task(1), b.task(1)] {
      #expect(task.status == won.status)
      #expect(task.assignee == "bob")
      #expect(task.metadata["git.branch"] == "main")
    }
    #expect(try a.warnings("show 1 --as ann").contains("lost your claim"))
  }

  @Test(arguments: KindOfStore.allCases) func aReleaseFreesATaskFromAnywhere(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let b = try sandbox.clone("b").quiet
    try a.sh("transit claim 1")
    try b.sh("transit release 1")
    #expect(try b.claim(on: 1) == .null)
    #expect(try b.claimNext("--as bob") == 1)
    // A comment waits for no network, so the news comes with the next sync.
    try a.sh("transit sync")
    #expect(try a.warnings("comment 1 progress").contains("lost your claim on T-1"))
  }

  @Test(arguments: KindOfStore.allCases) func unassigningFreesATask(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let b = try sandbox.clone("b").quiet
    try a.sh("transit claim 1")
    #expect(try a.warnings("edit 1 --assignee ''") == "")
    #expect(try b.claimNext() == 1)
  }

  @Test(arguments: KindOfStore.allCases) func removingAWorktreeFreesOnlyItsUnfinishedWork(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let b = try sandbox.clone("b").quiet
    try a.worktree("tree").quiet.sh("transit claim 1 && transit claim 2 && transit move 1 ready-for-review")
    try a.sh("git worktree remove ../tree && transit sync")
    #expect(try b.claimNext() == 2)
    #expect(try b.claimNext() == nil)
  }

  @Test(arguments: KindOfStore.allCases) func theAuthorityHoldsNoTextAndNoPrivateBranch(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("transit edit 1 --name secret-name && git switch -qc secret-branch && transit claim 1")
    #expect(try a.claim(on: 1)["branch"] == "secret-branch")
    #expect(try !sandbox.remote.sh("git log -p transit-ids --glob=refs/transit/claims").contains("secret"))
    try a.sh("git switch -qc public main && git push -qu origin public && transit claim 2")
    #expect(try sandbox.clone("b").quiet.claim(on: 2)["branch"] == "public")
  }

  @Test(arguments: KindOfStore.allCases) func aBatchWinsItsClaimsToo(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let clones = try [a, a.worktree("tree"), sandbox.clone("b")]
    let batch =
      #"[{"intent": "next-task", "input": {"claim": true}}, {"intent": "create-task", "input": {"name": "x", "type": "bug"}}]"#
    let results = try a.together(clones.map { "echo '\(batch)' | transit -C \($0.path) intent batch" })
    let claimed = try results.compactMap { try JSON(parsing: $0.output).array?.first?["displayId"].integer }
    #expect(results.map(\.status) == [0, 0, 0])
    #expect(claimed.sorted() == [1, 2])
  }

  @Test func aBatchThatFailsClaimsNothing() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    let batch = #"[{"intent": "claim-task", "input": {"task": 1}}, {"intent": "get-task", "input": {"task": 9}}]"#
    #expect(try a.json("intent batch", input: batch)["error"] == "TASK_NOT_FOUND")
    #expect(try sandbox.clone("b").claimNext() == 1)
  }

  @Test func aWriteThatFailsGivesItsClaimBack() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("git config commit.gpgSign true && git config gpg.program false")
    #expect(try a.json("claim 1")["error"] == "GIT_FAILED")
    #expect(try sandbox.clone("b").claimNext() == 1)
  }

  @Test(arguments: KindOfStore.allCases) func nextTakesFiltersAndListReadyAgreesWithIt(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(4, in: kind)
    try a.sh("transit edit 3 --label ui && transit edit 4 --blocked-by 1 && transit sync")
    try sandbox.clone("b").quiet.sh("transit claim 2")
    #expect(try a.claimNext("--label ui") == 3)
    #expect(try a.numbers("list --ready") == [1])
    #expect(try a.claimNext() == 1)
    #expect(try a.numbers("list --ready") == [])
    #expect(try a.warnings("next").contains("1 task is blocked"))
  }

  @Test(arguments: ["list --ready", "next", "prime"]) func aFreshCloneLearnsTheClaimsOnce(command: String) throws {
    let a = try sandbox.readyWork(3, in: .branch)
    try a.sh("transit claim 1")
    let b = try sandbox.clone("b")
    #expect(try !b.sh("transit " + command).contains("T-1 "))
    try a.sh("transit claim 2")
    #expect(try b.sh("transit " + command).contains("T-2 "))
  }

  @Test func aClaimMergesAsOne() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    let b = try sandbox.clone("b")
    try a.atMinute(0).sh("git switch -qc first && transit claim 1 --as ann --lease 1m && git push -qu origin first")
    try b.atMinute(5).sh("transit claim 1 --as bob")
    try a.atMinute(4).sh("transit edit 1 --assignee carol --offline && git push -q")
    try b.atMinute(9).sh("transit sync --from first")
    #expect(try b.task(1).assignee == "bob")
    #expect(try b.task(1).metadata["git.branch"] == "main")
  }

  @Test(arguments: KindOfStore.allCases) func logShowsTheActorAndUndoKeepsToOne(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("transit edit 1 --priority high --as ann && transit edit 2 --priority low --as bob")
    #expect(try a.json("log 1").array?.first?["actor"] == "ann")
    try a.sh("transit undo --as ann")
    #expect(try a.task(1).priority == nil)
    #expect(try a.task(2).priority == .low)
  }

  @Test func claimsComeBackWhenTheRemoteLosesThem() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit claim 1")
    try sandbox.remote.sh("git for-each-ref --format='delete %(refname)' refs/transit | git update-ref --stdin")
    #expect(try a.claim(on: 1)["confirmed"] == true)
    #expect(try sandbox.clone("b").claimNext() == 2)
  }
}
