import Testing
import TransitKit
import TransitSystem

/// The last release and this one work on one store. `make soak` builds the former, and names it in `RELEASED_TRANSIT`.
@Suite(.enabled(if: Host.variables["RELEASED_TRANSIT"] != nil)) struct MixedReleaseTests {
  @Test(arguments: 1...knob("MIXED_RUNS", 3)) func bothShareAStoreOfFormatOneAndItsCounter(seed: Int) throws {
    var team = try MixedTeam(seed: seed)
    for _ in 0..<knob("MIXED_STEPS", 300) { try team.takeStep() }
    try team.settle()
    try team.expectAgreement()
    try team.expectNoNumberRepeated()
    try team.expectNoWriteLost()
  }

  @Test(arguments: ["upgrade", "share"], ["list", "add x", "comment 1 x", "sync", "init"])
  func theReleaseRefusesWhatItCannotRead(change: String, command: String) throws {
    let team = try MixedTeam(seed: 0)
    try team.current.quiet.sh("transit add one && transit sync && transit \(change) && git push -q")
    let old = team.released
    try old.sh("git pull -q")
    let head = try old.head

    let refusal = try old.attempt("transit --json " + command)
    let error = try JSON(parsing: refusal.output)
    #expect(refusal.status == 1)
    #expect(error["error"] == "UNSUPPORTED_FORMAT")
    #expect(error["hint"].string?.contains("format 2") == true)
    #expect(try old.head == head)
    try old.expectSound()
  }

  @Test(arguments: ["upgrade", "share"]) func theReleaseDoesNotSyncIntoWhatItCannotRead(change: String) throws {
    let team = try MixedTeam(seed: 0)
    try team.current.quiet.sh("transit \(change) && git push -q")
    let old = team.released
    try old.sh("transit add mine")
    let published = try old.sandbox.remote.head

    #expect(try old.json("sync")["error"] == "UNSUPPORTED_FORMAT")
    #expect(try old.json("show 1")["name"] == "mine")
    #expect(try old.sandbox.remote.head == published)
  }
}
