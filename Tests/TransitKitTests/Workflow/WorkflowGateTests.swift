import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct WorkflowGateTests {
  private func gated() throws -> Clone {
    let a = try Sandbox().team()
    try a.sh("transit add one --item first --item second && transit add part --parent 1 && transit sync")
    return a
  }

  @Test func everyWayToMoveSaysAllThatIsMissing() throws {
    let a = try gated()
    let head = try a.head
    let ways = [
      "done 1", "move 1 shipped", "edit 1 -s shipped", #"intent update-status '{"task": 1, "status": "shipped"}'"#,
      #"intent place-tasks '{"tasks": [1], "column": "shipped"}'"#,
      #"intent batch '[{"intent": "update-task", "input": {"task": 1, "status": "shipped"}}]'"#,
    ]
    for way in ways {
      let answer = try a.json(way)
      #expect(answer["error"] == "GATE_FAILED", "\(way)")
      #expect(
        answer["hint"].string?.contains("2 checklist items not ticked; 1 subtask not ended (WEB-2); no severity")
          == true, "\(way)")
    }
    #expect(try a.json("add three -s shipped")["error"] == "GATE_FAILED")
    #expect(failure { try a.store.move(.task(1), to: "shipped") }?.code == .gateFailed)
    #expect(try a.head == head)
  }

  @Test func oneChangeCanMeetAGateAndPassIt() throws {
    let a = try gated()
    try a.sh("transit tick 1 1 2 && transit edit 1 2 -s shipped --meta severity=minor")
    #expect(try a.json("list is:ended --sort number").numbers == [1, 2])
  }

  @Test func forceLeavesACommentThatAPullRequestPassesWith() throws {
    let a = try gated()
    try a.sh("git switch -qc work && transit done 1 --force --as kim && transit check --base main")
    let comment = try #require(a.json("show 1")["comments"].array?.last)
    #expect(comment["author"] == "kim")
    #expect(comment["text"].string?.hasPrefix("Forced to shipped, with 2 checklist items") == true)
  }

  @Test func aHandEditPastAGateFailsThePullRequestAndStillMerges() throws {
    let a = try gated()
    try a.sh(
      "git switch -qc work && sed -i 's/backlog/shipped/' \(a.file(of: .task(1))) && git commit -qam edit && transit check"
    )
    #expect(
      try a.json("check --base main")["problems"].array?.first?["message"].string?.contains(
        "WEB-1 cannot be shipped yet") == true)
    try a.sh("git switch -q main && transit edit 1 --label x && transit sync --from work")
    #expect(try a.json("show 1")["status"] == "shipped")
  }

  @Test func anImportIsNeverRefused() throws {
    let a = try Sandbox().team()
    #expect(try a.importing("Title,Status\nold,Done\n", "-p Web")["created"] == 1)
    #expect(try a.json("show 1")["status"] == "shipped")
  }

  @Test func nextPassesOverATaskThatCouldNotBeStarted() throws {
    let a = try Sandbox().team(tasks: ["one", "two"])
    try a.changeWorkflow("\"limit\":2", to: "\"requires\":[\"estimate\",\"assignee\"]")
    try a.sh("transit edit 2 --estimate 0 && transit sync")
    #expect(try a.json("claim 1")["error"] == "GATE_FAILED")
    #expect(try a.json("claims") == [])
    #expect(try a.claimNext() == 2)
  }

  @Test func aMoveThatMetItsGatePassesWhateverFollows() throws {
    let a = try Sandbox().team(tasks: ["one"])
    try a.sh("git switch -qc work && transit edit 1 -s shipped --meta severity=minor && transit add later --parent 1")
    #expect(try a.json("check --base main")["ok"] == true)
    #expect(try a.json("workflow set - --map backlog=shipped", input: teamWorkflow)["error"] == "GATE_FAILED")
  }
}
