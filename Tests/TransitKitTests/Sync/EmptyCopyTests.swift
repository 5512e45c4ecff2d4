import Testing
import TransitKit

@testable import TransitTestSupport

/// A replayed commit is dropped if it changes nothing, and only then.
@Suite struct EmptyCopyTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  @Test(arguments: ["transit sync", "transit sync --to next"]) func aWriteThatTheRemoteHasIsDropped(sync: String) throws
  {
    try a.at(10).sh("transit edit 1 --priority low && transit edit 1 --priority high && git push -q origin main:pr")
    try clones.protectMain()
    try clones.merge("pr", by: "squash")
    try a.sh(sync)
    #expect(try a.head == b.head)
    #expect(try clones.sandbox.remote.sh("git branch --list next").isEmpty)
  }

  @Test func aSecondWriteOfOneValueKeepsItsOwnDate() throws {
    let c = try clones.sandbox.clone("c")
    try a.at(10).sh("transit edit 1 --priority high && transit sync")
    try c.at(20).sh("transit edit 1 --priority low")
    try b.at(30).sh("transit edit 1 --priority high && transit sync")
    try c.store.sync()
    #expect(try c.task(1).priority == .high)
    #expect(try c.task(1).superseded == ["priority": ["low"]])
  }

  @Test func aClearingThatLostIsReportedAndKept() throws {
    try a.at(5).sh("transit edit 1 --priority low && transit sync && cd ../b && transit sync")
    try b.at(10).sh("transit edit 1 --priority ''")
    try a.at(20).sh("transit edit 1 --priority high && transit sync")
    #expect(try b.store.sync().overrides.map(\.field) == ["priority"])
    try a.store.sync()
    #expect(try a.json("show 1")["superseded"] == ["priority": [.null]])
  }
}
