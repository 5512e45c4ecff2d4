import Testing
import TransitKit

@testable import TransitTestSupport

/// Edits that the files alone do not show, or that a careless merge would drop.
@Suite struct ChangeBackTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  @Test(arguments: ["transit sync", "git branch held && transit sync", "git pull -q --rebase"])
  func aLaterChangeBackWinsAndBothEditsStay(merge: String) throws {
    try a.at(10).sh("transit edit 1 --priority low && transit sync")
    try b.at(20).sh("transit edit 1 --priority high")
    try b.at(30).sh("transit edit 1 --priority ''")
    try b.at(40).sh(merge)
    #expect(try b.task(1).priority == nil)
    #expect(try b.task(1).superseded == ["priority": ["low"]])
    let log = try b.sh("transit log 1")
    #expect(log.contains("→ high"))
    #expect(log.contains("high → none"))
  }

  @Test(arguments: ["transit sync", "git pull -q --no-rebase"])
  func aChangeBackOnTheRemoteWinsToo(merge: String) throws {
    try a.at(10).sh("transit edit 1 --name early")
    try b.at(20).sh("transit edit 1 --name other && transit edit 1 --name one --label x && transit sync")
    try a.sh(merge)
    #expect(try a.task(1).name == "one")
    #expect(try a.task(1).superseded == ["name": ["early"]])
  }

  @Test func anEarlierChangeBackLosesAndIsShown() throws {
    try a.at(10).sh("transit edit 1 --name other && transit edit 1 --name one")
    try b.at(20).sh("transit edit 1 --name late && transit sync")
    try a.store.sync()
    #expect(try a.task(1).name == "late")
    #expect(try a.task(1).superseded == ["name": ["one"]])
  }

  @Test func aLineThatWasChangedBackContestsOnlyThatLine() throws {
    try a.sh("transit edit 1 -d '1\n2\n3' && transit sync && cd ../b && transit sync")
    try a.at(10).sh("transit edit 1 -d 'A\n2\nC' && transit sync")
    try b.at(20).sh("transit edit 1 -d 'B\n2\n3' && transit edit 1 -d '1\n2\n3' && transit sync")
    #expect(try b.task(1).description == "1\n2\nC")
    #expect(try b.task(1).superseded == ["description": ["A\n2\nC"]])
  }

  @Test(arguments: ["squash", "rebase"], ["before", "after", "after pruning"])
  func aChangeBackSurvivesThePullRequestOfAPlainPush(button: String, when: String) throws {
    let changeBack = "transit edit 1 --assignee '' --unlabel x -d ''"
    try a.at(10).sh("transit edit 1 --assignee x --label x -d text && git push -q origin main:pr")
    if when == "before" { try a.at(20).sh(changeBack) }
    try clones.merge("pr", by: button)
    if when == "after pruning" { try a.sh("git push -q origin :pr && git fetch -q --prune") }
    if when != "before" { try a.at(20).sh(changeBack) }
    try a.store.sync()

    let task = try a.task(1)
    #expect(task.assignee == nil)
    #expect(task.labels.isEmpty)
    #expect(task.description == nil)
    #expect(task.superseded.isEmpty)
    #expect(try a.mergeCount == "0")
  }

  @Test func anUndoneCommentStaysGoneAfterASquash() throws {
    try a.sh("transit comment 1 oops && git push -q origin main:pr")
    try clones.merge("pr", by: "squash")
    try a.sh("transit undo && transit sync")
    #expect(try a.store.comments(on: .task(1)).isEmpty)
  }

  @Test func aCommitThatOnlyLooksLikeASquashKeepsItsValueAsSuperseded() throws {
    try a.at(10).sh("transit edit 1 --assignee x && transit edit 1 --assignee y")
    try b.sh("transit edit 1 --assignee x --no-commit && git commit -qm 'Plan the week' && git push -q")
    try a.store.sync()
    #expect(try a.task(1).assignee == "y")
    #expect(try a.task(1).superseded == ["assignee": ["x"]])
  }

  @Test func aReviewersChangeInTheSquashDoesNotHideIt() throws {
    try a.at(10).sh("transit edit 1 --label x --label y --name proposed && git push -q origin main:pr")
    try b.sh("git fetch -q && git merge -q --squash origin/pr && transit edit 1 --name reviewed --no-commit")
    try b.sh("git commit -qm 'Triage (#1)' && git push -q")
    try a.at(20).sh("transit edit 1 --unlabel x && transit sync")
    #expect(try a.task(1).labels == ["y"])
    #expect(try a.task(1).name == "reviewed")
  }

  @Test func aTakeKeepsAChangeBackOfWhatTheRemoteHas() throws {
    try b.sh("transit edit 1 -t bug && transit sync && git switch -qc side && transit edit 1 -t feature")
    try b.sh("git push -q origin side")
    try a.sh("transit sync --from side")
    #expect(try a.task(1).type == .feature)
  }

  @Test(arguments: ["transit sync", "git pull -q --no-rebase"], ["", "--priority low"])
  func aLabelThatOneSideAddedAndRemovedStaysIfTheOtherAddedIt(merge: String, otherEdit: String) throws {
    try b.at(10).sh("transit edit 1 --label x && transit sync")
    try a.at(20).sh("transit edit 1 --label x && transit edit 1 --unlabel x \(otherEdit)")
    try a.sh(merge)
    #expect(try a.task(1).labels == ["x"])
  }

  @Test(arguments: ["transit sync", "git pull -q --rebase"]) func anEditThatIsMadeTwiceIsNotSkipped(merge: String)
    throws
  {
    try a.sh("transit edit 1 --label x && transit sync && cd ../b && transit sync")
    try b.at(10).sh("transit edit 1 --unlabel x && transit sync")
    try a.at(20).sh("transit edit 1 --unlabel x && transit edit 1 --label x && transit edit 1 --unlabel x")
    try a.sh(merge)
    #expect(try a.task(1).labels == [])
  }

  @Test func aRebaseSettlesAgainWhatAMergeCommitSettled() throws {
    try a.at(10).sh("transit edit 1 --name early")
    try b.at(20).sh("transit edit 1 --name late && transit sync")
    try a.sh("git pull -q --no-rebase")
    try b.sh("transit edit 1 --label x && transit sync")
    try a.sh("git pull -q --rebase")
    #expect(try a.task(1).name == "late")
    #expect(try a.task(1).superseded == ["name": ["early"]])
  }

  @Test func aRebasedTakeDoesNotBringBackWhatTheRemoteHasUndone() throws {
    try b.sh("transit edit 1 --label x --type bug && transit sync")
    try b.commit("theirs")
    try b.sh("git push -q")
    try a.commit("ours")
    try a.sh("git fetch -q && git switch -qc side origin/main && transit edit 1 --priority high && git switch -q main")
    try a.sh("transit sync --from side")
    try b.sh("transit edit 1 --unlabel x && transit sync")
    try a.sh("git pull -q --rebase")
    #expect(try a.task(1).labels.isEmpty)
    #expect(try a.task(1).priority == .high)
  }

  @Test func aTakenCommitIsNoSquashOfItsTake() throws {
    try a.at(10).sh("git switch -qc side && transit edit 1 --priority high && transit edit 1 --type bug")
    try a.at(20).sh("git switch -q main && transit sync --from side")
    try a.at(30).sh("transit edit 1 --priority low && transit sync")
    try a.at(40).sh("git switch -q side && transit edit 1 --label x && git switch -q main && transit sync --from side")
    #expect(try a.task(1).priority == .low)
    #expect(try a.task(1).superseded.isEmpty)
  }
}
