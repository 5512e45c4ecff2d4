import TransitKit
import TransitSystem

/// The board in a browser, and the intents over HTTP.
package enum WebServer {
  /// The port that is tried first if none is named, so that bookmarks and a browser's settings last.
  package static let usualPort: UInt16 = 7420

  package struct Options: Sendable {
    /// Nil for the usual one. For one person, any other will do if that is taken.
    package var port: UInt16?
    /// Whether to refuse every change.
    package var isReadOnly = false
    /// Nil serves the clone's own user.
    package var team: TeamOptions?
    let open: @Sendable () throws -> TaskStore
    let log: @Sendable (String) -> Void

    package init(opening open: @escaping @Sendable () throws -> TaskStore, log: @escaping @Sendable (String) -> Void) {
      (self.open, self.log) = (open, log)
    }
  }

  /// Serves until it is told to stop, and ends the process. `announce` is given the address once requests are accepted.
  package static func run(_ options: Options, announce: (String) throws -> Void) throws -> Never {
    let roster = try options.team.map { _ in try Roster(of: options.open()) }
    let server = try listen(
      on: options.team?.address ?? .loopback, port: options.port ?? (roster == nil ? nil : usualPort))
    let (gate, address) = try gate(for: options, roster: roster, port: server.port)
    let live = LiveStore(options, mailbox: server.mailbox)
    live.start()
    try server.run(whenReady: { try announce(address) }, Router(gate: gate, live: live).answer)
    live.finish(patience: server.wasInterrupted ? .milliseconds(300) : .seconds(2))
    withExtendedLifetime(server) { Interruption.exitWhenSafe() }
  }

  private static func gate(for options: Options, roster: Roster?, port: UInt16) throws -> (
    any Gatekeeper, address: String
  ) {
    guard let team = options.team, let roster else {
      let gate = Gate(port: port)
      return (gate, "http://127.0.0.1:\(port)/?token=\(gate.token)")
    }
    let url = try team.url ?? PublicAddress(parsing: "http://\(team.address.host):\(port)")
    try roster.noteServing(at: url)
    if !url.isSecure, !team.address.isLoopback {
      options.log(
        "Without https, anyone on the network can read the tasks and take a person's session. Put a proxy with TLS in front."
      )
    }
    return (TeamGate(roster: roster, options: team, url: url, port: port, log: options.log), url.origin + "/")
  }

  private static func listen(on address: IPAddress, port: UInt16?) throws -> HTTPServer {
    do {
      return try HTTPServer(on: address, port: port ?? usualPort, mostBodyBytes: Limits.requestBytes)
    } catch {
      guard let port else { return try listen(on: address, port: 0) }
      guard error.code != EADDRNOTAVAIL else {
        throw TransitError.invalid(
          "\(address.text) is not an address of this machine. Name one that is, or 0.0.0.0 for all.")
      }
      let cause = error.code == EADDRINUSE ? "is in use by another program" : "cannot be used: \(error.cause)"
      throw TransitError.invalid("Port \(port) \(cause). Name another port, or 0 for any that is free.")
    }
  }
}
