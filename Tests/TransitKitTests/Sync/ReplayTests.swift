import Testing
import TransitKit

@testable import TransitTestSupport

/// Sync keeps history linear where it can.
@Suite struct ReplayTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws {
    clones = try TwoClones()
    try b.at(5).sh("transit edit 1 --priority low && transit sync")
  }

  @Test func unpublishedTaskCommitsAreReplayedWithTheirAuthorsAndDates() throws {
    try a.at(10).sh("GIT_AUTHOR_NAME=Builder GIT_AUTHOR_EMAIL=builder@example.com transit edit 1 --label x")
    try a.at(20).sh("transit comment 1 note && git commit -q --allow-empty -m 'A marker'")
    let log = "git log -3 --format='%an %ae %ad %B'"
    let before = try a.sh(log)

    #expect(try a.at(30).store.sync().pushedCommits == 3)
    #expect(try a.mergeCount == "0")
    #expect(try a.sh(log) == before)
    #expect(try a.task(1).labels == ["x"])
    #expect(try a.task(1).priority == .low)
    try a.expectSound()
  }

  @Test func aReplayGoesOnTopOfIncomingCode() throws {
    try b.commit("theirs")
    try b.sh("git push -q")
    try a.sh("transit done 1 && echo mine > staged && git add staged && transit sync")
    #expect(try a.mergeCount == "0")
    #expect(try a.read("theirs") == "x\n")
    #expect(try a.sh("git status --porcelain") == "A  staged")
  }

  @Test(arguments: [
    "git branch other", "git tag kept", "git push -q origin main:pr", "git worktree add -q --detach ../tree",
    "echo x > new && git add new && git commit -qm code",
  ])
  func commitsThatSomethingDependsOnAreMerged(dependency: String) throws {
    try a.sh("transit done 1")
    let commit = try a.head
    try a.sh(dependency)
    _ = a.syncFailure()
    #expect(try a.mergeCount == "1")
    try a.sh("git merge-base --is-ancestor \(commit) HEAD")
  }

  @Test(arguments: [
    ("git config notes.rewriteRef 'refs/notes/*'", "checked"),
    ("export GIT_NOTES_REWRITE_REF=refs/notes/commits", "checked"),
    ("git config notes.rewriteRef 'refs/notes/*' && git config notes.rewrite.rebase false", ""),
    ("true", ""),
  ])
  func notesAreCopiedWhenARebaseWouldCopyThem(setting: String, note: String) throws {
    try a.sh("transit done 1 && git notes add -m checked && transit comment 1 later")
    try a.sh("\(setting) && transit sync")
    #expect(try a.sh("git log -1 --format=%N HEAD~") == note)
    #expect(try a.mergeCount == "0")
  }

  @Test func aStashDoesNotForceAMerge() throws {
    try a.sh("transit done 1 && echo dirty > code.txt && git stash -q && transit sync && git stash pop -q")
    #expect(try a.mergeCount == "0")
  }

  @Test func anEarlierPullsMergeIsReplayedAway() throws {
    try a.sh("transit done 1 && git pull -q --no-rebase")
    try b.sh("transit edit 1 --label y && transit sync")
    try a.store.sync()
    #expect(try a.mergeCount == "0")
    #expect(try a.task(1).status == .done)
  }

  @Test func aCommitThatLeftAFileDamagedIsReplayedWithItsRepair() throws {
    let file = try a.file(of: .task(1))
    try a.sh("echo '{' > \(file) && git commit -qam broken && git checkout -q HEAD~ -- \(file)")
    try a.sh("transit edit 1 --label mended && transit sync")
    #expect(try a.task(1).labels == ["mended"])
    #expect(try a.task(1).priority == .low)
  }

  @Test func theLatestChangeShowsInTheLogAfterAMerge() throws {
    try a.sh("transit add two && git branch other && transit sync")
    #expect(try a.mergeCount == "1")
    #expect(try a.json("log -n 1").array?.count == 1)
  }
}
