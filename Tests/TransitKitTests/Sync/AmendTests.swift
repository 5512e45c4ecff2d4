import Testing
import TransitKit

@testable import TransitTestSupport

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

  @Test(arguments: buttons)
  func anAmendedLabelIsKept(button: String) throws {
    try a.at(10).sh("transit edit 1 --label typo --type bug && transit sync --to pr")
    try amend("typo", to: "fixed")
    try mergeAndSync(by: button)
    #expect(try a.task(1).labels.contains("fixed"))
  }

  /// Creating writes no stamp, so nothing says which version was made from the other.
  @Test(arguments: buttons, ["transit comment 1 typo", "transit add typo"])
  func bothVersionsOfAnAmendedCreationAreKept(button: String, edit: String) throws {
    try a.at(10).sh("\(edit) && git push -q origin main:pr")
    try amend("typo", to: "fixed")
    try mergeAndSync(by: button)
    let shown = try a.sh("transit show 1; transit show 2; true")
    #expect(shown.contains("fixed") && shown.contains("typo"))
  }
}
