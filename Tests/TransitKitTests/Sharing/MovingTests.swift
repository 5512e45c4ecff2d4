import Testing
import TransitKit

@testable import TransitTestSupport

/// What `share` and `unshare` leave to the user's files, and to clones that have not caught up.
@Suite struct MovingTests {
  private let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  private func storeWithNotes() throws -> Clone {
    let a = try sandbox.published().quiet
    try a.sh("echo committed > .transit/NOTES.md && git add . && git commit -qm notes && git push -q")
    return a
  }

  @Test(arguments: ["true", "git add ."]) func sharingRefusesAnEditToTheUsersOwnFile(staging: String) throws {
    let a = try storeWithNotes()
    try a.sh("echo edited > .transit/NOTES.md && " + staging)
    #expect(try a.json("share")["error"] == "NEEDS_GIT")
    #expect(try a.read(".transit/NOTES.md") == "edited\n")
    #expect(try a.remoteBoard == "")
  }

  @Test(arguments: [
    "git update-index --assume-unchanged .transit/NOTES.md && echo edited > .transit/NOTES.md",
    "transit share && git reset -q --hard origin/main && echo edited > .transit/NOTES.md && git commit -qam edit",
  ])
  func aFileThatTheBoardLacksStaysBesideTheCode(script: String) throws {
    let a = try storeWithNotes()
    try a.sh(script)
    #expect(try a.warnings("share").contains("NOTES.md stays on this branch"))
    #expect(try a.read(".transit/NOTES.md") == "edited\n")
  }

  @Test func unsharingKeepsTheUsersFilesOnBothSides() throws {
    let a = try storeWithNotes()
    try a.sh(
      "transit share && echo here > .transit/NOTES.md && echo there > $(transit path)/NOTES.md && transit unshare")
    #expect(try a.read(".transit/NOTES.md") == "here\n")
    #expect(try a.read(".transit/NOTES.md.from-board") == "there\n")
  }

  @Test(arguments: ["share", "unshare"]) func aMoveCannotGoWithoutCommits(command: String) throws {
    let a = try (command == "share" ? sandbox.published() : sandbox.sharedBoard()).quiet
    let before = try [a.head, a.remoteBoard]
    #expect(try a.json(command + " --no-commit")["error"] == "INVALID_INPUT")
    #expect(try [a.head, a.remoteBoard] == before)
  }

  @Test(arguments: ["sync", "init", "init --shared"], ["", "--single-branch"])
  func theBoardIsFoundWhileTheMarkerWaits(command: String, options: String) throws {
    let a = try sandbox.published().quiet
    try a.sh("transit add one && transit sync")
    let b = try sandbox.clone("b", options: options).quiet
    try a.sh("transit share && transit done 1 --wait")
    try b.sh("transit " + command)
    #expect(try b.store.mode == .shared)
    #expect(try b.task(1).status == .done)
  }

  @Test func aSyncThatFindsTheBoardTakesItsChangesThereAndNotToMain() throws {
    let a = try sandbox.published().quiet
    try a.sh("transit add one && transit sync")
    let b = try sandbox.clone("b").quiet
    let main = try b.head
    try a.sh("transit share")
    try b.sh("transit done 1 && transit edit 1 --label held --no-commit && transit sync")
    try a.store.sync()
    #expect(try a.task(1).status == .done)
    #expect(try a.task(1).labels == ["held"])
    #expect(try sandbox.remote.head == main)
  }

  /// A clone with an unpublished change, which has not heard that the board was unshared.
  private func staleClone() throws -> (unsharer: Clone, stale: Clone) {
    let a = try sandbox.sharedBoard().quiet
    let b = try sandbox.clone("b").quiet
    try b.sh("transit edit 1 --label late")
    try a.sh("transit unshare && git push -q")
    return (a, b)
  }

  @Test(arguments: [
    "git update-ref -d refs/heads/transit-tasks", "git update-ref refs/heads/transit-tasks transit-tasks~1",
  ])
  func aStaleCloneDoesNotShareAgain(accident: String) throws {
    let (a, b) = try staleClone()
    try sandbox.remote.sh(accident)
    let left = try a.remoteBoard
    #expect(try b.json("sync")["error"] == "NEEDS_GIT")
    try b.sh("git pull -q && transit sync")
    try a.sh("git fetch -q --prune && transit sync")
    #expect(try a.remoteBoard == left)
    #expect(try a.store.mode == .branch)
    #expect(try a.task(1).labels == ["late"])
  }

  @Test func aCloneOfOneOtherBranchDoesNotShareAgain() throws {
    let a = try sandbox.sharedBoard().quiet
    try a.sh("git push -q origin main:work")
    let b = try sandbox.clone("b", options: "--single-branch -b work").quiet
    try b.sh("transit done 1")
    try a.sh("transit unshare && git push -q origin main :transit-tasks")
    #expect(try b.json("sync")["error"] == "NEEDS_GIT")
    #expect(try a.remoteBoard == "")
  }

  @Test func aCloneThatHasTheNoteDoesNotPutTheBranchBack() throws {
    let (a, b) = try staleClone()
    #expect(try b.json("sync")["error"] == "NEEDS_GIT")
    try a.sh("git push -q origin :transit-tasks")
    #expect(try b.json("sync")["error"] == "NEEDS_GIT")
    #expect(try a.remoteBoard == "")
  }

  @Test func aCloneThatPulledTheTasksUsesThemAtOnce() throws {
    let (a, b) = try staleClone()
    try b.sh("git pull -q origin main && transit done 2")
    #expect(try b.store.mode == .branch)
    #expect(try b.task(2).status == .done)
    try b.sh("transit sync")
    try a.store.sync()
    #expect(try a.task(1).labels == ["late"])
    #expect(try a.task(2).status == .done)
  }

  @Test func aBoardCanBeSharedAgainAfterItsBranchWasDeleted() throws {
    let (a, _) = try staleClone()
    try a.sh("git push -q origin :transit-tasks && transit share && transit done 1 --wait")
    #expect(try sandbox.clone("c").quiet.task(1).status == .done)
  }

  @Test func aHalfWrittenFileOutlastsTheBoard() throws {
    let (_, b) = try staleClone()
    let file = try b.boardFile(of: 2)
    try b.write(file, "{ half")
    try b.sh("git pull -q")
    #expect(try b.json("sync")["hint"].string?.hasPrefix(b.path + "/" + file) == true)
    #expect(try b.read(file) == "{ half")
    try b.sh("rm \(file) && transit sync")
    #expect(try b.task(1).labels == ["late"])
    #expect(try b.tasks.count == 2)
  }

  @Test func unsharingRefusesAHalfWrittenFile() throws {
    let a = try sandbox.sharedBoard().quiet
    let (file, board) = try (a.boardFile(of: 1), a.remoteBoard)
    try a.write(file, "{ half")
    #expect(try a.json("unshare")["hint"].string?.hasPrefix(a.path + "/" + file) == true)
    #expect(try a.remoteBoard == board)
  }

  @Test func theWayOutForADamagedFileOnTheBoardWorks() throws {
    let a = try sandbox.sharedBoard().quiet
    let file = try a.boardFile(of: 1)
    try a.write(file, "{ half")
    let warning = try a.warnings("list")
    #expect(warning.contains(a.path + "/" + file))
    try a.sh(String(#require(warning.split(separator: "run: ").last)))
    #expect(try a.numbers("list") == [2, 1])
  }
}
