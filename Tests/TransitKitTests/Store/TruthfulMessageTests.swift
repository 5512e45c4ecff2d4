import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// What commands say about unusual clones must be true.
@Suite struct TruthfulMessageTests {
  private let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: KindOfStore.allCases) func aWorktreeOfABareCloneHasNothingToSync(kind: KindOfStore) throws {
    _ = try sandbox.started(kind, tasks: "one")
    try sandbox.folder("").sh("git clone -q --bare remote.git bare.git && git -C bare.git worktree add -q ../b main")
    let b = try sandbox.folder("b").quiet
    let first = try b.sh("transit status")
    #expect(!first.contains("not published") && !first.contains("does not have"))
    try b.sh("transit sync && transit add two && transit sync")
    #expect(try b.sh("transit status").hasSuffix("Nothing is waiting to be synced."))
  }

  @Test func numbersFromBeforeThereWasARemoteStopWaitingOnceSynced() throws {
    let a = try sandbox.folder("a").quiet
    try a.sh("git init -q && git commit -q --allow-empty -m code && transit init --shared && transit add one")
    try a.sh("git init -q --bare ../remote.git && git remote add origin ../remote.git && git push -qu origin main")
    #expect(try a.sh("transit status").contains("numbers given in this clone"))
    #expect(try a.sh("transit sync && transit status").hasSuffix("Nothing is waiting to be synced."))
    #expect(try a.sh("git branch --format='%(refname:short)'") == "main")
  }

  @Test(arguments: ["", "--depth 1"]) func aFirstSyncSaysThatItBroughtTheBoard(options: String) throws {
    _ = try sandbox.started(.shared, tasks: "one")
    let b = try sandbox.clone("b", options: options).quiet
    #expect(try b.sh("transit sync").contains("received 2 changes"))
    #expect(try b.sh("transit sync").hasPrefix("Already in sync"))
  }

  @Test func nextTellsAnAssignedTaskFromAClaimedOne() throws {
    let a = try sandbox.started(tasks: "one", "two")
    try a.sh("transit edit 1 --assignee Ann && transit claim 2 --as builder")
    #expect(try a.warnings("next").hasSuffix("1 task is claimed; 1 task is assigned to someone."))
  }

  @Test func nextSaysThatATaskIsDoneOnTheDefaultBranch() throws {
    let a = try sandbox.started(tasks: "one")
    try a.sh("git branch old && transit done 1 && transit sync && git switch -q old")
    #expect(try a.warnings("next").hasSuffix("1 task is done or abandoned on the default branch."))
  }

  @Test func aShallowCloneThatIsOfflineIsNotToldToStartAStore() throws {
    _ = try sandbox.started(.shared, tasks: "one")
    let b = try sandbox.clone("b", options: "--depth 1").quiet
    let hints = try [b.json("list --offline"), b.withoutRemote { try b.json("list") }].map { $0["hint"].string ?? "" }
    #expect(hints.allSatisfy { $0.contains("may have a shared board") && !$0.contains("init") })
  }

  @Test(arguments: KindOfStore.allCases) func theDoctorNamesAGitFolderThatIsReadOnly(kind: KindOfStore) throws {
    let a = try sandbox.started(kind, tasks: "one")
    let report = try a.attemptUnprivileged("doctor --json", after: "chmod -R a-w .git")
    #expect(!report.succeeded)
    #expect(report.text.contains("cannot be written to"))
  }

  @Test(arguments: ["share", "unshare"]) func aMoveThatIsKilledNamesTheCommandThatFinishesIt(command: String) throws {
    for step in 1... {
      let a = try Sandbox().started(command == "share" ? .branch : .shared, tasks: "one")
      guard try a.attempt("HARNESS_FAULT='kill \(step)' transit " + command).errorText.contains("fault at") else {
        return #expect(step > 3)
      }
      let next = try a.attempt("transit comment 1 after")
      #expect(
        next.succeeded || next.errorText.trimmed.hasSuffix("transit " + command), "step \(step): \(next.errorText)")
      try a.sh("transit \(command) && transit comment 1 finished")
      #expect(try a.json("status")["mode"] == (command == "share" ? "shared" : "branch"), "step \(step)")
      #expect(try a.json("show 1")["comments"].array?.count == (next.succeeded ? 2 : 1), "step \(step)")
    }
  }
}
