import Testing
import TransitCore

@testable import TransitTestSupport

@Suite struct LineDiffTests {
  private func applying(_ hunks: [LineDiff.Hunk], to old: [String]) -> [String] {
    hunks.reversed().reduce(into: old) { $0.replaceSubrange($1.range, with: $1.lines) }
  }

  @Test func hunksAreAShortestWayFromOneTextToTheOther() {
    var random = Seeded(1)
    for round in 0..<500 {
      let old = (0..<random.below(30)).map { _ in String(random.below(5)) }
      let new = (0..<random.below(30)).map { _ in String(random.below(6)) }
      let hunks = LineDiff.hunks(from: old, to: new)
      #expect(applying(hunks, to: old) == new, "round \(round)")
      let size = hunks.reduce(0) { $0 + $1.range.count + $1.lines.count }
      #expect(size == new.difference(from: old).count, "round \(round)")
    }
  }

  @Test func textsPastTheSearchsBoundStillGiveTrueHunks() {
    var random = Seeded(2)
    let old = (0..<3000).map { _ in String(random.below(40)) }
    let new = (0..<2500).map { _ in String(random.below(40)) }
    #expect(applying(LineDiff.hunks(from: old, to: new), to: old) == new)
  }

  @Test(arguments: ["replaced", "inserted", "removed"], [1, 7, 100_000])
  func scatteredEditsMergeWithOneMore(edit: String, distinctLines: Int) throws {
    let base = (0..<9000).map { $0 == 4507 ? "the other side's" : "line \($0 % distinctLines)" }
    func edited(_ lines: [String]) -> [String] {
      lines.enumerated().flatMap { index, line -> [String] in
        guard index % 15 == 0 else { return [line] }
        return edit == "replaced" ? ["new \(index)"] : edit == "inserted" ? ["line 0", "new \(index)", line] : []
      }
    }
    var single = base
    single[4507] = "changed"
    let merged = LineMerge(base: base, winner: LineMerge.Side(single), loser: LineMerge.Side(edited(base)))
    #expect(merged.isClean)
    #expect(merged.lines == edited(single))
  }
}
