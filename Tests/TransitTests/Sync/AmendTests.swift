import Testing
import TransitKit

/// We amend a proposed commit, and the forge takes the original.
@Suite struct AmendTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  static let buttons = ["squash", "rebase", "merge"]

  init() throws { clones = try TwoClones() }

  /// Replaces a word in the one file that the last commit changed.
  private func amend(_ old: String, to new: String) throws {
    let file = try a.sh("git diff --name-only HEAD~")
    try a.write(file, a.read(file).replacing(old, with: new))
    try a.at(20).sh("git commit -qa --amend --no-edit")
  }

  private func mergeAndSync(by button: String) throws {
    try clones.merge("pr", by: button)
    try a.at(30).sh("transit sync")
  }

  @Test(arguments: buttons, ["transit edit 1 --name typo", "transit edit 1 --name typo --label x --type bug"])
  func anAmendedNameWins(button: String, edit: String) throws {
    try a.at(10).sh("\(edit) && transit sync --to pr")
    try amend("typo", to: "fixed")
    try mergeAndSync(by: button)
    #expect(try a.task(1).name == "fixed")
    #expect(try a.task(1).superseded.isEmpty)
    #expect(try a.mergeCount == (button == "merge" ? "1" : "0"))
  }

  @Test(arguments: buttons, ["true", "transit edit 1 --type bug"])
  func anAmendedCommentWins(button: String, earlierEdit: String) throws {
    try a.at(5).sh(earlierEdit)
    try a.at(10).sh("transit comment 1 typo && transit sync --to pr")
    try amend("typo", to: "fixed")
    try mergeAndSync(by: button)
    #expect(try a.store.comments(on: .task(1)).map(\.text) == ["fixed"])
  }

  @Test(arguments: buttons)
  func theAmendedNameOfANewTaskWins(button: String) throws {
    try a.at(10).sh("transit add typo && transit sync --to pr")
    try amend("typo", to: "fixed")
    try mergeAndSync(by: button)
    #expect(try a.task(2).name == "fixed")
  }

  @Test(arguments: buttons)
  func anAmendedLabelIsKept(button: String) throws {
    try a.at(10).sh("transit edit 1 --label typo --type bug && transit sync --to pr")
    try amend("typo", to: "fixed")
    try mergeAndSync(by: button)
    #expect(try a.task(1).labels.contains("fixed"))
  }

  @Test(arguments: buttons, ["transit edit 1 --name typo --type bug", "transit comment 1 typo", "transit add typo"])
  func afterAPlainPushBothVersionsAreKept(button: String, edit: String) throws {
    try a.at(10).sh("\(edit) && git push -q origin main:pr")
    try amend("typo", to: "fixed")
    try mergeAndSync(by: button)
    #expect(try a.attempt("git grep -q fixed .transit").succeeded)
    #expect(try a.attempt("git grep -q typo .transit").succeeded)
  }
}
