import Testing
import TransitKit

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

  /// Git's rebase skips both removals, since each has the patch of the remote's, and never runs the driver.
  @Test(arguments: [("transit sync", []), ("git pull -q --rebase", ["x"])])
  func onlyGitsRebaseSkipsAnEditThatIsMadeTwice(merge: String, labels: [String]) throws {
    try a.sh("transit edit 1 --label x && transit sync && cd ../b && transit sync")
    try b.at(10).sh("transit edit 1 --unlabel x && transit sync")
    try a.at(20).sh("transit edit 1 --unlabel x && transit edit 1 --label x && transit edit 1 --unlabel x")
    try a.sh(merge)
    #expect(try a.task(1).labels == labels)
  }

  @Test(arguments: ["transit sync", "git pull -q --no-rebase", "git pull -q --rebase"])
  func aStatusThatLosesIsShownUntilTheStatusChanges(merge: String) throws {
    try a.at(10).sh("transit abandon 1")
    try b.at(20).sh("transit move 1 ready-for-review && transit sync")
    try a.sh(merge)
    #expect(try a.task(1).status == .readyForReview)
    #expect(try a.json("show 1")["superseded"] == ["status": ["abandoned"]])
    #expect(try a.json("edit 1 --label x")["superseded"] == ["status": ["abandoned"]])
    try a.at(30).sh("transit done 1")
    #expect(try !a.read(a.file(of: .task(1))).contains("abandoned"))
  }

  @Test func someoneElsesSupersededValueIsNotTakenForOurEdit() throws {
    try a.at(10).sh("transit edit 1 --type bug")
    let file = try b.file(of: .task(1))
    let lost = #""superseded": {"type": ["bug"]}, "creationDate""#
    try b.write(file, b.read(file).replacing(#""creationDate""#, with: lost))
    try b.at(20).sh("transit sync")
    try a.store.sync()
    #expect(try a.task(1).type == .bug)
  }

  @Test func aSupersededStatusLapsesUnderAWriterThatKeepsIt() throws {
    try a.at(10).sh("transit abandon 1")
    try b.at(20).sh("transit move 1 spec && transit sync")
    try a.store.sync()
    let file = try a.file(of: .task(1))
    let moved = try a.read(file).replacing("\"status\": \"spec\"", with: "\"status\": \"planning\"")
      .replacing(
        "\"lastStatusChangeDate\": \"2030-01-01T00:00:20", with: "\"lastStatusChangeDate\": \"2030-01-01T00:00:30")
    try a.write(file, moved)
    #expect(try a.task(1).status == .planning)
    #expect(try a.task(1).superseded.isEmpty)
  }

  @Test(arguments: ["transit sync", "git pull -q --no-rebase"])
  func manyScatteredLineEditsMergeWithAnother(merge: String) throws {
    let lines = (0..<6000).map { "line \($0)" }
    func describe(_ clone: Clone, _ text: [String]) throws {
      try clone.store.edit(.task(1), TaskEdit { $0.description = text.joined(separator: "\n") })
    }
    try describe(a, lines)
    try a.sh("transit sync && cd ../b && transit sync")
    var scattered = lines.enumerated().map { $0 % 12 == 0 ? "changed \($0)" : $1 }
    var single = lines
    single[3001] = "one line"
    try describe(a.at(10), scattered)
    try describe(b.at(20), single)
    try b.store.sync()
    try a.sh(merge)
    scattered[3001] = "one line"
    #expect(try a.task(1).description?.lines == scattered)
    #expect(try a.task(1).superseded.isEmpty)
  }

  @Test(arguments: [
    "transit sync", "! git pull -q --no-rebase && transit resolve && git commit -q --no-edit",
    "git config --remove-section merge.transit-2 && git pull -q --no-rebase && transit resolve && transit commit",
  ])
  func aMergePastTheSizeLimitMovesValuesToComments(merge: String) throws {
    try a.sh("transit edit 1 --meta m1=x --meta m2=x --meta m3=x && transit sync && cd ../b && transit sync")
    var values: [String] = []
    for (clone, prefix) in [(a, "a"), (b, "z")] {
      let pairs = (1...5).map { ("\(prefix)\($0)", String(repeating: "\(prefix)\($0)", count: 450_000)) }
      values += pairs.map(\.1)
      try clone.store.edit(.task(1), TaskEdit { $0.metadata = Dictionary(uniqueKeysWithValues: pairs) })
    }
    try b.store.sync()
    try a.sh(merge)
    try a.sh("transit check")
    let kept = try Set(a.task(1).metadata.values).union(a.store.comments(on: .task(1)).map(\.text))
    #expect(values.count(where: kept.contains) == 10)
    try a.expectSound()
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
