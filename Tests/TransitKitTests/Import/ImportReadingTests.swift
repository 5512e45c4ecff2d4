import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct ImportReadingTests {
  @Test(arguments: [
    (#"a: "\U0001F680 caf\xE9""#, ["🚀 café"]), (#"a: "C:\Users""#, [#"C:\Users"#]), ("a: x\n\"b c\": y", ["x", "y"]),
    ("a: x\n2fa: y", ["x", "y"]), ("a: todo #remark", ["todo"]), ("a:\n  - x # it's\n  - 'y # z'", ["x", "y # z"]),
    ("a: Sprint #3", ["Sprint #3"]),
  ])
  func frontMatterIsReadAsYAML(header: String, values: [String]) {
    #expect(FrontMatter(document: "---\n\(header)\n---\n")?.fields.flatMap(\.values) == values)
  }

  @Test(arguments: [
    ("07/Mär/26 5:58 nachm.", "2026-03-07T17:58Z"), ("07/fev/26 5:58 da tarde", "2026-02-07T17:58Z"),
    ("3 mars 2026 à 14h30", "2026-03-03T14:30Z"), ("3 March 2026 14:00 (AEST)", "2026-03-03T04:00Z"),
    ("3 March 2026 14:00 (GMT\u{2212}5)", "2026-03-03T19:00Z"), ("03.04.2026", "2026-04-03T00:00Z"),
  ])
  func aDateIsRead(text: String, instant: String) throws {
    #expect(try DateReader(order: nil, samples: ["3/14/2026"]).read(text) == Timestamp(instant))
  }

  @Test(arguments: [("Created", "3 March 2026 14:00 (IST)", "IST"), ("Priority", "Someday", "Someday")])
  func whatIsNotUnderstoodIsNamed(header: String, cell: String, word: String) throws {
    let report = try Sandbox().repository().importing("Title,\(header)\nA,\(cell)\n")
    #expect(report.noteText.contains(word))
  }

  @Test(arguments: ["Done", "Completed"]) func everyKindOfTickMeansDone(header: String) throws {
    let a = try Sandbox().repository()
    try a.importing("Task,\(header)\nA,VRAI\nB,WAHR\nC,✅\nD,1\nE,2026-01-02\nF,100%\nG,50%\nH,0\nI,FAUX\n")
    #expect(try a.tasks.filter { $0.status == .done }.map(\.name).sorted() == ["A", "B", "C", "D", "E", "F"])
  }

  @Test func frenchPrioritiesCanBeMasculine() throws {
    let a = try Sandbox().repository()
    try a.importing("Titre,Priorité\nA,Élevé\nB,Bas\n")
    #expect(try a.task(named: "A").priority == .high)
    #expect(try a.task(named: "B").priority == .low)
  }

  @Test(arguments: ["", ",DEADLINE"]) func aTodoistNoteKeepsItsDateAndItsSection(deadline: String) throws {
    let a = try Sandbox().repository()
    try a.importing(
      "TYPE,CONTENT,INDENT,DATE\(deadline)\ntask,A,1,\nnote,Mine,,2020-01-02\nsection,S,,\nnote,Stray,,\n")
    let export = try a.sh("transit export")
    #expect(export.contains("2020-01-02T00:00"))
    #expect(!export.contains("Stray"))
  }

  @Test func aTrelloChecklistCanNameItsCard() throws {
    let a = try Sandbox().repository()
    try a.importing(
      """
      {"name":"B","lists":[],"cards":[{"id":"c","name":"A"}],
      "checklists":[{"id":"k","idCard":"c","name":"Steps","checkItems":[{"name":"Dig"}]}]}
      """)
    #expect(try a.task(1).description?.contains("- [ ] Dig") == true)
  }

  @Test func aPlainTitleHeaderGoesBeforeTheFirstColumn() throws {
    let a = try Sandbox().repository()
    try a.importing("Client,Task name,Created time\nAcme,Paint,2026-01-02\n")
    #expect(try a.task(1).name == "Paint")
  }

  @Test func aTicketsTitleCanBeASubheading() throws {
    let a = try Sandbox().repository()
    try a.sh("mkdir .tickets && cat > .tickets/t-1.md", input: "---\nid: t-1\n---\n## Two\nText\n")
    try a.sh("transit import .tickets")
    #expect(try a.task(1).name == "Two")
  }
}
