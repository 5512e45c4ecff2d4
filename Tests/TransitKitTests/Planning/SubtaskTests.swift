import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct SubtaskTests {
  @Test func aSubtaskStartsInItsParentsProjectAndMilestone() throws {
    let a = try Sandbox().repository()
    try a.sh("transit project add App -d x && transit milestone add v1 -p App && transit add epic --milestone v1")
    let child = try a.json("add step --parent 1")
    #expect(child["projectName"] == "App")
    #expect(child["milestoneName"] == "v1")
    #expect(try child["parentId"] == JSON(a.task(1).id))
    #expect(try a.json("add elsewhere --parent 1 -p Web")["milestoneId"] == .null)
    #expect(try a.json("add loose --parent 1 --milestone ''")["milestoneId"] == .null)
  }

  @Test func aParentShowsItsSubtasksAndProgress() throws {
    let a = try Sandbox().repository()
    try a.addTasks(5)
    try a.sh(
      "for n in 2 3 4; do transit edit $n --parent 1; done; transit edit 5 --parent 2; transit done 3; transit abandon 4"
    )
    #expect(try a.json("show 1")["subtasks"].numbers == [2, 3, 4])
    #expect(try a.json("show 1")["progress"] == ["done": 1, "total": 2])
    #expect(try a.numbers("list --parent 1") == [2])
    #expect(try a.numbers("list --parent ''") == [1])
    #expect(try a.numbers("list --tree") == [1, 2, 5])
    #expect(try a.json("list --tree --parent 1").array?.map { $0["depth"] } == [0, 1])
  }

  @Test func nextPassesOverWhatThePlanHoldsBack() throws {
    let a = try Sandbox().repository().at(0)
    try a.addTasks(10)
    let plan = [
      "1 --defer tomorrow", "3 --parent 2", "3 --assignee x", "5 --parent 4", "6 --parent 5", "4 --blocked-by 1",
      "8 --parent 7",
      "9 --defer today", "10 --parent 9",
    ]
    try a.sh(plan.map { "transit edit " + $0 }.joined(separator: " && "))
    try a.sh("transit move 1 2 3 4 5 6 7 8 9 10 ready-for-implementation && transit abandon 7 && transit done 10")
    #expect(try a.numbers("list --ready") == [9])
    #expect(try a.json("next")["displayId"] == 9)
    #expect(try a.at(86400).numbers("list --ready") == [1, 9])
    try a.sh("transit done 1 3")
    #expect(try a.numbers("list --ready --sort number") == [2, 6, 9])
  }

  @Test func finishingWithLooseEndsWarnsAndSucceeds() throws {
    let a = try Sandbox().repository()
    try a.sh(
      "transit add epic --item one && transit add step --parent 1 && transit add whole && transit add part --parent 3")
    let warnings = try a.warnings("done 1")
    #expect(warnings.contains("1 active subtask: T-2"))
    #expect(warnings.contains("1 unticked item"))
    #expect(try a.task(1).status == .done)
    #expect(try a.warnings("done 3 4") == "")
  }

  @Test(arguments: [
    "1 --parent 1", "1 --parent 3", "3 --blocked-by 1", "1 --blocked-by 3", "4 --parent 2", "4 --blocked-by 3",
    "2 --parent 5",
  ])
  func aCycleThroughParentsAndBlockersIsRefused(edit: String) throws {
    let a = try Sandbox().repository()
    try a.addTasks(5)
    try a.sh("transit edit 2 --parent 1 --blocked-by 4 && transit edit 3 --parent 2 && transit edit 5 --blocked-by 3")
    let head = try a.head
    #expect(try a.json("edit " + edit)["hint"].string?.contains("makes a cycle") == true)
    #expect(try a.head == head)
  }

  @Test func oneEditCanTradeAParentForABlocker() throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one && transit add two --parent 1")
    #expect(try a.json("add three --parent 1 --blocked-by 1")["error"] == "INVALID_INPUT")
    #expect(try a.json("edit 2 --parent '' --blocked-by 1")["blockers"].numbers == [1])
    #expect(try a.json("show 1")["blocks"].numbers == [2])
    #expect(try a.json("list --sort number").array?.map { $0["blocked"] } == [false, true])
  }

  @Test func aLongCycleIsNamedBriefly() throws {
    let a = try Sandbox().repository()
    try a.store.write { transaction in
      var previous = try transaction.addTask("first")
      for _ in 0..<300 {
        previous = try transaction.addTask("next", details: TaskEdit { $0.addedBlockers = [.id(previous)] })
      }
    }
    let hint = try #require(try a.json("edit 1 --blocked-by 301")["hint"].string)
    #expect(hint.hasSuffix("(T-1 → T-301 → T-300 → … 297 more → T-2 → T-1)."))
    #expect(try a.sh("transit graph").lines.allSatisfy { $0.count < 100 })
  }

  @Test func aMergedCycleHidesNothingAndTheDoctorMendsIt() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published()
    try a.addTasks(3)
    try a.sh("transit move 1 2 3 ready-for-implementation && transit sync")
    let b = try sandbox.clone("b")
    try a.sh("transit edit 1 --parent 2 && transit sync")
    try b.sh("transit edit 2 --parent 1 && transit sync")
    #expect(try Set(b.numbers("list --tree")) == [1, 2, 3])
    #expect(try b.numbers("list --ready") == [3])
    #expect(try b.sh("transit graph").contains("(see above)"))
    #expect(try b.sh("transit check").contains("in a cycle (T-"))
    try b.sh("transit doctor --fix")
    #expect(try b.store.check().warnings == [])
    #expect(try [b.task(1), b.task(2)].count { $0.superseded["parentId"] != nil } == 1)
  }

  @Test func aMissingParentIsNamedAndMended() throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one && transit add two --parent 1")
    let parent = try a.task(1).id
    try a.sh("git rm -q \(a.file(of: parent)) && git commit -qm gone")
    #expect(try a.numbers("list --tree") == [2])
    #expect(try a.sh("transit check").contains("there is no parent \(parent)"))
    try a.sh("transit doctor --fix")
    #expect(try a.task(2).parentID == nil)
    #expect(try a.task(2).superseded == ["parentId": [parent.description]])
  }

  /// With this many folders, `show` asks the cache who names a task.
  @Test func aLargeStoreFindsSubtasksThroughItsCache() throws {
    let a = try Sandbox().repository()
    try a.addTasks(150)
    try a.sh("transit edit 2 --parent 1 && transit edit 3 --parent 1 && transit list")
    #expect(try a.json("show 1")["subtasks"].numbers == [2, 3])
    try a.sh("transit edit 3 --parent 4 && transit link 5 duplicates 1")
    #expect(try a.json("show 1")["subtasks"].numbers == [2])
    #expect(try a.json("show 1")["linkedFrom"].numbers == [5])
    try a.sh("git reset -q --hard HEAD~2")
    #expect(try a.json("show 1")["subtasks"].numbers == [2, 3])
  }

  @Test func namesStayTextInAGraph() throws {
    let a = try Sandbox().repository()
    try a.store.addTask(#"x"] --> y["<b>\"#)
    try a.sh("transit add two --blocked-by 1")
    #expect(try a.sh("transit graph --format mermaid").contains(#"t1["T-1 x#34;#93; --#62; y#91;#34;#60;b#62;#92;"]"#))
    #expect(try a.sh("transit graph --format dot").contains(#"t1 [label="T-1 x\"] --> y[\"<b>\\"];"#))
  }
}
