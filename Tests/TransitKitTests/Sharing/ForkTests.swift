import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct ForkTests {
  private let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  /// A clone of a fork, with the original as a remote that it has not fetched.
  private func fork(options: String = "") throws -> Clone {
    try sandbox.folder("").sh("git clone -q --bare \(options) remote.git fork.git && git clone -q fork.git b")
    let b = try sandbox.folder("b").quiet
    try b.sh("git remote add upstream \(sandbox.remote.path)")
    return b
  }

  private var forksBoard: String {
    get throws { try sandbox.folder("fork.git").sh("git rev-parse -q --verify transit-tasks || true") }
  }

  @Test(arguments: ["", "--single-branch"], ["true", "git fetch -q upstream"])
  func aNewBoardGoesWherePushesGo(options: String, preparation: String) throws {
    let a = try sandbox.published().quiet
    try a.sh("transit add one && transit sync")
    let b = try fork(options: options)
    try b.sh(preparation)
    #expect(try b.json("share")["remote"] == "origin")
    try b.sh("transit done 1 --wait && transit sync")
    #expect(try a.remoteBoard == "")
    #expect(try forksBoard == b.sh("git rev-parse refs/transit/tasks"))
  }

  @Test(arguments: ["transit.remote", "remote.pushDefault", "branch.main.pushRemote"])
  func aSettingSendsANewBoardElsewhere(key: String) throws {
    let a = try sandbox.published().quiet
    let b = try fork()
    try b.sh("git config \(key) upstream")
    #expect(try b.json("share")["remote"] == "upstream")
    #expect(try a.remoteBoard != "")
    #expect(try forksBoard == "")
  }

  @Test func whoeverMayNotPushSharesNothing() throws {
    _ = try sandbox.published()
    let b = try fork()
    try sandbox.folder("fork.git").script("hooks/pre-receive", "exit 1")
    #expect(try b.json("share")["hint"].string?.contains("Someone who may push there") == true)
    #expect(try b.store.mode == .branch)
    #expect(try forksBoard == "")
  }

  @Test func anOriginalWithoutTransitGetsNothing() throws {
    let a = try sandbox.published().quiet
    try a.sh("git init -q --bare ../original.git && git push -q ../original.git main~2:refs/heads/main")
    try a.sh("git remote add upstream ../original.git && transit add one")
    #expect(try a.json("share")["remote"] == "origin")
    #expect(try a.sh("git ls-remote --heads upstream").lines.count == 1)
  }

  @Test(arguments: [false, true]) func aCopiedCounterIsNotUsed(isShared: Bool) throws {
    let a = try (isShared ? sandbox.sharedBoard() : sandbox.published()).quiet
    try a.sh("transit add before && transit sync")
    let b = try fork()
    let last = try #require(a.store.addTask("theirs").number)
    #expect(try b.store.addTask("ours").number == last + 1)
  }

  @Test func aCopiedCounterIsNotUsedWhileTheOriginalIsAway() throws {
    _ = try sandbox.sharedBoard()
    let b = try fork()
    try b.sh("mv ../remote.git ../away.git")
    #expect(try b.store.addTask("ours").number == nil)
  }

  @Test func aCopiedBoardIsNotUsed() throws {
    let a = try sandbox.sharedBoard().quiet
    let b = try fork()
    let copied = try forksBoard
    try b.sh("transit done 1 --wait")
    try a.store.sync()
    #expect(try a.task(1).status == .done)
    #expect(try forksBoard == copied)
  }

  @Test func whatOnlyTheForkHadGoesToTheOriginalOnlyIfAsked() throws {
    let a = try sandbox.sharedBoard().quiet
    let b = try fork()
    try b.sh("git config transit.remote origin && transit done 1 --wait && git config --unset transit.remote")
    #expect(try b.json("sync")["hint"].string?.contains("that this clone used before") == true)
    try b.sh("transit sync --restore && transit done 2 --wait")
    try a.store.sync()
    #expect(try a.tasks.map(\.status) == [.done, .done])
  }

  @Test func aBoardDeletedFromTheOriginalIsPutBackThere() throws {
    let a = try sandbox.sharedBoard().quiet
    let b = try fork()
    let whole = try a.remoteBoard
    try b.sh("transit sync && git push -q upstream :transit-tasks && git fetch -q --prune upstream")
    try b.sh("transit sync --restore")
    #expect(try a.remoteBoard == whole)
  }
}
