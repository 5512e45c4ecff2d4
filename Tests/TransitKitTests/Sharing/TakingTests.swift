import Testing
import TransitKit

@testable import TransitTestSupport

/// Task changes on code branches, which the shared board takes once, however git rewrites them.
@Suite struct TakingTests {
  private let sandbox: Sandbox
  /// On the branch `old`, which has the store. The marker waits on the branch `marker`.
  private let a: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.published().quiet
    try a.sh("transit add one -d 'first\n\n\nlast' && transit add two && transit sync && transit share")
    try a.sh("git branch marker && git reset -q --hard origin/main && git switch -qc old")
  }

  /// Runs a command on the store beside the code, as a clone does that has not heard of the board.
  private func writeBesideCode(_ command: String, on branch: String = "old") throws {
    try a.sh("rm -rf ../elder && git clone -q --single-branch -b \(branch) . ../elder")
    try a.sh("cd ../elder && git remote set-url origin ../remote.git && transit \(command)")
    try a.sh("git switch -q \(branch) && git pull -q --ff-only ../elder \(branch)")
  }

  private func squashIntoMain() throws {
    try a.sh("git switch -q main && git merge -q --squash old && git commit -qm squashed && git push -q")
  }

  @Test(arguments: [false, true]) func aSquashDoesNotUndoLaterEditsOnTheBoard(inAnotherClone: Bool) throws {
    try writeBesideCode("edit 1 --priority low --label old --label kept")
    try a.sh("transit sync --from old && transit edit 1 --priority high --unlabel old && transit sync")
    try writeBesideCode("edit 1 --assignee x")
    try squashIntoMain()
    let clone = inAnotherClone ? try sandbox.clone("b").quiet : a
    #expect(try clone.warnings("sync") == "")
    #expect(try clone.task(1).priority == .high)
    #expect(try clone.task(1).labels == ["kept"])
    #expect(try clone.task(1).assignee == "x")
  }

  @Test(arguments: [false, true]) func aSquashedTaskKeepsItsLaterEditsOnTheBoard(inAnotherClone: Bool) throws {
    try writeBesideCode("add three --label old --priority low")
    try a.sh("transit sync --from old && transit edit 3 --unlabel old && transit done 3 && transit sync")
    try writeBesideCode("edit 3 --priority high")
    try squashIntoMain()
    let clone = inAnotherClone ? try sandbox.clone("b").quiet : a
    #expect(try clone.warnings("sync") == "")
    #expect(try clone.task(3).labels == [])
    #expect(try clone.task(3).status == .done)
    #expect(try clone.task(3).priority == .high)
  }

  @Test func aSquashOfLaterWritesToTheSameFieldsIsNoConflict() throws {
    try writeBesideCode("edit 1 --priority low --label old -s spec")
    try a.sh("transit sync --from old")
    try writeBesideCode("edit 1 --priority high --unlabel old -s done")
    try squashIntoMain()
    try a.sh("git branch -qD old")
    #expect(try a.warnings("sync") == "")
    #expect(try a.task(1).priority == .high)
    #expect(try a.task(1).labels == [])
    #expect(try a.task(1).status == .done)
  }

  @Test func aSquashedTextAndALaterOneOnTheBoardAreBothKept() throws {
    try writeBesideCode("edit 1 -d 'branch\n\n\nlast'")
    try a.sh("transit sync --from old && transit edit 1 -d 'board\n\n\nlast' && transit sync")
    try writeBesideCode("edit 1 -d 'branch\n\n\nend'")
    try squashIntoMain()
    let b = try sandbox.clone("b").quiet
    try b.sh("transit sync")
    #expect(try b.task(1).description == "branch\n\n\nend")
    #expect(try b.task(1).superseded == ["description": ["board\n\n\nlast"]])
  }

  @Test(arguments: ["git rebase -q main", "git merge -q --no-edit main"])
  func catchingUpWithMainTakesNothingAgain(script: String) throws {
    try writeBesideCode("edit 1 --priority low --label old")
    try writeBesideCode("edit 1 --assignee x", on: "main")
    try a.sh("git push -q && transit sync --from old && transit edit 1 --priority high --unlabel old --assignee y")
    try a.sh("git switch -q old && " + script)
    #expect(try a.json("status")["untaken"] == .null)
    #expect(try a.warnings("sync --from old") == "")
    #expect(try a.task(1).priority == .high)
    #expect(try a.task(1).labels == [])
    #expect(try a.task(1).assignee == "y")
  }

  @Test func aWriteThatWasTakenAndThenResetIsSuperseded() throws {
    try writeBesideCode("edit 1 --priority low")
    try a.sh("transit sync --from old && git reset -q --hard main")
    try writeBesideCode("edit 1 --priority high")
    try a.sh("transit sync --from old")
    #expect(try a.task(1).priority == .high)
    #expect(try a.task(1).superseded == ["priority": ["low"]])
  }

  @Test func anotherBranchsRivalWriteIsStillAConflict() throws {
    try writeBesideCode("edit 1 --priority low --label both --assignee x")
    try a.sh("transit sync --from old && git branch rival main")
    try writeBesideCode("edit 1 --priority high --label both", on: "rival")
    #expect(try a.store.sync(SyncOptions { $0.source = "rival" }).overrides.map(\.field) == ["priority"])
    #expect(try a.task(1).assignee == "x")
  }

  @Test(arguments: [false, true]) func aChangeBackToAnEarlierVersionIsTaken(isRebased: Bool) throws {
    try writeBesideCode("edit 1 --priority low")
    for (round, expected) in [Priority.low, nil, .low, nil].enumerated() {
      if round > 0, isRebased { try writeBesideCode("edit 1 --priority '\(expected?.rawValue ?? "")'") }
      if round > 0, !isRebased { try a.sh("git revert --no-edit HEAD") }
      if isRebased { try a.sh("GIT_COMMITTER_DATE='203\(round)-01-01 00:00' git rebase -q --force-rebase main") }
      #expect(try a.warnings("sync --from old") == "")
      #expect(try a.task(1).priority == expected, "round \(round)")
    }
  }

  @Test func aSquashCanBeRevertedAndMadeAgain() throws {
    try writeBesideCode("edit 1 --priority low")
    try a.sh("transit sync --from old")
    try squashIntoMain()
    try a.sh("transit sync && git revert --no-edit HEAD && transit sync")
    #expect(try a.task(1).priority == nil)
    try a.sh("git revert --no-edit HEAD && transit sync")
    #expect(try a.task(1).priority == .low)
  }

  @Test(arguments: [
    "git switch -q marker; git merge old; transit resolve",
    "git switch -q marker; git merge --squash old; transit resolve",
    "git rebase marker; transit resolve; git rebase --continue; transit resolve",
  ])
  func resolveTakesOnlyWhatIsNew(script: String) throws {
    try writeBesideCode("edit 1 --priority low --label old")
    try a.sh("transit sync --from old && transit edit 1 --priority high --unlabel old")
    try writeBesideCode("edit 1 --assignee x")
    try a.sh(script)
    #expect(try a.task(1).priority == .high)
    #expect(try a.task(1).labels == [])
    #expect(try a.task(1).assignee == "x")
  }

  @Test func uncommittedChangesBesideTheCodeAreNamedAndTaken() throws {
    let b = try sandbox.clone("b", options: "--single-branch").quiet
    try b.sh("transit edit 1 --label held --no-commit && transit add three --no-commit")
    try b.sh("git fetch -q origin transit-tasks:refs/remotes/origin/transit-tasks")
    #expect(try b.json("status")["untaken"]["tasks"].numbers == [1, 3])
    try b.sh("transit sync --from main")
    #expect(try b.task(1).labels == ["held"])
    #expect(try b.task(3).name == "three")
    try b.sh("transit edit 1 --unlabel held")
    #expect(try b.json("status")["untaken"] == .null)
    try b.sh("git commit -qm held && transit sync")
    #expect(try b.task(1).labels == [])
  }

  @Test func aDamagedFileOnABranchIsSaidToBeThere() throws {
    try a.write(a.file(of: .task(1)), "{ half")
    try a.sh("git commit -qam damage")
    #expect(try a.warnings("sync --from old").hasSuffix("Mend that file on old, then run: transit sync --from old"))
  }
}
