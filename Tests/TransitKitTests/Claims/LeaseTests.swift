import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct LeaseTests {
  private func clones(_ kind: KindOfStore) throws -> (a: Clone, b: Clone) {
    let sandbox = try Sandbox()
    return (try sandbox.readyWork(2, in: kind), try sandbox.clone("b").quiet)
  }

  @Test(arguments: KindOfStore.allCases) func aLapsedTaskIsTakenOverAndItsHolderIsTold(kind: KindOfStore) throws {
    let (a, b) = try clones(kind)
    try a.atMinute(0).sh("transit claim 1 --lease 30m --as ann && transit sync")
    try b.atMinute(1).sh("transit sync")
    #expect(try b.atMinute(29).json("claim 1")["error"] == "TASK_CLAIMED")
    #expect(try [b.atMinute(30).claimNext("--as bob"), b.atMinute(30).claimNext("--as bob")] == [2, 1])
    #expect(try b.sh("transit show 1").contains("Taken over from ann"))
    #expect(try a.atMinute(31).warnings("show 1 --as ann").contains("bob has taken it over"))
  }

  @Test(arguments: KindOfStore.allCases) func aClaimWithoutALeaseLasts(kind: KindOfStore) throws {
    let (a, b) = try clones(kind)
    try a.atMinute(0).sh("transit claim 1")
    #expect(try b.atMinute(1_000_000).claimNext() == 2)
  }

  @Test(arguments: KindOfStore.allCases) func aWriteRenewsOnceHalfHasRun(kind: KindOfStore) throws {
    let (a, b) = try clones(kind)
    try a.atMinute(0).sh("git config transit.lease 30m && transit claim 1")
    try a.atMinute(14).sh("transit comment 1 early")
    #expect(try b.claim(on: 1)["expires"].string?.hasPrefix("2030-01-01T00:30") == true)
    try a.atMinute(15).sh("transit comment 1 later")
    #expect(try b.claim(on: 1)["expires"].string?.hasPrefix("2030-01-01T00:45") == true)
    try a.atMinute(16).sh("transit claim 1")
    #expect(try b.claim(on: 1)["expires"].string?.hasPrefix("2030-01-01T00:46") == true)
  }

  @Test(arguments: KindOfStore.allCases) func renewingExtendsLeasesAndChangesNothingElse(kind: KindOfStore) throws {
    let (a, b) = try clones(kind)
    try a.atMinute(0).sh("transit claim 1 --lease 30m && transit claim 2 --lease 10m")
    let log = try a.json("log")
    #expect(try a.atMinute(20).numbers("renew").sorted() == [1, 2])
    #expect(try a.atMinute(21).numbers("renew 2 --lease 1h") == [2])
    #expect(
      try [1, 2].map { try b.claim(on: $0)["expires"] } == ["2030-01-01T00:50:00.000Z", "2030-01-01T01:21:00.000Z"])
    #expect(try a.json("log") == log)
    #expect(try b.atMinute(22).json("renew 1")["error"] == "TASK_CLAIMED")
    #expect(try a.atMinute(22).json("renew 1 --offline")["error"] == "SYNC_FAILED")
  }

  @Test(arguments: KindOfStore.allCases) func renewingUndoesNoHandoverOrRelease(kind: KindOfStore) throws {
    let (a, b) = try clones(kind)
    try a.sh("transit claim 1 --lease 30m && transit claim 2 && transit move 1 ready-for-review && transit release 2")
    #expect(try a.json("renew") == [])
    #expect(try a.json("renew 1").array?.first?["state"] == "handed-over")
    #expect(try a.json("renew 2")["error"] == "CLAIM_LOST")
    #expect(try a.tasks.map(\.status) == [.readyForReview, .readyForImplementation])
    #expect(try b.claimNext() == 2)
  }

  @Test(arguments: KindOfStore.allCases) func onlyTheExpiryAtTheAuthorityCounts(kind: KindOfStore) throws {
    let (a, b) = try clones(kind)
    try a.atMinute(0).sh("transit claim 1 --lease 30m")
    try a.atMinute(20).sh("transit claim 1 --offline")
    try b.atMinute(31).sh("transit claim 1 --as bob")
    #expect(try a.atMinute(32).warnings("comment 1 progress").contains("lost your claim"))
    #expect(try a.claim(on: 1)["holder"] == "bob")
  }

  @Test(arguments: KindOfStore.allCases) func aHolderThatLostCannotHandOverTheNewClaim(kind: KindOfStore) throws {
    let (a, b) = try clones(kind)
    try a.atMinute(0).sh("transit claim 1 --lease 1m --as ann")
    try b.atMinute(2).sh("transit claim 1 --as bob")
    #expect(try a.atMinute(3).json("move 1 ready-for-review --as ann")["error"] == "CLAIM_LOST")
    for clone in [a, b, a] { try clone.atMinute(4).sh("transit sync") }
    #expect(try b.atMinute(4).claim(on: 1)["state"] == "working")
    #expect(try a.task(1).status == .inProgress)
    #expect(try a.task(1).assignee == "bob")
  }

  @Test(arguments: ["soon", "30", "-1m", "1.5h", "99999999999999999999d"]) func aBadLeaseIsRefused(lease: String) throws
  {
    let (a, _) = try clones(.branch)
    #expect(try a.json("claim 1 --lease=\(lease)")["hint"].string?.contains("is not a lease") == true)
    #expect(try a.claim(on: 1) == .null)
  }

  @Test func anMCPCallActsOnlyAsTheActorThatItNames() throws {
    let (a, _) = try clones(.branch)
    func call(_ tool: String, _ arguments: String) -> String {
      #"{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "\#(tool)", "arguments": \#(arguments)}}"#
    }
    try a.atMinute(0).sh("transit claim 1 --as ann --lease 30m")
    let calls = [call("prime", #"{"actor": "ann"}"#), call("add_comment", #"{"task": 1, "text": "x"}"#)]
    try a.atMinute(20).sh("transit mcp", input: calls.joined(separator: "\n"))
    #expect(try a.claim(on: 1)["expires"].string?.hasPrefix("2030-01-01T00:30") == true)
    try a.atMinute(21).sh("transit mcp", input: call("renew_claim", #"{"actor": "ann"}"#))
    #expect(try a.claim(on: 1)["expires"].string?.hasPrefix("2030-01-01T00:51") == true)
  }
}
