import Synchronization
import Testing
import TransitKit

@testable import TransitTestSupport

/// Several processes of one clone sync and claim at once, as the attempts of a run do.
@Suite struct OvertakenSyncTests {
  /// The clone's store, which runs a script the first time that it passes a checkpoint.
  private func store(of clone: Clone, at checkpoint: String, running script: String) throws -> TaskStore {
    let hasRun = Mutex(false)
    var store = try clone.store
    store.options.checkpoint = { name in
      guard name == checkpoint, !hasRun.withLock({ exchange(&$0, with: true) }) else { return }
      try clone.sh(script)
    }
    return store
  }

  @Test(arguments: ["transit edit 1 --label later", "(cd ../b && transit edit 1 --label later && transit sync)"])
  func aSyncThatIsOvertakenSeesNoRewrite(later: String) throws {
    let clones = try TwoClones()
    try clones.b.sh("transit edit 1 --label theirs && transit sync")
    try store(of: clones.a, at: "fetched", running: later + " && transit sync").sync()
    #expect(try clones.a.task(1).labels == ["later", "theirs"])
    #expect(try clones.a.sh("git rev-parse HEAD origin/main").lines == [clones.remoteTip, clones.remoteTip])
  }

  @Test func codeThatAnotherProcessHasBroughtInIsNotTakenForOurs() throws {
    let clones = try TwoClones()
    try clones.b.commit("code")
    let script = "(cd ../b && git push -q) && git pull -q && transit edit 1 --label later"
    #expect(try !store(of: clones.a, at: "merged", running: script).sync().hasUnpushedCode)
    #expect(try clones.remoteTip == clones.a.sh("git rev-parse HEAD"))
  }

  /// The second sync frees the claim, so that only the default branch shows that the task is done.
  @Test func aSyncThatIsOvertakenOffersNoFinishedTask() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.readyWork(2, in: .branch)
    let b = try sandbox.clone("b")
    try b.sh("transit edit 2 --label theirs && transit sync")
    let finish = "(cd ../b && transit claim 1 && transit done 1 && transit sync && transit sync) && transit claims"
    try store(of: a, at: "fetched", running: finish).sync(SyncOptions { $0.publishes = false })
    #expect(try a.task(1).status != .done && a.json("claims --offline") == [])
    #expect(try a.json("next")["displayId"] == 2)
  }

  @Test(arguments: ["transit sync", "transit claims && git pull -q"])
  func aRewindThatGitHasSeenIsNotTakenForCatchingUp(update: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.readyWork(2, in: .branch)
    try sandbox.clone("b").sh("transit edit 2 --label theirs && transit done 1 && transit sync")
    try a.sh(update + " && git reset -q --hard HEAD~ && git push -qf")
    #expect(try a.numbers("list is:ready").sorted() == [1, 2])
  }

  @Test func aTaskThatEndsWhileItIsClaimedIsWorthAnotherTry() throws {
    let a = try Sandbox().readyWork(2, in: .branch)
    let end = "sed -i 's/\"status\": .*/\"status\": \"done\",/' \(try a.file(of: .task(1)))"
    let store = try store(of: a, at: "claims-pushed", running: end)
    #expect(failure { _ = try store.claimNextTask() }?.code == .repositoryBusy)
    #expect(try store.claimNextTask()?.number == 2)
  }
}
