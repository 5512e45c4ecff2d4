import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Writes that are made where git is read-only.
@Suite(.enabled(if: Confinement.available != nil)) struct OutboxTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
    try sandbox.allowConfinement()
  }

  @Test(arguments: KindOfStore.allCases) func writesWaitAndAreTakenInWithTheirAuthorsAndTimes(kind: KindOfStore) throws
  {
    let a = try sandbox.readyWork(2, in: kind)
    let agent = a.at(60).setting(["GIT_AUTHOR_NAME": "Agent", "TRANSIT_ACTOR": "agent"])
    #expect(try agent.confined("touch .git/x").succeeded == false)
    let writes = [
      "add Found --item One", "edit 1 --priority high --item Step", "comment 1 Looked", "tick 1 1", "move 2 spec",
    ]
    for write in writes {
      let result = try agent.confined("transit " + write)
      #expect(result.succeeded && result.errorText.trimmed.lines.count == 1, "\(write): \(result.errorText)")
    }
    #expect(try a.sh("git status --porcelain -uall").lines.allSatisfy { $0.hasPrefix("?? .transit/outbox/") })
    let inside = try JSON(parsing: agent.confinedOutput("transit show 1 --json").bytes)
    #expect(
      inside["priority"] == "high" && inside["comments"].array?.count == 1
        && inside["checklist"].array?.first?["done"] == true)
    let found = try JSON(parsing: agent.confinedOutput("transit search Found --json").bytes).array ?? []
    #expect(found.map { $0["displayId"] } == [.null])
    #expect(try agent.confinedOutput("transit diff").contains("Looked"))

    try a.at(120).sh("transit list")
    #expect(try a.task(3).name == "Found" && a.task(2).status == .spec && a.task(1).checklist.map(\.isDone) == [true])
    let comment = try #require(a.json("show 1")["comments"].array?.first)
    #expect(comment["author"] == "agent" && comment["creationDate"].string?.hasPrefix("2030-01-01T00:01:00") == true)
    let commits = try a.sh("git log -5 --format='%an %at' \(kind == .shared ? "refs/transit/tasks" : "HEAD")").lines
    #expect(Set(commits) == ["Agent 1893456060"])
    try a.expectSound()
    #expect(!Files.exists(a.path + "/.transit/outbox"))
  }

  @Test(arguments: KindOfStore.allCases) func theyMergeWithWhatHappenedMeanwhile(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(1, in: kind)
    try a.at(10).confinedOutput("transit edit 1 --priority high --name Inside --label one")
    try a.sh("mv .transit/outbox ../kept")
    try a.at(20).sh("transit edit 1 --name Outside --label two && mkdir -p .transit && mv ../kept .transit/outbox")
    let task = try a.at(30).json("show 1")
    #expect(task["name"] == "Outside" && task["priority"] == "high" && task["labels"] == ["one", "two"])
    #expect(task["superseded"]["name"] == ["Inside"])
  }

  @Test(arguments: [true, false]) func committedOnesReachTheBoardOnce(byMerge: Bool) throws {
    let a = try sandbox.readyWork(1, in: .shared)
    let b = try sandbox.clone("b").quiet
    try b.sh("transit list && git switch -qc work")
    try b.confinedOutput("transit add Found; transit comment 1 Looked; transit edit 1 --priority high")
    try b.sh("git add -A && git commit -qm Work && git push -qu origin work")
    try a.sh("git fetch -q && git switch -q work && transit sync && git switch -q main")
    #expect(try a.tasks.count == 2, "Looking at a pull request takes nothing")
    if !byMerge { try a.sh("transit sync --from work && transit edit 1 --priority low") }
    try a.sh("git merge -q --squash work && git commit -qm Squashed && git push -q && transit sync")
    if byMerge { try a.sh("transit edit 1 --priority low") }
    try a.sh("transit sync --from work && transit sync")
    let c = try sandbox.clone("c").quiet
    try c.sh("transit sync")
    for clone in [a, c] {
      #expect(
        try clone.tasks.map(\.name).suffix(2) == [clone.task(2).name, "Found"] && clone.notes(on: 1) == ["Looked"])
      #expect(try clone.task(1).priority == .low)
    }
  }

  @Test(arguments: KindOfStore.allCases) func noClaimIsWonThere(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(1, in: kind)
    for command in ["claim 1", "next --claim", "start 1", "claim 1 --offline"] {
      let result = try a.confined("transit " + command)
      #expect(
        result.status == 1 && result.errorText.contains("outside") && result.errorText.contains("--as NAME"),
        "\(command)")
    }
    #expect(try a.sh("git status --porcelain") == "" && sandbox.remoteClaims().isEmpty)
  }

  @Test(arguments: KindOfStore.allCases) func aHandoverTakesEffectWhenItIsTakenIn(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(1, in: kind)
    try a.sh("transit claim 1 --as ann")
    try a.confinedOutput("transit move 1 ready-for-review -m Finished --as ann")
    #expect(try sandbox.remoteClaims().first?["status"] == "in-progress")
    try a.sh("transit list")
    #expect(try sandbox.remoteClaims().first?["status"] == "ready-for-review" && a.notes(on: 1) == ["Finished"])
  }

  @Test(
    arguments: KindOfStore.allCases, ["move 1 ready-for-review -m Mine", "release 1 --failed -m Mine", "ask 1 Mine"])
  func aHandoverIsFenced(kind: KindOfStore, change: String) throws {
    let a = try sandbox.readyWork(1, in: kind)
    let b = try sandbox.clone("b").quiet
    try a.atMinute(0).sh("transit claim 1 --lease 1m --as ann")
    try b.atMinute(2).sh("transit claim 1 --as bob")
    try a.atMinute(3).confinedOutput("transit \(change) --as ann")
    #expect(try a.atMinute(4).attempt("transit list").errorText.contains("had lost its claim"))
    let claim = try b.atMinute(5).claim(on: 1)
    #expect(claim["holder"] == "bob" && claim["state"] == "working")
    #expect(try a.task(1).status == .inProgress && a.task(1).openQuestion == nil && a.notes(on: 1).contains("Mine"))
  }

  @Test func aBoardThatWasOnlyFetchedIsReadAndWritten() throws {
    _ = try sandbox.readyWork(2, in: .shared)
    let b = try sandbox.clone("b").quiet
    try b.confinedOutput("transit comment 1 Looked")
    #expect(try b.confinedOutput("transit show 1").contains("Looked"))
    #expect(try b.confinedOutput("transit list --json | jq length") == "2")
    try b.sh("transit list")
    #expect(try b.notes(on: 1) == ["Looked"])
    try b.expectSound()
  }

  @Test(arguments: KindOfStore.allCases) func aDamagedEntryStaysAndHoldsNothingUp(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(1, in: kind)
    try a.confinedOutput("transit comment 1 First; transit comment 1 Second")
    try a.sh("echo '{' > $(ls .transit/outbox/* | head -1)")
    #expect(try a.attempt("transit list").errorText.contains("Mend the file"))
    #expect(try a.notes(on: 1) == ["Second"] && a.sh("ls .transit/outbox | wc -l") == "1")
  }

  @Test func writersInOneSandboxLoseNothing() throws {
    let a = try sandbox.readyWork(1, in: .shared)
    try a.confinedOutput("for n in 1 2 3 4 5 6; do transit edit 1 --label l$n & done; wait")
    #expect(try a.json("show 1")["labels"].array?.count == 6)
  }
}

/// A remote that takes only the agent's own branch.
@Suite struct BranchDeliveryTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: KindOfStore.allCases) func theChangesRideInThePullRequest(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let b = try sandbox.clone("b").quiet
    try b.sh("git switch -qc agent && git push -qu origin agent")
    try sandbox.remote.script("hooks/update", "[ $1 = refs/heads/agent ]")
    try b.sh("transit add Found; transit comment 1 Looked; transit edit 2 --priority high")
    let before = try b.head
    let sync = try b.attempt("transit sync")
    #expect(sync.succeeded, "\(sync.errorText)")
    if kind == .shared {
      #expect(try sync.errorText.contains("on agent") && b.sh("git rev-list --count \(before)..") == "1")
      #expect(try b.sh("git diff --name-only \(before)").lines.allSatisfy { $0.hasPrefix(".transit/") })
      let head = try b.head
      try b.sh("transit sync")
      #expect(try b.head == head)
    }
    try b.sh("git push -q")
    try a.sh("git fetch -q")
    for clone in [a, b] {
      let diff = try clone.sh("transit diff origin/main...origin/agent")
      #expect(diff.contains("Found") && diff.contains("Looked") && diff.contains("high"), "\(diff)")
    }
    try sandbox.remote.sh("rm hooks/update")
    try a.sh("git merge -q origin/agent && git push -q && transit sync")
    try b.sh("git switch -q main && git pull -q && transit sync")
    try a.sh("transit sync")
    for clone in [a, b] {
      #expect(
        try clone.tasks.map(\.number) == [1, 2, 3] && clone.notes(on: 1) == ["Looked"]
          && clone.task(2).priority == .high)
      try clone.expectSound()
    }
  }

  @Test func theDefaultBranchGetsNoSuchCommit() throws {
    let a = try sandbox.readyWork(1, in: .shared)
    let head = try a.head
    try a.sh("transit comment 1 Looked")
    #expect(try sandbox.withRemote(that: .refusesPushes) { try a.json("sync")["error"] } == "SYNC_FAILED")
    #expect(try a.head == head)
  }
}
