import TransitCore
import TransitGit

/// The failures that a branch's sync and a shared board's word alike.
extension TransitError {
  static var syncWhileOffline: TransitError {
    TransitError(.syncFailed, advising: "A sync needs the network. \(step: .goOnline)")
  }

  static func syncStopped(by error: TransportError) -> TransitError {
    TransitError(
      .syncFailed, advising: "\(error.description.sentence) Your changes are safe here; \(step: .sync) again later.")
  }
}
