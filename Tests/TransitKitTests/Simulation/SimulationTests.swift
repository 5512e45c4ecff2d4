import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct SimulationTests {
  @Test func clonesConvergeAndLoseNothing() throws {
    try simulate("plain", sizedBy: "SOAK_OPERATIONS", length: 200, script: Step.script) { _ in .plain }
  }

  @Test func planningSurvivesUpgradesInEveryClone() throws {
    try simulate("planning", sizedBy: "SOAK_PLANNING", length: 150, script: Step.planningScript) {
      .planning(format: 2 - $0 % 2)
    }
  }

  @Test(arguments: [ChangeOfWorkflow.atStart, .midway]) func clonesConvergeUnderAnotherWorkflow(
    change: ChangeOfWorkflow
  ) throws {
    try simulate("foreign \(change)", sizedBy: "SOAK_WORKFLOW", length: 100) {
      change == .midway ? Step.scriptWithChangeOfWorkflow(seed: $0, length: $1) : Step.script(seed: $0, length: $1)
    } scenario: { _ in
      .foreign(change)
    }
  }

  @Test func aSeedReplaysExactly() {
    let runs = [7, 7, 8].map { Simulation.run(Step.script(seed: $0, length: 40), in: .plain) }
    #expect(runs.map(\.failure) == [nil, nil, nil])
    #expect(runs[0].log == runs[1].log)
    #expect(runs[0].lastCommit == runs[1].lastCommit)
    #expect(runs[0].lastCommit != runs[2].lastCommit)
  }

  /// Background processes run when they will, so a seed repeats its steps but not its merges, and is not shrunk.
  @Test(arguments: ChangeOfWorkflow.allCases) func aSharedBoardConvergesAndLosesNothing(change: ChangeOfWorkflow) throws
  {
    let length = change == .never ? 100 : 50
    let failure = try firstFailure(
      of: change == .never ? "shared" : "shared, foreign \(change)",
      sizedBy: change == .never ? "SOAK_SHARED" : "SOAK_WORKFLOW", length: length
    ) { seed in
      BoardSimulation.run(seed: seed, length: length, change: change)
    }
    if let (seed, outcome) = failure { report(outcome, of: seed) }
  }

  @Test func shrinkingLeavesOnlyTheStepsThatMatter() {
    let shrunk = shrink(Array(1...100)) { $0.contains(17) && $0.contains(62) }
    #expect(shrunk == [17, 62])
  }

  private func simulate(
    _ name: String, sizedBy size: String, length: Int,
    script: @escaping @Sendable (_ seed: Int, _ length: Int) -> [Step],
    scenario: @escaping @Sendable (_ seed: Int) -> Simulation.Scenario
  ) throws {
    let failure = try firstFailure(of: name, sizedBy: size, length: length) { seed in
      Simulation.run(script(seed, length), in: scenario(seed))
    }
    guard let (seed, outcome) = failure else { return }
    guard knob("SOAK_SHRINKS", 1) == 1 else { return report(outcome, of: seed) }
    let steps = Array(script(seed, length).prefix(outcome.stepsTaken))
    let shortest = shrink(steps) { Simulation.run($0, in: scenario(seed)).failure != nil }
    report(Simulation.run(shortest, in: scenario(seed)), of: seed)
  }

  /// Runs as many seeds as it takes to reach the number of operations in a knob, and prints what happened in them.
  private func firstFailure(
    of name: String, sizedBy size: String, length: Int, run: @escaping @Sendable (_ seed: Int) -> Simulation.Outcome
  ) throws -> (seed: Int, outcome: Simulation.Outcome)? {
    let firstSeed = knob("SOAK_SEED", 1)
    let runs = (knob(size, length) + length - 1) / length
    let outcomes = try Array(firstSeed..<firstSeed + runs).parallelMap { seed in
      let outcome = run(seed)
      let verdict = outcome.failure.map { "failed: \($0)" } ?? "passed"
      if runs > 1 || outcome.failure != nil { try Descriptor.errors.write("Seed \(seed) \(verdict) (\(name))\n".bytes) }
      return (seed: seed, outcome: outcome)
    }
    let tally = outcomes.reduce(into: [String: Int]()) { $0.merge($1.outcome.tally, uniquingKeysWith: +) }
    let counts = tally.sorted { $0.key < $1.key }.map { "\($0.key) \($0.value)" }.joined(separator: ", ")
    print("\(name) simulation: \(runs * length) operations from seed \(firstSeed): \(counts)")
    return outcomes.first { $0.outcome.failure != nil }
  }

  private func report(_ outcome: Simulation.Outcome, of seed: Int) {
    Issue.record(
      """
      Seed \(seed) failed; repeat it with SOAK_SEED=\(seed). \(outcome.failure ?? "")
      \(outcome.log.joined(separator: "\n"))
      """)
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
