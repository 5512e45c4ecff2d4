import Testing
import TransitKit

/// A replayed commit changes nothing, because the remote has its value or a later one.
@Suite struct EmptyCopyTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  @Test(
    arguments: ["--priority high", "--priority high --label x"],
    ["transit sync", "git pull -q --no-rebase", "git pull -q --rebase"])
  func theLatestOfThreeWritesWinsThoughItRepeatsTheFirst(edit: String, merge: String) throws {
    let c = try clones.sandbox.clone("c")
    try a.at(10).sh("transit edit 1 --priority high && transit sync")
    try c.at(20).sh("transit edit 1 --priority low")
    try b.at(30).sh("transit edit 1 \(edit) && transit sync")
    try c.at(40).sh(merge)
    #expect(try c.task(1).priority == .high)
    #expect(try c.task(1).superseded == ["priority": ["low"]])
    #expect(try b.mergeCount == "0")
  }

  @Test func aRepeatDoesNotRedateAnotherField() throws {
    let c = try clones.sandbox.clone("c")
    try a.at(10).sh("transit edit 1 --priority high --name early && transit sync")
    try c.at(20).sh("transit edit 1 --name late")
    try b.at(30).sh("transit edit 1 --priority high && transit sync")
    try c.store.sync()
    #expect(try c.task(1).name == "late")
  }

  @Test func anEarlierWriteOfTheSameValueIsDropped() throws {
    try b.at(10).sh("transit edit 1 --priority high")
    try a.at(20).sh("transit edit 1 --priority high && transit sync")
    #expect(try b.store.sync().pushedCommits == 0)
  }

  @Test func aClearingThatLostStaysInTheLog() throws {
    try a.at(5).sh("transit edit 1 --priority low && transit sync && cd ../b && transit sync")
    try b.at(10).sh("GIT_AUTHOR_NAME=Clearer transit edit 1 --priority ''")
    try a.at(20).sh("transit edit 1 --priority high && transit sync")
    try b.store.sync()
    #expect(try b.task(1).priority == .high)
    #expect(try b.sh("transit log 1").contains("Clearer"))
  }

  @Test func aLabelRemovalThatLostStaysInTheLog() throws {
    try a.at(20).sh("transit edit 1 --label x && transit sync")
    try b.at(10).sh("transit edit 1 --label x && GIT_AUTHOR_NAME=Remover transit edit 1 --unlabel x && transit sync")
    #expect(try b.task(1).labels == ["x"])
    #expect(try b.sh("transit log 1").contains("Remover"))
  }

  @Test(arguments: ["squash", "rebase"])
  func anEmptyCopyGoesWithItsPullRequest(button: String) throws {
    try b.at(10).sh("transit edit 1 --priority high && transit sync")
    try a.at(20).sh("transit edit 1 --label x && transit edit 1 --priority high && transit sync --to pr")
    try clones.merge("pr", by: button)
    try a.store.sync()
    #expect(try a.head == b.head)
  }
}
