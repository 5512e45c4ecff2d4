import TransitKit
import TransitSystem

/// The same commands in this build and in an earlier one, turn by turn. Without `BASELINE` there are no such rows.
extension Fixture {
  static let baseline = Host.variables["BASELINE"]

  /// - Parameters:
  ///   - title: What the row is called; by default the arguments.
  ///   - rounds: How often each build runs.
  ///   - prepare: A script to run, untimed, before each run. It is given a number that no other run has.
  ///   - arguments: The command, without the executable. It is given the same number.
  func besideBaseline(
    _ title: String? = nil, rounds: Int = 21, after prepare: ((Int) -> String)? = nil,
    arguments: @escaping (Int) -> String
  ) throws {
    guard let baseline = Self.baseline else { return }
    let contestants = ["transit", baseline].enumerated().map { turn, executable in
      { (round: Int) in
        let run = round * 2 + turn
        if let prepare { try sh(prepare(run)) }
        return try time(executable + " " + arguments(run))
      }
    }
    let times = try race(rounds: rounds, contestants)
    report(title ?? "`\(arguments(0))`", times[0], atMost: 1.1, times: "the last release", times[1])
  }

  func besideBaseline(rounds: Int = 21, _ commands: String...) throws {
    for command in commands { try besideBaseline(rounds: rounds) { _ in command } }
  }
}
