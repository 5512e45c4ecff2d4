import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct PromotionTests {
  @Test func oneImportsDatesProveNothingAboutAnothers() throws {
    let a = try Sandbox().published(withOldImport: "dates")
    #expect(try a.sh("transit upgrade --dry-run").contains("ambiguous or unreadable: 1 due date."))
    let report = try a.json("upgrade")
    #expect(report["dueDatesLeft"] == 1)
    #expect(report["parentsLeft"] == 1)
    #expect(try a.task(1).dueDate == nil)
    #expect(try a.task(1).metadata["import.due"] == "03/04/2026")
    #expect(try a.task(3).dueDate?.description == "2026-03-04")
    #expect(try a.store.check().warnings == [])
  }

  @Test func anOldBranchsTaskIsPromotedAfterAnEdit() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(withOldImport: "none")
    let b = try sandbox.clone("b")
    try a.sh("transit upgrade && transit sync")
    try b.takeOldImport("epic")
    try b.sh("transit doctor --fix && transit sync && transit edit 1 --priority low && transit edit 2 --priority low")
    #expect(try b.store.check().warnings.flatMap(\.remedies).map(\.action) == [.upgrade])
    #expect(try b.json("upgrade")["changedFiles"] == 2)
    #expect(try b.task(2).parentID == b.task(1).id)
    #expect(try b.task(2).dueDate?.description == "2026-03-01")
    #expect(try b.numbers("list --milestone v1") == [2])
    #expect(try b.store.check().warnings == [])
  }

  @Test(arguments: [(nil, "2026-05-05"), ("''", nil), ("2027-01-01", "2027-01-01")] as [(String?, String?)])
  func anOldBranchsSecondImportIsPromotedUnlessTheFieldWasEdited(edit: String?, expected: String?) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(withOldImport: "due")
    let b = try sandbox.clone("b")
    try a.at(10).sh("transit upgrade && \(edit.map { "transit edit 1 --due \($0) && " } ?? "")transit sync")
    try b.takeOldImport("due-again")
    try b.at(20).sh("transit sync")
    try b.at(30).sh("transit upgrade")
    #expect(try b.task(1).dueDate?.description == expected)
    #expect(try b.store.check().warnings == [])
  }

  /// The second import gives a task another parent, a milestone and later dates, which may have a time of day.
  @Test(arguments: ["steps", "timed"]) func anOldBranchsValuesArePromoted(sheet: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(withOldImport: sheet)
    let b = try sandbox.clone("b")
    try a.at(10).sh("transit upgrade && transit sync")
    try b.takeOldImport(sheet + "-again")
    try b.at(30).sh("transit sync")
    #expect(try b.store.check().warnings.flatMap(\.remedies).map(\.action) == [.upgrade])
    try b.at(40).sh("transit upgrade")
    #expect(try b.task(3).parentID == b.task(2).id)
    #expect(try b.task(3).dueDate?.description == "2026-05-05")
    #expect(try b.numbers("list --milestone v2") == [3])
    #expect(try b.json("upgrade")["changedFiles"] == 0)
  }

  @Test func aClearedFieldStaysClear() throws {
    let a = try Sandbox().repository()
    let sheet = """
      ID,Title,Parent ID,Parent,Milestone,Project milestone,Due,Deadline
      A,Epic,,,,,,
      B,Other,,,,,,
      C,Step,A,B,v1,v2,2026-03-01 10:00,2026-04-01
      """
    try a.sh("transit import - && transit edit 3 --parent '' --milestone '' --due ''", input: sheet)
    #expect(try a.store.check().warnings == [])
    #expect(try a.json("upgrade")["changedFiles"] == 0)
  }
}
