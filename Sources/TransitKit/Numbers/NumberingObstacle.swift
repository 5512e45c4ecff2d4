import TransitCore

/// Why numbers cannot be given now. A write goes on without them; a sync fails.
package struct NumberingObstacle: Error {
  /// A sentence that starts in lower case.
  package let reason: String
  var wayOut: Message = "\(step: .sync) later to get one."
  /// The remote that keeps the counter, if it was reached and said no.
  var refusingRemote: String?

  var warning: Message { "Saved without a number: \(reason) \(wayOut)" }
  package var message: Message { "Tasks cannot be numbered: \(reason) \(wayOut)" }
}
