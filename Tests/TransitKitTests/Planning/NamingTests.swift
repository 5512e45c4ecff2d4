import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Projects, milestones and views are known by their names, in every clone and through a rename.
@Suite struct NamingTests {
  @Test(arguments: KindOfStore.allCases, [("project", "-d x"), ("milestone", ""), ("view", "label:ui")])
  func twoClonesThatAddOneNameGetOneRecord(kind: KindOfStore, record: (noun: String, rest: String)) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.started(kind, tasks: "one")
    let b = try sandbox.clone("b").quiet
    let verb = record.noun == "view" ? "save" : "add"
    try b.sh("transit list && transit \(record.noun) \(verb) V1 \(record.rest)")
    try a.sh("transit \(record.noun) \(verb) v1 \(record.rest) && transit sync")
    try b.sh("transit sync && transit check")
    #expect(try b.json("\(record.noun) list").array?.count { $0["name"].string?.lowercased() == "v1" } == 1)
  }

  @Test func aNameThatWasGivenUpMakesANewRecord() throws {
    let a = try Sandbox().started(tasks: "one")
    try a.sh("transit milestone add next && transit edit 1 --milestone next && transit milestone edit next --name v1")
    try a.sh("transit milestone add next")
    #expect(try a.numbers("list milestone:v1") == [1])
    #expect(try a.numbers("list milestone:next") == [])
  }

  @Test(arguments: [
    ("milestone:v1", "milestone edit v1 --name 'First release'", "milestone:\"First release\""),
    ("project:remote", "project edit remote --name Site", "project:Site"),
    ("label:ui,api", "label rename ui design", "label:design,api"),
  ])
  func aViewFollowsARename(term: String, rename: String, renamed: String) throws {
    let a = try Sandbox().started(tasks: "one", "two")
    try a.sh("transit milestone add v1 && transit edit 1 --milestone v1 --label ui")
    try a.sh("transit view save mine '\(term) one' && transit " + rename)
    #expect(try a.numbers("list view:mine") == [1])
    #expect(try a.json("view list").array?.map { $0["query"].string } == [renamed + " one"])
    try a.sh("transit undo")
    #expect(try a.json("view list").array?.map { $0["query"].string } == [term + " one"])
  }

  @Test func aViewTakesInNoOtherProjectsMilestone() throws {
    let a = try Sandbox().started(tasks: "one")
    try a.sh("transit milestone add v1 && transit edit 1 --milestone v1 && transit view save mine milestone:v1")
    try a.sh("transit project add API -d x && transit milestone add v2 -p API && transit add two --milestone v2")
    try a.sh("transit milestone edit v1 --name v2")
    #expect(try a.numbers("list view:mine") == [1])
  }

  @Test func aViewFollowsALabelThatItsCloneHadNotSeenRenamed() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.started(tasks: "one", "two")
    try a.sh("transit edit 1 --label bug && transit sync")
    let b = try sandbox.clone("b")
    try a.sh("transit label rename bug defect && transit sync")
    try b.sh("transit view save mine label:bug && transit sync")
    try b.sh("transit edit 2 --label bug && transit view save later label:bug")
    #expect(try [b.numbers("list view:mine"), b.numbers("list view:later")] == [[1], [2]])
  }

  @Test func aViewFollowsARenameThatItsCloneHadNotSeen() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.started(tasks: "one")
    try a.sh("transit milestone add v1 && transit edit 1 --milestone v1 && transit sync")
    let b = try sandbox.clone("b")
    try a.sh("transit milestone edit v1 --name v2 && transit milestone add v1 && transit sync")
    try b.sh("transit view save mine milestone:v1 && transit sync")
    #expect(try b.numbers("list view:mine") == [1])
  }

  @Test(arguments: KindOfStore.allCases)
  func aNameThatMeetsItsRenamingIsKeptAsSuperseded(kind: KindOfStore) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.readyWork(1, in: kind)
    let b = try sandbox.clone("b").quiet
    try b.sh("transit list")
    try a.sh("transit milestone add next && transit milestone edit next --name v1 && transit sync")
    try b.sh("transit milestone add next --offline")
    #expect(try b.json("sync")["overrides"].array?.map { [$0["kept"], $0["lost"]] } == [["v1", "next"]])
    #expect(try b.json("milestone show v1")["superseded"] == ["name": ["next"]])
  }
}
