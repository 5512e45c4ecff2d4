import Testing
import TransitSystem

@testable import TransitKit
@testable import TransitTestSupport

/// What real exports hold, beyond the tidy cases.
@Suite struct RealExportTests {
  let a: Clone

  init() throws { a = try Sandbox().repository() }

  private var plan: TaskRecord { get throws { try a.task(named: "Plan the garden") } }
  private var sow: TaskRecord { get throws { try a.task(named: "Sow the beans") } }

  private func importTwice(_ file: String, by clone: Clone? = nil) throws {
    try (clone ?? a).sh("transit import \(sources)/\(file)")
    let head = try a.head
    try (clone ?? a).sh("transit import \(sources)/\(file) && transit check")
    #expect(try a.head == head)
  }

  @Test func theSameWordsTwiceInADayAreTwoComments() throws {
    let export = """
      Summary,Issue key,Created,Comment,Comment,Comment
      Fix login,A-1,22/Feb/23 5:57 PM,23/Feb/23 9:00 AM;u1;Build failed,23/Feb/23 11:00 AM;u2;Fixed,23/Feb/23 3:30 PM;u1;Build failed
      """
    try a.importing(export)
    #expect(try a.importing(export)["unchanged"] == 1)
    #expect(try a.notes(on: 1) == ["Build failed", "Fixed", "Build failed"])
  }

  @Test(arguments: [
    #"[{"uuid": "u", "description": "x", "due": "20270318T230000Z", "wait": "20270317T230000Z"}]"#,
    #"{"id": "b-1", "title": "x", "due_at": "2027-03-18T23:00:00Z", "defer_until": "2027-03-18T23:30:00-05:00"}"#,
    "Title,Due,Start\nx,2027-03-18T23:30:00Z,2027-03-18T00:00:00Z",
  ])
  func anInstantIsTheDayThatThePersonSaw(export: String) throws {
    try a.setting(["TZ": "CET-1"]).importing(export)
    #expect(try [a.task(1).dueDate, a.task(1).deferDate].map { $0?.description } == ["2027-03-19", "2027-03-18"])
  }

  @Test func aBacklogsParentIsATaskUnderAnyPrefix() throws {
    let files = [
      "tasks/4": "id: BACK-4", "drafts/4": "id: DRAFT-4", "drafts/8": "id: DRAFT-8", "tasks/345": "id: BACK-345",
      "tasks/a":
        "id: BACK-5\nparent_task_id: task-004\ndependencies: [task-4, task-8]\nassignee: None\nmilestone: None",
      "tasks/b": "id: BACK-6\nparent_task_id: '345'", "tasks/c": "id: BACK-7\nparent_task_id: task-8",
    ]
    for (name, matter) in files { try a.write("../backlog/\(name).md", "---\ntitle: \(name)\n\(matter)\n---\n") }
    try a.sh("transit import ../backlog && transit check")
    let children = try ["a", "b", "c"].map { try a.task(named: "tasks/" + $0) }
    #expect(try children.map(\.parentID) == [a.task(named: "tasks/4").id, a.task(named: "tasks/345").id, nil])
    #expect(children[0].blockedBy == [] && children[0].assignee == nil && children[0].milestoneID == nil)
  }

  @Test func jirasPeopleMarkupSprintsAndFieldsCarryOver() throws {
    try a.sh(#"transit workflow set -"#, input: #"{"fields": [{"name": "severity", "type": "text"}]}"#)
    try importTwice("markup.csv")
    let task = try a.json("show A-1")
    let description = """
      ## Steps
      1. Open **the** `login` [page](https://example.com/a_b)
         1. Wait
      ```java
      a *b* c
      ```

      | Key | Value |
      | --- | --- |
      | a | b |
      """
    #expect(task["description"].string == description)
    #expect(task["comments"].array?.map { [$0["author"], $0["text"]] } == [["Bob Ray", "Ask @Ann Lee"]])
    #expect(task["sprintName"] == "Sprint 2" && task["estimate"] == 5 && task["fields"]["severity"] == "major")
  }

  @Test(arguments: [
    "2 * 3 - 1 and a-b-c", "run with -v and --all", "**bold** in Markdown", "- [ ] an item", "## A heading",
    "see [1] and {x}!",
    "https://example.com/-a-/b", "```\n# *kept*\n```",
  ])
  func whatIsNoWikiMarkupStays(text: String) { #expect(WikiMarkup(people: [:]).markdown(text) == text) }

  @Test(arguments: [
    (
      "<div>One <b>bold </b>word</div><div>Two&nbsp;&amp; three<br>four</div>", "One **bold** word\n\nTwo & three\nfour"
    ),
    (
      "<ul><li>a<ol><li>b</li></ol></li><li><a href=\"https://x.test\">c</a></ul>", "- a\n  1. b\n- [c](https://x.test)"
    ),
    ("<h2>T</h2><pre><code>a &lt; b\n  c</code></pre>", "## T\n\n```\na < b\n  c\n```"),
    ("<table><tbody><tr><th>k</th></tr><tr><td>v</td></tr></tbody></table>", "| k |\n| --- |\n| v |"),
    ("List<T> &amp; a < b", "List<T> &amp; a < b"),
  ])
  func azuresHTMLIsMarkdown(html: String, markdown: String) throws {
    try a.importing("ID,Work Item Type,Title,Description\n" + CSV.line(["1", "Bug", "x", html]))
    #expect(try a.task(1).description == markdown)
  }

  @Test func aPrioritysWordCountsOverItsNumber() {
    let words = [
      "P2-High", "Must Have", "2 - High priority", "Priority: Low", "Should have", "P3 (later)", "Not urgent",
    ]
    #expect(words.map(Meanings.priority) == [.high, .high, .high, .low, .medium, .low, nil])
  }

  @Test func aScriptsWordsForNothingAreNoValue() throws {
    try a.importing(
      "Title,Assignee,Milestone,Labels,Created\nNone,None,[],nan,NaT\nb,\"['Nan', 'Bob']\",null,\"['x', 'y']\",")
    #expect(
      try a.json("list --fields name,assignee,milestoneName,labels").array?.sorted { $0.compactText < $1.compactText }
        == [
          ["name": "None", "assignee": .null, "milestoneName": .null, "labels": []],
          ["name": "b", "assignee": "Nan", "milestoneName": .null, "labels": ["x", "y"]],
        ])
  }

  @Test(arguments: [
    "Id,Story,Current State,Description\n2,Add logout,accepted,Long notes",
    "ID,STORY,last_state\n2,Add logout,accepted",
    "User Story / Description,Status (now)\nAdd logout,Done", "Title,User Story,Status\nAdd logout,As a user,Done",
    "| Task | Status |\n|---|:-:|\n| Add logout | done |",
  ])
  func theStoryIsTheTitle(export: String) throws {
    try a.importing(export)
    #expect(try a.tasks.map(\.name) == ["Add logout"] && a.task(1).status == .done)
  }

  @Test func redminesAndAPlansColumnsFindTheirFields() throws {
    try a.importing(
      """
      #,Tracker,Subject,Target version,Parent task,Related issues,Predecessor ID
      1,Feature,one,v1,,,
      2,Bug,two,v1,Feature #1: one,"Blocked by #3, Related to #4",
      3,Bug,three,,,,4FS+2 days
      4,Bug,four,,,,
      """)
    let (one, two, three, four) = try (
      a.task(named: "one"), a.task(named: "two"), a.task(named: "three"), a.task(named: "four")
    )
    #expect(two.type == .bug && two.milestoneID != nil && two.parentID == one.id)
    #expect(two.blockedBy == [three.id] && three.blockedBy == [four.id] && two.links.map(\.taskID) == [four.id])
  }

  @Test func pivotalsStoriesBringTheirIterationsAndChecklists() throws {
    try a.importing(
      """
      Id,Title,Iteration,Iteration Start,Iteration End,Estimate,Current State,Comment,Task,Task Status,Task,Task Status
      7,Add logout,3,"Jan 5, 2026","Jan 11, 2026",2,finished,"Nice (Ann - Jan 6, 2026)",Draw,completed,Test,not completed
      """)
    #expect(try a.task(1).status == .readyForReview && a.task(1).description == "- [x] Draw\n- [ ] Test")
    #expect(try a.store.comments(on: a.task(1)).map(\.author) == ["Ann"])
    #expect(try a.json("sprint show 'Sprint 3'")["endDate"] == "2026-01-11")
  }

  @Test(arguments: ["plan.xlsx", "asana.json", "todo.txt"]) func otherShapesAreRead(file: String) throws {
    try importTwice(file)
    #expect(try plan.status == .done && !sow.status.isTerminal)
    #expect(try sow.dueDate?.description == "2026-03-20")
    #expect(try sow.assignee == (file == "todo.txt" ? nil : "Ben"))
    #expect(try a.tasks.count == (file == "todo.txt" ? 3 : 2))
  }

  @Test func aWorkbookNamesItsOtherSheets() throws {
    #expect(try a.json("import \(sources)/plan.xlsx")["notes"].compactText.contains("About"))
    #expect(try a.json("show 2")["estimate"].compactText == "2.5")
    try a.sh("transit import - --sheet about < \(sources)/plan.xlsx")
    #expect(try a.task(3).name == "Buy a spade")
  }

  @Test func aWorkbookThatIsCutShortOrUnpacksPastTheLimitIsRefused() throws {
    var bytes = try #require(try Files.read(sources + "/plan.xlsx"))
    #expect(failure { try Source(Array(bytes.prefix(900)), format: nil) }?.hint.contains("damaged") == true)
    // The highest byte of the unpacked size, in the last entry of the archive's directory.
    bytes[try #require(bytes.ranges(of: "PK\u{1}\u{2}".utf8).last).lowerBound + 27] = 0x40
    #expect(failure { try Source(bytes, format: nil) }?.hint.contains("512 MiB") == true)
  }

  @Test func aSpecsChecklistIsItsTasks() throws {
    try importTwice("tasks.md")
    #expect(try a.tasks.count == 3 && plan.status == .done && sow.parentID == plan.id && sow.labels == ["US1"])
    #expect(try sow.description == "In rows.\n\n- A hand apart")
    #expect(try a.json("show markdown-T003")["blockedBy"] == [JSON(sow.id)])
  }

  @Test func documentsAndSectionsTellEqualItemsApart() throws {
    try a.sh(
      "echo '- [x] Test' > ../a.md && echo '- [ ] Test' > ../b.md && transit import ../a.md && transit import ../b.md")
    #expect(try a.tasks.map(\.status) == [.done, .idea])
    let (linux, windows) = ("## Linux\n- [x] 1. Build\n", "## Windows\n- [!] 1. Build\n")
    try a.importing(linux)
    try a.importing(windows + linux.replacing("1.", with: "2."))
    #expect(try [3, 4].map { try a.task($0).metadata["import.section"] } == ["Linux", "Windows"])
  }

  @Test func wordsWithinALineOfTodoTextStay() throws {
    try a.sh(
      "printf 'Fix std:vector now due:2026-03-04\\nAdd +admin +sort\\n' > ../todo.txt && transit import ../todo.txt")
    #expect(try a.tasks.map(\.name) == ["Fix std:vector now", "Add +admin +sort"])
  }

  @Test func listsInBracketsAreLists() throws {
    try a.importing("Task Name,Tags,Assignees\none,\"[ui,auth]\",\"[Ann Lee,Bo]\"")
    #expect(try a.task(1).labels == ["auth", "ui"] && a.task(1).assignee == "Ann Lee")
  }

  @Test func aSheetWithAChecklistInACellIsASheet() throws {
    try a.importing("Title;Description\none;\"Steps\n- [ ] a\n- [ ] b\"")
    #expect(try a.tasks.map(\.name) == ["one"])
  }

  @Test func aLineOfTodoTextKeepsItsSentence() throws {
    try a.sh("transit import - < \(sources)/todo.txt")
    #expect(try sow.priority == .high && sow.labels == ["outside"] && sow.deferDate?.description == "2026-03-15")
    #expect(try a.task(3).name == "Ask @Ben at 10:30 about https://example.com/seeds")
  }

  @Test func oneTrelloCardIsATask() throws {
    try importTwice("trello-card.json", by: a.setting(["TZ": "CET-1"]))
    #expect(try sow.status == .inProgress && sow.assignee == "Ben" && sow.dueDate?.description == "2026-03-20")
    #expect(try sow.checklist.map(\.text) == ["Dig"] && a.notes(on: 1) == ["Soak them first"])
  }
}
