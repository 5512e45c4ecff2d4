import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct ImportIdentityTests {
  let a: Clone

  init() throws { a = try Sandbox().repository() }

  private func issue(titled title: String, comments: String = "") -> String {
    """
    [{"number":5,"title":"\(title)","state":"OPEN","url":"https://github.com/o/r/issues/5",
    "createdAt":"2026-01-02T03:04:05Z","comments":[\(comments)]}]
    """
  }

  private func linkFirstTask() throws {
    let file = try a.file(of: .task(1))
    let link = #""forgeIssue": {"forge": "github", "repository": "O/r", "issue": 5},"#
    try a.write(file, a.read(file).replacing(#""creationDate""#, with: link + #" "creationDate""#))
    try a.sh("git -c user.email=other@example.com commit -qam link")
  }

  @Test func aLinkedTaskIsLeftAlone() throws {
    try a.importing(issue(titled: "Fresh"))
    try linkFirstTask()
    let head = try a.head
    let report = try a.importing(issue(titled: "Stale", comments: #"{"id":"c","body":"Deleted"}"#))
    #expect(try a.head == head)
    #expect(report.noteText.contains("bridge"))
  }

  @Test func aPublishedIssueIsSkipped() throws {
    try a.sh("transit add Published")
    try linkFirstTask()
    #expect(try a.importing(issue(titled: "Published"))["skipped"] == 1)
    #expect(try a.tasks.count == 1)
    #expect(try a.store.projects().count == 1)
  }

  @Test(arguments: ["json", "csv"]) func anExportLeavesALinkedTaskAlone(format: String) throws {
    let export = try a.sh("transit add Alpha > /dev/null && transit export --format " + format)
    try linkFirstTask()
    try a.importing(export.replacing("Alpha", with: "Beta"))
    #expect(try a.task(1).name == "Alpha")
  }

  @Test func addingATaskThatNowHasAnIssueIsNotUndone() throws {
    try a.sh("transit add Published")
    try linkFirstTask()
    #expect(try a.sh("transit undo 2>&1 || true").contains("now has an issue"))
    #expect(try a.task(1).status == .idea)
  }

  @Test func mappingTheTitleCorrectsTheTask() throws {
    try a.importing("Naam;Taak\nAnna;Verven\n")
    for _ in 1...2 { try a.importing("Naam;Taak\nAnna;Verven\n", "--map-column Taak=title") }
    #expect(try a.tasks.map(\.name) == ["Verven"])
  }

  @Test func subtasksWithOneTitleKeepTheirParents() throws {
    try a.importing("Title,Parent\nA,\nTest,A\nB,\nTest,B\n")
    try a.sh("transit edit \(a.task(named: "B").id) --name Renamed")
    let report = try a.importing("Title,Parent\nC,\nTest,C\nB,\nTest,B\n")
    #expect(report["created"] == 2)
    #expect(report["unchanged"] == 2)
  }

  @Test func aParentThatTheFirstReleaseKeptAsMetadataCounts() throws {
    let store = try Sandbox().published(withOldImport: "stray")
    let file = try store.file(of: store.task(named: "Test"))
    try store.write(file, store.read(file).replacing("import.listedUnder", with: "import.other"))
    try store.sh("git commit -qam older")
    #expect(try store.importing("Title,Parent\nTest,B\n")["created"] == 1)
  }

  @Test(arguments: [true, false]) func aColumnOfCreationDatesCanComeAndGo(isDatedFirst: Bool) throws {
    let undated = "ID,Work Item Type,Title,State\n7,Bug,A,New\n"
    let dated = "ID,Work Item Type,Title,State,Created Date\n7,Bug,A,New,2026-01-02\n"
    for sheet in isDatedFirst ? [dated, undated, dated] : [undated, dated, undated] { try a.importing(sheet) }
    #expect(try a.tasks.map(\.creationDate) == [Timestamp("2026-01-02")])
  }

  @Test(arguments: ["created", "ended", "updated"]) func standInDatesAreCorrected(field: String) throws {
    let sheet = "Title,Status,Kiedy\nA,Done,2020-01-02\n"
    try a.importing(sheet)
    try a.importing(sheet, "--map-column Kiedy=" + field)
    #expect(try a.tasks.map(\.creationDate) == [Timestamp("2020-01-02")])
    #expect(try a.task(1).completionDate == Timestamp("2020-01-02"))
  }

  @Test(arguments: ["json", "csv"]) func anEditedCommentIsReported(format: String) throws {
    try a.sh("transit add x && transit comment 1 Alpha")
    let export = try a.sh("transit export --format " + format)
    #expect(try a.importing(export).noteText == "")
    #expect(try a.importing(export.replacing("Alpha", with: "Beta")).noteText.contains("1 comment"))
  }
}

extension JSON {
  /// The notes of an import's summary, as one text.
  var noteText: String { (self["notes"].array ?? []).compactMap(\.string).joined(separator: " ") }
}
