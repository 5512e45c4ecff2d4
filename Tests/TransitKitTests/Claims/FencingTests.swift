import Testing
import TransitKit

@testable import TransitTestSupport

/// A holder that has lost its claim cannot harm its successor.
@Suite struct FencingTests {
  private static let changes = [
    "release 1", "renew 1", "renew", "move 1 ready-for-review -m Mine", "done 1", "abandon 1", "edit 1 --assignee ''",
    "undo",
  ]

  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  /// Ann's lease on T-1 has run out, and Bob has taken it over in another clone.
  private func takenOver(in kind: KindOfStore) throws -> (a: Clone, b: Clone) {
    let a = try sandbox.readyWork(2, in: kind)
    let b = try sandbox.clone("b").quiet
    try a.atMinute(0).sh("transit claim 1 --lease 1m --as ann")
    try b.atMinute(2).sh("transit claim 1 --as bob")
    return (a.atMinute(3), b.atMinute(3))
  }

  @Test(arguments: KindOfStore.allCases) func itsChangesFailAndItsCommentsStay(kind: KindOfStore) throws {
    let (a, b) = try takenOver(in: kind)
    let (log, claims) = (try a.json("log"), try sandbox.remoteClaims())
    for change in Self.changes { #expect(try a.json(change + " --as ann")["error"] == "CLAIM_LOST", "\(change)") }
    #expect(try a.json("log") == log)
    #expect(try sandbox.remoteClaims() == claims)
    try a.sh("transit comment 1 Findings --as ann && transit sync")
    try b.sh("transit sync")
    #expect(try b.sh("transit show 1").contains("Findings"))
    #expect(try b.task(1).assignee == "bob")
    #expect(try a.json("release 1 --as ann --offline")["error"] == "CLAIM_LOST")
  }

  @Test(arguments: KindOfStore.allCases, ["--as ann --force", "--as carol"])
  func forceOverridesAndAnyoneElseCanRelease(kind: KindOfStore, options: String) throws {
    let (a, b) = try takenOver(in: kind)
    try a.sh("transit release 1 " + options)
    #expect(try b.json("done 1 --as bob")["error"] == "CLAIM_LOST")
    #expect(
      try b.json("intent update-status", input: #"{"task": 1, "status": "done", "actor": "bob", "force": true}"#)[
        "status"] == "done")
  }

  @Test(arguments: KindOfStore.allCases) func itIsStoppedAfterTheSuccessorHasFinished(kind: KindOfStore) throws {
    let (a, b) = try takenOver(in: kind)
    try b.sh("transit done 1 --as bob && transit sync && transit claims")
    #expect(try a.json("move 1 ready-for-review --as ann")["error"] == "CLAIM_LOST")
  }

  @Test(arguments: KindOfStore.allCases) func itsNameIsStoppedInANewClone(kind: KindOfStore) throws {
    let (_, b) = try takenOver(in: kind)
    try b.sh(
      "transit release 1 --as bob && transit sync && transit claims && transit claim 1 --as carol && transit sync")
    let new = try sandbox.clone("new").quiet.atMinute(4)
    for name in ["ann", "bob"] { #expect(try new.json("release 1 --as \(name)")["error"] == "CLAIM_LOST") }
  }

  @Test(arguments: KindOfStore.allCases) func aNameHandsOverInAnotherCloneOnlyWithTheRemote(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(1, in: kind)
    let b = try sandbox.clone("b").quiet
    try b.sh("transit claims")
    try a.sh("transit claim 1 --as ann --lease 1m")
    let handover = "move 1 ready-for-review --as ann"
    #expect(try b.withoutRemote { try b.json(handover) }["error"] == "SYNC_FAILED")
    #expect(try b.task(1).status == .readyForImplementation)
    try b.sh("transit " + handover)
    #expect(try sandbox.clone("c").quiet.atMinute(5).claimNext("--as cy") == nil)
  }

  @Test(arguments: KindOfStore.allCases) func claimingAgainLiftsTheFence(kind: KindOfStore) throws {
    let (a, b) = try takenOver(in: kind)
    try b.sh("transit release 1 --as bob")
    try a.atMinute(4).sh(
      "transit claim 1 --as ann && transit move 1 ready-for-review --as ann && transit done 1 --as ann")
    #expect(try b.claim(on: 1)["holder"] == (kind == .shared ? .null : "ann"))
  }

  @Test(arguments: KindOfStore.allCases, ["release 1", "move 1 ready-for-review", "done 1"])
  func whatItDoesOfflineIsTakenBack(kind: KindOfStore, change: String) throws {
    let (a, b) = try takenOver(in: kind)
    try b.sh("transit sync")
    try a.sh("transit \(change) --as ann --offline")
    for clone in [a, b, a] { try clone.atMinute(4).sh("transit sync") }
    #expect(try b.claim(on: 1)["state"] == "working")
    for task in try [a.task(1), b.task(1)] { #expect((task.status, task.assignee) == (.inProgress, "bob")) }
  }

  @Test(arguments: ["", "--as builder"]) func twoServersInOneCheckoutNeverShareATask(options: String) throws {
    let a = try sandbox.readyWork(3, in: .branch)
    let resume = call("next_task", ["claim": true, "resume": true, "fields": ["displayId"]])
    let second = [call("claim_task", ["task": 1]), resume].joined(separator: "; ")
    // The first server is still running while the second asks.
    try a.sh(
      """
      { \(resume); until test -s ../first; do sleep 0.1; done; { \(second); } | transit mcp \(options) > ../second; } |
        transit mcp \(options) > ../first
      """)
    let answers = try a.read("../second").lines
    #expect(try a.read("../first").contains(#"{"displayId":1}"#))
    #expect(answers[0].contains("TASK_CLAIMED"))
    #expect(answers[1].contains(#"{"displayId":2}"#))
    #expect(try a.sh("\(resume) | transit mcp \(options)").contains(#"{"displayId":1}"#))
  }

  @Test func aServerCannotUndoItsSuccessorsHandover() throws {
    let a = try sandbox.readyWork(1, in: .branch)
    let successor = [
      call("claim_task", ["task": 1]), call("update_task_status", ["task": 1, "status": "ready-for-review"]),
    ]
    try a.atMinute(0).sh(
      """
      { \(call("claim_task", ["task": 1, "lease": "1m"])); until test -s ../first; do sleep 0.1; done
        { \(successor.joined(separator: "; ")); } | HARNESS_NOW=2030-01-02T00:00:00Z transit mcp > ../second
        \(call("renew_claim", [:])); \(call("release_task", ["task": 1])); } | transit mcp > ../first
      """)
    #expect(try a.read("../first").lines.count { $0.contains("CLAIM_LOST") } == 2)
    #expect(try a.task(1).status == .readyForReview)
  }

  @Test(arguments: KindOfStore.allCases) func aNameIsKnownInACloneThatIsBehind(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let behind = try sandbox.clone("behind").quiet.atMinute(3)
    try behind.sh("transit list")
    try a.atMinute(0).sh("transit claim 1 --lease 1m --as ann && transit claim 2 --lease 1h --as ann")
    try a.atMinute(2).sh("transit claim 1 --as bob")
    #expect(try behind.json("done 1 --as ann")["error"] == "CLAIM_LOST")
    try behind.sh("transit move 2 ready-for-review --as ann")
    #expect(try a.claim(on: 2)["state"] == "handed-over")
  }

  @Test(arguments: KindOfStore.allCases) func aNameThatWasReleasedIsStoppedInANewClone(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(1, in: kind)
    try a.sh("transit claim 1 --as ann && transit release 1 && transit sync && transit claims")
    #expect(try sandbox.clone("new").quiet.json("done 1 --as ann")["error"] == "CLAIM_LOST")
  }

  @Test func aReleaseThatWasKilledCanOnlyBeFinished() throws {
    let a = try sandbox.readyWork(1, in: .branch)
    try a.sh("transit claim 1")
    let killed = try (1...9).first { step in
      try a.setting(["HARNESS_FAULT": "kill \(step)"]).attempt("transit release 1").errorText.contains("claims-pushed")
    }
    #expect(killed != nil)
    #expect(try a.json("move 1 ready-for-review")["error"] == "CLAIM_LOST")
    #expect(try a.json("release 1")["status"] == "ready-for-implementation")
  }

  @Test(arguments: KindOfStore.allCases) func aNameThatHasLetGoMustClaimAgainToHandOver(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(1, in: kind)
    try a.sh("transit claim 1 --as ann && transit release 1 --as ann")
    #expect(try a.json("move 1 ready-for-review --as ann")["error"] == "CLAIM_LOST")
    #expect(try a.numbers("abandon 1 --as ann") == [1])
  }

  @Test func anItemsActorIsNotTheNextItems() throws {
    let (a, _) = try takenOver(in: .branch)
    let batch: JSON = [
      ["intent": "add-comment", "input": ["task": 2, "text": "x", "actor": "carol"]],
      ["intent": "release-task", "input": ["task": 1]],
    ]
    #expect(try a.json("intent batch --as ann", input: batch.compactText)["error"] == "CLAIM_LOST")
  }

  @Test func renewingAllTellsOfEachLoss() throws {
    let (a, _) = try takenOver(in: .branch)
    try a.sh("transit claim 2 --lease 1h --as ann")
    #expect(try a.warnings("renew --as ann").contains("lost your claim on T-1"))
  }

  private func call(_ tool: String, _ arguments: JSON) -> String {
    let params: JSON = ["name": JSON(tool), "arguments": arguments]
    return
      ("echo "
      + JSON.object(["jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params]).compactText.shellWord)
  }
}
