import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// `transit run`, with shell scripts for agents.
@Suite struct RunTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func run(_ script: String, in clone: Clone, options: String = "") throws -> JSON {
    try JSON(parsing: clone.sh("transit --json run \(options) -- sh -ec " + script.singleQuoted).bytes)
  }

  /// Starts a run whose commands hang, and returns once so many have started.
  private func hanging(in clone: Clone, jobs: Int, options: String = "") throws -> RunningProcess {
    let script = "echo draft > draft.txt; echo $$ >> ~/started; sleep 600 & echo $! >> ~/children; wait"
    let run = try clone.process("exec transit --json run -j \(jobs) \(options) -- sh -c " + script.singleQuoted).start()
    try #require(
      Waiting.until(patience: .seconds(120)) {
        try sandbox.folder("").read("children").trimmed.split(separator: "\n").count == jobs
      })
    return run
  }

  private func expectCommandsToEnd() throws {
    let home = try sandbox.folder("")
    let script = "ps -o stat= -p $(cat started children | paste -sd,) | grep -v Z"
    #expect(try Waiting.until(patience: .seconds(60)) { try !home.attempt(script).succeeded })
  }

  @Test(arguments: KindOfStore.allCases) func eachTaskGetsAWorktreeABranchAndItsContext(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(3, in: kind)
    let name = "$(touch ~/injected); `touch ~/injected` --help"
    try a.sh("transit edit 2 --name \(name.singleQuoted) && transit edit 3 --label later")
    let script = """
      cat > $TRANSIT_TASK.json; echo "as $TRANSIT_ACTOR"; git add . && git commit -qm "Fixes $TRANSIT_TASK"
      transit comment $TRANSIT_TASK "From $(git branch --show-current)"
      """
    let summary = try run(script, in: a, options: "-label:later --jobs 2")
    #expect(summary["handedOver"].numbers == [1, 2] && summary["failed"] == [] && summary["waiting"] == [])
    let second = try #require(summary["handedOver"].array?.last)
    let branch = try #require(second["branch"].string)
    let input = try JSON(parsing: a.sh("git show \(branch):T-2.json").bytes)
    #expect(input["name"].string == name && input["context"] != .null && input["guide"].string?.contains("T-2") == true)
    #expect(try a.sh("cat \(second["log"].string ?? "")").contains("as \(input["assignee"].string ?? "")"))
    #expect(try a.sh("git worktree list").lines.count == 1 && !Files.exists(sandbox.root + "/injected"))
    let b = try sandbox.clone("b").quiet
    #expect(try b.task(2).status == .readyForReview && b.notes(on: 2) == ["From " + branch] && b.claimNext() == 3)
    #expect(try sandbox.remote.sh("git log --all --format=%s").contains("Fixes") == false)
    try a.sh("git merge -q --no-edit \(branch)")
    try a.expectSound()
  }

  @Test func aScriptThatCannotStartLeavesNoWorktree() throws {
    let a = try sandbox.readyWork(1, in: .shared)
    try a.sh("echo true > ../agent && chmod +x ../agent")
    let failed = try a.json("run -- ../agent")["failed"].array?.first
    #expect(failed?["reason"].string?.contains("#!/bin/sh") == true && failed?["worktree"] == .null)
    try a.sh("transit done 1")
    #expect(try a.json("next --claim -s done") == .null)
  }

  @Test(arguments: KindOfStore.allCases) func failuresQuestionsAndOwnMovesAreToldApart(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(6, in: kind)
    try a.sh("transit config attempts 2 && transit edit 6 --blocked-by 4")
    let script = """
      case $TRANSIT_TASK in
        T-1) exit 7 ;; T-2) transit ask T-2 'Which port?' ;; T-3) transit release T-3 ;; T-4) transit done T-4; exit 1 ;;
        T-5) if [ -f draft ]; then grep -q 'status 3'; else echo work > draft; exit 3; fi ;;
      esac
      """
    let summary = try run(script, in: a, options: "--jobs 2")
    #expect(summary["handedOver"].numbers == [4, 5, 6] && summary["failed"].numbers == [1], "\(summary.compactText)")
    #expect(summary["waiting"].numbers == [1, 2] && summary["released"].numbers == [3])
    #expect(try a.task(4).status == .done && a.task(1).failedAttempts == 2 && a.task(3).failedAttempts == 0)
    #expect(try a.read("../a.runs/T-5/draft") == "work\n" && a.sh("ls ../a.runs") == "T-5")
    #expect(try a.json("claims").array?.contains { $0["state"] == "working" } == false)
  }

  @Test(arguments: ["git reset -q --hard origin/main", "git switch -qc other origin/main", "git reset -q --hard HEAD~"])
  func aCommandThatDropsCommitsLosesNeitherItsClaimNorItsNotes(script: String) throws {
    let a = try sandbox.readyWork(1, in: .branch)
    let summary = try run("transit comment T-1 Kept; \(script); git commit -qm Work --allow-empty", in: a)
    #expect(summary["handedOver"].array?.map { $0["attempts"] } == [1])
    #expect(
      try a.task(1).status == .readyForReview && a.notes(on: 1) == ["Kept"] && a.claim(on: 1)["state"] == "handed-over")
    #expect(
      try a.sh("git log --format=%s \(summary["handedOver"].array?.first?["branch"].string ?? "")").contains("Work"))
  }

  @Test(arguments: KindOfStore.allCases) func aTaskThatIsLetGoOrBlockedIsNoHandover(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(3, in: kind)
    try a.sh("transit add Later && transit config attempts 2")
    let script = """
      case $TRANSIT_TASK in
        T-1) transit release T-1 --failed -m No; sleep 2 ;; T-2) transit move T-2 planning; exit 1 ;; T-3) transit edit T-3 --blocked-by 4 ;;
      esac
      """
    let summary = try run(script, in: a, options: "--jobs 4")
    #expect(
      summary["handedOver"] == [] && summary["failed"].array?.map { $0["attempts"] } == [2]
        && summary["released"].numbers == [2, 3])
    #expect(try a.task(2).assignee == nil && a.task(3).status == .readyForImplementation)
  }

  @Test func aTimeoutIsAFailureAndStopsAllThatTheCommandStarted() throws {
    let a = try sandbox.readyWork(1, in: .shared)
    let summary = try JSON(parsing: hanging(in: a, jobs: 1, options: "--timeout 2s --limit 1").finish().output)
    #expect(try summary["failed"].numbers == [1] && a.task(1).failedAttempts == 1)
    try expectCommandsToEnd()
  }

  @Test(arguments: KindOfStore.allCases, ["INT", "TERM", "KILL"])
  func aSignalStopsTheCommandsAndFreesTheirClaims(kind: KindOfStore, signal: String) throws {
    let a = try sandbox.readyWork(3, in: kind)
    let run = try hanging(in: a, jobs: 2)
    try a.sh("kill -\(signal) -\(run.id)")
    #expect(try run.finish().status == ["INT": 130, "TERM": 143, "KILL": 137][signal])
    if signal == "KILL" { try a.waitForAttempts() }
    try expectCommandsToEnd()
    #expect(try a.json("claims") == [] && a.json("list --ready").numbers == [1, 2, 3] && a.task(1).failedAttempts == 0)
    #expect(try a.sh("cat ../a.runs/*/draft.txt") == "draft\ndraft")
  }

  @Test(arguments: KindOfStore.allCases) func theNextRunGoesOnAfterOneThatWasKilledWithAllItsProcesses(
    kind: KindOfStore
  ) throws {
    let a = try sandbox.readyWork(1, in: kind)
    let killed = try hanging(in: a, jobs: 1)
    try a.sh("kill -STOP \(killed.id); kill -KILL $(pgrep -P \(killed.id)) \(killed.id) -$(cat ~/started)")
    try expectCommandsToEnd()
    #expect(try run("test -f draft.txt", in: a)["handedOver"].numbers == [1])
  }

  @Test func theLeaseIsRenewedAndALostClaimStopsTheCommand() throws {
    let a = try sandbox.readyWork(1, in: .shared)
    let b = try sandbox.clone("b").quiet
    let run = try hanging(in: a, jobs: 1, options: "--lease 15s")
    let first = try sandbox.remoteClaims().first?["expires"]
    #expect(try Waiting.until(patience: .seconds(60)) { try sandbox.remoteClaims().first?["expires"] != first })
    try b.sh("transit release 1 && transit claim 1 --as bob")
    #expect(try JSON(parsing: run.finish().output)["released"].numbers == [1])
    try expectCommandsToEnd()
    #expect(try b.claim(on: 1)["holder"] == "bob")
  }

  @Test func aGateMakesAHandoverAFailure() throws {
    let a = try sandbox.started(.shared)
    let statuses =
      #"{"name":"todo","category":"ready"},{"name":"doing","category":"working"},{"name":"review","category":"review","requires":["checklist"]},{"name":"done","category":"done"}"#
    try a.write("../flow.json", #"{"statuses":[\#(statuses)]}"#)
    try a.sh("transit workflow set ../flow.json && transit add One --item Test -s todo")
    let summary = try run("if grep -q 'cannot be review'; then transit tick $TRANSIT_TASK 1; fi", in: a)
    #expect(summary["handedOver"].array?.map { $0["attempts"] } == [2])
  }

  @Test func whatWouldFailForEveryTaskClaimsNone() throws {
    let a = try sandbox.readyWork(1, in: .shared)
    for arguments in [
      "-- no-such-program", "-- ./code.txt", "--jobs 0 -- true", "true", "--worktrees code.txt/x -- true",
    ] {
      #expect(try a.json("run " + arguments)["error"] == "INVALID_INPUT", "\(arguments)")
    }
    #expect(try sandbox.remoteClaims().isEmpty)
  }

  @Test func itWorksOnTheCodeOfAStoreInAnotherRepository() throws {
    let tasks = try sandbox.readyWork(1, in: .branch)
    let code = try sandbox.folder("code").quiet
    try code.sh("git init -q && git commit -qm code --allow-empty && git config transit.dir ../a")
    #expect(
      try run("git commit -qm Work --allow-empty; transit comment T-1 Looked", in: code)["handedOver"].numbers == [1])
    #expect(try tasks.notes(on: 1) == ["Looked"] && code.sh("git log --branches --format=%s").contains("Work"))
  }
}

extension Clone {
  /// Waits for the processes that outlive a run which was killed.
  func waitForAttempts() throws {
    try #require(
      Waiting.until(patience: .seconds(180)) { try Folder.entries(at: path + "/.git/transit/runs/live").isEmpty })
  }
}
