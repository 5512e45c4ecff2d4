import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct AttachmentTests {
  /// Makes a picture, and a text whose line ends git would like to change.
  private static let files = #"printf '\211PNG\r\n\032\n\0' > ../shot.png && printf 'a\r\nb\n' > ../log.txt"#
  private static let areWhole = """
    transit attach 1 --get shot.png | cmp - ../shot.png && transit attach 1 --get log.txt | cmp - ../log.txt
    """

  @Test(arguments: KindOfStore.allCases) func theyTravelByteForByteAndMergeAsASet(kind: KindOfStore) throws {
    let team = try Colleagues(kind)
    try team.ann.sh("git config --global core.autocrlf true && \(Self.files)")
    try team.ann.sh("transit attach 1 ../shot.png && transit attach 2 ../shot.png")
    try team.bob.sh("transit attach 1 ../log.txt")
    try team.exchange()
    for clone in [team.ann, team.bob, try team.sandbox.clone("c").quiet] {
      try clone.sh(Self.areWhole + " && transit check")
      #expect(try clone.task(1).attachments.map(\.type) == ["text/plain", "image/png"])
      #expect(try clone.sh("ls \"$(transit path)/attachments\"").lines.count == 2)
    }
    try team.ann.sh("transit attach 1 --remove shot.png")
    #expect(try team.ann.task(1).attachments.map(\.name) == ["log.txt"])
    try team.ann.sh("transit attach 2 --get shot.png | cmp - ../shot.png")
    #expect(try team.ann.json("attach 1 --get shot.png")["error"] == "ATTACHMENT_NOT_FOUND")
  }

  @Test func twoFilesOfOneNameBothStay() throws {
    let team = try Colleagues()
    try team.ann.sh("echo ann | transit attach 1 - --name note.txt")
    try team.bob.sh("echo bob | transit attach 1 - --name note.txt")
    try team.exchange()
    #expect(try team.bob.sh("for n in note note-2; do transit attach 1 --get $n.txt; done | sort") == "ann\nbob")
  }

  @Test func theLimitIsTenMebibytes() throws {
    let a = try Sandbox().started(tasks: "one")
    try a.writeSparseFile("../most", size: 10 << 20)
    try a.writeSparseFile("../over", size: (10 << 20) + 1)
    #expect(try a.json("attach 1 ../most ../over")["hint"].string?.contains("10 MiB") == true)
    #expect(try a.task(1).attachments == [])
    try a.sh("transit attach 1 ../most && transit check && transit attach 1 --get most | cmp - ../most")
  }

  @Test func theySurviveSharingAndAnExport() throws {
    let a = try Sandbox().started(tasks: "one")
    try a.sh("\(Self.files) && transit attach 1 ../shot.png ../log.txt && transit sync")
    try a.sh("transit share && git push -q && \(Self.areWhole)")
    try a.sh("transit export --format json > ../all.json && transit export --format csv > ../all.csv")
    try a.sh("transit import ../all.csv && transit unshare && \(Self.areWhole)")
    try a.sandbox.folder("copy").sh("transit init && transit import ../all.json && \(Self.areWhole)")
  }

  @Test(.enabled(if: Confinement.available != nil)) func oneCanBeAttachedInASandbox() throws {
    let a = try Sandbox().started(.shared, tasks: "one")
    try a.sandbox.allowConfinement()
    try a.sh(Self.files)
    try a.confinedOutput("transit attach 1 ../shot.png ../log.txt && \(Self.areWhole)")
    try a.sh("transit sync && \(Self.areWhole)")
    try a.expectSound()
  }

  @Test func anAgentGetsAPictureAsOne() throws {
    let a = try Sandbox().started(tasks: "one")
    try a.sh("\(Self.files) && transit attach 1 ../shot.png")
    let call: JSON = [
      "jsonrpc": "2.0", "id": 1, "method": "tools/call",
      "params": ["name": "get_attachment", "arguments": ["task": 1, "name": "shot.png"]],
    ]
    let content = try JSON(parsing: a.sh("transit mcp", input: call.compactText).bytes)["result"]["content"].array
    let picture = try #require(content?.first { $0["type"] == "image" })
    #expect(picture["mimeType"] == "image/png" && picture["data"] == "iVBORw0KGgoA")
  }

  @Test func changedContentIsNeverServed() throws {
    let a = try Sandbox().started(tasks: "one")
    try a.sh("echo right | transit attach 1 - --name a.txt")
    try a.write(a.task(1).attachments[0].path, "wrong\n")
    #expect(try a.json("attach 1 --get a.txt")["error"] == "DAMAGED_FILE")
    #expect(try a.json("check")["ok"] == false)
  }
}
