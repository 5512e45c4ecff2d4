import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct DailyUseTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: [
    "transit edit 1 2 --priority high", "transit edit --where '-3' --label x", "transit move --where '1 OR 2' spec",
    "transit done --where 'name:t1,t2'", "transit list -q -n 2 --sort number | transit abandon -",
    "transit list --sort number | head -2 | transit edit - --assignee x", "echo 1,T-2 | transit close -",
    "transit label rename old new",
  ])
  func aChangeToManyIsOneCommitThatOneUndoReverses(command: String) throws {
    let a = try sandbox.readyWork(3, in: .branch)
    try a.sh("transit edit 1 2 --label old")
    let before = try a.head
    let listing = try a.sh("transit list --sort number")
    try a.sh(command + " --dry-run")
    #expect(try a.head == before)
    #expect(try JSON(parsing: a.sh(command + " --json").bytes).numbers == [1, 2])
    #expect(try a.sh("git rev-parse HEAD^") == before)
    #expect(try a.lastFiles.count { $0.hasPrefix(".transit/tasks/") } == 2)
    try a.sh("transit undo")
    #expect(try a.sh("transit list --sort number") == listing)
  }

  @Test(arguments: [
    "done --where ''", "done --where '  '", "done --where '()'", "edit --label x", "edit 1 --where is:active --label x",
    "edit 1 2",
    "edit 1 9 --label x", "edit - -d -", "move spec", "label rename none x",
  ])
  func anUnclearSelectionChangesNothing(command: String) throws {
    let a = try sandbox.readyWork(2, in: .branch)
    let before = try a.head
    #expect(try a.json(command)["error"] != .null)
    #expect(try a.head == before)
  }

  @Test func anEmptySelectionIsAnEmptyArray() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    #expect(try a.json("edit - --label x") == [])
    #expect(try a.json("done --where type:bug") == [])
    #expect(try a.json("edit --where 1 --label x").numbers == [1])
  }

  @Test func labelsAreCountedAndRenamedOnEndedTasksToo() throws {
    let a = try sandbox.readyWork(3, in: .branch)
    try a.sh(
      "transit edit 1 2 --label old && transit edit 2 3 --label new && transit done 1 && transit label rename old new")
    #expect(try a.json("label list") == [["name": "new", "taskCount": 3, "activeTaskCount": 2]])
  }

  @Test func theLogCanBeNarrowed() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    let later = a.setting(["GIT_AUTHOR_DATE": "2031-01-02T00:00:00Z", "GIT_COMMITTER_DATE": "2031-01-02T00:00:00Z"])
    try later.sh("transit edit 1 --priority low --as ann")
    try later.setting(["GIT_AUTHOR_NAME": "Bob"]).sh("transit edit 2 --priority low")
    #expect(try a.json("log --since 2031-01-01").array?.count == 2)
    #expect(try a.json("log --author ANN").array?.map { $0["actor"] } == ["ann"])
    #expect(try a.json("log 1 --author bob") == [])
    #expect(try a.sh("transit log --oneline --since 2031-01-01").lines.count == 2)
  }
}
