import TransitKit
import TransitSystem

/// The board in a browser, and the intents over HTTP.
package enum WebServer {
  /// The port that is tried first if none is named, so that bookmarks and a browser's settings last.
  package static let usualPort: UInt16 = 7420

  /// Serves until it is told to stop, and ends the process.
  ///
  /// - Parameters:
  ///   - port: Nil for the usual one, or any other if that is taken.
  ///   - isReadOnly: Whether to refuse every change.
  ///   - open: Opens the store.
  ///   - announce: Is given the address, with its token, once requests are accepted.
  package static func run(
    port: UInt16?, isReadOnly: Bool, open: @escaping @Sendable () throws -> TaskStore, announce: (String) throws -> Void
  ) throws -> Never {
    let server = try listen(on: port)
    let gate = Gate(port: server.port)
    let live = LiveStore(isReadOnly: isReadOnly, mailbox: server.mailbox, open: open)
    let router = Router(gate: gate, live: live)
    live.start()
    try server.run(whenReady: { try announce("http://127.0.0.1:\(server.port)/?token=\(gate.token)") }, router.answer)
    live.finish(patience: server.wasInterrupted ? .milliseconds(300) : .seconds(2))
    withExtendedLifetime(server) { Interruption.exitWhenSafe() }
  }

  private static func listen(on port: UInt16?) throws -> LoopbackServer {
    do {
      return try LoopbackServer(port: port ?? usualPort, mostBodyBytes: Limits.fileBytes)
    } catch {
      guard let port else { return try listen(on: 0) }
      let cause = error.code == EADDRINUSE ? "is in use by another program" : "cannot be used: \(error.cause)"
      throw TransitError.invalid("Port \(port) \(cause). Name another port, or 0 for any that is free.")
    }
  }
}
