import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// What keeps a task waiting, beyond its own blockers and dates.
@Suite struct WaitingTests {
  private let a: Clone

  init() throws { a = try Sandbox().started(tasks: "one", "two", "three", "four") }

  private var offered: [Int] { get throws { try a.numbers("list --ready --sort number") } }

  @Test func aDeferredParentsSubtasksWaitToo() throws {
    try a.sh("transit edit 2 --parent 1 && transit edit 3 --parent 2 && transit edit 1 --defer 2030-01-03")
    #expect(try offered == [4])
    #expect(try a.at(2 * 86400).numbers("list --ready --sort number") == [3, 4])
  }

  @Test(arguments: [
    "transit link 1 duplicates 2 && transit abandon 1", "transit abandon 1 && transit link 1 duplicates 2",
    "transit link 2 supersedes 1 && transit abandon 1",
  ])
  func whatAnAbandonedDuplicateBlockedWaitsForTheOther(script: String) throws {
    try a.sh("transit edit 3 --blocked-by 1 && " + script)
    #expect(try offered == [2, 4])
    #expect(try a.numbers("list --blocked") == [3])
    #expect(try a.json("show 3")["blockers"].numbers == [1, 2])
    #expect(try a.json("show 2")["blocks"].numbers == [3])
    try a.sh("transit done 2")
    #expect(try offered == [3, 4])
  }

  @Test func aChainOfDuplicatesLeadsToItsEnd() throws {
    try a.sh(
      "transit edit 3 --blocked-by 1 && transit link 1 duplicates 2 && transit link 2 duplicates 4 && transit abandon 1 2"
    )
    #expect(try offered == [4])
  }

  @Test(arguments: ["transit link 1 duplicates 3", "transit link 1 duplicates 2 && transit edit 2 --blocked-by 3"])
  func aTaskNeverWaitsForItself(script: String) throws {
    try a.sh("transit edit 3 --blocked-by 1 && \(script) && transit abandon 1")
    #expect(try offered.contains(3))
  }
}
