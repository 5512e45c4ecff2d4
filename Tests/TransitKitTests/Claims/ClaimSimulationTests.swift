import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct ClaimSimulationTests {
  private static let stepsOfSeed = 40

  @Test(arguments: KindOfStore.allCases, ChangeOfWorkflow.allCases) func noFaultGivesATaskTwiceOrLosesIt(
    kind: KindOfStore, change: ChangeOfWorkflow
  ) throws {
    let first = knob("SOAK_SEED", 1)
    var events: [String: Int] = [:]
    for seed in first..<first + max(1, knob("SOAK_CLAIMS", change == .never ? 80 : 40) / Self.stepsOfSeed) {
      var simulation = try ClaimSimulation(seed: seed, in: kind, change: change)
      try simulation.run(steps: Self.stepsOfSeed)
      events.merge(simulation.events, uniquingKeysWith: +)
    }
    print(
      "\(kind) claims, foreign \(change): "
        + events.sorted { $0.key < $1.key }.map { "\($1) \($0)" }.joined(separator: ", "))
    #expect(events["healthy commands", default: 0] > 0)
  }
}
