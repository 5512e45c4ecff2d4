import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct SharedBoardTests {
  @Test(arguments: ["", "--object-format=sha256"]) func theUsersGitNeverSeesTheBoard(options: String) throws {
    let a = try Sandbox().sharedBoard(initOptions: options).quiet
    try a.sh("echo mine > staged && git add staged && cp .git/index ../index && transit move 1 spec && transit sync")
    #expect(try a.sh("cmp .git/index ../index && git branch --format='%(refname)'") == "refs/heads/main")
    #expect(try a.sh("git worktree list").lines.count == 1)
    #expect(try a.sh("git rev-list --count HEAD; git status --porcelain") == "1\nA  staged")
    #expect(try a.sh("git log --format=%s origin/transit-tasks").lines.allSatisfy { $0.hasSuffix("[skip ci]") })
    #expect(try a.json("status")["mode"] == "shared")
  }

  @Test(arguments: ["", "--depth 1", "--single-branch", "--filter=blob:none", "--sparse"])
  func aFreshCloneNeedsNoSetUp(options: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard()
    try sandbox.remote.sh("git config uploadpack.allowFilter true && git config uploadpack.allowAnySHA1InWant true")
    let b = try sandbox.clone("b", options: options).quiet
    #expect(try b.numbers("list") == [2, 1])
    #expect(try b.warnings("log") == "")
    try b.sh("transit add three --wait")
    try a.store.sync()
    #expect(try a.tasks.count == 3)
  }

  @Test func everyBranchAndWorktreeHasOneBoardEvenInARebase() throws {
    let a = try Sandbox().sharedBoard().quiet
    let agent = try a.worktree("agent").quiet
    try agent.sh(
      "echo one > code.txt && git commit -qam one && transit move 1 ready-for-implementation && transit next --claim")
    try a.sh("echo two > code.txt && git commit -qam two")
    #expect(try a.task(1).metadata["git.branch"] == "agent")
    #expect(try !agent.attempt("git rebase main").succeeded)
    try agent.sh("transit comment 1 stop && git rebase --abort && git switch -q --detach && transit done 2")
    #expect(try a.store.comments(on: .task(1)).count == 1)
    #expect(try a.sh("cd $(transit path) && transit list --json").contains("t1"))
    #expect(try a.task(2).status == .done)
  }

  @Test(arguments: [
    "git clean -qffdx && git worktree prune && git gc -q --prune=now", "rm -r $(transit path)",
    "rm -r $(transit path)/tasks",
    "rm -r .git/transit/shared/files", "rm -r .git/transit/shared/git", "rm -r .git/transit",
  ])
  func unpushedChangesSurvive(accident: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard().quiet
    try a.sh("transit move 1 spec && \(accident) && mv ../a ../moved")
    let moved = try sandbox.folder("moved").quiet
    #expect(try moved.task(1).status == .spec)
    #expect(try moved.json("status")["uncommitted"] == [])
    #expect(try moved.json("sync")["pushedCommits"] == 1)
  }

  @Test func initJoinsABoardAndNeverStartsASecondStore() throws {
    let sandbox = try Sandbox()
    _ = try sandbox.sharedBoard()
    let b = try sandbox.clone("b", options: "--single-branch").quiet
    #expect(try b.sh("transit init").hasPrefix("Joined the shared board"))
    #expect(try b.sh("ls -A") == ".git\ncode.txt")
    #expect(try sandbox.repository("c").json("init --shared")["hint"].string?.hasSuffix("transit share") == true)
  }

  @Test func twoClonesThatEachStartedABoardMerge() throws {
    let sandbox = try Sandbox()
    try sandbox.folder("").sh("git init -q --bare remote.git")
    let clones = try ["a", "b"].map { try sandbox.clone($0).quiet }
    for (clone, name) in zip(clones, ["Web", "App"]) {
      try clone.sh("transit init --shared && transit project add \(name) -d x && transit add \(name) && transit sync")
    }
    #expect(try clones[0].sh("git ls-remote origin") == "")
    try clones[0].sh("git commit -q --allow-empty -m code && git push -q origin main")
    for clone in clones + clones { try clone.store.sync() }
    #expect(try clones[0].tasks.map(\.number) == [1, 2])
    #expect(try sandbox.remote.sh("git rev-list --merges transit-tasks") == "")
    #expect(try sandbox.remote.sh("git rev-list --max-parents=0 transit-tasks").lines.count == 1)
  }

  @Test func anUncommittedEditIsMergedAndStaysUnpublished() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard().quiet
    let b = try sandbox.clone("b").quiet
    try a.replace("\"t1\"", with: "\"by hand\"", in: a.boardFile(of: 1))
    try a.sh("transit edit 2 --label held --no-commit")
    try b.sh("transit edit 1 --priority high && transit edit 2 --priority low --wait")
    let published = try a.remoteBoard
    try a.store.sync(SyncOptions { $0.isAutomatic = true })
    #expect(try a.task(1).name == "by hand")
    #expect(try a.task(1).priority == .high)
    #expect(try a.task(2).labels == ["held"])
    #expect(try a.remoteBoard == published)
    #expect(try a.json("sync")["committedFiles"] == 2)
  }

  @Test func aHalfWrittenFileIsNeverReplaced() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard().quiet
    let file = try a.boardFile(of: 1)
    try a.write(file, "{ half")
    try sandbox.clone("b").quiet.sh("transit done 1 --wait")
    #expect(try a.json("sync")["error"] == "DAMAGED_FILE")
    #expect(try a.read(file) == "{ half")
  }

  @Test func aBranchThatHoldsSomethingElseIsLeftAlone() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard().quiet
    try a.sh("git push -qf origin main:transit-tasks && transit done 1")
    #expect(try a.json("sync")["hint"].string?.contains("something other than a Transit board") == true)
    #expect(try sandbox.clone("b").json("init --shared")["error"] == "SYNC_FAILED")
    #expect(try a.remoteBoard == a.head)
  }

  @Test func aProtectedBoardTakesAPullRequest() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard().quiet
    try sandbox.remote.script("hooks/update", "test $1 != refs/heads/transit-tasks")
    try a.sh("transit done 1 && transit done 2")
    #expect(try a.json("sync")["hint"].string?.hasSuffix("sync --to BRANCH") == true)
    try a.sh("transit sync --to triage")
    #expect(try a.json("status")["proposed"] == 2)
    try sandbox.remote.sh(
      "git update-ref refs/heads/transit-tasks $(git commit-tree -p transit-tasks -m 'Triage (#1)' triage^{tree})")
    #expect(try a.json("sync")["pushedCommits"] == 0)
    #expect(try a.sh("git rev-parse refs/transit/tasks") == a.remoteBoard)
  }

  @Test func aCloneThatCannotBeWrittenToCanRead() throws {
    let sandbox = try Sandbox()
    _ = try sandbox.sharedBoard()
    let b = try sandbox.clone("b")
    let listed = try b.attemptUnprivileged("list --json", after: "chmod -R a-w .")
    let located = try b.attemptUnprivileged("path --json", after: "chmod -R a-w .")
    #expect(try JSON(parsing: located.output)["error"] == "PRECONDITION_FAILED")
    #expect(try JSON(parsing: listed.output).numbers == [2, 1])
    #expect(try b.sh("ls ..").contains("transit-") == false)
  }

  @Test(arguments: [false, true]) func theBoardIsTiedToTheCode(isInAnotherRepository: Bool) throws {
    let sandbox = try Sandbox()
    var a = try sandbox.folder("a").quiet
    if isInAnotherRepository {
      try sandbox.repository("tasks").addTasks(2)
      try a.sh("git init -q && git commit -q --allow-empty -m code && git config transit.dir ../tasks")
    } else {
      a = try sandbox.sharedBoard().quiet
    }
    try a.sh("git switch -qc work && transit edit 1 --item test -s ready-for-implementation")
    #expect(try a.json("next --claim")["metadata"]["git.branch"] == "work")
    try a.sh("echo 1 > new && git add new && git commit -qm 'Fixes T-1, see T-2' && transit move 1 ready-for-review")
    #expect(try a.json("diff").array?.map { $0["change"] } == ["closes", "mentioned"])
    #expect(
      try a.sh("transit diff main...HEAD --format markdown").contains("- **T-1** t1 (ready-for-review)\n  - [ ] test"))
    #expect(try a.sh("transit show 2").contains("Fixes T-1, see T-2"))
    #expect(try a.numbers("done --merged") == [])
    try a.sh("git switch -q main && git merge -q work" + (isInAnotherRepository ? "" : " && git push -q"))
    #expect(try a.numbers("done --merged") == [1])
    try a.sh("transit move 1 ready-for-review")
    #expect(try a.numbers("done --merged") == [])
  }

  @Test func aBranchFromBeforeTheStoreNamesTheOneThatHasIt() throws {
    let a = try Sandbox().repository()
    try a.sh("git switch -qc old $(git rev-list --max-parents=0 HEAD)")
    #expect(try a.json("list")["hint"].string?.contains("but main has") == true)
  }

  @Test func aNumberThatHasNoFileHereIsSaidToBeIssued() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published()
    try sandbox.clone("b").sh("transit add theirs")
    try a.sh("transit add ours")
    #expect(try a.json("show 1")["hint"].string?.hasPrefix("T-1 was issued") == true)
    #expect(try a.json("show 3")["hint"].string?.hasPrefix("There is no task") == true)
  }
}
