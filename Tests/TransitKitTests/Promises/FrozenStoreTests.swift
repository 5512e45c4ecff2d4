import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Each fixture was written by the first release that had its format, and must never be regenerated.
@Suite struct FrozenStoreTests {
  private func remote(named name: String) throws -> Clone {
    let remote = try Sandbox().folder("remote.git")
    try remote.sh("git init -q --bare && git fast-import --quiet < \(fixtures)/\(name).stream")
    return remote
  }

  private func clone(ofFormat format: Int) throws -> Clone {
    try remote(named: "format-\(format)").sandbox.clone("a").at(0)
  }

  /// Checks that every key which the release printed still has its value.
  private func expectWhole(_ clone: Clone, asInFormat format: Int, lastNumber: JSON = .null) throws {
    try clone.sh("transit check")
    let others = try ["project", "milestone"].flatMap { try clone.json($0 + " list --all").array ?? [] }
    let shown = try clone.tasks.map { try clone.json("show \($0.id)") } + others
    let expected = try #require(JSON(parsing: Files.read("\(fixtures)/format-\(format).json") ?? []).array)
    #expect(shown.count == expected.count)
    #expect(expected.count > 5)
    for (now, then) in zip(shown, expected) {
      for member in then.object?.members ?? [] {
        let value = member.key == "displayId" && member.value == .null ? lastNumber : member.value
        #expect(now[member.key] == value, "\(then["name"].compactText) \(member.key)")
      }
    }
  }

  @Test(arguments: [false, true]) func aStoreOfFormatOneOpensWhole(isUpgraded: Bool) throws {
    let a = try clone(ofFormat: 1)
    if isUpgraded { try a.store.upgrade() }
    try expectWhole(a, asInFormat: 1)
    #expect(try a.json("import \(fixtures)/beads.jsonl -p Website")["unchanged"] == 2)
    #expect(try a.store.sync().numbered.map(\.task.number) == [6])
    #expect(try a.store.addTask("new", in: .named("Website")).number == 7)
  }

  /// The same store, shared and synced by the first release that could. That numbered its last task.
  @Test func aSharedBoardOfFormatOneOpensWhole() throws {
    let a = try remote(named: "format-1-shared").sandbox.clone("a").at(0).quiet
    #expect(try a.store.mode == .shared)
    let board = try a.remoteBoard
    try expectWhole(a, asInFormat: 1, lastNumber: 6)
    #expect(try a.sh("git rev-parse refs/transit/tasks") == board)
    #expect(try a.warnings("edit 1 --due 2031-01-01").contains("Upgraded the store from format 1"))
    try a.sh("transit sync")
    #expect(try a.sandbox.remote.sh("git show transit-tasks:" + StorePath.config) == StoreFormat.config().trimmed)
  }

  @Test func aStoreOfFormatTwoOpensWhole() throws {
    let a = try clone(ofFormat: 2)
    try expectWhole(a, asInFormat: 2)
    #expect(try a.store.upgrade().changedFiles == 2)
    try expectWhole(a, asInFormat: 2)
    #expect(try a.store.addTask("new", in: .named("Website")).number == 6)
  }

  /// The store with every kind of thing that format 2 holds. It was shared, unshared and shared again, and the branch
  /// `beside` is the code's from before the last of those.
  private func cloneOfFullStore(mode: StoreMode) throws -> Clone {
    let remote = try remote(named: "format-2-full")
    if mode == .branch { try remote.sh("git branch -qM beside main && git branch -qD transit-tasks") }
    return try remote.sandbox.clone("a").at(0).quiet
  }

  @Test(arguments: [StoreMode.branch, .shared]) func aFullStoreOfFormatTwoOpensWhole(mode: StoreMode) throws {
    let a = try cloneOfFullStore(mode: mode)
    #expect(try a.store.mode == mode)
    #expect(try a.json("check")["ok"] == true)
    let answers = try #require(JSON(parsing: Files.read(fixtures + "/format-2-full.json") ?? []).object).members
    #expect(answers.count > 10)
    for answer in answers {
      #expect(try a.json(answer.key).losses(since: answer.value) == [], "\(answer.key)")
    }
  }

  /// Both branches have edited T-1, and `feature` has added T-4.
  @Test(arguments: ["git merge -q --no-edit origin/feature", "git switch -q feature && git rebase -q main"])
  func aBranchOfFormatTwoMergesAfterTheUpgrade(merge: String) throws {
    let a = try remote(named: "format-2-branch").sandbox.clone("a").at(0)
    try a.sh("transit edit 2 --label new && \(merge) && transit check")
    let task = try a.task(1)
    #expect(task.description == "One, on the branch\nTwo\nThree\nFour\nFive, on main" && task.labels == ["api"])
    #expect(task.priority == .medium && task.superseded == ["priority": ["low"]])
    #expect(try a.notes(on: 1) == ["From the branch"] && a.task(2).superseded == ["priority": ["low"]])
    #expect(try a.task(4).name == "Found on the branch" && a.json("add Next")["displayId"] == 5)
    #expect(try a.json("claim 3 --as other")["error"] == "TASK_CLAIMED")
  }

  @Test(arguments: [
    "transit sync", "git pull -q --no-rebase --no-edit",
    "! git -c merge.transit-2.driver=false pull --no-rebase && transit resolve",
  ])
  func aMergeBeforeTheUpgradeIsOneThatEarlierReleasesCanRead(merge: String) throws {
    let a = try remote(named: "format-2").sandbox.clone("a").at(0)
    let file = try a.file(of: .task(1))
    let rename = { (name: String) in
      #"sed -i 's/^  "name": .*/  "name": "\#(name)",/' \#(file) && git commit -qam \#(name)"#
    }
    try a.sh("git config merge.transit-2.driver 'transit merge-driver %O %A %B %P'")
    try a.sandbox.clone("b").sh("\(rename("Yours")) && git push -q")
    try a.sh("\(rename("Mine")) && \(merge)")
    #expect(try a.task(1).name == "Yours" && a.task(1).superseded["name"] == ["Mine"])
    #expect(try a.store.formatVersion() == 2 && a.sh("grep -cE '@(stamp|rivals|format)' \(file) || true") == "0")
  }

  @Test(arguments: [true, false]) func aBoardFollowsItsRemoteWithNoStampBeforeTheUpgrade(wasRewound: Bool) throws {
    let a = try cloneOfFullStore(mode: .shared)
    let (file, start) = (try a.file(of: .task(1)), try a.remoteBoard)
    func set(_ key: String, to value: String, committing: Bool) throws {
      let edit = #"sed -i 's/^  "\#(key)": .*/  "\#(key)": "\#(value)",/' \#(file)"#
      try a.sh("cd .git/transit/shared/files && \(edit) && \(committing ? "git commit -qam Edit" : ":")")
    }
    try set("name", to: "Theirs", committing: true)
    try a.sh("git push -q origin refs/transit/tasks:refs/heads/transit-tasks")
    try a.sh(wasRewound ? "transit sync" : "cd .git/transit/shared/files && git reset -q --hard HEAD^")
    try set("type", to: "research", committing: wasRewound)
    if wasRewound { try a.sh("git push -qf origin \(start):refs/heads/transit-tasks") }
    try a.store.sync(
      SyncOptions {
        $0.isAutomatic = true
        $0.onLoss = .accept
      })
    #expect(try a.task(1).type == .research && (a.task(1).name == "Theirs") != wasRewound)
    #expect(try a.store.formatVersion() == 2 && !a.read(".git/transit/shared/files/" + file).contains("@stamp"))
  }

  @Test func aRefreshUpgradesNoBoard() throws {
    let a = try cloneOfFullStore(mode: .shared)
    let file = try a.file(of: .task(1))
    try a.sh(
      "cd .git/transit/shared/files && sed -i.old '/\"displayId\"/d' \(file) && rm \(file).old && git commit -qam Unnumbered"
    )
    #expect(
      try a.store.exchangeUnasked(publishing: true) == nil && a.remoteBoard == a.sh("git rev-parse refs/transit/tasks"))
    #expect(try a.store.formatVersion() == 2)
    #expect(try a.warnings("sync").contains("Upgraded the store from format 2"))
  }

  /// It has a workflow, a sprint, an attachment, edited and deleted comments, a verification, a rival and a claim.
  @Test(arguments: [StoreMode.branch, .shared]) func aStoreOfFormatThreeOpensWhole(mode: StoreMode) throws {
    let remote = try remote(named: "format-3")
    if mode == .branch { try remote.sh("git branch -qM beside main && git branch -qD transit-tasks") }
    let a = try remote.sandbox.clone("a").at(3600).quiet
    #expect(try a.store.mode == mode && a.json("check")["ok"] == true)
    let answers = try #require(JSON(parsing: Files.read(fixtures + "/format-3.json") ?? []).object).members
    #expect(answers.count > 8)
    for answer in answers { #expect(try a.json(answer.key).losses(since: answer.value) == [], "\(answer.key)") }
    #expect(try a.sh("transit attach 1 --get log.txt") == "It broke.")
    #expect(try a.json("claim 2 --as other")["error"] == "TASK_CLAIMED" && a.json("add New")["displayId"] == 5)
  }

  @Test(arguments: [StoreMode.branch, .shared]) func aWriteToAFullStoreKeepsAllThatItDoesNotChange(mode: StoreMode)
    throws
  {
    let a = try cloneOfFullStore(mode: mode)
    let files = {
      try a.tasks.map { try a.read(mode == .shared ? ".git/transit/shared/files/" + a.file(of: $0) : a.file(of: $0)) }
    }
    let before = try files()
    let counter = try a.sandbox.remote.sh("git rev-parse transit-ids")
    let tasks = try a.tasks.map(\.id.description).joined(separator: " ")
    try a.sh("transit edit \(tasks) --label passing && transit edit \(tasks) --unlabel passing")
    #expect(try files().map(\.withoutStamps) == before)
    #expect(try a.store.formatVersion() == 3)
    #expect(try a.store.addTask("new", in: .named("Website")).number == a.tasks.count)
    #expect(try a.sandbox.remote.sh("git diff \(counter) transit-ids -- work bridge") == "")
  }
}
