import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct PlanningImportTests {
  private static let header = "ID,Title,Parent,Blocked by,Due\n"

  @Test(arguments: ["Sun Mar 01 2026 00:00:00 GMT+0100 (CET)", "Mar 1 2026 23:30 -0800", "2026-03-01T00:00:00+09:00"])
  func aDueDateIsTheDayAsWritten(text: String) throws {
    let a = try Sandbox().repository()
    try a.sh("transit import -", input: "Title,Due\none,\(text)\n")
    #expect(try a.task(1).dueDate?.description == "2026-03-01")
  }

  @Test func aPartialExportLinksToStoredTasks() throws {
    let a = try Sandbox().repository()
    try a.sh("transit import -", input: Self.header + "A,Epic,,,25/12/2026\nB,First,A,,\nC,Second,A,B,03/04/2026\n")
    let counts = try a.json("import -", input: Self.header + "C,Second,A,B,03/04/2026\nD,Third,A,B,\n")
    #expect(counts["unchanged"] == 1)
    #expect(try a.numbers("list --parent 1 --sort number") == [2, 3, 4])
    #expect(try a.task(4).blockedBy == [a.task(2).id])
    #expect(try a.task(3).dueDate?.description == "2026-04-03")
  }

  @Test(arguments: ["--source other", "-p Other"]) func anotherSourcesIDsAreNotLinked(option: String) throws {
    let a = try Sandbox().repository()
    try a.sh("transit import -", input: Self.header + "A,Epic,,,\n")
    let said = try a.sh("transit import - " + option, input: Self.header + "B,Step,A,A,\n")
    #expect(said.contains("1 parent led outside"))
    #expect(said.contains("1 blocker led outside"))
    #expect(try a.task(2).parentID == nil)
  }

  @Test(arguments: [
    ("A,One,B,,", "B,Two,A,,", "import.parent"), ("A,One,,B,", "B,Two,,A,", "import.blockedBy"),
    ("A,One,B,,", "B,Two,,A,", "import.blockedBy"),
  ])
  func aSecondImportClosesNoCycle(first: String, second: String, key: String) throws {
    let a = try Sandbox().repository()
    try a.sh("transit import -", input: Self.header + first + "\nB,Two,,,\n")
    try a.sh("transit import -", input: Self.header + second)
    #expect(try a.store.check().warnings == [])
    #expect(try a.task(2).metadata[key] == "A")
    #expect(try a.json("import -", input: Self.header + second)["unchanged"] == 1)
  }

  @Test(arguments: ["--parent", "--blocked-by"]) func anImportClosesNoCycleWithAnEditMadeHere(flag: String) throws {
    let a = try Sandbox().repository()
    try a.sh("transit import - && transit edit 1 \(flag) 2", input: Self.header + "A,One,,,\nB,Two,,,\n")
    try a.sh("transit import -", input: Self.header + "A,One,,,\nB,Two,A,,\n")
    #expect(try a.store.check().warnings == [])
    #expect(try a.task(2).metadata["import.parent"] == "A")
  }

  @Test func ourOwnCSVBringsNoCycle() throws {
    let a = try Sandbox().repository()
    let ids = (1...4).map { "0000000\($0)-0000-4000-8000-000000000000" }
    let sheet = """
      displayId,name,taskId,parentId,blockedBy,links
      1,one,\(ids[0]),\(ids[1]),,
      2,two,\(ids[1]),\(ids[0]),,
      3,three,\(ids[2]),\(ids[2]),,duplicates \(ids[2])
      4,four,\(ids[3]),,\(ids[3]),
      """
    try a.sh("transit import -", input: sheet)
    #expect(try a.store.check().warnings == [])
    #expect(try a.tasks.count { $0.parentID != nil } == 1)
    #expect(try a.task(3).metadata == ["import.parentId": ids[2], "import.links": "duplicates " + ids[2]])
    #expect(try a.task(4).metadata == ["import.blockedBy": ids[3]])
    #expect(try a.json("import -", input: sheet)["unchanged"] == 4)
  }

  @Test func ourOwnJSONClosesNoCycle() throws {
    let a = try Sandbox().repository()
    try a.addTasks(2)
    try a.sh("transit edit 2 --parent 1 && transit export > ../all.json")
    try a.sh("transit edit 2 --parent '' && transit edit 1 --parent 2 && transit import ../all.json")
    #expect(try a.store.check().warnings == [])
    #expect(try a.task(1).parentID == a.task(2).id)
    #expect(try a.json("import ../all.json")["unchanged"] == 2)
  }

  @Test func theJSONExportKeepsAnUnknownKeysBytes() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.repository()
    try a.addTasks(1)
    let file = try a.file(of: .task(1))
    try a.replace("  \"id\"", with: "  \"extra\": {\"z\":1,  \"a\": [1,2]},\n  \"more\": 1,\n\n  \"id\"", in: file)
    let b = try sandbox.folder("b")
    try b.sh("transit init && transit import -", input: a.sh("transit export"))
    #expect(try b.read(file) == a.read(file))
  }

  @Test func anUntouchedCSVChangesNothing() throws {
    let a = try Sandbox().repository()
    try a.sh("transit import - && transit edit 1 --due ''", input: "Title,Due\none,2026-03-01 10:00\n")
    let file = try a.file(of: .task(1))
    try a.replace("\"priority\": null", with: "\"priority\": \"urgent\"", in: file)
    try a.replace("\"idea\"", with: "\"qa\"", in: file)
    try a.replace("\"feature\"", with: "\"epic\"", in: file)
    let before = try a.read(file)
    try a.sh("git commit -qam words && transit export --format csv > ../all.csv")
    #expect(try a.json("import ../all.csv")["unchanged"] == 1)
    #expect(try a.read(file) == before)
  }
}
