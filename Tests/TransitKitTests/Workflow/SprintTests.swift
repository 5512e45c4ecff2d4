import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct SprintTests {
  private static func tally(_ tasks: Int, _ estimate: Int) -> JSON {
    ["tasks": JSON(tasks), "estimate": JSON(estimate)]
  }

  @Test func estimatesAddUp() throws {
    let a = try Sandbox().started(.branch)
    try a.sh(
      """
      transit add whole --estimate 1 && transit milestone add v1 && transit edit 1 --milestone v1 &&
      transit add part --parent 1 --estimate 0.1 && transit add bit --parent 2 --estimate 0.2 &&
      transit add gone --parent 1 --estimate 50 && transit abandon 4
      """)
    #expect(try a.json("show 1")["totalEstimate"].compactText == "1.3")
    #expect(try a.json("milestone show v1")["estimate"].compactText == "1.3")
    #expect(try a.json("board")["columns"].array?.first?["estimate"].compactText == "1.3")
    #expect(try a.json("list 'estimate:<1' --sort estimate").numbers == [2, 3])
    #expect(try a.json("edit 1 --estimate=-1")["error"] == "INVALID_INPUT")
    #expect(try a.json(#"intent update-task '{"task": 1, "estimate": 8}'"#)["estimate"] == 8)
    #expect(try a.json("edit 1 --estimate ''")["estimate"] == .null)
  }

  @Test(arguments: KindOfStore.allCases) func itsFiguresStayTrueAfterTheClose(kind: KindOfStore) throws {
    let a = try Sandbox().started(kind)
    func day(_ number: Int) -> Clone { a.at((number - 1) * 86400 + 3600) }
    try day(1).sh(
      """
      transit sprint add S1 --start today --end 2030-01-05 && transit sprint add S2 --start 2030-01-06 --end 2030-01-10 &&
      transit add one --sprint current --estimate 3 && transit add two --sprint s1 --estimate 5 &&
      transit add left --sprint S1 --estimate 1 && transit add late --estimate 2
      """)
    try day(2).sh("transit done 1")
    try day(3).sh("transit edit 4 --sprint current && transit edit 3 --sprint ''")
    #expect(try day(4).json("list sprint:current --sort number").numbers == [2, 4])
    try day(5).sh("transit sprint close S1 && transit sprint close S1 --carry-to S2")
    try day(7).sh(
      "transit done 2 && transit edit 1 4 --estimate 40 && transit move 1 idea && transit sync && transit check")
    let shown = try a.sandbox.clone("b", options: "--depth 1 --no-single-branch").quiet.at(7 * 86400).json(
      "sprint show S1")
    #expect(
      ["committed", "added", "done", "carriedOver"].map { shown[$0] } == [
        Self.tally(3, 9), Self.tally(1, 2), Self.tally(1, 3), Self.tally(2, 7),
      ])
    #expect(shown["burnDown"].array?.map { $0["estimate"] } == [9, 6, 7, 7, 7])
    #expect(try day(7).json("sprint show")["committed"] == Self.tally(2, 45))
    #expect(try day(7).json("sprint list").array?.map { $0["velocity"] } == [3, .null])
    #expect(try day(7).sh("transit sprint list").contains("Velocity: Σ3 and 1 task a sprint"))
    #expect(try day(7).json("edit 3 --sprint S1")["error"] == "PRECONDITION_FAILED")
  }

  @Test func aSprintThatTwoClonesAddIsOne() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.started(.branch, tasks: "one", "two")
    let b = try sandbox.clone("b").quiet
    try a.sh("transit sprint add S1 --start today --end 9d && transit edit 1 --sprint S1 && transit sync")
    try b.sh(
      "transit sprint add s1 --start today --end 9d && transit edit 2 --sprint S1 && transit sync && transit check")
    #expect(try b.json("sprint show S1")["tasks"].numbers.sorted() == [1, 2])
  }

  @Test func whatMakesNoSprintIsRefused() throws {
    let a = try Sandbox().started(.branch, tasks: "one")
    #expect(try a.json("edit 1 --sprint current")["error"] == "SPRINT_NOT_FOUND")
    for words in [
      "S1 --start 2030-01-05 --end 2030-01-04", "S1 --start 2030-01-05 --end 2040-01-04",
      "current --start today --end 2d",
    ] {
      #expect(try a.json("sprint add " + words)["error"] == "INVALID_INPUT")
    }
  }

  @Test func aMilestonesChartStartsWhenItsFirstTaskJoined() throws {
    let a = try Sandbox().started(.branch)
    try a.at(0).sh("transit add one && transit milestone add v1")
    try a.at(20 * 86400).sh("transit edit 1 --milestone v1")
    #expect(try a.at(22 * 86400).json("milestone show v1")["burnUp"].array?.first?["date"] == "2030-01-21")
  }
}
