import Testing
import TransitKit

@testable import TransitTestSupport

/// We commit a proposal's edits again, and the pull request is squashed with the old commits.
@Suite struct RecommitTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  private let recommit = "git reset -q --soft origin/main && git commit -qC ORIG_HEAD"

  init() throws {
    clones = try TwoClones()
    try a.at(10).sh("transit edit 1 --assignee x --label x && transit sync --to pr")
  }

  @Test(arguments: ["Triage (#1)", "Triage", "chore(tasks): edit T-1 (one)"], ["true", "transit edit 1 --type bug"])
  func aChangeBackSurvives(message: String, laterEdit: String) throws {
    try a.sh("\(laterEdit) && \(recommit)")
    let type = try a.task(1).type
    try clones.merge("pr", by: "squash", message: message)
    try a.at(20).sh("transit edit 1 --assignee '' --unlabel x && transit sync")
    #expect(try a.task(1).assignee == nil)
    #expect(try a.task(1).labels.isEmpty)
    #expect(try a.task(1).type == type)
  }

  @Test(arguments: ["git commit -qm 'Tidy up'", "transit commit"])
  func aChangeBackSurvivesUnderAnyMessage(commit: String) throws {
    try a.sh("transit edit 1 --type bug && git reset -q --soft origin/main && \(commit)")
    try clones.merge("pr", by: "squash")
    try a.at(20).sh("transit edit 1 --assignee '' --unlabel x && transit sync")
    #expect(try a.task(1).assignee == nil)
    #expect(try a.task(1).labels.isEmpty)
    #expect(try a.task(1).type == .bug)
    #expect(try a.task(1).superseded.isEmpty)
  }

  @Test(arguments: ["rebase", "merge"])
  func aChangeBackSurvivesTheOtherButtons(button: String) throws {
    try a.sh(recommit)
    try b.sh("transit edit 1 --type bug && transit sync")
    try clones.merge("pr", by: button)
    try a.at(20).sh("transit edit 1 --assignee '' --unlabel x && transit sync")
    #expect(try a.task(1).assignee == nil)
    #expect(try a.task(1).labels.isEmpty)
  }

  @Test func aCorrectionIsFollowed() throws {
    try a.sh("transit edit 1 --type bug && \(recommit)")
    try b.sh("git fetch -q && git switch -q pr && transit edit 1 --assignee '' && git push -q && git switch -q main")
    try b.sh("git merge -q --squash pr && git commit -q --no-edit && git push -q")
    try a.store.sync()
    #expect(try a.task(1).assignee == nil)
    #expect(try a.task(1).type == .bug)
  }

  @Test func aProposalExplainsOnlyOneSquash() throws {
    try a.sh(recommit)
    try clones.merge("pr", by: "squash")
    try a.at(20).sh("transit edit 1 --assignee '' --unlabel x && transit sync")
    try a.at(30).sh("transit edit 1 --assignee x --label x --type bug && transit edit 1 --assignee y")
    try b.sh("git pull -q && transit edit 1 --assignee x --label x --no-commit")
    try b.sh("git commit -qm 'Plan (#7)' --date '@1893456025 +0000' && git push -q")
    try a.store.sync()
    #expect(try a.task(1).superseded == ["assignee": ["x"]])
  }
}
