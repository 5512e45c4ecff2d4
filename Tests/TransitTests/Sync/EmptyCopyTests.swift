import Testing
import TransitKit

/// A replayed commit would change nothing, because the remote has its value or a later one.
@Suite struct EmptyCopyTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  @Test(arguments: [10, 30])
  func aWriteOfTheRemotesValueIsDropped(time: Int) throws {
    try a.at(20).sh("transit edit 1 --priority high && transit sync")
    try b.at(time).sh("transit edit 1 --priority high")
    try clones.protectMain()
    #expect(try b.store.sync().pushedCommits == 0)
    #expect(try b.head == a.head)
  }

  @Test func aWriteOfTheRemotesValueOpensNoPullRequest() throws {
    try a.at(10).sh("transit edit 1 --priority high && transit sync")
    try b.at(20).sh("transit edit 1 --priority high && transit sync --to pr")
    #expect(try clones.sandbox.remote.sh("git branch --list pr").isEmpty)
  }

  @Test func twoWritesOfOneValueHaveTheDateOfTheFirstToBePushed() throws {
    let c = try clones.sandbox.clone("c")
    try a.at(10).sh("transit edit 1 --priority high && transit sync")
    try c.at(20).sh("transit edit 1 --priority low")
    try b.at(30).sh("transit edit 1 --priority high && transit sync")
    try c.store.sync()
    #expect(try c.task(1).priority == .low)
    #expect(try c.task(1).superseded == ["priority": ["high"]])
  }

  @Test func aClearingThatLostIsReportedAndDropped() throws {
    try a.at(5).sh("transit edit 1 --priority low && transit sync && cd ../b && transit sync")
    try b.at(10).sh("transit edit 1 --priority ''")
    try a.at(20).sh("transit edit 1 --priority high && transit sync")
    #expect(try b.store.sync().overrides.map(\.field) == ["priority"])
    #expect(try b.head == a.head)
  }
}
