import Testing
import TransitKit

@testable import TransitTestSupport

/// What sync and status say is what happened.
@Suite struct SyncWordingTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  @Test func incomingCodeIsReported() throws {
    try b.commit("theirs")
    try b.sh("git push -q")
    #expect(try a.sh("transit sync") == "Synced with origin/main: received new code.")
    #expect(try a.sh("transit sync") == "Already in sync with origin/main.")
  }

  @Test func unpushedCodeIsNotCalledInSync() throws {
    try a.commit("ours")
    #expect(try a.sh("transit sync") == "The tasks are in sync with origin/main. Your unpushed code is yours to push.")
  }

  @Test func aProposalSaysWhatItPublished() throws {
    #expect(
      try a.sh("transit sync --to pr") == "Nothing was published on origin/pr: origin/main has every task change.")
    try a.sh("transit done 1")
    #expect(try a.json("sync --to pr")["pushedCommits"] == 1)
    #expect(try a.sh("transit sync --to pr").hasPrefix("origin/pr already has these task commits."))
    try a.sh("transit add two")
    #expect(try a.json("status")["unpushed"] == 1)
    #expect(try a.json("sync --to pr")["pushedCommits"] == 1)
    #expect(try a.json("status")["unpushed"] == 0)
    #expect(try a.json("status")["proposed"] == 2)
  }

  @Test func aRebaseAfterASquashLosesNoMerge() throws {
    try a.at(10).sh("transit add two && transit edit 1 --name first && transit move 2 spec")
    try a.at(20).sh("transit edit 1 --name second && transit done 2 && transit sync --to pr")
    try clones.merge("pr", by: "squash")
    let pull = try a.attempt("git pull --rebase")
    #expect(pull.succeeded)
    #expect(!pull.errorText.contains("Both sides changed"))
    #expect(try a.head == b.head)
  }

  @Test func aTakeOnAProtectedBranchWaitsForTheOtherPullRequest() throws {
    try clones.protectMain()
    try b.sh("git switch -qc work")
    try b.commit("feature")
    try b.sh("transit add two && git push -q origin work")
    let take = try a.attempt("transit sync --from work")
    #expect(take.succeeded)
    #expect(take.text.trimmed == "Took and committed 1 change from work. Nothing was pushed.")
    #expect(take.errorText.contains("that branch's own pull request"))
    #expect(!take.errorText.contains("--to"))

    try b.sh("transit done 2 && git push -q origin work && git switch -q main")
    try clones.merge("work", by: "squash")
    try a.store.sync()
    #expect(try a.head == b.head)
  }

  @Test func aTakeFromMainSharesItsCommitsSoThatAForgeCanMerge() throws {
    try b.sh("transit add two && transit sync")
    try a.sh("git switch -qc work")
    try a.commit("feature")
    #expect(try a.json("sync --from origin/main")["leftUndone"].array?.count == 1)
    try a.sh("transit done 2 && git push -q origin work")
    #expect(try clones.sandbox.remote.attempt("git merge-tree --write-tree main work").succeeded)
  }

  @Test func aFailureSaysWhatWasDoneBeforeIt() throws {
    try a.sh("git switch -qc side && transit done 1 && git switch -q main && git remote set-url origin /nowhere")
    let error = try #require(a.syncFailure { $0.source = "side" })
    #expect(error.code == .syncFailed)
    #expect(error.hint.hasPrefix("Took and committed 1 change from side."))
  }

  @Test func aForksContributorHasDoneAllThatTheyCan() throws {
    let fork = try clones.copyRemote(to: "fork.git")
    try clones.sandbox.remote.script("hooks/pre-receive", "echo permission denied; exit 1")
    try a.sh("git remote add upstream ~/remote.git && git remote set-url origin ../fork.git && git fetch -q upstream")
    #expect(try a.store.addTask("two").number == nil)
    let report = try a.store.sync()
    #expect(report.leftUndone.first?.description.contains("maintainer") == true)
    #expect(try fork.sh("git rev-parse main") == a.head)
  }

  @Test func aRefusedCounterOnOnesOwnRemoteIsAFailure() throws {
    try clones.sandbox.remote.script("hooks/update", "[ $1 != refs/heads/transit-ids ]")
    try a.sh("transit add two")
    #expect(a.syncFailure()?.code == .syncFailed)
  }
}
