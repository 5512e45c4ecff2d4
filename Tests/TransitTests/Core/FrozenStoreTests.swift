import Testing
import TransitKit
import TransitSystem

/// Each fixture was written by the first release that had its format, and must never be regenerated.
@Suite struct FrozenStoreTests {
  private let fixtures = packageRoot + "/Tests/TransitTests/Fixtures"

  private func clone(ofFormat format: Int) throws -> Clone {
    let sandbox = try Sandbox()
    try sandbox.folder("remote.git").sh(
      "git init -q --bare && git fast-import --quiet < \(fixtures)/format-\(format).stream")
    return try sandbox.clone("a").at(0)
  }

  /// Checks that every key which the release printed still has its value.
  private func expectWhole(_ clone: Clone, asInFormat format: Int) throws {
    try clone.sh("transit check")
    let others = try ["project", "milestone"].flatMap { try clone.json($0 + " list --all").array ?? [] }
    let shown = try clone.tasks.map { try clone.json("show \($0.id)") } + others
    let expected = try #require(JSON(parsing: Files.read("\(fixtures)/format-\(format).json") ?? []).array)
    #expect(shown.count == expected.count)
    #expect(expected.count > 5)
    for (now, then) in zip(shown, expected) {
      for member in then.object?.members ?? [] {
        #expect(now[member.key] == member.value, "\(then["name"].compactText) \(member.key)")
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

  @Test func aStoreOfFormatTwoOpensWhole() throws {
    let a = try clone(ofFormat: 2)
    try expectWhole(a, asInFormat: 2)
    #expect(try a.store.upgrade().changedFiles == 0)
    #expect(try a.store.addTask("new", in: .named("Website")).number == 6)
  }
}
