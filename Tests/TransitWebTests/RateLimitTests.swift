import Testing

@testable import TransitWeb

@Suite struct RateLimitTests {
  @Test func eachHasABurstAndThenASteadyPace() {
    let limit = RateLimit(burst: 2, thenEvery: .seconds(10))
    let turns = [("a", 0), ("a", 0), ("a", 9), ("b", 9), ("a", 10), ("a", 11), ("a", 99), ("a", 99), ("a", 99)]
    #expect(
      turns.map { limit.take(for: $0, at: .seconds($1)) } == [true, true, false, true, true, false, true, true, false])
  }
}
