import Testing
import TransitGit
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct SyncTests {
  let sandbox: Sandbox
  let a: Clone
  let b: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.published()
    try a.at(0).sh("transit add one -d 'first\nsecond\nthird' && transit sync")
    b = try sandbox.clone("b")
  }

  @Test func everyPairOfFieldsMergesWithoutADriver() throws {
    try a.sh("transit project add Other -d x && transit add two -p Web")
    let edits = [
      "--name new", "--status done", "-t bug", "--priority low", "--assignee x", "--label x", "-p Other",
      "--blocked-by 2", "-d new", "--meta k=v",
    ]
    for (index, edit) in edits.enumerated() { try a.sh("git switch -qc e\(index) main && transit edit 1 \(edit)") }
    try a.sh("git config --remove-section merge.transit")
    for first in edits.indices {
      for second in edits.indices where second > first {
        #expect(try a.attempt("git merge-tree --write-tree e\(first) e\(second)").succeeded)
      }
      try a.sh("git switch -q main && git merge -q --no-edit e\(first)")
    }
    let task = try a.task(1)
    #expect(task.name == "new")
    #expect(task.status == .done)
    #expect(task.description == "new")
    #expect(task.metadata == ["k": "v"])
    #expect(task.labels == ["x"])
  }

  @Test(
    arguments: [
      "transit sync", "git pull -q --no-rebase", "git pull -q --rebase",
      "git fetch -q && git merge --squash origin/main",
    ], [true, false])
  func theLaterEditOfAFieldWins(merge: String, oursIsLater: Bool) throws {
    let (ours, theirs) = oursIsLater ? ("a later", "z earlier") : ("z earlier", "a later")
    try a.at(oursIsLater ? 20 : 10).sh("transit edit 1 --name '\(ours)'")
    try b.at(oursIsLater ? 10 : 20).sh("transit edit 1 --name '\(theirs)'")
    // An edit to another field, later still, does not decide this one.
    try (oursIsLater ? b : a).at(30).sh("transit edit 1 --label late")
    try b.store.sync()
    #expect(try a.attempt(merge).errorText.contains("over \"z earlier\""))
    #expect(try a.task(1).name == "a later")
    #expect(try a.task(1).superseded == ["name": ["z earlier"]])
    #expect(try a.task(1).labels == ["late"])
    #expect(try a.sh("transit show 1").contains("z earlier"))
    #expect(try a.json("edit 1 --name settled --no-commit")["superseded"] == [:])
  }

  @Test func aCherryPickedEditNeverLandsOnAnotherTask() throws {
    try a.sh(
      "git switch -qc side && transit add 'same words' && transit edit 2 --priority high && git switch -q main && transit add 'same words'"
    )
    #expect(try !a.attempt("git cherry-pick side").succeeded)
    #expect(try a.task(3).priority == nil)
    try a.sh("transit resolve && git cherry-pick --continue && transit check")
    #expect(try a.task(3).priority == nil)
    #expect(try a.task(2).priority == .high)
    #expect(try a.sh("git diff --stat side -- \(a.file(of: .task(2)))") == "")
    try a.expectSound()
  }

  @Test(arguments: [false, true]) func resolveSettlesWhatATextMergeLeft(markersAreStaged: Bool) throws {
    try a.at(10).sh("transit edit 1 --name early --meta a=1")
    try b.at(20).sh("transit edit 1 --name late && transit sync")
    let driver = GitFolder.driverCommand(running: [("false", "/gone/transit")], verb: "merge-driver")
    try a.sh("git config merge.transit-3.driver \(driver.shellWord)")
    #expect(try !a.attempt("git pull -q --no-rebase").succeeded)
    #expect(try a.json("show 1")["hint"].string?.contains("transit resolve") == true)
    try a.sh((markersAreStaged ? "git add . && " : "") + "transit resolve && git commit -q --no-edit")
    #expect(try a.task(1).name == "late")
    #expect(try a.task(1).superseded == ["name": ["early"]])
    #expect(try a.task(1).metadata == ["a": "1"])
  }

  @Test func anEditedFileOutlivesItsRemovalOrRenaming() throws {
    try a.sh("transit add two && transit sync && transit edit 1 --label x && transit edit 2 --label y")
    try b.store.sync()
    try b.sh(
      "git rm -q \(b.file(of: .task(1))) && git mv \(b.file(of: .task(2))) .transit/tasks/renamed.json && transit edit 2 --label z && transit sync"
    )
    try a.sh("transit sync && transit check")
    #expect(try a.tasks.map(\.labels) == [["x"], ["y", "z"]])
    #expect(try a.file(of: .task(2)) == ".transit/tasks/renamed.json")
  }

  @Test func crissCrossHistoriesMerge() throws {
    try a.at(1).sh("transit edit 1 --assignee first && git branch mine")
    try b.at(2).sh("transit edit 1 --priority low && git fetch -q ../a main:theirs")
    try a.sh("git pull -q --no-rebase ../b main")
    try b.sh("git merge -q --no-edit theirs")
    try a.at(3).sh("transit edit 1 --assignee second && transit sync")
    try b.at(4).sh("transit edit 1 --priority high && transit sync")
    #expect(try b.task(1).assignee == "second")
    #expect(try b.task(1).priority == .high)
    #expect(try b.task(1).superseded.isEmpty)
  }

  @Test(arguments: [
    "echo x > code.txt && git commit -qam x",
    "echo x > new && git add new && git commit -qm x && git revert --no-edit HEAD",
    "git switch -qc side && transit edit 1 --label s && git switch -q main && git merge -q --no-ff --no-commit side && echo x > code.txt && git commit -qam evil",
  ])
  func codeIsNeverPushed(work: String) throws {
    let tip = try a.head
    try a.sh(work + " && transit add two --offline")
    let error = failure { try a.store.sync() }
    #expect(error?.code == .needsGit)
    #expect(error?.hint.contains("git push origin main") == true)
    #expect(try sandbox.remote.sh("git rev-parse main") == tip)
    #expect(try a.task(2).name == "two")
  }

  @Test func incomingCodeIsTakenUnlessItMeetsOursOrADirtyFile() throws {
    try b.sh("echo theirs > code.txt && git commit -qam code && git push -q")
    try a.sh(
      "transit add two && echo dirty > code.txt && git config branch.main.mergeOptions --squash && git config merge.autoStash true"
    )
    #expect(failure { try a.store.sync() }?.code == .needsGit)
    #expect(try a.read("code.txt") == "dirty\n")
    #expect(failure { try a.store.sync(SyncOptions { $0.isAutomatic = true }) }?.hint.contains("new code") == true)
    try a.sh("git restore code.txt && transit sync")
    #expect(try a.read("code.txt") == "theirs\n")
    #expect(try a.head == sandbox.remote.sh("git rev-parse main"))
    try b.sh("git pull -q && echo again > code.txt && git commit -qam code && git push -q")
    try a.sh("echo ours > other && git add other && git commit -qm ours")
    #expect(failure { try a.store.sync() }?.hint.contains("git pull --no-rebase") == true)
  }

  @Test func aProtectedBranchGoesThroughAPullRequest() throws {
    try sandbox.remote.script(
      "hooks/update", "[ $1 != refs/heads/main ] || [ -e ../forge ] || { echo protected branch; exit 1; }")
    try a.at(10).sh("transit add two && transit edit 1 --name proposed")
    let error = failure { try a.store.sync() }
    #expect(error?.code == .syncFailed)
    #expect(error?.hint.contains("protected branch") == true)
    #expect(error?.hint.contains("sync --to") == true)
    try a.sh("transit sync --to tasks/pr")
    try b.at(20).sh(
      "touch ../forge && git fetch -q && git merge -q --squash origin/tasks/pr && GIT_AUTHOR_DATE='@1893456015 +0000' git commit -qm squashed"
    )
    try b.at(20).sh("transit edit 1 --name reviewed && git push -q && rm ../forge")
    try a.store.sync()
    #expect(try a.head == b.head)
    #expect(try a.task(1).superseded.isEmpty)
    try a.expectSound()
  }

  @Test(arguments: ["ours before the squash", "ours after it", "theirs"])
  func aChangeBackToAnEarlierValueSurvivesASquash(whose: String) throws {
    let revert = "transit edit 1 --assignee '' --unlabel x && transit edit 2 --priority ''"
    try a.sh("transit edit 1 --assignee ann --label x && transit add two --priority high && transit sync --to pr")
    try b.sh("transit edit 1 --type bug && transit sync")
    if whose == "ours before the squash" { try a.sh(revert + " && transit sync --to next") }
    try b.sh("git fetch -q && git merge -q --squash origin/pr && git commit -qm squashed && git push -q")
    if whose == "ours after it" { try a.sh(revert) }
    if whose == "theirs" { try b.sh(revert + " && transit sync") }
    #expect(try (a.store.sync().pushedCommits == 0) == (whose == "theirs"))
    let task = try a.task(1)
    #expect(task.assignee == nil)
    #expect(task.labels.isEmpty)
    #expect(task.type == .bug)
    #expect(try a.task(2).priority == nil)
  }

  @Test func aSecondSyncFromTakesAChangeBack() throws {
    for edit in ["--label x --priority high", "--unlabel x"] {
      try a.sh("(git switch -q side || git switch -qc side) && transit edit 1 \(edit) && git switch -q main")
      try a.sh("transit sync --from side && transit edit 1 --priority ''")
    }
    try a.sh("transit sync --from side")
    #expect(try a.task(1).labels.isEmpty)
    #expect(try a.task(1).priority == nil)
  }

  @Test func syncFromTakesTasksAndNoCode() throws {
    try b.sh(
      "git switch -qc agent && echo x > code.txt && git commit -qam x && transit done 1 && git push -qu origin agent")
    try a.sh("transit edit 1 --label here && transit sync --from agent")
    #expect(try a.task(1).status == .done)
    #expect(try a.task(1).labels == ["here"])
    #expect(try a.read("code.txt") == "code\n")
    #expect(try a.sh("git rev-list --merges --count HEAD") == "0")
    #expect(try a.json("status")["unpushed"] == 0)
  }

  @Test func aLaterFormatIsRefused() throws {
    try b.sh("echo '{\"formatVersion\": 4}' > .transit/config.json && git commit -qam upgrade && git push -q")
    #expect(try b.json("list")["error"] == "UNSUPPORTED_FORMAT")
    #expect(try a.json("sync")["error"] == "UNSUPPORTED_FORMAT")
    #expect(try a.tasks.count == 1)
  }

  @Test func aSilentServerCostsOneTimeoutAndBlocksNothing() throws {
    // The stand-in for ssh never answers. While it hangs, an edit must still get through.
    try a.script("../silent", "echo $$ >> ../pids; transit edit 1 --label meanwhile >/dev/null; exec sleep 600")
    try a.sh(
      "git config core.sshCommand ../silent && git config ssh.variant simple && git remote set-url origin ssh://localhost/x && transit config timeout 3"
    )
    #expect(try a.store.addTask("two").number == nil)
    #expect(a.notices.contains("did not answer within 3 s"))
    #expect(try a.store.addTask("three").number == nil)
    #expect(try a.task(1).labels == ["meanwhile"])
    #expect(try a.sh("wc -l < ../pids") == "1")
    #expect(try a.sh("ps -o stat= -p $(cat ../pids) | grep -v Z || true") == "")
  }

  @Test func credentialsAreNeverPrinted() throws {
    try a.sh("git remote set-url origin 'http://user:hunter2@127.0.0.1:1/x.git?token=hunter2'")
    let output = try a.sh(
      "{ transit add two; transit sync; transit status; transit doctor; transit config; } 2>&1; cat .git/transit/authority"
    )
    #expect(output.contains("could not be reached"))
    #expect(!output.contains("hunter2"))
  }
}
