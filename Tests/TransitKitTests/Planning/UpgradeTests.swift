import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct UpgradeTests {
  private static let sheet = "ID,Title,Parent,Milestone,Due\nA,Epic,,v1,2026-03-01\nB,Step,A,V1,\nC,Stray,Z,,soon\n"

  private static let writes = [
    "edit 1 --due 3d", "add x --parent 1", "milestone add v1", "comment 1 hello", "view save mine type:bug", "claim 1",
    "project edit Web -d other",
  ]

  @Test(arguments: [1, 2], writes) func theFirstWriteUpgradesAndSaysSoOnce(format: Int, command: String) throws {
    let a = try Sandbox().published(inFormat: format) { try $0.addTasks(2) }
    let before = try a.head
    try a.sh("transit list && transit show 1 && transit log && transit check && transit export && transit status")
    #expect(try a.head == before)
    #expect(try a.sh("git status --porcelain") == "")
    #expect(try a.warnings(command).contains("Upgraded the store from format \(format) to format 3."))
    #expect(try !a.warnings("edit 2 --label x").contains("Upgraded"))
    #expect(try a.format == 3)
    let upgraded = try a.sh("git diff --name-only \(before) HEAD~2").lines
    #expect(upgraded.filter { !$0.hasPrefix(".transit/tasks/") } == [StorePath.attributes, StorePath.config])
    #expect(upgraded.count == (format == 1 ? 4 : 2))
    try a.expectSound()
  }

  @Test(arguments: [1, 2]) func theFirstWriteMakesTheSameBytesInEveryClone(format: Int) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(inFormat: format) { try $0.addTasks(2) }
    let b = try sandbox.clone("b")
    try a.at(0).sh("transit edit 1 --priority low")
    try b.at(99).sh("transit comment 2 hello")
    #expect(try a.sh("git rev-parse HEAD^^{tree}") == b.sh("git rev-parse HEAD^^{tree}"))
  }

  @Test(arguments: ["edit 9 --priority low", "edit 1 --name t1", "edit 1 --due never", "sync"])
  func whatWritesNothingUpgradesNothing(command: String) throws {
    let a = try Sandbox().published(inFormat: 2) { try $0.addTasks(1) }
    _ = try a.attempt("transit " + command)
    #expect(try a.format == 2)
  }

  @Test func undoTakesBackTheFirstWriteAndNotItsUpgrade() throws {
    let a = try Sandbox().published(inFormat: 2) { try $0.addTasks(1) }
    try a.sh("transit edit 1 --priority low && transit undo")
    #expect(try a.task(1).priority == nil)
    #expect(try a.format == 3)
  }

  @Test func aUsersOwnKeysInFormat1AreKept() throws {
    let a = try Sandbox().published(inFormat: 1) { try $0.addTasks(1) }
    let file = try a.file(of: .task(1))
    #expect(try !a.read(file).contains("parentId"))
    try a.replace(
      "  \"creationDate\"", with: "  \"dueDate\": \"2026-03-01\",\n  \"rank\": 5,\n  \"creationDate\"", in: file)
    try a.sh("git commit -qam own")
    #expect(try a.json("upgrade")["keptValues"] == 1)
    #expect(try a.task(1).dueDate?.description == "2026-03-01")
    #expect(try a.task(1).metadata == ["kept.rank": "5"])
  }

  @Test func theUpgradeIsOneCommitWithTheSameBytesInEveryClone() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(withOldImport: "sheet")
    let b = try sandbox.clone("b").at(99)
    let before = try a.head
    #expect(try a.json("upgrade --dry-run")["milestones"] == 1)
    #expect(try a.head == before)
    try a.sh("transit upgrade && transit upgrade")
    try b.sh("transit upgrade")
    #expect(try a.sh("git rev-parse HEAD^") == before)
    #expect(try a.sh("git rev-parse HEAD^{tree}") == b.sh("git rev-parse HEAD^{tree}"))
    #expect(try a.sh("git check-attr merge \(a.file(of: .task(1)))").hasSuffix("transit-3"))
    #expect(try a.json("undo")["error"] == "PRECONDITION_FAILED")
    try a.sh("transit sync")
    try b.sh("transit sync")
    #expect(try b.store.check().warnings == [])
  }

  @Test(arguments: [true, false]) func importedMetadataBecomesFields(isImportedFirst: Bool) throws {
    let a = try Sandbox().published(withOldImport: isImportedFirst ? "sheet" : "none")
    try a.sh(isImportedFirst ? "transit upgrade" : "transit import -", input: Self.sheet)
    #expect(try a.task(2).parentID == a.task(1).id)
    #expect(try a.numbers("list --milestone v1 --sort number") == [1, 2])
    #expect(try a.task(1).dueDate?.description == "2026-03-01")
    #expect(try a.task(2).metadata["import.parent"] == nil)
    #expect(try a.task(3).metadata["import.parent"] == "Z")
    #expect(try a.task(3).metadata["import.due"] == "soon")
    try a.sh("transit edit 1 --due 2027-01-01")
    #expect(try a.json("import -", input: Self.sheet)["unchanged"] == 3)
  }

  @Test(arguments: [1, 2], Merging.ways)
  func aBranchFromBeforeTheUpgradeStillMerges(format: Int, way: Merging) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(inFormat: format) { try $0.addTasks(2) }
    let b = try sandbox.clone("b")
    try b.asRelease(ofFormat: format) { try b.sh("transit edit 1 --priority high --meta k=v && transit add three") }
    try a.sh("transit edit 1 --due 2026-03-01 --parent 2 && transit sync")
    try b.bringInRemote(by: way)
    let merged = try b.task(1)
    #expect(merged.dueDate?.description == "2026-03-01")
    #expect(merged.priority == .high)
    #expect(merged.metadata == ["k": "v"])
    #expect(merged.superseded == [:])
    #expect(try b.json("edit 3 --parent 1")["parent"]["displayId"] == 1)
    #expect(try b.store.check().warnings == [])
  }

  @Test(arguments: Merging.ways) func anOldBranchsEditAndOldSupersededValuesAreKept(way: Merging) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(inFormat: 2) { clone in
      try clone.addTasks(1)
      let lost = #""superseded": {"type": ["bug"]}, "creationDate""#
      try clone.replace(#""creationDate""#, with: lost, in: clone.file(of: .task(1)))
    }
    let b = try sandbox.clone("b")
    try b.asRelease(ofFormat: 2) { try b.sh("transit edit 1 --priority high") }
    try a.sh("transit edit 1 --priority low && transit sync")
    try b.bringInRemote(by: way)
    #expect(try b.task(1).priority == .low)
    #expect(try b.task(1).superseded == ["type": ["bug"], "priority": ["high"]])
  }

  @Test(arguments: Merging.ways) func upgradesToTwoFormatsMerge(way: Merging) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(inFormat: 1) { try $0.addTasks(1) }
    let b = try sandbox.clone("b")
    try b.asRelease(ofFormat: 2) { try b.sh("transit edit 1 --due 2026-03-01") }
    try a.sh("transit edit 1 --priority low && transit sync")
    try b.bringInRemote(by: way)
    #expect(try b.format == 3)
    #expect(try b.task(1).priority == .low)
    #expect(try b.task(1).dueDate?.description == "2026-03-01")
  }

  @Test(arguments: [true, false]) func aBranchThatUpgradedMeetsTheMarkerOfAnEarlierRelease(hasDriver: Bool) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(inFormat: 2) { try $0.addTasks(1) }.quiet
    let b = try sandbox.clone("b").quiet
    try b.sh("transit edit 1 --priority high")
    try a.sh("transit share")
    try a.replace("\"formatVersion\": 3", with: "\"formatVersion\": 2", in: StorePath.config)
    try a.sh("git commit -qa --amend --no-edit && git push -q")
    try b.merge(with: "git pull -q --no-rebase --no-edit", hasDriver: hasDriver)
    #expect(try b.store.mode == .shared)
    #expect(try b.task(1).priority == .high)
  }

  @Test func anOldBranchsEditOfAUsersOwnKeySurvivesTheUpgrade() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published(inFormat: 1) { try $0.addTasks(1) }
    let file = try a.file(of: .task(1))
    try a.replace("  \"creationDate\"", with: "  \"rank\": 5,\n  \"creationDate\"", in: file)
    try a.sh("git commit -qam own && git push -q")
    let b = try sandbox.clone("b")
    try a.at(0).sh("transit upgrade && transit sync")
    try b.replace("\"rank\": 5", with: "\"rank\": 6", in: file)
    try b.at(9).sh("git commit -qam own && transit sync")
    #expect(try b.task(1).metadata == ["kept.rank": "6"])
  }

  @Test func aKilledUpgradeIsWhollyThereOrWhollyAbsent() throws {
    let a = try Sandbox().published(withOldImport: "sheet")
    var kills = 0
    while try !a.attempt("HARNESS_FAULT='kill \(kills + 1)' transit upgrade").succeeded {
      kills += 1
      let isUpgraded = try a.store.formatVersion() == 3
      #expect(try (a.task(2).parentID != nil) == isUpgraded)
      try a.expectSound("step \(kills)")
    }
    #expect(kills > 8)
    #expect(try a.task(2).parentID != nil)
  }

  @Test func aLaterReleasesKeyKeepsItsPlaceAndMergesAsOneValue() throws {
    let sandbox = try Sandbox()
    let a = try sandbox.published()
    try a.addTasks(1)
    let file = try a.file(of: .task(1))
    try a.replace("  \"id\"", with: "  \"watchers\": [\"x\"],\n\n  \"id\"", in: file)
    let before = try a.read(file)
    try a.sh("transit edit 1 --due 3d && transit edit 1 --due '' && transit sync")
    #expect(try a.read(file).withoutStamps == before)
    let b = try sandbox.clone("b")
    try a.replace("[\"x\"]", with: "[\"x\", \"a\"]", in: file)
    try b.replace("[\"x\"]", with: "[\"x\", \"b\"]", in: file)
    try a.at(0).sh("transit sync")
    try b.at(9).sh("transit sync")
    #expect(try b.read(file).withoutStamps.contains("\n\n  \"watchers\": [\"x\", \"b\"],\n\n  \"id\""))
    #expect(try b.task(1).superseded["watchers"]?.count == 1)
  }

  @Test func anUnknownWordIsKeptAndShownWithAWarning() throws {
    let a = try Sandbox().repository()
    try a.addTasks(1)
    let file = try a.file(of: .task(1))
    try a.replace("\"priority\": null", with: "\"priority\": \"urgent\"", in: file)
    try a.replace("\"idea\"", with: "\"parked\"", in: file)
    let listed = try #require(try a.json("list").array?.first)
    #expect(listed["priority"] == .null)
    #expect(listed["status"] == "idea")
    #expect(listed["unknownWords"] == ["status": "parked", "priority": "urgent"])
    #expect(try a.warnings("show 1").contains("the priority \"urgent\""))
    #expect(try a.json("next --status idea") == .null)
    #expect(try a.store.check().errors.count == 2)
    try a.sh("transit edit 1 --name new")
    #expect(try a.read(file).contains("\"urgent\""))
    try a.sh("transit move 1 idea")
    #expect(try !a.read(file).contains("parked"))
  }
}
