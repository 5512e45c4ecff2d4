import Synchronization
import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Waiting for work, failing at it, and asking a person.
@Suite struct SetbackTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: KindOfStore.allCases) func aFailedTaskGoesBehindUntriedWorkAndThenWaits(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    let b = try sandbox.clone("b").quiet
    try a.sh("transit claim 1 --as ann && transit release 1 --failed -m 'No database' --as ann")
    #expect(try b.claimNext("--as bob") == 2)
    for _ in 2...3 {
      #expect(try a.claimNext("--as ann") == 1)
      try a.sh("transit release 1 --failed -m Again --as ann")
    }
    #expect(try a.task(1).failedAttempts == 3 && a.json("list is:waiting").numbers == [1])
    #expect(try a.claimNext("--as ann") == nil && b.claimNext("--as cat") == nil)
    try a.sh("transit answer 1 'It is up now'")
    let context = try a.json("next --claim --as ann")["context"]
    #expect(context["failures"].array?.map { $0["reason"] } == ["No database", "Again", "Again"])
    #expect(try context["answers"].array?.map { $0["answer"] } == ["It is up now"] && a.task(1).failedAttempts == 0)
  }

  @Test(arguments: KindOfStore.allCases) func aLapseIsAnAttempt(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("transit config attempts 2")
    try a.atMinute(0).sh("transit claim 1 --lease 1m --as ann")
    #expect(try a.atMinute(2).claimNext("--as bob") == 2)
    #expect(try a.atMinute(2).claimNext("--lease 1m --as cat") == 1 && a.task(1).failedAttempts == 1)
    #expect(try a.atMinute(4).claimNext("--as dan") == nil && a.atMinute(4).json("list is:waiting").numbers == [1])
    #expect(try a.atMinute(4).sh("transit list is:waiting").contains("waits for a person"))
    try a.atMinute(5).sh("transit answer 1 Again")
    #expect(try a.atMinute(6).claimNext("--as dan") == 1)
  }

  @Test(arguments: KindOfStore.allCases) func aQuestionFreesTheTaskUntilItIsAnswered(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(1, in: kind)
    let b = try sandbox.clone("b").quiet
    #expect(try a.json("answer 1 Yes")["error"] == "PRECONDITION_FAILED")
    try a.sh("transit claim 1 --as ann && transit ask 1 'Which port?' --as ann")
    #expect(try b.claim(on: 1) == .null && b.claimNext("--as bob") == nil)
    #expect(try a.sh("transit board --print").contains("? waits") && a.json("list --ready").numbers == [])
    try a.sh("transit sync")
    try b.sh("transit sync && transit answer 1 8080 && transit sync")
    try a.sh("transit sync")
    let answers = try a.json("next --claim --as ann")["context"]["answers"]
    #expect(answers == [["question": "Which port?", "answer": "8080", "author": "Tester"]])
  }

  @Test func aClaimTellsOfTheParentAndTheBlockers() throws {
    let a = try sandbox.started(tasks: "Parent", "Blocker")
    try a.sh("transit edit 1 -d 'The plan' && transit add Step --parent 1 --blocked-by 2 -s ready-for-implementation")
    try a.sh("transit comment 2 Early && transit done 2 -m 'The API is in api.c'")
    let context = try a.json("next --claim")["context"]
    #expect(
      context["parent"]["description"] == "The plan"
        && context["blockers"].array?.first?["lastNote"] == "The API is in api.c")
    for command in ["claim 3", "start 3", "next --claim --resume"] {
      let text = try a.sh("transit " + command)
      #expect(text.contains("The plan") && text.contains("api.c") && !text.contains("Early"), "\(command)")
    }
  }

  @Test(arguments: KindOfStore.allCases) func aWaitEndsWhenABlockerDoes(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("transit edit 2 --blocked-by 1 && transit claim 1 --as ann && transit sync")
    let b = try sandbox.clone("b").quiet
    let waiter = try b.process("transit --json next --claim --wait-for 10m --as bob").start()
    try Waiting.sleep(.seconds(1))
    #expect(waiter.exitStatus == nil)
    try a.sh("transit done 1 --as ann && transit sync")
    #expect(try JSON(parsing: waiter.finish().output)["displayId"] == 2)
  }

  /// The blocker's claim is gone from the remote, and the files of the one who waits still show it at work.
  @Test(arguments: KindOfStore.allCases) func aWaitSeesAnEndingThatItsFilesLack(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("transit edit 2 --blocked-by 1 && transit claim 1 --as ann && transit sync")
    let b = try sandbox.clone("b").quiet
    try b.sh("transit list")
    try a.sh("transit done 1 --as ann && transit sync")
    #expect(try b.claimNext("--wait-for 10m --as bob") == 2)
  }

  /// The first sync of the one who waits shows a task at work, whose claim was made after the claims were read.
  @Test func aWaitSeesAClaimThatItsFilesAreAheadOf() throws {
    let a = try sandbox.readyWork(3, in: .branch)
    try a.sh("transit edit 2 --blocked-by 1 && transit edit 3 --blocked-by 2 && transit claim 1 && transit sync")
    var store = try sandbox.clone("b").quiet.store
    try a.sh("transit done 1 && transit sync")
    let hasRun = Mutex(false)
    store.options.checkpoint = { name in
      guard name == "claims-fetched", !hasRun.withLock({ exchange(&$0, with: true) }) else { return }
      try a.sh("transit claim 2 && transit sync")
    }
    var terms = ClaimOptions()
    terms.wait = .seconds(600)
    var rounds = 0
    let won = try store.waiting(for: .ready(), options: terms) { store in
      rounds += 1
      if rounds == 3 { try a.sh("transit done 2 && transit sync") }
      return try store.claimNextTask()
    }
    #expect(won?.number == 3)
  }

  @Test(arguments: ["next --claim --wait-for 10m", "run --wait-for 10m -- true"])
  func aWaitThatOnlyCodeCouldEndSaysSo(command: String) throws {
    let a = try sandbox.readyWork(2, in: .branch)
    try a.sh("transit edit 2 --blocked-by 1 && transit claim 1 && transit sync")
    let b = try sandbox.clone("b").quiet
    try a.sh("touch code.c && git add code.c && git commit -qm Code && transit done 1 && git push -q && transit sync")
    let told = try b.sh("transit \(command) 2>&1; test ! -e code.c")
    #expect(told.contains("may be out of date. origin/main has new code") && told.contains("transit sync"), "\(told)")
  }

  /// A wait of a day would outlast the test.
  @Test(arguments: [
    "ask 1 Why", "move 1 ready-for-review", "move 1 idea", "edit 1 --assignee ann", "edit 1 --defer 2099-01-01",
  ])
  func thereIsNoWaitForWhatNeedsAPerson(change: String) throws {
    let a = try sandbox.readyWork(2, in: .shared)
    try a.sh("transit edit 2 --blocked-by 1 && transit " + change)
    #expect(try a.sh("timeout 120 transit --json next --claim --wait-for 1d --as bob") == "null")
  }

  @Test func aWaitEndsWithItsTime() throws {
    let a = try sandbox.readyWork(2, in: .shared)
    try a.sh("transit edit 2 --blocked-by 1 && transit claim 1 --as ann")
    #expect(try a.claimNext("--wait-for 1s --as bob") == nil)
  }

  @Test func theRemoteIsAskedLessAndLess() {
    let pauses = [0, 10, 60, 600, 6000].map { TaskStore.pause(afterWaiting: .seconds($0)) }
    #expect(pauses == [.milliseconds(500), .milliseconds(2500), .seconds(15), .seconds(30), .seconds(30)])
  }

  @Test(arguments: ["csv", "json"]) func anExportKeepsThem(format: String) throws {
    let a = try sandbox.started(tasks: "One")
    try a.sh(
      "transit claim 1 && transit release 1 --failed -m Broke && transit ask 1 Why && transit export --format \(format) > ../all.\(format)"
    )
    let b = try sandbox.repository("b")
    try b.sh("transit import ../all.\(format)")
    let task = try b.json("show 1")
    #expect(task["failedAttempts"] == 1 && task["openQuestion"] == "Why")
    #expect(task["comments"].array?.map { $0["kind"] } == ["failure", "question"])
  }
}
