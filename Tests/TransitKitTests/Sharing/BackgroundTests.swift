import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct BackgroundTests {
  /// Makes the remote wait for the file `go`, and note each connection in `calls`.
  private func gate(_ clone: Clone) throws {
    let root = clone.sandbox.root
    try clone.script("../gate", "echo >> \(root)/calls; until test -e \(root)/go; do sleep 0.02; done; exec git \"$@\"")
    try clone.sh("git config transit.timeout 30")
    try clone.sh("for way in upload receive; do git config remote.origin.${way}pack \"\(root)/gate $way-pack\"; done")
  }

  @Test func aWriteReturnsAtOnceAndABurstSharesOneProcess() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard()
    try gate(a)
    // Command substitution waits for every holder of a pipe, so this would hang if the process kept one.
    try a.sh("for n in 1 2 3 4 5 6; do out=$(transit edit 1 --meta k$n=x 2>&1 5>&1); done")
    try a.sh("touch ../go")
    try a.settle()
    #expect(try sandbox.clone("b").task(1).metadata.count == 6)
    #expect(try a.read("../calls").count <= 4)
  }

  @Test func aReadFetchesOnlyWhenTheLastFetchIsOld() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard()
    try a.at(0).sh("transit sync")
    try sandbox.clone("b").quiet.sh("transit done 1 --wait")
    for (seconds, expected) in [(59, [2, 1]), (60, [2])] {
      #expect(try a.at(seconds).numbers("list") == [2, 1])
      try a.settle()
      #expect(try a.quiet.numbers("list") == expected)
    }
  }

  @Test(arguments: [
    "transit done 1 --offline", "git config transit.sync false && transit done 1 --wait && transit list",
  ])
  func nothingStartsOffline(script: String) throws {
    let a = try Sandbox().sharedBoard()
    try gate(a)
    try a.sh("touch ../go && git config transit.refresh 0 && " + script)
    try a.store.move(.task(2), to: .spec)
    try a.settle()
    #expect(try a.read("../calls") == "")
  }

  @Test func aFailureIsSaidOnceAndAlwaysByStatus() throws {
    let a = try Sandbox().sharedBoard()
    try a.sh("mv ../remote.git ../away && transit done 1")
    try a.settle()
    #expect(try a.json("status")["failure"]["error"] == "SYNC_FAILED")
    #expect(try a.warnings("list").contains("could not be synced"))
    try a.sh("transit move 2 spec")
    try a.settle()
    #expect(try a.warnings("list") == "")
    #expect(try a.sh("transit status").contains("The last sync failed"))
    try a.sh("mv ../away ../remote.git && transit sync")
    #expect(try a.json("status")["failure"] == .null)
  }

  @Test(arguments: ["list", "show 1", "board --print", "search t1", "log", "report", "export"])
  func aReadOfAnOldBoardWaitsForTheRefresh(command: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard()
    try a.at(0).sh("transit sync")
    try sandbox.clone("b").quiet.at(5).sh("transit edit 1 --name 't1 this morning' -s in-progress --wait")
    try sandbox.clone("c").quiet.at(6).sh("transit done 2 --wait")
    // On a busy machine the refresh can outlast the wait, and then the answer must own up to that.
    let answer = try a.at(601).attempt("transit " + command)
    let isFresh = answer.text.contains(command == "report" ? "t2" : "this morning")
    #expect(isFresh != answer.errorText.contains("last refreshed"))
    try a.settle()
  }

  @Test func aRefreshThatFailsIsWaitedForOnceAMinute() throws {
    let a = try Sandbox().sharedBoard()
    try a.at(0).sh("transit sync")
    try gate(a)
    let waited = { try a.read(".git/transit/refresh/waited") }
    #expect(try a.at(7200).warnings("list").contains("last refreshed 2 hours ago, at 2030-01-01 00:00"))
    let first = try waited()
    #expect(try a.at(7259).warnings("list").contains("last refreshed 2 hours ago"))
    #expect(try waited() == first)
    #expect(try a.at(7260).numbers("list") == [2, 1])
    #expect(try waited() != first)
    #expect(try a.at(7260).json("status")["stale"] == true)
    try a.sh("touch ../go")
    try a.settle()
  }

  @Test func anOfflineReadSaysHowOldTheBoardIs() throws {
    let a = try Sandbox().sharedBoard()
    try a.at(0).sh("transit sync")
    #expect(try a.at(600).warnings("list --offline") == "")
    #expect(try a.at(601).warnings("list --offline").contains("last refreshed 10 minutes ago"))
  }

  @Test func underCIAWriteIsPublishedOrFails() throws {
    let a = try Sandbox().sharedBoard().quiet.setting(["CI": "true"])
    try a.sh("transit done 1")
    #expect(try a.sh("git rev-parse refs/transit/tasks") == a.remoteBoard)
    try a.sh("mv ../remote.git ../away")
    #expect(try a.json("done 2")["hint"].string?.hasPrefix("The change is saved in this clone") == true)
    #expect(try a.task(2).status == .done)
  }

  @Test(arguments: ["CI=true transit done 1", "transit done 1 --wait", "transit commit --wait"])
  func aRepeatedWriteIsPublishedOrFails(script: String) throws {
    let a = try Sandbox().sharedBoard().quiet
    try a.sh("transit done 1 && mv ../remote.git ../away")
    #expect(try !a.attempt(script).succeeded)
    #expect(try a.attempt("CI=true transit list").succeeded)
    try a.sh("mv ../away ../remote.git && " + script)
    #expect(try a.sh("git rev-parse refs/transit/tasks") == a.remoteBoard)
  }

  @Test(arguments: [("false", "--wait"), ("true", "--wait --offline")])
  func aWriteThatCannotWaitSaysSo(syncs: String, flags: String) throws {
    let a = try Sandbox().sharedBoard().quiet
    try a.sh("git config transit.sync " + syncs)
    #expect(try a.warnings("done 1 " + flags).contains("not published"))
  }

  @Test(arguments: [false, true]) func aWriteIsPublishedThoughItsWorktreeIsRemoved(isBare: Bool) throws {
    let sandbox = try Sandbox()
    var a = try sandbox.sharedBoard()
    if isBare {
      try sandbox.folder("").sh("git clone -q --bare remote.git bare.git")
      a = try sandbox.folder("bare.git")
    }
    try a.worktree("agent").quiet.sh("transit list")
    try gate(a)
    try a.sh("transit -C ../agent done 1 && git worktree remove ../agent && touch ../go")
    try a.settle()
    // A process that loses its worktree hands over to another.
    try a.sh(
      "for n in $(seq 100); do test $(git rev-parse refs/transit/tasks) = $(git rev-parse refs/transit/tasks-seen) && break; sleep 0.1; done"
    )
    try a.settle()
    #expect(try sandbox.clone("b").task(1).status == .done)
  }

  @Test func theNextCommandPublishesWhatAFailureLeft() throws {
    let a = try Sandbox().sharedBoard()
    try a.sh("mv ../remote.git ../away && transit done 1")
    try a.settle()
    try a.sh("mv ../away ../remote.git && transit list")
    try a.settle()
    #expect(try a.sh("git rev-parse refs/transit/tasks") == a.remoteBoard)
  }

  @Test(arguments: [("5", 5), ("600", 600), ("0", 1)])
  func anOpenBoardFetchesAsOftenAsTheSettingSays(setting: String, seconds: Int) throws {
    let a = try Sandbox().sharedBoard()
    try a.sh("git config transit.refresh " + setting)
    #expect(try a.store.refreshInterval == .seconds(seconds))
  }

  @Test func aTaskAddedOfflineIsNumberedInTheBackground() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard()
    try a.sh("transit add three --offline && transit list")
    try a.settle()
    #expect(try sandbox.clone("b").task(3).name == "three")
  }

  @Test(arguments: ["kill", "fail", "interrupt"]) func aSyncOfTheBoardCanAlwaysBeRunAgain(fault: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard()
    let b = try sandbox.clone("b")
    for step in 1... {
      try b.store.edit(.task(1), TaskEdit { $0.metadata["theirs\(step)"] = "x" })
      try b.store.sync()
      try a.store.edit(.task(1), TaskEdit { $0.metadata["ours\(step)"] = "x" })
      let result = try a.attempt("HARNESS_FAULT='\(fault) \(step)' transit sync")
      try a.store.sync()
      try a.settle()
      #expect(try a.task(1).metadata.count == step * 2)
      #expect(try a.store.status().uncommitted == [])
      try a.expectSound("step \(step)")
      guard result.errorText.contains("fault at") else { return #expect(step > 10) }
    }
  }
}
