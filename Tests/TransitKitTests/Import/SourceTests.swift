import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct SourceTests {
  let a: Clone

  init() throws { a = try Sandbox().repository() }

  private var plan: TaskRecord { get throws { try a.task(named: "Plan the garden") } }
  private var sow: TaskRecord { get throws { try a.task(named: "Sow the beans") } }

  @Test(arguments: [
    ("gitlab.csv", "gitlab"), ("azure.csv", "azure"), ("asana.csv", "asana"), ("notion.csv", "notion"),
    ("todoist.csv", "todoist"), ("trello.json", "trello"), ("taskmaster.json", "taskmaster"), ("beans", "beans"),
    ("tickets", "ticket"),
  ])
  func eachNewSourceArrivesOnce(file: String, format: String) throws {
    try a.sh("transit import \(sources)/\(file)")
    let head = try a.head
    try a.sh("transit import \(sources)/\(file)")
    #expect(try a.head == head)
    #expect(try plan.metadata["import.source"] == format)
    #expect(try plan.status == .done)
    #expect(try !sow.status.isTerminal)
    #expect(try sow.parentID == (["gitlab", "trello"].contains(format) ? nil : plan.id))
    #expect(try sow.assignee == (format == "beans" ? nil : "Ben"))
    #expect(try a.store.check().warnings == [])
  }

  @Test(arguments: ["asana.csv", "notion.csv", "todoist.csv", "trello.json"], [true, false])
  func thePlanBecomesFieldsBeforeOrAfterAnUpgrade(file: String, isUpgradedLater: Bool) throws {
    let store = isUpgradedLater ? try Sandbox().published(withOldImport: file) : a
    try store.sh(isUpgradedLater ? "transit upgrade" : "transit import \(sources)/\(file)")
    let task = try store.task(named: "Sow the beans")
    #expect(task.deferDate?.description == "2026-03-15")
    #expect(task.dueDate?.description == "2026-03-20")
    #expect(try store.json("import \(sources)/\(file)")["updated"] == 0)
  }

  @Test func trelloBringsChecklistsCommentsAndOrder() throws {
    try a.sh("transit import \(sources)/trello.json")
    #expect(try sow.checklist.map(\.text) == ["Dig", "Water"])
    #expect(try sow.checklist.map(\.isDone) == [true, false])
    #expect(try a.store.comments(on: sow).map(\.author) == ["Ana"])
    #expect(try plan.creationDate == Timestamp("2026-01-01T10:00Z"))
    #expect(try #require(sow.rank) < #require(plan.rank))
    #expect(try a.task(named: "Dig a pond").status == .abandoned)
  }

  @Test func taskMastersIDsCountWithinTheirTagAndParent() throws {
    try a.sh("transit import \(sources)/taskmaster.json")
    #expect(try a.task(named: "Water them").blockedBy == [sow.id])
    #expect(try a.task(named: "Fill").blockedBy == [a.task(named: "Dig").id])
  }

  @Test func beansBringMilestonesAndOrder() throws {
    try a.sh("cp -r \(sources)/beans .beans && transit import .")
    #expect(try a.numbers("list --milestone 'Plan the garden'") == [2])
    #expect(try #require(sow.rank) < #require(plan.rank))
  }

  @Test func aTicketsLinkIsHeldOnceAndItsNotesAreComments() throws {
    try a.sh("cp -r \(sources)/tickets .tickets && transit import .tickets")
    #expect(try (plan.links + sow.links).map(\.kind) == [.relatesTo])
    #expect(try a.store.comments(on: sow).map(\.text) == ["Soak them first"])
  }

  @Test func todoistsRowsAreLabelsNotesAndNesting() throws {
    try a.sh("transit import \(sources)/todoist.csv")
    #expect(try sow.labels == ["seeds"])
    #expect(try a.store.comments(on: sow).map(\.text) == ["Soak them first"])
    try a.importing("TYPE,CONTENT,INDENT\ntask,Same,1\ntask,Same,1\ntask,Child,2\n")
    #expect(try a.task(5).parentID == a.task(4).id)
  }

  @Test func beadsLinksBecomeBlockersAndLinks() throws {
    let links = ["waits-for", "conditional-blocks", "discovered-from"].enumerated().map {
      #"{"depends_on_id":"b-\#($0 + 1)","type":"\#($1)"}"#
    }
    let others = (1...3).map { #"{"id":"b-\#($0)","title":"t\#($0)"}"# + "\n" }.joined()
    try a.importing(others + #"{"id":"b-4","title":"t4","dependencies":[\#(links.joined(separator: ","))]}"#)
    #expect(try Set(a.task(4).blockedBy) == [a.task(1).id, a.task(2).id])
    #expect(try a.task(4).links == [TaskLink(.discoveredFrom, to: a.task(3).id)])
  }

  @Test(arguments: ["true", "touch -d yesterday .beads/issues.jsonl"])
  func aBeadsFolderMustBeExportedFirst(setUp: String) throws {
    try a.sh("mkdir .beads && echo data > .beads/beads.db && " + setUp)
    #expect(try a.json("import .")["hint"].string?.contains("bd export") == true)
  }

  @Test func aBacklogIsFoundByItsSettingsWithCommentsAndMilestones() throws {
    try a.write("backlog.config.yml", "project_name: Garden\nbacklog_directory: docs/plan\n")
    try a.write("docs/plan/milestones/m-0.md", "---\nid: m-0\ntitle: Spring\n---\n")
    let comments =
      "## Comments\n\n<!-- COMMENTS:BEGIN -->\nauthor: @ana\ncreated: 2026-01-03 08:00\n---\nSoak\n---\n<!-- COMMENTS:END -->"
    try a.write(
      "docs/plan/tasks/1.md", "---\nid: BACK-1\ntitle: Sow the beans\nmilestone: m-0\n---\nIn rows\n\n" + comments)
    try a.write("docs/plan/archive/tasks/1.md", "---\nid: BACK-1\ntitle: Older\n---\n")
    #expect(try a.json("import .")["created"] == 2)
    #expect(try a.json("import docs/plan")["unchanged"] == 2)
    #expect(try sow.description == "In rows")
    #expect(try a.store.comments(on: sow).map(\.author) == ["ana"])
    #expect(try a.numbers("list --milestone Spring -p Garden") == [1])
    #expect(try a.json("show BACK-1")["name"] == "Sow the beans")
  }
}
