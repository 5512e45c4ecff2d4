import TransitKit
import TransitSystem

/// Reads and writes in turn, as in real use: each `show` and `list` follows a commit.
extension Fixture {
  private var rounds: Int { count > 1000 ? 7 : 41 }

  func everydayBesideCode() throws {
    try sh("transit show 6")
    let commit = Contestant { try time("git commit -qm x -- code.txt", after: "echo x\($0) > code.txt") }
    let showAfterCommit = Contestant { _ in try time("transit show 6") }
    let add = Contestant { try time("transit add task\($0)") }
    let (move, show, theirMove, theirShow) = (moving, showing, movingInTaskwarrior, showingInTaskwarrior)
    try race(rounds: rounds, commit, showAfterCommit, move, show, add, theirMove, theirShow)
    report("`show` after `move`", show.median, atMost: 0.8, times: "Taskwarrior", theirShow.median)
    report("`show` after `git commit`", showAfterCommit.median, atMost: 0.8, times: "Taskwarrior", theirShow.median)
    report("`move`", move.median, atMost: 1, times: "`git commit`", commit.median)
    report("`add`", add.median, atMost: 1, times: "`git commit`", commit.median)
  }

  /// Moves the store to a shared board, with a remote that every write is published to in the background.
  func share() throws {
    try publish()
    try sh("transit share && git push -q && transit list && sync && sleep 1 && git -C \(boardFolder) status")
  }

  func everydayOnSharedBoard(beside small: Fixture) throws {
    let (move, show, top, theirMove) = (moving, showing, listingTop, movingInTaskwarrior)
    let (smallMove, smallShow, smallTop) = (small.moving, small.showing, small.listingTop)
    guard count > 1000 else {
      try race(rounds: rounds, move, show, top, theirMove)
      return report("`move`, shared", move.median, atMost: 1, times: "Taskwarrior", theirMove.median)
    }
    let list = Contestant { _ in try time("transit list") }
    let status = Contestant { _ in try time("git -C \(boardFolder) status") }
    try race(rounds: 21, move, show, top, list, smallMove, smallShow, smallTop, theirMove, status)
    report("`move`, shared", move.median, atMost: 1, times: "Taskwarrior", theirMove.median)
    report("`move`, shared", move.median, atMost: 2, times: "at 100 tasks", smallMove.median)
    report("`show`, shared", show.median, atMost: 2, times: "at 100 tasks", smallShow.median)
    report("`list -n 20`, shared", top.median, atMost: 2, times: "at 100 tasks", smallTop.median)
    report("`list`, shared", list.median, atMost: 0.25, times: "`git status`", status.median)
  }

  /// Asks a running `mcp` and `serve` for the first 50 active bugs, each time after another process's write.
  func runningPrograms() throws {
    let agent = try RunningAgentServer(in: self)
    defer { agent.stop() }
    let web = try RunningWebServer(in: self)
    defer { web.stop() }
    let query = "type:bug"
    let list = Contestant { _ in try time("transit list " + query) }
    let overMCP = Contestant { _ in try agent.time(query: query) }
    let overHTTP = Contestant { _ in try web.time(query: query) }
    try race(rounds: 11, moving, overMCP, overHTTP, list)
    report("A query in a running `mcp`", overMCP.median, atMost: 0.1, times: "`list`", list.median)
    report("A query in a running `serve`", overHTTP.median, atMost: 0.1, times: "`list`", list.median)
  }

  /// Times the first `show` in fresh clones, and later ones.
  func firstShow() throws {
    let first = Contestant { round in
      try sh("rm -rf ../fresh && git clone -q . ../fresh && sync")
      return try time("transit -C ../fresh show \(round + 1)")
    }
    let later = Contestant { try time("transit -C ../fresh show \($0 + 1)") }
    try race(rounds: 5, first, later)
    report("First `show` in a clone", first.median, atMost: 5, times: "later ones", later.median)
  }

  private var boardFolder: String { ".git/transit/shared/files" }

  /// It waits, untimed, for the publishing that it started, so that this slows nobody else.
  private var moving: Contestant {
    Contestant { round in
      let elapsed = try time("transit move 6 \(round % 2 == 0 ? "spec" : "idea")")
      try sh("lock=.git/transit/refresh/lock; test ! -e $lock || flock $lock true")
      return elapsed
    }
  }

  private var showing: Contestant { Contestant { _ in try time("transit show 6") } }
  private var listingTop: Contestant { Contestant { _ in try time("transit list -n 20") } }
  private var movingInTaskwarrior: Contestant { Contestant { try time("task 2 modify +tag\($0)") } }
  private var showingInTaskwarrior: Contestant { Contestant { _ in try time("task 2 info") } }
}
