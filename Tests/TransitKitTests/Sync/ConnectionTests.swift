import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// On a forge each connection takes about a second.
@Suite struct ConnectionTests {
  @Test(arguments: [StoreMode.branch, .shared]) func aSyncConnectsOnceAndOnceMoreForEachPush(mode: StoreMode) throws {
    let sandbox = try Sandbox()
    let a = try (mode == .shared ? sandbox.sharedBoard() : sandbox.published()).quiet
    try a.sh("transit add one && transit sync")
    try a.script("../meter", "echo $1 >> \(sandbox.root)/connections; exec git \"$@\"")
    for way in ["upload", "receive"] {
      try a.sh("git config remote.origin.\(way)pack '\(sandbox.root)/meter \(way)-pack'")
    }
    func connections(ofSyncAfter script: String) throws -> [String] {
      try a.sh("\(script) && : > ../connections && transit sync")
      return try a.sh("cat ../connections").lines
    }

    #expect(try connections(ofSyncAfter: "true") == ["upload-pack"])
    #expect(try connections(ofSyncAfter: "transit move 1 spec --offline") == ["upload-pack", "receive-pack"])
    #expect(
      try connections(ofSyncAfter: "transit add two --offline") == ["upload-pack", "receive-pack", "receive-pack"])
  }

  @Test func aPushThatFailsInPassingIsTriedAgain() throws {
    let a = try Sandbox().started(tasks: "one")
    try a.sandbox.remote.script(
      "hooks/proc-receive",
      """
      git config --unset receive.procReceiveRefs
      head -c 1 > /dev/null && printf '000dversion=10000001eng refs/heads/main failure0000' && cat > /dev/null
      """)
    try a.sh(
      "git -C ../remote.git config receive.procReceiveRefs refs/heads/main && transit comment 1 x && transit sync")
    #expect(try a.sandbox.remote.sh("git config receive.procReceiveRefs; git rev-parse main") == a.head)
  }

  @Test func aCounterThatCameAlongIsNeverStale() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published()
    try a.sh("transit add one && transit sync && transit add three --offline")
    try sandbox.clone("b").sh("transit add two")
    try a.sh("transit sync")
    #expect(try a.tasks.map(\.number) == [1, 3])
  }
}
