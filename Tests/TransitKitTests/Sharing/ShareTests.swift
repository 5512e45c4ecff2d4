import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct ShareTests {
  /// A store beside the code, with a branch `old` that changed T-1 and added T-3 before the store was shared.
  private func shared(_ sandbox: Sandbox) throws -> Clone {
    let a = try sandbox.published().quiet
    try a.at(0).sh("transit add one && transit add two && transit sync && git switch -qc old")
    try a.at(10).sh(
      "transit edit 1 --priority low --label old && transit add three && echo x > new && git add new && git commit -qm work"
    )
    try a.at(20).sh("git switch -q main && transit share")
    return a
  }

  @Test func theHistoryMovesWithoutCodeOrItsMessages() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published().quiet
    try a.at(0).sh("transit add one && git switch -qc work")
    try a.at(100).sh(
      "transit move 1 in-progress --no-commit && echo x > new && git add new && git commit -qm 'Secret plan'")
    try a.at(200).sh("transit done 1 && git switch -q main")
    try a.at(150).sh("transit edit 1 --label main")
    try a.sh("git merge -q --no-edit work && git push -q")
    func writes() throws -> [JSON] {
      let entries = try a.json("log 1").array ?? []
      return entries.filter { $0["subject"].string?.lowercased().contains("merge") == false }.map {
        [$0["date"], $0["changes"]]
      }
    }
    let before = try (log: writes(), report: a.at(300).json("report"))
    try a.sh("transit share")
    #expect(try Set(writes()) == Set(before.log))
    #expect(before.log.count == 4)
    #expect(try a.at(300).json("report") == before.report)
    #expect(try !sandbox.remote.sh("git log --name-only transit-tasks").contains("Secret"))
    #expect(
      try sandbox.remote.sh("git ls-tree --name-only transit-tasks; git rev-list --merges transit-tasks")
        == ".transit\nvercel.json")
    #expect(
      try a.sh("git ls-files .transit; git rev-list --count origin/main..; git status --porcelain")
        == ".transit/config.json\n1")
    #expect(try a.json("share")["committedOn"] == .null)
  }

  @Test func sharingNeedsAnUpToDateDefaultBranch() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published()
    try sandbox.clone("b").sh("transit add theirs && transit sync")
    #expect(try a.json("share")["hint"].string?.hasSuffix("git pull") == true)
    try a.sh("git switch -qc work")
    #expect(try a.json("share")["hint"].string?.hasSuffix("git switch main") == true)
    #expect(try a.remoteBoard == "")
  }

  @Test func anOlderBranchShowsTheBoardAndItsChangesCanBeTaken() throws {
    let a = try shared(Sandbox())
    try a.at(30).sh("git switch -q old && transit edit 1 --priority high")
    #expect(try a.numbers("list") == [2, 1])
    #expect(try a.json("status")["untaken"]["tasks"].numbers == [1, 3])
    try a.sh("transit sync --from old")
    #expect(try a.task(1).labels == ["old"])
    #expect(try a.task(1).priority == .high)
    #expect(try a.task(3).name == "three")
    try a.sh("transit edit 1 --unlabel old && transit sync --from old")
    #expect(try a.task(1).labels == [])
    #expect(try a.json("status")["untaken"] == .null)
  }

  @Test func whatReachesTheDefaultBranchIsAbsorbedOnce() throws {
    let sandbox = try Sandbox()
    let a = try shared(sandbox)
    // The marker waits in a pull request, and the old branch is squashed first.
    try a.sh(
      "git branch marker && git reset -q --hard origin/main && transit sync --from old && transit edit 1 --priority ''")
    try a.sh("git merge -q --squash old && git commit -qm squashed && git push -q && transit sync")
    #expect(try a.task(1).priority == nil)
    try a.replace("\"two\"", with: "\"by an old release\"", in: a.file(of: .task(2)))
    try a.sh("git commit -qam edit && git push -q")
    let b = try sandbox.clone("b").quiet
    #expect(try b.json("sync")["pushedCommits"] == 1)
    #expect(try b.task(2).name == "by an old release")
    #expect(try a.json("sync")["pushedCommits"] == 0)
  }

  @Test(arguments: [
    "git merge old; transit resolve && git commit -q --no-edit",
    "git switch -q old; git merge main; transit resolve && git commit -q --no-edit",
    "git switch -q old; git rebase main; transit resolve && git rebase --continue",
  ])
  func resolveSettlesAConflictWithTheMarker(script: String) throws {
    let a = try shared(Sandbox())
    try a.sh("transit edit 1 --assignee x")
    try a.sh(script + " && transit sync --from $(git branch --show-current)")
    #expect(try a.task(1).priority == .low)
    #expect(try a.task(1).assignee == "x")
    #expect(try a.task(3).name == "three")
    #expect(try a.sh("git status --porcelain; cat new .transit/config.json") == "x\n" + SharedBoard.marker.trimmed)
  }

  @Test func aCloneThatMeetsTheMarkerJoinsWithItsUnpushedChanges() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published().quiet
    try a.sh("transit add one && transit sync")
    let b = try sandbox.clone("b").quiet
    try a.sh("transit share && git push -q")
    try b.sh("transit done 1 && transit sync")
    try a.store.sync()
    #expect(try b.store.mode == .shared)
    #expect(try a.task(1).status == .done)
  }

  @Test func unsharingStopsOtherClonesAndKeepsWhatTheyHadNotPublished() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.sharedBoard().quiet
    let b = try sandbox.clone("b").quiet
    try b.sh("transit edit 1 --label late && transit add three")
    try a.sh("transit edit 1 --priority high && transit unshare && git push -q")
    let closed = try a.remoteBoard
    #expect(try a.json("status")["mode"] == "branch")
    #expect(try b.json("sync")["error"] == "NEEDS_GIT")
    #expect(try b.json("done 2")["error"] == "NEEDS_GIT")
    try b.sh("git pull -q")
    #expect(try b.json("status")["untaken"]["tasks"].numbers == [1, 3])
    try b.sh("transit sync")
    try a.sh("transit sync")
    #expect(try a.task(1).labels == ["late"])
    #expect(try a.task(1).priority == .high)
    #expect(try a.remoteBoard == closed)
    try a.sh("transit share && transit done 3 --wait")
    try b.sh("git fetch -q")
    #expect(try b.task(3).status == .done)
  }

  @Test(arguments: ["share", "unshare"]) func aKilledMoveCanBeRepeated(command: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published().quiet
    try a.sh(
      "transit add one && transit sync"
        + (command == "share" ? "" : " && transit share && git push -q && transit done 1"))
    try a.sh("mkdir ../start && cp -a ../a ../remote.git ../start")
    for step in 1... {
      try sandbox.folder("").sh("rm -rf a remote.git && cp -a start/* .")
      let wasKilled = try !a.attempt("HARNESS_FAULT='kill \(step)' transit \(command)").succeeded
      try a.sh("transit \(command)")
      #expect(try a.store.mode == (command == "share" ? .shared : .branch))
      #expect(try a.task(1).status == (command == "share" ? .idea : .done))
      #expect(try a.sh("git rev-list --count origin/main..") == "1")
      try a.expectSound("step \(step)")
      guard wasKilled else { return #expect(step > 10) }
    }
  }
}
