import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct BridgeSettingTests {
  private let add = "transit bridge add gitea acme/site --url http://127.0.0.1:9"

  @Test func aBridgeLivesInGitConfigAlone() throws {
    let clone = try Sandbox().repository()
    let head = try clone.head
    try clone.sh("\(add) && \(add)")
    #expect(try clone.json("bridge list").array?.map { $0["projectName"] } == ["Web"])
    #expect(try clone.head == head)
    try clone.expectSound()
    try clone.sh("transit bridge remove")
    #expect(try clone.json("bridge list") == [])
  }

  @Test(arguments: [
    ("bridge add jira acme/site", "is not a forge"), ("bridge add gitea acme/site", "--url"),
    ("bridge add gitea acme --url http://127.0.0.1:9", "OWNER/REPO"), ("bridge sync", "has no bridge"),
    ("bridge add gitea acme/.. --url http://127.0.0.1:9", "OWNER/REPO"), ("bridge sync --offline", "network"),
  ])
  func badInputNamesTheWayOut(command: String, words: String) throws {
    let hint = try #require(Sandbox().repository().json(command)["hint"].string)
    #expect(hint.contains(words))
  }

  @Test func aBrokenBridgeCanBeRemoved() throws {
    let clone = try Sandbox().repository()
    try clone.sh("\(add) && git config transit-bridge.acme/site.forge nonsense")
    #expect(try clone.json("bridge list")["error"] == "INVALID_INPUT")
    #expect(try clone.json("bridge remove acme/site") == ["removed": "acme/site"])
  }
}
