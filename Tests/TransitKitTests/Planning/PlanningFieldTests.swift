import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct PlanningFieldTests {
  @Test func linksShowFromBothEnds() throws {
    let a = try Sandbox().repository()
    try a.sh(
      "transit add one && transit add two --discovered-from 1 && transit link 1 relates-to 2 && transit link 2 relates-to 1"
    )
    let link: JSON = [
      "kind": "discovered-from", "taskId": JSON(try a.task(1).id), "displayId": 1, "name": "one", "status": "idea",
    ]
    #expect(try a.json("show 2")["links"] == [link])
    #expect(try a.json("show 2")["linkedFrom"].array?.map { $0["kind"] } == ["relates-to"])
    #expect(try a.json("link 1 duplicates 1")["error"] == "INVALID_INPUT")
    #expect(try a.json("link 1 blocks 2")["error"] == "INVALID_INPUT")
    try a.sh("transit unlink 1 2")
    #expect(try a.task(1).links + a.task(2).links == [])
  }

  @Test func aMilestoneBelongsToAProjectAndCountsItsTasks() throws {
    let a = try Sandbox().repository().at(0)
    try a.sh(
      "transit milestone add v1 --due friday && transit add one --milestone V1 && transit add two --milestone v1")
    try a.at(2 * 86400).sh("transit done 1")
    let shown = try a.at(2 * 86400).json("milestone show v1")
    #expect(shown["progress"] == ["done": 1, "total": 2])
    #expect(shown["burnUp"].array?.map { $0["done"] } == [0, 0, 1])
    #expect(try a.json("milestone add ' V1 '")["error"] == "INVALID_INPUT")
    #expect(try a.json("list --milestone v2")["error"] == "MILESTONE_NOT_FOUND")
    try a.sh("transit project add App -d x && transit milestone add v1 -p App")
    #expect(try a.json("milestone done v1")["error"] == "AMBIGUOUS_MILESTONE")
    #expect(try a.warnings("milestone done v1 -p Web").contains("1 active task: T-2"))
    #expect(try a.warnings("edit 2 -p App").contains("left the milestone"))
    #expect(try a.task(2).milestoneID == nil)
  }

  @Test(arguments: [
    "edit 2 --parent 1", "edit 2 --milestone v1", "edit 2 --due 3d", "edit 2 --defer 3d", "edit 2 --item x",
    "link 2 supersedes 1",
    "rank 2 --top", "milestone edit v1 --name v2 --due today", "milestone done v1",
  ])
  func eachChangeIsLoggedAndCanBeUndone(change: String) throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one && transit add two && transit milestone add v1")
    let before = try a.head
    try a.sh("transit " + change)
    #expect(try a.store.log(limit: 1).first?.commit == a.head)
    #expect(try !a.store.diff(before).isEmpty)
    try a.sh("transit undo")
    #expect(try a.store.diff(before).isEmpty)
  }

  @Test(arguments: ["json", "csv"]) func aPlanComesBackFromAnExport(format: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.repository()
    try a.sh(
      "transit milestone add v1 && transit add one --milestone v1 --due 3d && transit add two --parent 1 --defer 2d")
    try a.sh("transit link 2 duplicates 1 && transit rank 2 --top && transit export --format \(format) > ../export")
    let b = try sandbox.folder("b")
    try b.sh("transit init && transit import ../export")
    for key in ["parentId", "milestoneName", "dueDate", "deferDate", "links", "rank", "metadata"] {
      #expect(
        try [1, 2].map { try b.json("show \($0)")[key] } == [1, 2].map { try a.json("show \($0)")[key] }, "\(key)")
    }
  }

  @Test func intentsTakeEveryPlanningField() throws {
    let a = try Sandbox().repository().at(0)
    try a.sh(#"transit add one && transit intent create-milestone '{"name": "v1", "dueDate": "3d"}'"#)
    let creation =
      #"{"name": "two", "type": "bug", "parentId": {"displayId": 1}, "milestone": "v1", "addItems": ["a", "b"]}"#
    try a.sh("transit intent create-task", input: creation)
    let update = #"""
      {"task": {"displayId": 2}, "dueDate": "tomorrow", "tick": [2], "rank": "top", "addLinks": [{"kind": "supersedes", "displayId": 1}]}
      """#
    let task = try a.json("intent update-task", input: update)
    #expect(task["dueDate"] == "2030-01-02")
    #expect(task["checklist"].array?.map { $0["done"] } == [false, true])
    #expect(task["links"].numbers == [1])
    #expect(task["rank"] != .null)
    #expect(
      try a.json("intent query-tasks", input: #"{"milestone": "v1", "parentId": {"displayId": 1}}"#).numbers == [2])
    try a.sh(
      "transit intent update-task",
      input: #"{"task": {"displayId": 2}, "parentId": null, "milestone": null, "links": null, "rank": null}"#)
    #expect(try [TaskField.parent, .milestone, .links, .rank].allSatisfy { try a.task(2).values[$0].isEmpty })
  }
}
