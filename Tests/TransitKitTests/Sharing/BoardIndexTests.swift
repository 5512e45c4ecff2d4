import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// A shared board has an index of its own, which a person's git can use too.
@Suite struct BoardIndexTests {
  let sandbox: Sandbox
  let a: Clone
  let git = "git -C .git/transit/shared/files"

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.sharedBoard().quiet
    try a.addTasks(28)
  }

  @Test(arguments: ["core.splitIndex false", "core.splitIndex true", "feature.manyFiles true"])
  func gitAgreesWithTheIndexAfterEveryWrite(setting: String) throws {
    try a.sh("git config \(setting) && rm .git/transit/shared/git/index && \(git) reset -q")
    var random = Seeded(4)
    for round in 0..<30 {
      let task = 1 + random.below(4)
      let step = random.pick([
        "transit edit \(task) --name n\(round)", "transit edit \(task) \(task + 1) --label l\(round)",
        "transit add é --offline", "transit comment \(task) note && transit undo", "\(git) status",
        "\(git) rm -q --cached \(try a.file(of: .task(task))) && transit edit \(task) --name r\(round)",
      ])
      try a.sh(step)
      #expect(try a.sh("\(git) --no-optional-locks status --porcelain") == "", "round \(round): \(step)")
      #expect(try a.sh("\(git) fsck --no-dangling 2>&1") == "", "round \(round): \(step)")
    }
  }

  @Test func aSplitIndexIsMadeWhole() throws {
    try a.sh("\(git) update-index --split-index && transit move 1 spec")
    #expect(try a.sh("\(git) rev-parse --shared-index-path") == "")
    #expect(try a.sh("\(git) status --porcelain") == "")
  }

  @Test func anEditInTheSecondOfStagingIsNotHidden() throws {
    try a.sh("transit comment 1 note && transit undo && transit edit 1 --name aaaa --no-commit && transit commit")
    try a.renameInPlace(1, to: "bbbb")
    try a.sh("sleep 1.1 && transit move 2 spec")
    #expect(try a.sh("\(git) --no-optional-locks status --porcelain") == "M " + a.file(of: .task(1)))
  }

  @Test func aDeletedFolderComesBackAsItWas() throws {
    try a.sh("transit edit 1 --name renamed && transit add fresh && rm -r .git/transit/shared/files/.transit")
    #expect(try a.task(1).name == "renamed")
    #expect(try a.tasks.last?.name == "fresh")
  }

  @Test(arguments: ["rm", "echo junk >", "echo >>"]) func aWholeIndexStagesNoHandEdit(spoiling: String) throws {
    try a.sh("transit edit 1 --name kept")
    let file = try a.file(of: .task(1))
    try a.sh("\(spoiling) .git/transit/shared/files/\(file)")
    try a.sh("transit comment 2 note && transit undo")
    #expect(try a.sh("\(git) diff --cached --name-only") == "")

    try a.sh("rm -r .git/transit/shared/files/.transit")
    #expect(try a.task(1).name == "kept")
  }

  @Test func aSettingFromGitsCommandLineDoesNotOutrankTransits() throws {
    try a.sh("git -c core.splitIndex=true -c alias.t='!transit' t edit 1 --name z --no-commit")
    #expect(try a.sh("\(git) status --porcelain") == "M  " + a.file(of: .task(1)))
  }

  @Test func aPersonsOwnGitThereUndoesNothing() throws {
    try a.sh("transit move 1 planning && transit add fresh && \(git) restore . && \(git) clean -fdq")
    try a.sh("transit move 2 planning && transit comment 2 note")
    try a.renameInPlace(8, to: "by hand")
    try a.sh("\(git) commit -qam mine")
    #expect(try a.sh("\(git) diff --name-only HEAD^ HEAD") == a.file(of: .task(8)))
    #expect(try a.sh("transit commit && transit list").contains("by hand"))

    try a.sh("transit move 3 planning && transit sync")
    let b = try sandbox.clone("b").quiet
    #expect(try b.numbers("list --status planning --sort number") == [1, 2, 3])
    #expect(try b.json("show 2")["comments"].array?.count == 1)
    #expect(try b.tasks.last?.name == "fresh")
  }

  @Test func aKilledWriteIsWhollyThereOrWhollyAbsent() throws {
    for step in 1... {
      let result = try a.attempt("HARNESS_FAULT='kill \(step)' transit edit 1 2 --label step\(step)")
      try a.sh("transit list")
      #expect(try a.task(1).labels == a.task(2).labels, "step \(step)")
      let head = try a.sh("\(git) rev-parse HEAD")
      #expect(try a.sh("transit commit >/dev/null && \(git) rev-parse HEAD") == head, "step \(step)")
      if result.succeeded { break }
    }
    #expect(try a.sh("\(git) status --porcelain") == "")
  }
}
