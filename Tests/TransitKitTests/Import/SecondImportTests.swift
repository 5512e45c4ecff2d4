import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct SecondImportTests {
  /// The fixture is release 1.0's export of what it made of the file.
  @Test(arguments: ["jira-french", "gitlab", "asana"])
  func whatTheFirstReleaseMisreadIsCorrected(name: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.folder("a")
    let fresh = try sandbox.repository("fresh")
    try a.sh("transit init && transit import \(sources)/\(name)-misread.json")
    let ids = try Set(a.tasks.map(\.id))
    for clone in [a, fresh] { try clone.sh("transit import \(sources)/\(name).csv") }
    #expect(try Set(a.tasks.map(\.id)) == ids)
    #expect(try a.tasks.map(\.name) == fresh.tasks.map(\.name))
    #expect(try a.tasks.map(\.status) == fresh.tasks.map(\.status))
    #expect(try a.tasks.map(\.creationDate) == fresh.tasks.map(\.creationDate))
    #expect(try a.json("import \(sources)/\(name).csv")["unchanged"] == 2)
  }

  @Test func anotherSheetsTaskWithTheSameTitleIsLeftAlone() throws {
    let a = try Sandbox().repository()
    try a.importing("Title\nSow the beans\n")
    #expect(try a.json("import \(sources)/gitlab.csv -p Web")["created"] == 2)
  }

  @Test(arguments: ["json", "csv"], [true, false])
  func anEditedExportIsAppliedEachTime(format: String, isInAnotherStore: Bool) throws {
    let a = try Sandbox().repository()
    try a.sh("transit add draft && transit edit 1 --name Alpha")
    let export = try a.sh("transit export --format " + format)
    let store = isInAnotherStore ? try a.sandbox.repository("b") : a
    try store.importing(export)
    try store.sh("transit edit 1 --priority low")
    for name in ["Beta", "Gamma", "Alpha"] {
      try store.importing(export.replacing("Alpha", with: name))
      #expect(try store.task(1).name == name)
    }
    #expect(try store.task(1).priority == .low)
    #expect(try store.task(1).superseded == [:])
  }

  @Test(arguments: ["json", "csv"]) func anEditMadeHereSinceTheExportStands(format: String) throws {
    let a = try Sandbox().repository()
    let export = try a.sh("transit add Alpha > /dev/null && transit export --format " + format)
    try a.sh("transit edit 1 --name Ours")
    #expect(try a.importing(export)["unchanged"] == 1)
    try a.importing(export.replacing("Alpha", with: "Theirs"))
    #expect(try a.task(1).name == "Ours")
    #expect(try a.task(1).superseded == ["name": ["Theirs"]])
  }

  @Test func anotherListWithTheSameIDsOverwritesNothing() throws {
    let a = try Sandbox().repository()
    try a.importing("Id,Title\n1,Login\n2,Logout\n3,Search\n")
    let other = "Id,Title\n1,Buy milk\n2,Walk\n"
    let hint = try a.refusal(of: other)
    #expect(hint.contains("add --source NAME"))
    #expect(try a.importing(other, "--source home")["created"] == 2)
    #expect(try a.importing("Id,Title\n1,Sign in\n2,Logout\n")["updated"] == 1)
    let sameList = try #require(hint.split(separator: "add ").last?.dropLast())
    #expect(try a.importing("Id,Title\n1,Enter\n2,Leave\n", String(sameList))["updated"] == 2)
    #expect(try a.tasks.map(\.name) == ["Enter", "Leave", "Search", "Buy milk", "Walk"])
  }
}
