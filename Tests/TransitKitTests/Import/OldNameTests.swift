import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct OldNameTests {
  private static let sheet = "ID,Title\nBACK-222,First\nBACK-1,Second\nBACK-222.1,Third\n7,Fourth\n"
  let a: Clone

  init() throws { a = try Sandbox().published() }

  @Test func anOldNameNamesItsTaskEverywhere() throws {
    try a.importing(Self.sheet)
    #expect(try a.json("show back-222")["name"] == "First")
    #expect(try a.json("show csv-7")["name"] == "Fourth")
    #expect(try a.numbers("search BACK-222.1") == [3])
    #expect(try a.numbers("list BACK-1") == [2])
    try a.sh("transit edit BACK-1 --parent BACK-222")
    #expect(try a.numbers("list parent:BACK-222") == [2])
    #expect(try a.json("show BACK-9")["error"] == "TASK_NOT_FOUND")
  }

  @Test func aCommitMentionsAndClosesByAnOldName() throws {
    try a.importing(Self.sheet)
    try a.sh("echo x > code.txt && git commit -qam 'Fixes BACK-222 and T-2, after BACK-222.1.' && git push -q")
    #expect(try a.sh("transit show 3").contains("Fixes BACK-222"))
    try a.sh("transit done --merged")
    #expect(try a.tasks.map(\.status) == [.done, .done, .idea, .idea])
  }

  @Test func aSharedOldNameIsAmbiguous() throws {
    try a.importing(Self.sheet)
    try a.importing(Self.sheet, "-p Other")
    #expect(try a.json("show BACK-1")["error"] == "AMBIGUOUS_TASK")
  }

  @Test func numbersAreKeptUnlessIssued() throws {
    try a.addTasks(1)
    let report = try a.importing(Self.sheet, "--keep-numbers")
    #expect(try a.task(222).name == "First")
    #expect(try a.task(7).name == "Fourth")
    #expect(report["renumbered"].array?.map { $0["oldName"] } == ["BACK-1", "BACK-222.1"])
    #expect(report["renumbered"].numbers == [223, 224])
  }

  @Test func aNumberThatAnotherCloneIssuedIsNotKept() throws {
    try a.sandbox.clone("b").addTasks(1)
    let report = try a.importing("ID,Title\nBACK-1,One\n", "--keep-numbers")
    #expect(report["renumbered"].numbers == [2])
  }
}
