import Testing
import TransitKit
import TransitSystem

@Suite struct SimulationTests {
  static let length = 200

  @Test func clonesConvergeAndLoseNothing() throws {
    let firstSeed = knob("SOAK_SEED", 1)
    let runs = (knob("SOAK_OPERATIONS", Self.length) + Self.length - 1) / Self.length
    let outcomes = try Array(firstSeed..<firstSeed + runs).parallelMap { seed in
      let outcome = Simulation.run(Step.script(seed: seed, length: Self.length))
      let verdict = outcome.failure.map { "failed: \($0)" } ?? "passed"
      if runs > 1 || outcome.failure != nil { try Descriptor.errors.write("Seed \(seed) \(verdict)\n".bytes) }
      return (seed: seed, outcome: outcome)
    }
    let tally = outcomes.reduce(into: [String: Int]()) { $0.merge($1.outcome.tally, uniquingKeysWith: +) }
    let counts = tally.sorted { $0.key < $1.key }.map { "\($0.key) \($0.value)" }.joined(separator: ", ")
    print("simulation: \(runs * Self.length) operations from seed \(firstSeed): \(counts)")

    guard let (seed, outcome) = outcomes.first(where: { $0.outcome.failure != nil }) else { return }
    var script = Array(Step.script(seed: seed, length: Self.length).prefix(outcome.stepsTaken))
    if knob("SOAK_SHRINKS", 1) == 1 { script = shrink(script) { Simulation.run($0).failure != nil } }
    let shortest = Simulation.run(script)
    Issue.record(
      """
      Seed \(seed) failed; repeat it with SOAK_SEED=\(seed). \(shortest.failure ?? "")
      \(shortest.log.joined(separator: "\n"))
      """)
  }

  @Test func shrinkingLeavesOnlyTheStepsThatMatter() {
    let shrunk = shrink(Array(1...100)) { $0.contains(17) && $0.contains(62) }
    #expect(shrunk == [17, 62])
  }
}

/// A shorter list that still fails, from which no one item can be taken.
func shrink<Item>(_ items: [Item], while fails: ([Item]) -> Bool) -> [Item] {
  var items = items
  var size = max(1, items.count / 2)
  while true {
    let countBefore = items.count
    var end = items.count
    while end > 0 {
      var candidate = items
      candidate.removeSubrange(max(0, end - size)..<end)
      if fails(candidate) { items = candidate }
      end -= size
    }
    if size == 1, items.count == countBefore { return items }
    size = max(1, size / 2)
  }
}
