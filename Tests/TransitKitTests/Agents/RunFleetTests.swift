import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Two runs in two clones drain one board. `RUN_TASKS` is its size.
@Suite(.enabled(if: Confinement.available != nil)) struct RunFleetTests {
  /// By its task's number it fails once, hangs once or asks. Each start leaves a note, and a line outside the store.
  private static let agent = """
    number=${TRANSIT_TASK#T-}
    mkdir ~/tried/$number 2>/dev/null && first=$((number % 10)) || first=none
    flock -n ~/tried/$number.lock true || echo "$TRANSIT_TASK" >> ~/twice
    exec 9> ~/tried/$number.lock && flock -n 9
    confined transit comment $TRANSIT_TASK "Note of $TRANSIT_ACTOR" && echo "$number $TRANSIT_ACTOR" >> ~/notes
    case $first in
      3) exit 1 ;;
      5) exec sleep 600 ;;
      7) exec confined transit ask $TRANSIT_TASK "Which way?" ;;
    esac
    trap '' TERM
    confined transit done $TRANSIT_TASK && echo $number >> ~/done
    """

  @Test(arguments: KindOfStore.allCases, [false, true]) func noneIsDoneTwiceOrStranded(
    kind: KindOfStore, killsOne: Bool
  ) throws {
    let sandbox = try Sandbox()
    try sandbox.allowConfinement()
    let count = knob("RUN_TASKS", 12)
    let a = try sandbox.readyWork(count, in: kind)
    let home = try sandbox.folder("")
    for number in 5...count where number % 2 == 0 { try a.sh("transit edit \(number) --blocked-by \(number - 4)") }
    try a.sh("transit sync")
    try home.script("bin/agent", Self.agent)
    try home.sh("mkdir tried && touch twice done")
    let b = try sandbox.clone("b").quiet
    let runs = try [a, b].map {
      try $0.process(
        "exec timeout \(knob("RUN_PATIENCE", 900)) transit --json run --jobs 4 --timeout \(knob("RUN_TIMEOUT", 20))s -- agent"
      ).start()
    }
    if killsOne {
      try #require(Waiting.until(patience: .seconds(600)) { try home.read("done").count { $0 == "\n" } >= count / 3 })
      try home.sh("kill -KILL -\(runs[1].id)")
    }
    let results = try runs.map { try $0.finish() }
    #expect(results.map(\.status) == [0, killsOne ? 137 : 0], "\(results.map(\.errorText))")
    try b.waitForAttempts()
    let asked = (1...count).filter { $0 % 10 == 7 }
    let c = try sandbox.clone("c").quiet
    let waiting = try c.json("list is:waiting").numbers
    // A kill can come between the start of an agent and its question.
    #expect(killsOne ? Set(waiting).isSubset(of: asked) : waiting.sorted() == asked)
    let finished = try home.read("done").trimmed.lines.compactMap { Int($0) }.sorted()
    #expect(finished == (1...count).filter { !waiting.contains($0) }, "\(results.map(\.errorText))")
    #expect(try c.tasks.filter { $0.status == .done }.compactMap(\.number) == finished && home.read("twice") == "")
    for line in try home.read("notes").trimmed.lines {
      let (number, actor) = try #require(line.cut(at: " "))
      #expect(try c.notes(on: Int(number) ?? 0).count { $0 == "Note of " + actor } == 1, "\(line)")
    }
    #expect(try c.json("claims").array?.contains { $0["state"] == "working" } == false)
    for clone in [a, b] { try clone.expectSound() }
  }
}
