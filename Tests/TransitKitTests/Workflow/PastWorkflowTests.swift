import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct PastWorkflowTests {
  private func seconds(inStatusesAfter change: (Clone) throws -> Void) throws -> JSON {
    let a = try Sandbox().started(.branch)
    try a.at(0).sh("transit workflow set -", input: teamWorkflow)
    try a.at(100).sh("transit add One -s todo")
    try a.at(200).sh("transit move 1 qa")
    try change(a.at(500))
    try a.at(900).sh("transit done 1 --force")
    return try a.at(1000).json("report")["tasks"].array?.first?["secondsInStatus"] ?? .null
  }

  private let qa = #"{"name":"qa","category":"review","column":"Checking"},"#

  @Test func aReportKeepsTheTimeInARemovedStatus() throws {
    func removing(mappedTo successor: String) throws -> JSON {
      try seconds { clone in
        let edited = try clone.json("workflow").compactText.replacing(qa, with: "").replacing(
          "\"qa\"", with: "\"review\"")
        try clone.sh("transit workflow set - --force --map qa=" + successor, input: edited)
      }
    }
    #expect(try removing(mappedTo: "review") == ["backlog": 0, "qa": 300, "review": 400, "todo": 100])
    #expect(try removing(mappedTo: "shipped") == ["backlog": 0, "qa": 300, "todo": 100])
  }

  @Test func aRenamedStatusIsReportedUnderItsNewName() throws {
    let found = try seconds { try $0.changeWorkflow("\"qa\"", to: "\"testing\"", "--map qa=testing") }
    #expect(found == ["backlog": 0, "testing": 700, "todo": 100])
  }

  @Test func everyListOfReadyWorkPassesOverWhatAGateWouldRefuse() throws {
    let a = try Sandbox().team(tasks: ["One", "Two"])
    try a.changeWorkflow(#""limit":2"#, to: #""requires":["severity","assignee"]"#)
    try a.sh("transit edit 2 --meta severity=major")
    #expect(try a.json("list --ready").numbers == [2])
    #expect(try a.json("list is:ready").numbers == [2])
    #expect(try a.json("prime")["ready"].numbers == [2])
    #expect(try a.claimNext() == 2)
  }
}
