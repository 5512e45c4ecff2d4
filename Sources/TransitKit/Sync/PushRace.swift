import TransitCore
import TransitGit
import TransitSystem

/// Decides whether a sync whose push lost a race tries again.
package struct PushRace {
  /// A remote that keeps refusing though its tip stands still has no rival pushing to it, so more tries will not help.
  private static let mostLossesInPlace = 5

  private let remoteTitle: String
  private let deadline: Duration
  private var losses = 0
  private var lossesInPlace = 0
  private var previousTip: ObjectID?

  package init(at transport: Transport, patience: Duration) {
    remoteTitle = transport.remote.title
    deadline = Waiting.uptime + patience
  }

  /// Waits until it is time for the next try, or throws if the sync should give up.
  package mutating func waitAfterLosing(onto tip: ObjectID?, reason: String) throws {
    lossesInPlace = tip == previousTip ? lossesInPlace + 1 : 0
    previousTip = tip
    guard Waiting.uptime < deadline, lossesInPlace < Self.mostLossesInPlace else {
      throw TransitError(
        .syncFailed, advising: "\(remoteTitle) kept turning down the push: \(reason.sentence) \(step: .sync) again.")
    }
    try Backoff.wait(after: losses)
    losses += 1
  }
}
