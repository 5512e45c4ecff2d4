import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct PlanningUpkeepTests {
  /// The six keys as the first release writes them, around an import's marks.
  private static let unknownKeys = """
      "deferDate": null,
      "dueDate": "2026-03-01",
      "importMarks": "0",
      "links": [],
      "milestoneId": null,
      "parentId": null,
      "rank": null,
      "creationDate"
    """

  @Test func aUsersFileOfFormat1WithAllSixKeysIsUpgraded() throws {
    let a = try Sandbox().published(inFormat: 1) { try $0.addTasks(1) }
    try a.replace("  \"creationDate\"", with: Self.unknownKeys, in: a.file(of: .task(1)))
    try a.sh("git commit -qam own && transit upgrade")
    #expect(try a.task(1).dueDate?.description == "2026-03-01")
    #expect(try a.store.check().warnings == [])
  }

  @Test(arguments: ["upgrade", "doctor --fix"]) func keysThatTheOldDriverMovedGoBack(command: String) throws {
    let a = try Sandbox().repository()
    try a.sh("transit add one --due 2026-03-01")
    let file = try a.file(of: .task(1))
    let original = try a.read(file)
    try a.replace(#/(?s)  "parentId".*"rank": null,\n\n/#, with: "", in: file)
    try a.replace("  \"creationDate\"", with: Self.unknownKeys, in: file)
    try a.sh("git commit -qam merged")
    #expect(try a.task(1).dueDate?.description == "2026-03-01")
    #expect(try a.store.check().warnings.flatMap(\.remedies).map(\.action) == [.repair])
    try a.sh("transit " + command)
    let expected = try original.replacingFirst(
      "  \"creationDate\"", with: "  \"importMarks\": \"0\",\n  \"creationDate\"")
    #expect(try a.read(file) == expected)
  }

  @Test func aTaskMergedIntoAnotherProjectsMilestoneIsMended() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published()
    try a.sh("transit add one && transit milestone add v1 && transit project add App -d x && transit sync")
    let b = try sandbox.clone("b")
    try a.sh("transit edit 1 --milestone v1 && transit sync")
    try b.sh("transit edit 1 -p App && transit sync")
    let milestone = try #require(try b.task(1).milestoneID)
    #expect(try b.store.check().warnings.first?.cause.contains("belongs to another project") == true)
    try b.sh("transit doctor --fix")
    #expect(try b.task(1).milestoneID == nil)
    #expect(try b.task(1).superseded == ["milestoneId": [milestone.description]])
  }

  @Test func joiningWhatHasEndedWarns() throws {
    let a = try Sandbox().repository()
    try a.sh("transit milestone add v1 && transit add epic --milestone v1 && transit add other")
    try a.sh("transit done 1 && transit milestone done v1")
    let warnings = try a.warnings("add step --parent 1")
    #expect(warnings.contains("The parent T-1 is already done."))
    #expect(warnings.contains("The milestone \"v1\" is already done."))
    #expect(try !a.warnings("add loose --parent 1 --milestone ''").contains("milestone"))
    #expect(try a.warnings("edit 2 --parent 1").contains("The parent T-1 is already done."))
  }

  @Test func aMoveFromAnUnknownStatusNamesIt() throws {
    let a = try Sandbox().repository()
    try a.addTasks(1)
    try a.replace("\"idea\"", with: "\"qa\"", in: a.file(of: .task(1)))
    #expect(try a.sh("transit move 1 idea").hasSuffix(": qa → idea"))
  }

  @Test(arguments: ["priority", "dueDate"]) func theDoctorNamesWhatCheckFailsOn(key: String) throws {
    let a = try Sandbox().repository()
    try a.addTasks(1)
    try a.replace("\"\(key)\": null", with: "\"\(key)\": \"soon\"", in: a.file(of: .task(1)))
    #expect(try a.store.doctor().map { $0.problem.contains(key) } == [true])
  }

  @Test func twoMilestonesOfOneProjectAreToldApartByID() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published()
    let b = try sandbox.clone("b")
    try a.sh("transit milestone add v1 && transit sync")
    try b.sh("transit milestone add next && transit milestone edit next --name v1 && transit sync")
    #expect(try b.json("milestone show v1")["hint"].string?.hasSuffix("by its id, and rename it.") == true)
  }
}
