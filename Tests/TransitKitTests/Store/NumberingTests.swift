import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct NumberingTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test func eightClonesAddingAtOnceGetDistinctNumbers() throws {
    let first = try sandbox.published()
    let clones = try (1...8).map { try sandbox.clone("c\($0)") }
    let adds = try first.together(
      (1...8).map { "cd ../c\($0); for n in 1 2 3 4 5 6 7 8 9 10; do transit add \"\($0) $n\" || exit; done" })
    #expect(adds.allSatisfy { $0.succeeded })
    #expect(adds.flatMap(\.errors) == [])
    #expect(try clones.flatMap { try $0.tasks.compactMap(\.number) }.sorted() == Array(1...80))
    #expect(try first.together((1...8).map { "transit -C ../c\($0) sync" }).allSatisfy(\.succeeded))
    for clone in [first] + clones { try clone.store.sync() }
    for clone in clones {
      #expect(try clone.tasks.count == 80)
      #expect(try clone.tasks == first.tasks)
    }
  }

  @Test(arguments: [false, true]) func branchesAndWorktreesNeverShareANumber(hasRemote: Bool) throws {
    let a = try hasRemote ? sandbox.published() : sandbox.repository()
    let tree = try a.worktree("tree")
    try a.sh("git switch -qc other && transit add one && git switch -q main")
    let results = try a.together([
      "transit add two --json", "transit add three --json", "cd \(tree.path) && transit add four --json",
    ])
    #expect(try results.compactMap { try JSON(parsing: $0.output)["displayId"].integer }.sorted() == [2, 3, 4])
  }

  @Test func offlineTasksAreUsableAndNumberedInCreationOrder() throws {
    let a = try sandbox.published()
    try a.sh("mv ../remote.git ../away.git")
    let tasks = try (1...4).map { try a.store.addTask("task \($0)") }
    #expect(tasks.allSatisfy { $0.number == nil })
    #expect(a.notices.contains("could not be reached"))
    #expect(try a.sh("transit move \(tasks[2].id.short) spec").hasPrefix("T-• \(tasks[2].id.short) task 3"))
    #expect(failure { try a.store.sync() }?.code == .syncFailed)
    try a.sh("mv ../away.git ../remote.git")
    #expect(
      try a.store.sync().numbered.map { "\($0.task.handle) \($0.task.name)" } == (1...4).map { "T-\($0) task \($0)" })
    #expect(try sandbox.remote.sh("git rev-list --count transit-ids") == "1")
  }

  @Test func twoClonesThatNumberOneTaskAgree() throws {
    let a = try sandbox.published()
    try a.offline.addTask("shared")
    try a.sh("git push -q")
    let b = try sandbox.clone("b")
    try b.sh("git switch -qc side && git push -qu origin side")
    try b.store.addTask("takes the first number")
    #expect(try a.store.sync().numbered.map(\.task.number) == [2])
    #expect(try b.store.sync().numbered.map(\.task.number) == [2])
  }

  @Test func theCounterHoldsGrantsAndNoText() throws {
    let a = try sandbox.published()
    let task = try a.store.addTask("secret plan")
    #expect(try sandbox.remote.sh("git show transit-ids:counter.json") == "{\"nextDisplayId\": 2}")
    #expect(try sandbox.remote.sh("git show transit-ids:claims/\(task.id.shard).json") == "{\n  \"\(task.id)\": 1\n}")
    let log = try sandbox.remote.sh("git log -p transit-ids")
    #expect(log.contains("[skip ci]"))
    #expect(!log.contains("secret"))
  }

  @Test(arguments: ["git branch -D transit-ids", "git branch -f transit-ids transit-ids~2"])
  func theCounterSurvivesBeingDeletedOrRewoundAndPruned(damage: String) throws {
    let a = try sandbox.published()
    try a.sh("git switch -qc unpublished && for n in 1 2 3; do transit add $n; done && git switch -q main")
    try sandbox.remote.sh(damage)
    try a.sh("git fetch -q --prune")
    #expect(try a.store.addTask("after").number == 4)
    #expect(try sandbox.clone("b").store.addTask("elsewhere").number == 5)
    #expect(try sandbox.remote.sh("git grep -c : transit-ids -- claims | awk -F: '{ n += $3 } END { print n }'") == "5")
  }

  @Test func taskFilesRestoreARewoundCounter() throws {
    let a = try sandbox.published()
    try a.sh("for n in 1 2 3; do transit add $n; done && transit sync")
    try sandbox.remote.sh("git branch -f transit-ids transit-ids~2")
    #expect(try sandbox.clone("b").store.addTask("after").number == 4)
  }

  @Test func aLostCounterIsNeverRestartedInSilence() throws {
    let a = try sandbox.published()
    try a.sh("transit add one && transit sync && git switch -qc side && transit add two && git push -qu origin side")
    try sandbox.remote.sh("git branch -D transit-ids")
    let b = try sandbox.clone("b", options: "--single-branch")
    #expect(try b.store.addTask("three").number == nil)
    #expect(["has it", "upstream", "doctor --fix"].allSatisfy { b.notices.contains($0) })
    #expect(try b.attempt("transit doctor").status == 1)
    try b.sh("transit doctor --fix && transit doctor")
    #expect(try b.tasks.map(\.number) == [1, 3])
  }

  @Test func aForkTakesItsNumbersFromUpstream() throws {
    let a = try sandbox.published()
    try a.sh(
      "transit add one && transit sync && git clone -q --bare --single-branch ../remote.git ../fork.git && git clone -q ../fork.git ../b"
    )
    let b = try sandbox.folder("b")
    try b.sh("git remote add upstream ../remote.git")
    #expect(try [b, a, b].map { try $0.store.addTask("more").number } == [2, 3, 4])
    try b.sh("mv ../remote.git ../away.git")
    #expect(try b.store.addTask("never from the fork").number == nil)
  }

  @Test func aCollisionFromACopiedCounterIsRepaired() throws {
    let a = try sandbox.published()
    try a.sh(
      "transit add one && transit sync && git clone -q --bare ../remote.git ../fork.git && git clone -q ../fork.git ../b"
    )
    let forked = try sandbox.folder("b").store.addTask("forked")
    let original = try a.store.addTask("original")
    try a.sh("git pull -q --no-rebase ../b main")
    #expect(failure { try a.task(2) }?.code == .ambiguousTask)
    #expect(try a.attempt("transit check").status == 1)
    try a.sh("transit sync && transit check")
    #expect(try a.task(2).id == original.id)
    #expect(try a.task(3).id == forked.id)
    #expect(try a.task(3).formerNumbers == [2])
  }

  @Test func aRepositoryThatNumberedAloneMeetsTheCounterLate() throws {
    let a = try sandbox.published()
    let b = try sandbox.clone("b")
    try b.sh("git remote remove origin && transit add b1 && transit add b2 && git remote add origin ../remote.git")
    try a.sh("transit add a1 && transit sync")
    try b.store.sync()
    #expect(try b.tasks.map { "\($0.handle) \($0.name)" } == ["T-1 a1", "T-2 b2", "T-3 b1"])
    #expect(try b.sh("git branch --list transit-ids") == "")
  }

  @Test func anEmptyRemoteDoesNotGetTheCounterFirst() throws {
    let a = try sandbox.repository()
    try a.sh("git init -q --bare ../remote.git && git remote add origin ../remote.git")
    #expect(try a.store.addTask("one").number == 1)
    #expect(failure { try a.store.sync() }?.hint.contains("git push -u origin main") == true)
    #expect(try sandbox.remote.sh("git branch") == "")
    try a.sh("git push -qu origin main && transit sync")
    #expect(try sandbox.clone("b").store.addTask("two").number == 2)
  }

  @Test func aBranchThatIsNoCounterIsLeftAlone() throws {
    let a = try sandbox.published()
    try a.sh("git push -q origin main:transit-ids")
    let tip = try a.head
    #expect(try a.store.addTask("one").number == nil)
    #expect(a.notices.contains("is not a Transit counter"))
    #expect(try sandbox.remote.sh("git rev-parse transit-ids") == tip)
  }

  @Test func anAbsurdNumberDoesNotUseUpTheCounter() throws {
    let a = try sandbox.published()
    let task = try a.store.addTask("one")
    try a.replace(#""displayId": 1,"#, with: #""displayId": 999999990,"#, in: a.file(of: task))
    #expect(try a.store.addTask("two").number == 2)
    try a.store.sync()
    #expect(try a.task(1).id == task.id)
  }

  @Test func aPushCarriesNoTagAndRunsNoHook() throws {
    let a = try sandbox.published()
    try a.script(".git/hooks/pre-push", "exit 1")
    try a.sh("git tag -am v1 v1 && git config push.followTags true && git config push.recurseSubmodules only")
    #expect(try a.store.addTask("one").number == 1)
    try a.store.sync()
    #expect(try sandbox.remote.sh("git for-each-ref --format='%(refname:short)'") == "main\ntransit-ids")
  }
}
