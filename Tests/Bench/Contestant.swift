/// One side of a race, which keeps its own times.
final class Contestant {
  /// Runs once, given the round's number, and gives the milliseconds that count.
  private let run: (Int) throws -> Double
  private var times: [Double] = []

  init(_ run: @escaping (Int) throws -> Double) { self.run = run }

  var median: Double { times.sorted()[times.count / 2] }

  /// Runs them in turn, round after round. The first round is a warm-up.
  static func race(_ contestants: [Contestant], rounds: Int) throws {
    for round in 0...rounds {
      for contestant in contestants {
        let time = try contestant.run(round)
        if round > 0 { contestant.times.append(time) }
      }
    }
  }
}
