import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Options and spellings that work in one command, and so must work in its neighbours.
@Suite struct ExpectedOptionTests {
  private let a: Clone

  init() throws { a = try Sandbox().started(tasks: "one", "two", "three") }

  @Test func closingMergedTasksHasADryRun() throws {
    try a.sh("git commit -q --allow-empty -m 'Fixes T-2' && git push -q")
    let head = try a.head
    #expect(try a.numbers("done --merged --dry-run") == [2])
    #expect(try a.head == head)
    try a.sh("transit done --merged -m Shipped")
    #expect(try a.json("show 2")["comments"].array?.map { $0["text"] } == ["Shipped"])
  }

  @Test func shortOptionsShareADash() throws {
    try a.sh("transit done 1")
    #expect(try a.sh("transit list -aq --sort number") == a.sh("transit list -a -q --sort number"))
    #expect(try a.sh("transit list -aqn1 --sort number") == "T-1")
  }

  @Test func aReportKeepsToAMilestone() throws {
    try a.sh("transit milestone add v1 && transit edit 1 --milestone v1 && transit done 1 2")
    #expect(try a.json("report --milestone v1")["tasks"].numbers == [1])
  }

  @Test func aGraphKeepsToAProject() throws {
    try a.sh("transit edit 2 --blocked-by 1 && transit project add API -d x && transit add four -p API --blocked-by 3")
    #expect(try a.json("graph -p API")["tasks"].numbers.sorted() == [3, 4])
  }

  @Test func aDotInAQueryIsTheBranchsTask() throws {
    try a.sh("transit edit 2 --parent 1 && transit edit 3 --blocked-by 1 && git switch -qc t-1-one")
    #expect(try ["parent:.", "blocked-by:.", "."].map { try a.numbers("list " + $0) } == [[2], [3], [1]])
  }
}
