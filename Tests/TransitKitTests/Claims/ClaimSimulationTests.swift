import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct ClaimSimulationTests {
  private static let stepsOfSeed = 40

  @Test(arguments: KindOfStore.allCases) func noFaultGivesATaskTwiceOrLosesIt(kind: KindOfStore) throws {
    let first = knob("SOAK_SEED", 1)
    var events: [String: Int] = [:]
    for seed in first..<first + max(1, knob("SOAK_CLAIMS", 80) / Self.stepsOfSeed) {
      var simulation = try ClaimSimulation(seed: seed, in: kind)
      try simulation.run(steps: Self.stepsOfSeed)
      events.merge(simulation.events, uniquingKeysWith: +)
    }
    print("\(kind) claims: " + events.sorted { $0.key < $1.key }.map { "\($1) \($0)" }.joined(separator: ", "))
    #expect(events["healthy commands", default: 0] > 0)
  }
}
