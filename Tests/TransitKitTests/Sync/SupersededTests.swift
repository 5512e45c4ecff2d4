import Testing
import TransitKit

@testable import TransitTestSupport

/// How long a value that lost a merge is kept, and whose it is taken to be.
@Suite struct SupersededTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  @Test(arguments: ["transit sync", "git pull -q --no-rebase", "git pull -q --rebase"])
  func aStatusThatLosesIsShownUntilTheStatusChanges(merge: String) throws {
    try a.at(10).sh("transit abandon 1")
    try b.at(20).sh("transit move 1 ready-for-review && transit sync")
    try a.sh(merge)
    #expect(try a.task(1).status == .readyForReview)
    #expect(try a.json("show 1")["superseded"] == ["status": ["abandoned"]])
    #expect(try a.json("edit 1 --label x")["superseded"] == ["status": ["abandoned"]])
    try a.at(30).sh("transit done 1")
    #expect(try !a.read(a.file(of: .task(1))).contains("abandoned"))
  }

  @Test func someoneElsesSupersededValueIsNotTakenForOurEdit() throws {
    try a.at(10).sh("transit edit 1 --type bug")
    let file = try b.file(of: .task(1))
    let lost = #""superseded": {"type": ["bug"]}, "creationDate""#
    try b.write(file, b.read(file).replacing(#""creationDate""#, with: lost))
    try b.at(20).sh("transit sync")
    try a.store.sync()
    #expect(try a.task(1).type == .bug)
  }

  @Test func aSupersededStatusLapsesUnderAWriterThatKeepsIt() throws {
    try a.at(10).sh("transit abandon 1")
    try b.at(20).sh("transit move 1 spec && transit sync")
    try a.store.sync()
    let file = try a.file(of: .task(1))
    let moved = try a.read(file).replacing("\"status\": \"spec\"", with: "\"status\": \"planning\"")
      .replacing(
        "\"lastStatusChangeDate\": \"2030-01-01T00:00:20", with: "\"lastStatusChangeDate\": \"2030-01-01T00:00:30")
    try a.write(file, moved)
    #expect(try a.task(1).status == .planning)
    #expect(try a.task(1).superseded.isEmpty)
  }
}
