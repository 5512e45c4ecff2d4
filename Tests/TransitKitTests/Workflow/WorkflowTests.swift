import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// A team's own statuses, types and prefix.
@Suite struct WorkflowTests {
  @Test(arguments: KindOfStore.allCases) func everyCommandGoesByCategory(kind: KindOfStore) throws {
    let a = try Sandbox().team(kind)
    let added = try a.json("add one")
    #expect([added["status"], added["type"]] == ["backlog", "bug"])
    #expect(try a.json("next") == .null)
    try a.sh("transit move 1 TODO && transit sync")
    #expect(try a.json("next --claim --as bot")["status"] == "doing")
    #expect(try a.json("release 1")["status"] == "todo")
    #expect(try a.json("abandon 1").array?.first?["status"] == "wontfix")
    #expect(try a.json("list").array == [])
    #expect(try a.json("restore 1").array?.first?["status"] == "backlog")
    try a.sh("transit move 1 qa")
    #expect(try a.json("list category:review").numbers == [1])
    #expect(try a.json("prime")["counts"]["inReview"] == 1)
    #expect(try a.json("done 1 --force").array?.first?["status"] == "shipped")
    #expect(try a.json("report")["tasks"].numbers == [1])
    #expect(try a.json("move 1 in-progress")["error"] == "INVALID_STATUS")
    #expect(try a.json("add two -t feature")["error"] == "INVALID_TYPE")
    #expect(try a.json("list status:idea")["error"] == "INVALID_STATUS")
    try a.sh("transit check")
  }

  @Test func whatItPrintsCanBeSetAgain() throws {
    let a = try Sandbox().started(.branch, tasks: "one")
    let start = try a.head
    try a.sh("transit workflow --json | transit workflow set -")
    #expect(try a.head == start)
    try a.sh("transit workflow set - --map ready-for-implementation=todo --map feature=story", input: teamWorkflow)
    #expect(try a.sh("git rev-parse HEAD^") == start)
    #expect(try a.json("workflow") == JSON(parsing: teamWorkflow.bytes))
    try a.sh("transit undo")
    #expect(try a.json("show 1")["status"] == "ready-for-implementation")
  }

  @Test func aWordInUseNeedsASuccessor() throws {
    let a = try Sandbox().started(.branch, tasks: "one")
    let hint = try a.json("workflow set -", input: teamWorkflow)["hint"].string ?? ""
    #expect(hint.contains("--map ready-for-implementation=NEW --map feature=NEW"))
    #expect(try a.json("workflow")["prefix"] == "T")
  }

  @Test(arguments: KindOfStore.allCases) func aBranchWithTheOldWordFollowsTheMap(kind: KindOfStore) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.team(kind, tasks: ["one", "two"])
    let b = try sandbox.clone("b").quiet
    try b.sh("transit sync && transit move 1 qa --offline && transit add three -s qa --offline")
    try a.sh("transit move 2 qa")
    try a.changeWorkflow("\"qa\"", to: "\"testing\"", "--map qa=testing")
    try a.sh("transit sync")
    try b.sh("transit sync && transit check")
    #expect(try b.json("list status:testing --sort number").numbers == [1, 2, 3])
  }

  @Test(arguments: KindOfStore.allCases) func twoClonesEditsOfItMerge(kind: KindOfStore) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.team(kind)
    let b = try sandbox.clone("b").quiet
    try b.sh("transit sync")
    try a.changeWorkflow("\"story\"", to: "\"story\",\"epic\"")
    try a.changeWorkflow("\"limit\":2", to: "\"limit\":5")
    try b.changeWorkflow("\"story\"", to: "\"story\",\"spike\"", "--offline")
    try b.changeWorkflow("\"category\":\"working\"", to: "\"category\":\"working\",\"column\":\"Busy\"", "--offline")
    try a.sh("transit sync")
    try b.sh("transit sync && transit check")
    try a.sh("transit sync")
    let merged = try a.json("workflow")
    #expect(try merged == b.json("workflow"))
    #expect(Set(merged["types"].array ?? []) == ["bug", "story", "epic", "spike"])
    #expect(merged["statuses"].array?[2] == ["name": "doing", "category": "working", "column": "Busy", "limit": 5])
  }

  @Test func checkGivesTheLineOfEachMistakeAndSetMendsThem() throws {
    let a = try Sandbox().team(tasks: ["one"])
    try a.write(
      ".transit/workflow.json",
      teamWorkflow.replacing("\"ready\"", with: "\"redy\"").replacing("\"severity\"]", with: "\"colour\"]"))
    #expect(try a.json("check")["problems"].array?.map { $0["line"] } == [4, 8])
    #expect(try a.json("list")["error"] == "DAMAGED_FILE")
    #expect(try a.json("add two")["error"] == "DAMAGED_FILE")
    try a.sh("transit workflow set - && transit check", input: teamWorkflow)
    #expect(try a.json("show 1")["status"] == "todo")
  }

  @Test func theEditorsTextIsKeptIfItHasAMistake() throws {
    let a = try Sandbox().team()
    try a.setting(["GIT_EDITOR": "sed -i s/WEB/APP/"]).sh("transit workflow edit")
    #expect(try a.json("workflow")["prefix"] == "APP")
    let hint = try a.setting(["GIT_EDITOR": "sed -i s/working/wrking/"]).json("workflow edit")["hint"].string ?? ""
    #expect(hint.contains("did you mean \"working\"") && hint.contains("What you wrote is kept in"))
  }

  @Test(arguments: ["simple", "scrum"]) func initStartsWithAReadyMadeOne(name: String) throws {
    let a = try Sandbox().folder("a")
    try a.sh(
      "transit init --workflow \(name) && transit init --workflow \(name) && transit add one -s todo && transit check")
    #expect(try a.json("next")["displayId"] == 1)
    #expect(try a.json("init --workflow default")["error"] == "PRECONDITION_FAILED")
  }

  @Test func everyPrefixThatItHasHadNamesATask() throws {
    let a = try Sandbox().team(tasks: ["Fix login"])
    #expect(try a.sh("transit list -q") == "WEB-1")
    try a.sh("transit start WEB-1 --branch && git commit -q --allow-empty -m 'Begin WEB-1'")
    #expect(try a.sh("git branch --show-current") == "web-1-fix-login")
    try a.changeWorkflow("\"WEB\"", to: "\"APP\"")
    for name in ["1", "T-1", "web-1", "APP-1", "."] { #expect(try a.json("show " + name)["name"] == "Fix login") }
    #expect(try a.sh("transit show 1").contains("Begin WEB-1"))
    #expect(try a.json("show OPS-1")["error"] == "TASK_NOT_FOUND")
    #expect(try a.sh("transit list | transit move - review").hasPrefix("APP-1 Fix login"))
  }

  @Test func aMergeMovesATaskOnOnce() throws {
    let a = try Sandbox().team(tasks: ["one"])
    try a.sh("git commit -q --allow-empty -m 'Fixes WEB-1' && git push -q")
    #expect(try a.json("done --merged").array?.map { $0["status"] } == ["qa"])
    #expect(try a.json("done --merged") == [])
    try a.sh("transit move 1 doing")
    #expect(try a.json("done --merged") == [])
  }

  @Test(arguments: KindOfStore.allCases) func aClaimNeverPutsAColumnOverItsLimit(kind: KindOfStore) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.team(kind, tasks: ["one", "two", "three", "four"])
    let others = try ["b", "c", "d"].map { try sandbox.clone($0).quiet }
    let answers = try a.together(
      (others + [a]).map { "transit -C \($0.path) --json next --claim --as \($0.path.lastPathName)" })
    #expect(try answers.compactMap { try JSON(parsing: $0.output)["displayId"].integer }.count == 2)
    #expect(try a.warnings("next --claim --as late").contains("Doing is at its limit of 2 tasks"))
    try a.sh("transit add five -s doing && transit add six -s doing && transit add seven -s doing")
    #expect(try a.json("board")["columns"].array?.map { $0["overLimit"] } == [false, false, true, false, false, false])
    #expect(try a.sh("transit board --print").contains("/2!"))
  }

  @Test func agentsAndShellsAreToldItsWords() throws {
    let a = try Sandbox().team()
    let tools = try a.sh("transit mcp", input: #"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#)
    for text in [
      tools, try a.sh("transit prime"), try a.sh("transit agent-guide"), try a.sh("transit __complete -- move 1 ''"),
    ] {
      #expect(
        text.contains("review") && !text.contains("ready-for") && !text.contains("idea") && !text.contains("T-42"))
    }
    #expect(tools.contains(#"["bug","story"]"#) && tools.contains(#""severity""#))
    #expect(
      try a.sh("transit __complete -- edit 1 --meta sev").lines.map(\.trimmed) == ["severity=minor", "severity=major"])
  }

  @Test func onlyTheDefaultWorkflowAndTheImportersNameAStatus() throws {
    let names =
      #"ready-for-|in-progress|readyFor(Review|Impl)|inProgress|["'`.]idea\b|["'`]planning["'`]|["'`]spec["'`]"#
    let found = try Sandbox().folder("").sh(
      "cd \(packageRoot.shellWord)/Sources && grep -rlE --include='*.swift' --include='*.js' --include='*.css' \(names.shellWord) . | sort"
    )
    #expect(found.lines.filter { !$0.contains("/Import/") }.map(\.lastPathName) == ["StandardWorkflow.swift"])
  }

  @Test(arguments: [false, true]) func aMoveOnABranchWinsOverARelabelling(comesBack: Bool) throws {
    let a = try Sandbox().team()
    try a.at(0).sh("transit add one -s review && git switch -qc work")
    try a.at(10).sh("transit move 1 doing && git switch -q main")
    if comesBack {
      try a.at(20).changeWorkflow(
        #"{"name":"review","category":"review","column":"Checking"},"#, to: "", "--map review=qa")
    }
    try a.at(30).sh("transit workflow set - " + (comesBack ? "" : "--map review=qa"), input: teamWorkflow)
    #expect(try a.json("show 1")["status"] == "qa")
    try a.sh("git merge -q --no-edit work")
    #expect(try a.json("show 1")["status"] == "doing")
  }

  @Test func mapsInOppositeDirectionsKeepBothStatuses() throws {
    let a = try Sandbox().team()
    try a.changeWorkflow(#""onMerge":"qa""#, to: #""onMerge":null"#)
    try a.sh("transit add one -s review && transit add two -s qa && git switch -qc work")
    try a.changeWorkflow(#"{"name":"qa","category":"review","column":"Checking"},"#, to: "", "--map qa=review")
    try a.sh("git switch -q main")
    try a.changeWorkflow(#"{"name":"review","category":"review","column":"Checking"},"#, to: "", "--map review=qa")
    try a.sh("git merge -q --no-edit work")
    #expect(try a.json("list --sort number").array?.map { $0["status"] } == ["review", "qa"])
    #expect(try a.sh("transit check").contains("lost a merge: the change of qa to review"))
  }

  @Test func historyShowsAChangeAndWhatWasSoBeforeIt() throws {
    let a = try Sandbox().team()
    try a.sh("transit add one -s review")
    try a.changeWorkflow(#"{"name":"review","category":"review","column":"Checking"},"#, to: "", "--map review=wontfix")
    #expect(try a.json("show 1")["completionDate"] != .null)
    #expect(try a.json("list status:review --at HEAD~1").numbers == [1])
    try a.changeWorkflow(#""checklist","#, to: "")
    for command in ["log -n 1", "diff HEAD~1", "diff HEAD~1 --format markdown", "undo"] {
      #expect(try a.sh("transit " + command).contains(#""requires": ["checklist""#), "\(command)")
    }
    #expect(try a.json("check")["problems"] == [])
  }
}
