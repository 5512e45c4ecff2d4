import TransitSystem

/// The one way in which Transit changes a remote's branch: read its tip, decide, push without force, and start again if
/// someone else pushed first. Numbers, claims, the bridge's turn and every sync go through it.
package enum OptimisticPush {
  package enum Attempt<Value> {
    case done(Value)
    /// The push was turned down, because the branch was no longer at the tip that it built on.
    case lost(onto: ObjectID?, reason: String)
    /// What the attempt went by was not fresh. The next starts at once.
    case stale
  }

  /// A remote that keeps refusing though its tip stands still has a stale lock, not a rival, so more tries will not help.
  private static let mostLossesInPlace = 7

  /// - Parameters:
  ///   - patience: For how long to go on losing.
  ///   - failure: The error for giving up, from the remote's last reason.
  ///   - pause: Waits after so many losses in a row, the last of which took so long.
  ///   - attempt: One round, counted from 0.
  package static func run<Value>(
    for patience: Duration, orThrow failure: (_ reason: String) -> any Error,
    pausing pause: (_ losses: Int, _ lastRound: Duration) throws -> Void = { losses, _ in try pause(after: losses) },
    _ attempt: (_ round: Int) throws -> Attempt<Value>
  ) throws -> Value {
    let deadline = Waiting.uptime + patience
    var lostTips: [ObjectID?] = []
    var round = 0
    while true {
      let start = Waiting.uptime
      switch try attempt(round) {
      case .done(let value): return value
      case .stale: break
      case .lost(let tip, let reason):
        lostTips.append(tip)
        guard Waiting.uptime < deadline, lostTips.reversed().prefix(while: { $0 == tip }).count < mostLossesInPlace
        else { throw failure(reason) }
        try pause(lostTips.count, Waiting.uptime - start)
      }
      round += 1
    }
  }

  /// The usual wait. Full jitter keeps rivals from colliding again.
  package static func pause(after losses: Int) throws {
    try Waiting.sleep(.milliseconds(Int.random(in: 0...(50 << min(losses - 1, 5)))))
  }
}
