import TransitCore
import TransitSystem

/// A process that a run starts in a session of its own, so that it outlives a run that is killed.
package enum Attendant {
  /// Does what the first line of a stream says: it makes an attempt, or clears up once the run has gone.
  ///
  /// - Parameters:
  ///   - lifeline: Its end means that the run has ended.
  ///   - options: What the store takes from its surroundings.
  ///   - wording: The text of a notice, for the log.
  package static func serve(
    on lifeline: Descriptor, options: StoreOptions, wording: @escaping @Sendable (Notice) -> String
  ) throws -> AttemptResult? {
    Detached.keepLockToItself()
    StopRequest.listen()
    var bytes: [UInt8] = []
    while bytes.last != .lineFeed, try lifeline.readSome(into: &bytes) {}
    let order = (try? JSON(parsing: bytes)) ?? .null
    guard let run = order["sweep"].string, let checkout = order["checkout"].string else {
      var attempt = try Attempt(AttemptOrder(order), lifeline: lifeline, options: options, wording: wording)
      return attempt.run()
    }
    while try lifeline.readSome(into: &bytes) {}
    // The run's last push may still be on its way.
    try Waiting.sleep(.seconds(2))
    try RunRegister(of: TaskStore(near: checkout, options: options)).sweep(waitingFor: run)
    return nil
  }
}
