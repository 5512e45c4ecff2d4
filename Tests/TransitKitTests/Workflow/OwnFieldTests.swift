import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct OwnFieldTests {
  private func filled() throws -> Clone {
    let a = try Sandbox().team()
    try a.sh(
      """
      transit add one --meta Severity=MAJOR --meta cost=10 --meta seen=2030-02-01 &&
      transit add two --meta severity=minor --meta cost=2,5 && transit add three
      """)
    return a
  }

  @Test func valuesAreCheckedAndKeptInOneSpelling() throws {
    let a = try filled()
    #expect(try a.json("show 1")["metadata"] == ["cost": "10", "seen": "2030-02-01", "severity": "major"])
    #expect(
      try a.json("list --sort number").array?[1]["fields"].compactText
        == #"{"severity":"minor","cost":2.5,"seen":null}"#)
    for pair in ["severity=huge", "cost=much", "cost=1,000", "cost=nan", "seen=2030-02-30"] {
      #expect(try a.json("edit 3 --meta " + pair)["error"] == "INVALID_INPUT", "\(pair)")
    }
    try a.sh("sed -i 's/\"major\"/\"huge\"/' \(a.file(of: .task(1)))")
    #expect(try a.json("check")["hint"].string?.contains("expected one of: minor, major") == true)
  }

  @Test func theyAreQueriedSortedAndGroupedByTheirType() throws {
    let a = try filled()
    let answers: KeyValuePairs<String, [Int]> = [
      "severity:major": [1], "severity:minor,major": [1, 2], "'cost:>3'": [1], "cost:2..3": [2],
      "'seen:<2030-03-01'": [1],
      "no:cost": [3], "-severity:major": [2, 3],
    ]
    for (query, numbers) in answers {
      #expect(try a.json("list --sort number " + query).numbers == numbers, "\(query)")
    }
    #expect(try a.json("list --sort cost").numbers == [2, 1, 3])
    #expect(try a.json("list --group severity").array?.map { $0["group"] } == ["minor", "major", .null])
    #expect(try a.json("list severty:major")["hint"].string?.contains("Did you mean \"severity\"") == true)
  }

  @Test func anExportCarriesThemWithTheWorkflow() throws {
    let a = try filled()
    #expect(try a.sh("transit export --format csv").lines[0].contains("severity,cost,seen"))
    let b = try a.sandbox.folder("b")
    try b.sh("transit init && transit -C ../a export | transit import -")
    #expect(try b.json("workflow") == a.json("workflow"))
    #expect(try b.json("list --fields name,status,type,fields") == a.json("list --fields name,status,type,fields"))
  }

  @Test func anImportCanKeepTheSourcesWords() throws {
    let a = try Sandbox().started(.branch)
    let sheet = "Title,Status,Type\na,To Do,Story\nb,In Progress,Bug\nc,QA,Story\nd,Done,Epic\ne,Won't Fix,Bug\n"
    let rehearsed = try a.importing(sheet, "-p Web --keep-statuses --dry-run")["workflow"]
    #expect(try a.json("workflow")["statuses"].array?.count == 8)
    #expect(rehearsed["statuses"].array?.map { $0["category"] } == ["ready", "working", "review", "done", "abandoned"])
    #expect(rehearsed["types"] == ["story", "bug", "epic"])
    try a.importing(sheet, "-p Web --keep-statuses")
    #expect(try a.json("workflow") == rehearsed)
    #expect(
      try a.json("list -a --sort number").array?.map { $0["status"] } == rehearsed["statuses"].array?.map { $0["name"] }
    )
    #expect(try a.importing(sheet, "-p Web --keep-statuses")["unchanged"] == 5)
  }

  @Test func aChoiceInUseNeedsASuccessor() throws {
    let a = try filled()
    #expect(try a.changeWorkflow("minor", to: "low")["hint"].string?.contains("--map minor=NEW") == true)
    try a.changeWorkflow("minor", to: "low", "--map minor=low")
    #expect(try a.json("list severity:low").numbers == [2])
  }

  @Test(arguments: ["summary", "url", "owner", "notes", "state"]) func oneKeepsItsColumnWhateverThatMeansElsewhere(
    name: String
  ) throws {
    let a = try Sandbox().started(.branch)
    try a.sh("transit workflow set -", input: #"{"fields": [{"name": "\#(name)", "type": "text"}]}"#)
    try a.sh("transit add one --meta \(name)=8 && transit add two")
    #expect(try a.importing(a.sh("transit export --format csv"))["unchanged"] == 2)
    try a.importing("Title,\(name)\nthree,9\n")
    #expect(try a.task(named: "three").metadata[name] == "9")
  }

  @Test func aColumnOfTickedTasksKeepsItsMeaning() throws {
    let a = try Sandbox().started(.branch)
    try a.sh("transit import \(packageRoot.shellWord)/Tests/Fixtures/sources/asana.csv --keep-statuses")
    #expect(try a.store.workflow().statuses(in: .working) == ["doing"])
  }
}
