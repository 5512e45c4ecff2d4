import TransitKit
import TransitSystem

/// Reads and writes in turn, as in real use: each `show` and `list` follows a commit.
extension Fixture {
  private var rounds: Int { count > 1000 ? 7 : 41 }

  func everydayBesideCode() throws {
    try sh("transit show 6")
    let commit = Contestant { try time("git commit -qm x -- code.txt", after: "echo x\($0) > code.txt") }
    let showAfterCommit = Contestant { _ in try time("transit show 6") }
    let (move, flushed, show) = (moving(flushing: false), moving(flushing: true), showing)
    let (theirMove, theirShow) = (movingInTaskwarrior, showingInTaskwarrior)
    try race(rounds: rounds, commit, showAfterCommit, move, show, flushed, theirMove, theirShow)
    report("`show` after `move`", show.median, atMost: 0.7, times: "Taskwarrior", theirShow.median)
    report("`show` after `git commit`", showAfterCommit.median, atMost: 0.7, times: "Taskwarrior", theirShow.median)
    report("`move`", move.median, atMost: 1, times: "`git commit`", commit.median)
    figure("`move`, waiting for the disk (ms)", flushed.median)
  }

  /// Moves the store to a shared board, with a remote that every write is published to in the background.
  func share() throws {
    try publish()
    try sh("transit share && git push -q && transit list && sync && sleep 1 && git -C \(boardFolder) status")
  }

  func everydayOnSharedBoard() throws {
    let (move, flushed, theirMove) = (moving(flushing: false), moving(flushing: true), movingInTaskwarrior)
    let add = writing(flushing: false) { "add task\($0) --offline" }
    let theirAdd = Contestant { try time("task add task\($0)") }
    try race(rounds: rounds, move, theirMove, flushed, add, theirAdd)
    report("`move`, shared", move.median, atMost: 1, times: "Taskwarrior", theirMove.median)
    figure("`move`, shared, waiting for the disk (ms)", flushed.median)
    report("`add --offline`, shared", add.median, atMost: 1, times: "Taskwarrior", theirAdd.median)
    if count > 1000 { try listOnSharedBoard() }
  }

  func listOnSharedBoard() throws {
    let times = try race(rounds: 21, "transit list", "git -C \(boardFolder) status")
    report("`list`, shared", times[0], atMost: 0.8, times: "`git status`", times[1])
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
    try race(rounds: 11, moving(flushing: true), overMCP, overHTTP, list)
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

  private func moving(flushing: Bool) -> Contestant {
    writing(flushing: flushing) { "move \(flushing ? 11 : 6) \($0 % 2 == 0 ? "spec" : "idea")" }
  }

  /// It waits, untimed, for the publishing that it started, so that this slows nobody else. Neither peer waits for the disk.
  private func writing(flushing: Bool, _ arguments: @escaping (Int) -> String) -> Contestant {
    Contestant { round in
      let elapsed = try time("transit " + arguments(round), setting: flushing ? [:] : Self.withoutFlushing)
      try settle(".")
      return elapsed
    }
  }

  private var showing: Contestant { Contestant { _ in try time("transit show 6") } }
  private var movingInTaskwarrior: Contestant { Contestant { try time("task 2 modify +tag\($0)") } }
  private var showingInTaskwarrior: Contestant { Contestant { _ in try time("task 2 info") } }
}
