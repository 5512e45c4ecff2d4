import Testing
import TransitKit

@testable import TransitTestSupport

/// Merges of very long texts and very large tasks.
@Suite struct LargeMergeTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  @Test(arguments: ["transit sync", "git pull -q --no-rebase"])
  func manyScatteredLineEditsMergeWithAnother(merge: String) throws {
    let lines = (0..<6000).map { "line \($0)" }
    func describe(_ clone: Clone, _ text: [String]) throws {
      try clone.store.edit(.task(1), TaskEdit { $0.description = text.joined(separator: "\n") })
    }
    try describe(a, lines)
    try a.sh("transit sync && cd ../b && transit sync")
    var scattered = lines.enumerated().map { $0 % 12 == 0 ? "changed \($0)" : $1 }
    var single = lines
    single[3001] = "one line"
    try describe(a.at(10), scattered)
    try describe(b.at(20), single)
    try b.store.sync()
    try a.sh(merge)
    scattered[3001] = "one line"
    #expect(try a.task(1).description?.lines == scattered)
    #expect(try a.task(1).superseded.isEmpty)
  }

  @Test(arguments: [
    "transit sync", "! git pull -q --no-rebase && transit resolve && git commit -q --no-edit",
    "git config --remove-section merge.transit-3 && git pull -q --no-rebase && transit resolve && transit commit",
  ])
  func aMergePastTheSizeLimitMovesValuesToComments(merge: String) throws {
    try a.sh("transit edit 1 --meta m1=x --meta m2=x --meta m3=x && transit sync && cd ../b && transit sync")
    var values: [String] = []
    for (clone, prefix) in [(a, "a"), (b, "z")] {
      let pairs = (1...5).map { ("\(prefix)\($0)", String(repeating: "\(prefix)\($0)", count: 450_000)) }
      values += pairs.map(\.1)
      try clone.store.edit(.task(1), TaskEdit { $0.metadata = Dictionary(uniqueKeysWithValues: pairs) })
    }
    try b.store.sync()
    try a.sh(merge)
    try a.sh("transit check")
    let kept = try Set(a.task(1).metadata.values).union(a.store.comments(on: .task(1)).map(\.text))
    #expect(values.count(where: kept.contains) == 10)
    try a.expectSound()
  }
}
