import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct HistoryTests {
  let sandbox: Sandbox
  let a: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.published()
    try a.sh("transit add one -d 'first\nsecond' && transit add two && transit sync")
  }

  @Test func aWholePullRequest() throws {
    try a.sh(
      "git switch -qc feature && transit edit 1 --status ready-for-review -d 'first\nchanged' && transit comment 2 note && transit add three"
    )
    try a.sh("echo fix > code.txt && git commit -qam 'Mend it' -m 'Fixes T-1, T-3' && git push -qu origin feature")
    let diff = try a.json("diff")
    #expect(diff.array?.map { $0["change"] } == ["changed", "changed", "added"])
    #expect(
      diff.array?[0]["fields"] == [
        "status": ["from": "idea", "to": "ready-for-review"],
        "description": ["from": "first\nsecond", "to": "first\nchanged"],
      ])
    #expect(try a.sh("transit diff --format markdown").contains("     first\n    -second\n    +changed\n"))
    try a.sh("transit check --base origin/main")

    let forge = try sandbox.clone("forge")
    try forge.sh(
      "transit edit 1 --priority low && git config --remove-section merge.transit-2 && git merge -q --squash origin/feature && git commit -q --no-edit && git push -q"
    )
    try a.sh("git switch -q main && transit sync")
    #expect(try a.json("diff main...feature") == diff)
    #expect(
      try a.json("diff feature..main").array?.map { $0["fields"] } == [["priority": ["from": .null, "to": "low"]]])
    #expect(try a.json("list --branches") == a.json("list"))
    try a.sh("transit move 3 in-progress")
    #expect(try a.json("done --merged").array?.map { $0["displayId"] } == [1])
    #expect(try a.json("done --merged") == [])
    #expect(try a.sh("transit show 1").contains("Squashed commit"))
    #expect(try !a.sh("transit show 2").contains("chore(tasks)"))
  }

  @Test func theGateRefusesDeletionsChangedIDsAndTakenNumbers() throws {
    let first = try a.file(of: .task(1))
    let second = try a.file(of: .task(2))
    try a.sh("git branch feature && transit add three && git switch -q feature && transit add four")
    let fourth = try a.file(of: .task(4))
    try a.replace(/"id": ".{8}/, with: #""id": "00000000"#, in: second)
    try a.replace(": 4,", with: ": 3,", in: fourth)
    try a.sh("git rm -q \(first) && git commit -qam bad")
    try a.sh("transit check")
    let result = try a.attempt("transit check --base main --format github")
    #expect(result.status == 1)
    for expected in [
      "\(first),line=1::T-1 was deleted", "\(second),line=38::the id changed",
      "\(fourth),line=2::T-3 is \"three\" on main",
    ] {
      #expect(result.text.contains(expected), "\(result.text)")
    }
    #expect(
      try a.attempt("transit check --base origin/main").text.contains(
        "\(fourth):2: error: the counter gave this task T-4, not T-3"))
  }

  @Test func logAndShowAreWorkedOutFromTheFiles() throws {
    try a.replace("idea", with: "spec", in: a.file(of: .task(1)))
    try a.sh("git commit -qam 'no hint here' && transit abandon 1 && transit show 1")
    try a.sh("git commit -q --allow-empty -m 'About T-1' && git commit -q --allow-empty -m 'About T-10'")
    let log = try #require(a.json("log 1").array)
    #expect(log.compactMap { $0["changes"].array?.first?["fields"]["status"]["to"] } == ["abandoned", "spec", "idea"])
    #expect(log.filter { $0["changes"] == [] }.map { $0["subject"] } == ["About T-1"])
    let shown = try a.sh("transit show 1")
    #expect(shown.contains("Abandoned from:  spec"))
    #expect(shown.contains("About T-1"))
    #expect(!shown.contains("T-10"))
    #expect(try !a.sh("git reset -q --hard HEAD~2 && transit show 1").contains("About"))
    #expect(try sandbox.clone("b", options: "--depth 1").sh("transit log 2>&1").contains("history is cut short"))
  }

  @Test func thePastCanBeLookedAt() throws {
    try a.at(0).sh("transit move 1 spec")
    try a.at(86400).sh("transit done 1")
    #expect(
      try ["HEAD~2", "2030-01-01", "2030-01-02"].map { try a.json("show 1 --at " + $0)["status"] } == [
        "idea", "spec", "done",
      ])
    #expect(try a.json("list --at 2001-01-01") == [])
    #expect(try a.json("list --at nowhere")["error"] == "INVALID_INPUT")
  }

  @Test func otherBranchesAndWorktreesAreOverlaid() throws {
    let agent = try a.worktree("agent")
    try agent.sh(
      "transit move 1 ready-for-review && transit comment 1 handoff && transit add three && transit edit 2 --label draft --no-commit"
    )
    try sandbox.clone("b").sh("git switch -qc far && transit add four && git push -q origin far")
    try a.sh("git fetch -q && transit edit 1 --priority high")
    func overlay() throws -> [String]? {
      try a.json("list --branches --sort number").array?.map {
        "\($0["status"].compactText) \($0["branch"].compactText)"
      }
    }
    #expect(
      try overlay() == [
        "\"ready-for-review\" \"agent\"", "\"idea\" \"agent\"", "\"idea\" \"agent\"", "\"idea\" \"origin/far\"",
      ])
    let shown = try a.json("show 1 --branches")
    #expect(shown["priority"] == "high")
    #expect(shown["comments"].array?.count == 1)
    #expect(try a.json("show 3")["hint"].string?.contains("but on agent") == true)
    try agent.sh("transit commit")
    try a.sh(
      "git merge -q --squash agent && git commit -qm squashed && transit done 1 && transit edit 2 --unlabel draft --name later"
    )
    #expect(try overlay() == ["\"idea\" null", "\"idea\" null", "\"idea\" \"origin/far\""])
  }

  @Test func theReportMeasuresTimeInEachStatus() throws {
    try a.at(0).sh("transit add timed")
    try a.at(3600).sh("transit move 3 in-progress")
    try a.at(3600 + 86400).sh("transit done 3 && transit abandon 1")
    let report = try a.at(8 * 86400).json("report --since 2w")
    #expect(
      report["tasks"].array?.first { $0["name"] == "timed" }?["secondsInStatus"] == [
        "idea": 3600, "in-progress": 86400,
      ])
    #expect(
      report["weeks"] == [
        ["start": "2029-12-24", "done": 0], ["start": "2029-12-31", "done": 1], ["start": "2030-01-07", "done": 0],
      ])
  }
}
