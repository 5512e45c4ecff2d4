import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite(.enabled(if: Files.exists("/proc/self"), "strace needs Linux")) struct PowerCutTests {
  @Test(
    arguments: KindOfStore.allCases,
    ["add two", "edit 1 --name two", "comment 1 two", "edit 1 --name two --no-commit", "claim 1 --as two", "sync"])
  func aWriteThatWasReportedSurvives(kind: KindOfStore, command: String) throws {
    let sandbox = try Sandbox()
    let a = try sandbox.started(kind, tasks: "one")
    if command == "sync" { try sandbox.clone("b").quiet.sh("transit add two && transit sync") }
    let cut = try PowerCut(after: "transit " + command, in: a)
    let isNeeded = { (path: String) in
      path.contains(#/\/\.transit\/.*json$|\/objects\/..\/|\/refs\/(heads\/main|transit\/tasks)$/#)
    }
    #expect(command == "sync" || cut.names.filter(isNeeded) == [])
    try cut.strike()
    #expect(try a.sh("transit export --offline").contains("\"two\""))
    #expect(try a.sh("git fsck --no-dangling 2>&1; transit check >/dev/null") == "")
    try a.sh("transit comment 1 three && transit sync")
    #expect(try sandbox.clone("c").quiet.sh("transit export").contains("\"two\""))
  }

  @Test(arguments: KindOfStore.allCases) func aWriteThatIsCutShortIsWholeOrAbsent(kind: KindOfStore) throws {
    let a = try Sandbox().started(kind, tasks: "one", "two")
    for step in 1... {
      let command = "HARNESS_FAULT='kill \(step)' transit edit 1 2 --name cut\(step) 2> ../errors"
      try PowerCut(after: command, in: a).strike()
      let isThere = try a.json("list").array?.map { $0["name"].string == "cut\(step)" }
      #expect(isThere == [true, true] || isThere == [false, false], "step \(step)")
      try a.sh("transit edit 1 2 --name cut\(step)")
      try a.expectSound("step \(step)")
      guard try a.read("../errors").contains("fault at") else { return #expect(step > 4) }
    }
  }

  @Test func aNewStoreSurvives() throws {
    let a = try Sandbox().folder("a")
    try PowerCut(after: "transit init && transit add one", in: a).strike()
    #expect(try a.numbers("list") == [1])
    #expect(try a.json("add two")["displayId"] == 2)
    try a.expectSound()
  }

  @Test func nothingIsFlushedIfGitIsToldNotTo() throws {
    let a = try Sandbox().started(tasks: "one")
    try a.sh("git config core.fsync none")
    let cut = try PowerCut(after: "transit done 1", in: a)
    #expect(cut.flushCount == 0)
    #expect(cut.contents.contains { $0.contains("/.transit/tasks/") })
  }
}
