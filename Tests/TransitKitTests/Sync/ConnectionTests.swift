import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// On a forge each connection takes about a second.
@Suite struct ConnectionTests {
  private let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  /// A clone with the ready tasks one and two, each of whose connections is noted.
  private func metered(_ kind: KindOfStore) throws -> Clone {
    let a = try sandbox.started(kind, tasks: "one", "two")
    try a.script("../meter", "echo $1 >> \(sandbox.root)/connections; exec git \"$2-pack\" \"$3\"")
    for (way, word) in [("upload", "fetch"), ("receive", "push")] {
      try a.sh("git config remote.origin.\(way)pack '\(sandbox.root)/meter \(word) \(way)'")
    }
    return a
  }

  private func connections(of script: String, in clone: Clone) throws -> String {
    try clone.sh(": > ../connections && \(script)")
    if Files.exists(clone.path + "/.git/transit/refresh/lock") { try clone.settle() }
    return try clone.sh("xargs < ../connections")
  }

  private func publishing(_ clone: Clone) -> Clone { clone.setting(["HARNESS_BACKGROUND": "on"]) }

  @Test(arguments: [KindOfStore.branch, .shared]) func aSyncConnectsOnceIfNobodyElseWrote(kind: KindOfStore) throws {
    let a = try metered(kind)
    #expect(try connections(of: "transit sync", in: a) == "fetch")
    #expect(try connections(of: "transit move 1 spec --offline && transit sync", in: a) == "push")
    #expect(try sandbox.clone("b").task(1).status == .spec)
    #expect(try connections(of: "transit add three --offline && transit sync", in: a) == "fetch push push")
  }

  @Test(arguments: [KindOfStore.branch, .shared]) func aSyncThatPushesFirstMissesNothing(kind: KindOfStore) throws {
    let a = try metered(kind)
    let b = try sandbox.clone("b").quiet
    try b.sh("transit claim 2 --as bob")
    #expect(try connections(of: "transit comment 1 a && transit sync", in: a) == "push fetch")
    #expect(try a.json("claims --offline").array?.map { $0["holder"] } == ["bob"])
    try b.sh("transit comment 1 b && transit sync")
    #expect(try connections(of: "transit comment 1 c && transit sync", in: a) == "push fetch push")
    #expect(try a.notes(on: 1).sorted() == ["a", "b", "c"])
    #expect(try connections(of: "transit comment 1 d && transit sync", in: a) == "fetch push")
  }

  @Test func aTaskTakesThreePushes() throws {
    let a = try publishing(metered(.shared))
    try a.sh("git config transit.pushInterval 100")
    let work = """
      transit next --claim && for note in a b c; do transit comment 1 $note; done && transit move 1 ready-for-review
      """
    #expect(try connections(of: work, in: a) == "fetch push push")
    // The comments' publisher has ended by now. If it were still ending, it could take this write for its own.
    #expect(try connections(of: "transit done 1", in: a) == "push")
    let b = try sandbox.clone("b").quiet
    #expect(try b.task(1).status == .done && b.notes(on: 1).sorted() == ["a", "b", "c"])
  }

  @Test func editsWaitForEachOtherAndThenGoUnasked() throws {
    let a = try publishing(metered(.shared))
    try a.sh("git config transit.pushInterval 100 && : > ../connections && transit comment 1 a && transit comment 1 b")
    #expect(try a.sh("sleep 1; cat ../connections") == "")
    #expect(try connections(of: "transit comment 1 c --wait", in: a).hasPrefix("push"))
    try a.sh("git config transit.pushInterval 1")
    #expect(try connections(of: "transit comment 1 d", in: a) == "push")
    #expect(try sandbox.clone("b").quiet.notes(on: 1).count == 4)
  }

  @Test func aNewTaskGoesWithItsNumber() throws {
    let a = try publishing(metered(.shared))
    #expect(try connections(of: "transit add three", in: a) == "push")
    let b = try sandbox.clone("b").quiet
    #expect(try a.task(3).name == "three" && b.task(3).name == "three")
    try b.sh("transit add four")
    _ = try connections(of: "transit add five", in: a)
    try b.sh("transit sync")
    #expect(try b.task(5).name == "five" && b.task(5).formerNumbers == [] && b.tasks.count == 5)
  }

  @Test func aNewTaskWhosePushIsNotAnsweredIsNotPublishedTwice() throws {
    let a = try publishing(metered(.shared))
    try sandbox.remote.script(
      "hooks/reference-transaction", "if [ $1 = committed ] && grep -q transit-tasks; then rm $0; kill -9 $PPID; fi")
    #expect(try a.json("add three")["displayId"] == 3)
    #expect(try a.sh("git rev-parse refs/transit/tasks") == a.remoteBoard)
  }

  @Test func withoutAtomicPushesNoClaimEndsOnARewoundBoard() throws {
    let a = try metered(.shared)
    try sandbox.remote.sh("git config receive.advertiseAtomic false")
    try a.sh("transit claim 1 && transit comment 2 secret && transit sync")
    let claims = try sandbox.remote.sh("git update-ref refs/heads/transit-tasks transit-tasks~1 && git for-each-ref")
    #expect(try a.json("done 1")["error"] == "NEEDS_GIT")
    #expect(try sandbox.remote.sh("git for-each-ref") == claims)
  }

  @Test func aPushThatCannotBeCheckedComesAfterAFetch() throws {
    let a = try metered(.branch)
    try a.sh("git push -q origin main:transit-tasks-old")
    #expect(try connections(of: "transit comment 1 a && transit sync", in: a) == "push")
    try a.sh("rm -r .git/transit/hooks && touch .git/transit/hooks")
    #expect(try connections(of: "transit comment 1 b && transit sync", in: a) == "fetch push")
  }

  @Test func aHoldersCommentBesideTheCodeWaitsForNobody() throws {
    let a = try metered(.branch)
    try a.sh("transit claim 1 --lease 1h")
    #expect(try connections(of: "transit comment 1 a", in: a) == "")
  }

  @Test func noBranchOfTransitsIsDeployed() throws {
    let a = try sandbox.started(.shared, tasks: "one")
    let off = "git show transit-ids:vercel.json transit-tasks:vercel.json | jq .git.deploymentEnabled"
    #expect(try sandbox.remote.sh(off) == "false\nfalse")
    try a.sh(
      "git clone -qb transit-tasks ../remote.git ../old && cd ../old && git rm -q vercel.json && git commit -qm x && git push -q"
    )
    try a.sh("transit comment 1 a && transit sync")
    #expect(try sandbox.remote.sh(off) == "false\nfalse")
  }

  @Test func aPushThatFailsInPassingIsTriedAgain() throws {
    let a = try sandbox.started(tasks: "one")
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
    let a = try sandbox.published()
    try a.sh("transit add one && transit sync && transit add three --offline")
    try sandbox.clone("b").sh("transit add two")
    try a.sh("transit sync")
    #expect(try a.tasks.map(\.number) == [1, 3])
  }
}
