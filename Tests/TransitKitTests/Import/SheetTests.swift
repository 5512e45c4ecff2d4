import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct SheetTests {
  let a: Clone

  init() throws { a = try Sandbox().repository() }

  @Test func jiraInFrench() throws {
    try a.sh("transit import \(sources)/jira-french.csv")
    let task = try a.task(1)
    #expect(task.name == "Lien cassé")
    #expect(task.type == .bug)
    #expect(task.status == .done)
    #expect(task.creationDate == Timestamp("2026-02-07T17:58Z"))
    #expect(try a.task(2).parentID == task.id)
  }

  @Test(arguments: [
    "Titel;Status;Fällig\nx;In Arbeit;3. März 2026", "Tarea;Estado;Fecha límite\nx;En curso;3 de marzo de 2026",
    "Tâche;Statut;Echeance\nx;En cours;mar. 3 mars 2026", "Tarefa;Situação;Prazo\nx;Em andamento;03/mar/26",
    "Titolo;Stato;Scadenza\nx;In corso;martedì 3 marzo 2026", "Taak;Status;Vervaldatum\nx;Bezig;3 mrt. 2026",
  ])
  func aSheetInEachLanguage(text: String) throws {
    try a.importing(text)
    #expect(try a.task(named: "x").status == .inProgress)
    #expect(try a.task(named: "x").dueDate?.description == "2026-03-03")
  }

  @Test(arguments: [
    "March 3, 2026 2:10 PM (GMT+1)", "3 mars 2026 14:10 CET", "Tue Mar 03 2026 18:40:00 GMT+0530 (GMT)",
  ])
  func aZoneIsApplied(text: String) throws {
    #expect(try DateReader(order: nil, samples: []).read(text) == Timestamp("2026-03-03T13:10Z"))
  }

  @Test func unknownHeadersAreListedAndCanBeMapped() throws {
    let sheet = "Tytuł,Rodzaj,Kiedy\nPomalować,Task,2026-03-03\n"
    #expect(try a.refusal(of: sheet).contains(#""Tytuł", "Rodzaj", "Kiedy""#))
    #expect(try a.refusal(of: sheet).contains("--map-column 'Tytuł=title'"))
    #expect(try a.refusal(of: sheet, "--map-column Nazwa=title").contains("No column is headed"))
    #expect(try a.refusal(of: sheet, "--map-column Tytuł=titel2").contains("is not a field"))
    let report = try a.importing(sheet, "--map-column Tytuł=title --map-column kiedy=due")
    #expect(report["columns"].array?.map { $0["field"] } == ["title", "metadata", "due"])
    #expect(try a.task(named: "Pomalować").dueDate?.description == "2026-03-03")
  }

  @Test func aSpreadsheetsNumbersAndTotalsAreUnderstood() throws {
    let report = try a.importing("Title,Priority,Cost\nx,1.0,5\nTotal,,5\n")
    #expect(report["skipped"] == 1)
    #expect(try a.task(1).priority == .high)
  }

  @Test func aColumnMappedToMetadataStaysThere() throws {
    try a.importing("Title,Due\nx,2026-03-03\n", "--map-column Due=metadata")
    #expect(try a.task(1).dueDate == nil)
    #expect(try a.task(1).metadata["import.column due"] == "2026-03-03")
  }

  @Test(arguments: [("Description,Cost", true), ("Item,Cost", true), ("Name,Task", true), ("Title,Cost", false)])
  func aDoubtfulTitleIsSaidToBeAGuess(header: String, isGuess: Bool) throws {
    #expect(try a.sh("transit import -", input: header + "\nx,y\n").contains("(a guess)") == isGuess)
  }

  @Test(arguments: [
    ("Shipped it,2026-01-04,,", TaskStatus.done), ("Todo,,,2026-01-04", .abandoned),
    ("Done,2026-01-04,,2026-02-01", .done),
    ("Parked,,2026-01-04,", .abandoned),
  ])
  func aLinearRowEndsByItsDates(cells: String, status: TaskStatus) throws {
    try a.importing("ID,Team,Title,Status,Completed,Canceled,Archived\nW-1,Web,'> 5 fails," + cells)
    #expect(try a.task(named: "> 5 fails").status == status)
    #expect(try a.task(1).completionDate == Timestamp("2026-01-04"))
  }

  @Test func aProjectInAnotherCaseIsTheSameProject() throws {
    let other = try a.sandbox.repository("other")
    try other.sh("transit project edit Web --name WEB && transit add far")
    try a.importing(other.sh("transit export"))
    try a.importing("Title,Project\nnear,web\n")
    #expect(try a.store.projects().count == 1)
    #expect(try a.task(named: "far").projectID == a.task(named: "near").projectID)
  }

  @Test func anArchivedProjectTakesNoNewTasks() throws {
    try a.importing("Title,Project\none,Old\n")
    try a.sh("transit done 1 && transit project archive Old")
    #expect(try a.importing("Title,Project\none,Old\n")["unchanged"] == 1)
    #expect(try a.refusal(of: "Title,Project\ntwo,old\n").contains("transit project unarchive Old"))
  }

  @Test(arguments: [("[", "0,"), ("", ","), ("[[", "0,"), (#"{"a":["#, "0,")])
  func aLargeFileThatIsNoExportIsRefused(start: String, unit: String) throws {
    let text = start + String(repeating: unit, count: 1_100_000 / unit.count)
    #expect(try a.json("import -", input: text)["error"] == "INVALID_INPUT")
  }
}
