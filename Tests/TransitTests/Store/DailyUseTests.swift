import Testing
import TransitKit

@Suite struct DailyUseTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: [
    "transit edit 1 2 --priority high", "transit edit --where '-3' --label x", "transit move --where '1 OR 2' spec",
    "transit done --where 'name:t1,t2'", "transit list -q -n 2 --sort number | transit abandon -",
    "transit list --sort number | head -2 | transit edit - --assignee x", "echo 1,T-2 | transit close -",
    "transit label rename old new",
  ])
  func aChangeToManyIsOneCommitThatOneUndoReverses(command: String) throws {
    let a = try sandbox.readyWork(3, in: .branch)
    try a.sh("transit edit 1 2 --label old")
    let before = try a.head
    let listing = try a.sh("transit list --sort number")
    try a.sh(command + " --dry-run")
    #expect(try a.head == before)
    #expect(try JSON(parsing: a.sh(command + " --json").bytes).numbers == [1, 2])
    #expect(try a.sh("git rev-parse HEAD^") == before)
    #expect(try a.lastFiles.count == 2)
    try a.sh("transit undo")
    #expect(try a.sh("transit list --sort number") == listing)
  }

  @Test(arguments: [
    "done --where ''", "done --where '  '", "done --where '()'", "edit --label x", "edit 1 --where is:active --label x",
    "edit 1 2",
    "edit 1 9 --label x", "edit - -d -", "move spec", "label rename none x",
  ])
  func anUnclearSelectionChangesNothing(command: String) throws {
    let a = try sandbox.readyWork(2, in: .branch)
    let before = try a.head
    #expect(try a.json(command)["error"] != .null)
    #expect(try a.head == before)
  }

  @Test func anEmptySelectionIsAnEmptyArray() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    #expect(try a.json("edit - --label x") == [])
    #expect(try a.json("done --where type:bug") == [])
    #expect(try a.json("edit --where 1 --label x").numbers == [1])
  }

  @Test func labelsAreCountedAndRenamedOnEndedTasksToo() throws {
    let a = try sandbox.readyWork(3, in: .branch)
    try a.sh(
      "transit edit 1 2 --label old && transit edit 2 3 --label new && transit done 1 && transit label rename old new")
    #expect(try a.json("label list") == [["name": "new", "taskCount": 3, "activeTaskCount": 2]])
  }

  @Test(arguments: StoreKind.allCases) func startMakesABranchThatADotNames(kind: StoreKind) throws {
    let a = try sandbox.readyWork(2, in: kind)
    #expect(try a.json("show .")["error"] == "TASK_NOT_FOUND")
    try a.sh("transit start 2 --branch && transit comment . . && transit add step --parent .")
    #expect(try a.sh("git branch --show-current") == "t-2-t2")
    #expect(try a.task(2).assignee == "Tester")
    #expect(try a.task(2).status == .inProgress)
    #expect(try a.json("show .")["comments"].array?.map { $0["text"] } == ["."])
    #expect(try a.json("show 3")["parent"]["displayId"] == 2)
    try a.sh("git switch -qc other main && transit start 1 && transit move . ready-for-review")
    #expect(try a.task(1).status == .readyForReview)
  }

  @Test func aStartThatFailsLeavesNoBranch() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try sandbox.clone("b").sh("transit claim 1 --as bob")
    #expect(try a.json("start 1 --branch")["error"] == "TASK_CLAIMED")
    #expect(try a.sh("git branch --list 't-*'") == "")
    #expect(try a.sh("git branch --show-current") == "main")
  }

  @Test func theLogCanBeNarrowed() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    let later = a.setting(["GIT_AUTHOR_DATE": "2031-01-02T00:00:00Z", "GIT_COMMITTER_DATE": "2031-01-02T00:00:00Z"])
    try later.sh("transit edit 1 --priority low --as ann")
    try later.setting(["GIT_AUTHOR_NAME": "Bob"]).sh("transit edit 2 --priority low")
    #expect(try a.json("log --since 2031-01-01").array?.count == 2)
    #expect(try a.json("log --author ANN").array?.map { $0["actor"] } == ["ann"])
    #expect(try a.json("log 1 --author bob") == [])
    #expect(try a.sh("transit log --oneline --since 2031-01-01").lines.count == 2)
  }

  @Test(arguments: StoreKind.allCases) func aChangelogHasWhatWasFinishedInARange(kind: StoreKind) throws {
    let a = try sandbox.readyWork(4, in: kind)
    func release(_ tag: String, day: Int) throws {
      try a.setting(["GIT_COMMITTER_DATE": "2030-01-0\(day)T00:00:00Z"]).sh(
        "git commit -q --allow-empty -m \(tag) && git tag \(tag)")
    }
    try a.at(10).sh("transit milestone add m && transit edit 1 3 --milestone m && transit done 1")
    try release("v1", day: 2)
    try a.at(90000).sh("transit edit 2 -t bug --name '1. <b>@x' && transit done 2")
    try release("v2", day: 3)
    try a.at(200_000).sh("transit done 3 && transit abandon 4")
    #expect(try a.json("changelog")["tasks"].numbers == [3])
    #expect(try a.json("changelog v1")["tasks"].numbers == [2, 3])
    #expect(try a.json("changelog --milestone m")["tasks"].numbers == [1, 3])
    #expect(
      try a.sh("transit changelog v1..v2").lines.suffix(3) == ["### Bug fixes", "", #"- 1\. &lt;b&gt;@&#8203;x (T-2)"#])
  }

  @Test(arguments: StoreKind.allCases) func aTaskBelongsToTheReleaseOfItsClosingCommit(kind: StoreKind) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("git tag v1 && git commit -q --allow-empty -m 'Fixes T-1' && git tag v2")
    try a.at(0).sh("transit done 1")
    #expect(try a.json("changelog v1..v2")["tasks"].numbers == [1])
    #expect(try a.json("changelog")["tasks"] == [])
  }

  @Test func startFindsTheTasksBranchOnTheRemote() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit start 1 --branch --as ann && git push -qu origin HEAD")
    let b = try sandbox.clone("b")
    try b.sh("transit start 1 --branch --as ann")
    #expect(try b.sh("git rev-parse --abbrev-ref @{upstream}") == "origin/t-1-t1")
  }

  @Test func undoingAReopeningRestoresTheCompletionDate() throws {
    let a = try sandbox.readyWork(1, in: .branch)
    try a.at(0).sh("transit done 1")
    let ended = try a.task(1).completionDate
    try a.at(900).sh("transit move 1 spec && transit undo && transit check")
    #expect(try a.task(1).completionDate == ended)
  }

  @Test(arguments: [("--no-edit", true), ("-m 'My work'", false)])
  func undoAfterAnAmendNeverReversesAnotherChange(message: String, isUndone: Bool) throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit edit 1 --priority high && transit edit 2 --priority high")
    try a.sh("echo more >> code.txt && git commit -qa --amend " + message)
    #expect(try a.attempt("transit undo").succeeded == isUndone)
    #expect(try a.task(1).priority == .high)
    #expect(try a.task(2).priority == (isUndone ? nil : .high))
    #expect(try a.read("code.txt") == "code\nmore\n")
  }

  @Test func anAmendedUndoStillCounts() throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit edit 1 --priority high && transit edit 2 --priority high && transit undo")
    try a.sh("echo more >> code.txt && git commit -qa --amend --no-edit && transit undo")
    #expect(try a.task(1).priority == nil)
  }
}
