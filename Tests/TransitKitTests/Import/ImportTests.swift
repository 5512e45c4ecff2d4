import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct ImportTests {
  let sandbox: Sandbox
  let a: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.published()
    try a.sh("cp -r \(packageRoot)/Tests/Fixtures/* ..")
  }

  private func counts(_ arguments: String, in clone: Clone? = nil) throws -> String {
    let json = try (clone ?? a).json("import " + arguments)
    return json["hint"].string
      ?? ["created", "updated", "unchanged", "skipped"].map { json[$0].compactText }.joined(separator: " ")
  }

  /// Every fixture holds the same two tasks, as far as its format can say so.
  @Test(arguments: [
    ("beads.jsonl", 3, "done low; in-progress high builder; 0 1", "import.estimated_minutes"),
    ("taskwarrior.json", 0, "done low; in-progress high -; 1 1", "import.priority"),
    ("github.json", 1, "abandoned -; idea - builder; 0 1", "import.url"),
    ("jira.csv", 0, "abandoned low; in-progress high builder; 1 1", "import.id"),
    ("linear.csv", 0, "abandoned -; in-progress high builder; 0 0", "import.team"),
    ("sheet.csv", 0, "done low; in-progress high builder; 0 0", "import.budget"),
    ("backlog", 0, "abandoned -; in-progress high builder; 1 0", "import.onStatusChange"),
  ])
  func eachFormatCarriesOver(file: String, skipped: Int, facts: String, kept: String) throws {
    let head = try a.head
    #expect(try counts("../\(file) --dry-run") == "2 0 0 \(skipped)")
    #expect(try a.head == head)
    #expect(try counts("../" + file) == "2 0 0 \(skipped)")
    #expect(try counts("../" + file) == "0 0 2 \(skipped)")
    #expect(
      try a.sh("git rev-list --count \(head)..; git rev-list --count origin/transit-ids; git status --porcelain")
        == "1\n1")
    let one = try a.task(1)
    let two = try a.task(2)
    let comments = try a.store.comments(on: .task(2))
    let found =
      "\(one.status.rawValue) \(one.priority?.rawValue ?? "-"); \(two.status.rawValue) \(two.priority?.rawValue ?? "-") \(two.assignee ?? "-")"
    #expect("\(found); \(two.blockedBy.count { $0 == one.id }) \(comments.count)" == facts)
    #expect(one.name == "Fix the header")
    #expect(one.type == .bug)
    #expect(one.completionDate == Timestamp("2026-01-04T12:00Z"))
    #expect(two.name == "Ship the café menu")
    #expect(two.labels == ["menu"])
    #expect(two.creationDate.description.hasPrefix("2026-01-02T09:00:00"))
    #expect(two.metadata[kept] != nil)
    #expect(two.description?.hasPrefix("Two\nlines") != false)
    #expect(comments.allSatisfy { $0.creationDate == Timestamp("2026-01-03T08:00Z") })
    #expect(try a.store.projects().count == 1)
  }

  private static let waysToSave: [String: @Sendable (String) -> String] = [
    "semicolons": { $0.replacing(",", with: ";").replacing("\"1;200\"", with: "1,200") },
    "tabs": { $0.replacing(",", with: "\t").replacing("\"1\t200\"", with: "1,200") },
    "CRLF": { $0.replacing("\n", with: "\r\n") },
    "CR": { $0.replacing("\n", with: "\r") },
    "a title and blank lines": { ("Tasks for spring,,\n\n,,,\n" + $0).replacing("\n", with: "\n\n") },
    "capitals": { $0.replacing(/^.*/) { $0.output.uppercased() }.replacing("Doing", with: " DOING ") },
    "a separator line": { "sep=,\n" + $0 },
    "a code fence": { "```csv\n" + $0 + "```\n" },
    "wide letters": { $0.replacing("High", with: "ｈｉｇｈ.") },
    "dates with dots": { $0.replacing(/2026-01-(..)\ /) { "\($0.1).01.2026 " } },
    "dates in words": { $0.replacing(/2026-01-0(.)\ /) { "\($0.1) January 2026 " } },
  ]

  @Test(arguments: waysToSave.keys.sorted())
  func aFileAsPeopleSaveItGivesTheSameResult(way: String) throws {
    try a.sh("transit import ../sheet.csv")
    let original = try a.read("../sheet.csv")
    let save = try #require(Self.waysToSave[way])
    try #require(save(original) != original)
    try a.write("../saved", save(original))
    #expect(try counts("- < ../saved") == "0 0 2 0")
  }

  @Test(arguments: ["UTF-16", "WINDOWS-1252"])
  func aFileInAnotherEncodingGivesTheSameResult(encoding: String) throws {
    try a.sh("transit import ../sheet.csv && iconv -f UTF-8 -t \(encoding) ../sheet.csv > ../saved")
    #expect(try counts("- < ../saved") == "0 0 2 0")
  }

  @Test func datesAreReadOrTheFlagIsNamed() throws {
    let spellings = [
      "4/Mar/26 1:05 PM", "March 4th, 2026 at 1:05pm", "2026/3/4 13:05", "04.03.26 13:05", "46085.545138889",
      "1772629500", "Wed, 04 Mar 2026 14:05:00 +0100",
    ]
    for text in spellings {
      #expect(try DateReader(order: nil, samples: []).read(text) == Timestamp("2026-03-04T13:05Z"), "\(text)")
    }
    #expect(try DateReader(order: nil, samples: ["12/25/2026"]).read("03/04/2026") == Timestamp("2026-03-04"))
    try a.write("../dates.csv", "name,created\none,03/04/2026\n")
    #expect(try counts("../dates.csv --skip-invalid").contains("--date-order"))
    #expect(try counts("../dates.csv --date-order dmy") == "1 0 0 0")
    #expect(try a.task(1).creationDate == Timestamp("2026-04-03"))
  }

  @Test func aBadRecordStopsEverythingUnlessSkipped() throws {
    try a.rewrite("../beads.jsonl") { $0.inserting(#"{"id": broken"#, asLine: 2) }
    #expect(try counts("../beads.jsonl -p New").contains("line 2: bad JSON"))
    #expect(try a.tasks.isEmpty)
    #expect(try a.store.projects().count == 1)
    #expect(try counts("../beads.jsonl -p New --skip-invalid --map-status 'In Progress=ready-for-review'") == "2 0 0 4")
    #expect(try a.task(2).status == .readyForReview)
    #expect(try a.task(2).metadata["import.blockedBy"]?.contains("web-9") == true)
  }

  @Test func importingAgainTakesTheSourcesChangesAndKeepsOurs() throws {
    try a.sh("transit import ../beads.jsonl && transit edit 2 --assignee me --name Ours --unlabel menu --label here")
    try a.replace("Ship the", with: "Theirs", in: "../beads.jsonl")
    try a.replace("in_progress", with: "closed", in: "../beads.jsonl")
    try a.replace(#"["menu""#, with: #"["menu","there""#, in: "../beads.jsonl")
    #expect(try counts("../beads.jsonl") == "0 1 1 3")
    #expect(try counts("../beads.jsonl") == "0 0 2 3")
    let task = try a.task(2)
    #expect(task.status == .done)
    #expect(task.completionDate != nil)
    #expect(task.assignee == "me")
    #expect(task.labels == ["here", "there"])
    #expect(task.name == "Ours")
    #expect(task.superseded == ["name": ["Theirs café menu"]])
  }

  @Test func twoClonesMergeToOneSetAndTwoSourcesStayApart() throws {
    let b = try sandbox.clone("b")
    for clone in [a, b] { try clone.sh("transit import ../github.json -p Imported") }
    for clone in [a, b, a] { try clone.store.sync() }
    #expect(try a.tasks.map(\.number) == [1, 2])
    #expect(try a.tasks == b.tasks)
    #expect(try a.store.projects().count == 2)
    try a.sh("transit check")
    try a.rewrite("../github.json") { $0.replacing("example/web", with: "example/app") }
    #expect(try counts("../github.json -p Imported") == "2 0 0 1")
  }

  @Test func exportsComeBackTheSame() throws {
    try a.sh(
      "transit import ../beads.jsonl && transit edit 1 --name renamed && transit add gap && git reset -q --hard HEAD~")
    let edit = TaskEdit {
      $0.description = "'+1, \"two\"\r\n\n"
      $0.addedLabels = ["a, b"]
      $0.assignee = "@me"
    }
    try a.store.comment(on: a.store.addTask("=SUM(A1)", details: edit), "-note")
    try a.sh("transit export > ../all.json && transit export --format csv > ../all.csv")
    let json = try sandbox.folder("json")
    let csv = try sandbox.folder("csv")
    try json.sh("transit init && transit import ../all.json && diff -r .transit ../a/.transit")
    #expect(try counts("../all.json", in: json) == "0 0 3 0")
    #expect(try json.store.addTask("next").number == 5)
    let cells = try CSV.rows(a.read("../all.csv").bytes, separator: 44).flatMap(\.cells)
    #expect(cells.allSatisfy { !"=+-@".contains($0.first ?? " ") })
    try csv.sh("transit init && transit import ../all.csv")
    for task in try a.tasks {
      let sides = try [a, csv].map { clone in
        try clone.json("show \(task.id)").object?.members.filter { !["displayId", "projectId"].contains($0.key) }
      }
      #expect(sides[0] == sides[1])
    }
    #expect(try counts("../all.csv") == "0 0 3 0")
  }

  @Test func aRealTaskwarriorExport() throws {
    try a.sh(
      """
      printf 'data.location=%s/tw\\nconfirmation=no\\n' "$HOME" > ~/.taskrc
      task add first project:Home +errand priority:M && task add second depends:1 && task add third && task 1 annotate 'a note' && task 1 start
      task 3 delete && task export | transit import -
      """)
    let tasks = Dictionary(uniqueKeysWithValues: try a.tasks.map { ($0.name, $0) })
    let first = try #require(tasks["first"])
    #expect(first.status == .inProgress)
    #expect(first.labels == ["errand"])
    #expect(first.priority == .medium)
    #expect(tasks["second"]?.blockedBy == [first.id])
    #expect(tasks["third"]?.status == .abandoned)
    #expect(try a.store.comments(on: first).map(\.text) == ["a note"])
  }
}
