import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// The working tree moves forward wholly or not at all.
@Suite struct CheckoutTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  private static let large = String(repeating: "0123456789", count: 30_000)

  init() throws { clones = try TwoClones() }

  @Test(arguments: ["code", "task"]) func aFullDiskLeavesEveryFileAsItWas(tooLarge: String) throws {
    try a.commit("was-large", Self.large)
    try a.commit("gone")
    try a.sh("git push -q && echo dirty >> code.txt")
    try b.sh("git pull -q && git rm -q gone && git commit -qm removed && transit add two && transit done 1")
    try b.commit("was-large", "small now")
    try b.commit("gone/now-a-folder")
    if tooLarge == "code" { try b.commit("zz-large", Self.large) }
    if tooLarge == "task" { try b.store.edit(.task(1), TaskEdit { $0.description = Self.large }) }
    try b.sh("git push -q")
    let state = "git rev-parse HEAD; git status --porcelain; cat was-large gone | cksum"
    let before = try a.sh(state)

    let result = try a.attempt("ulimit -f 200; transit sync")
    #expect(result.status == 1)
    #expect(result.errorText.contains("Free some disk space"), "\(result.errorText)")
    #expect(try a.sh(state) == before)
    #expect(try a.json("status")["uncommitted"] == [])
    try a.sh("transit sync && git restore code.txt")
    #expect(try a.head == b.head)
    try a.expectSound()
  }

  @Test func aKillInTheMiddleIsUndoneByTheNextCommand() throws {
    try b.write(".gitattributes", "slow filter=stop\n")
    try b.sh("git add .gitattributes && echo new > code.txt && git commit -qam change && transit done 1")
    try b.commit("slow")
    try b.sh("git push -q")
    // The filter runs when git has written the other files, and kills git and Transit.
    try a.script("../stop", "kill -9 $PPID $(cat ../pid)")
    try a.sh("git config filter.stop.smudge ../stop")
    #expect(try a.attempt("echo $$ > ../pid; exec transit sync").status == 137)
    try a.sh("git config --unset filter.stop.smudge")
    #expect(try a.read("code.txt") == "new\n")

    #expect(try Waiting.until(patience: .seconds(20)) { try a.task(1).status == .idea })
    #expect(try a.read("code.txt") == "code\n")
    try a.expectSound()
  }

  @Test func anEditMadeAfterAKillIsKept() throws {
    try b.commit("code.txt", "theirs")
    try b.sh("git push -q")
    var step = 0
    while try a.read("code.txt") == "code\n" {
      step += 1
      try #require(step < 20)
      _ = try a.attempt("HARNESS_FAULT='kill \(step)' transit sync")
    }
    try a.write("code.txt", "my own words\n")
    try a.sh("transit list")
    #expect(try a.read("code.txt") == "my own words\n")
  }

  @Test(arguments: [
    "echo mine > new", "echo mine > new && echo new > .git/info/exclude", "mkdir new && echo mine > new/x",
  ])
  func anUntrackedOrIgnoredFileIsNeverOverwritten(work: String) throws {
    try b.commit("new")
    try b.sh("git push -q")
    try a.sh(work)
    #expect(a.syncFailure()?.code == .needsGit)
    #expect(try a.sh("cat new/x 2>/dev/null || cat new") == "mine")
  }

  @Test func aTouchedFileThatIsUnchangedIsNoObstacle() throws {
    try b.commit("code.txt", "theirs")
    try b.sh("git push -q")
    try a.sh("touch -t 200101010000 code.txt && transit sync")
    #expect(try a.read("code.txt") == "theirs\n")
  }

  @Test(arguments: ["--skip-worktree", "--assume-unchanged"])
  func aMarkedTaskFileIsStagedLikeAnyOther(mark: String) throws {
    try a.sh("git update-index \(mark) \(a.file(of: .task(1))) && transit done 1")
    #expect(try a.sh("git diff --cached --name-status") == "")
    try a.expectSound()
  }

  @Test(arguments: ["skip-worktree", "assume-unchanged"])
  func aMarkedFileThatIsInTheWayIsNamedWithItsMark(mark: String) throws {
    try a.sh("git update-index --\(mark) code.txt && echo mine >> code.txt")
    try b.commit("code.txt", "theirs")
    try b.sh("git push -q")
    #expect(a.syncFailure()?.hint.contains("git update-index --no-\(mark) -- code.txt") == true)
  }
}
