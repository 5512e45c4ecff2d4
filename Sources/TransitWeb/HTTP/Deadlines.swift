import CTransitEvent
import TransitSystem

/// Cuts off each client that takes too long over a request or a response. libevent's own timeout starts again with every
/// byte. Only the server's thread may touch it.
final class Deadlines {
  private static let allowance = Duration.seconds(10)

  private let base: OpaquePointer
  /// Nil while it is the client that waits.
  private var connections: [OpaquePointer: Duration?] = [:]
  /// The sockets that libevent has been given and is about to make connections of.
  private var arrivals: [OpaquePointer] = []

  init(for http: OpaquePointer, on base: OpaquePointer) {
    self.base = base
    evhttp_set_bevcb(http, { _, context in Deadlines.at(context)?.admit() }, context)
  }

  func start(for connection: OpaquePointer?) { set(Waiting.uptime + Self.allowance, for: connection) }
  func lift(for connection: OpaquePointer?) { set(nil, for: connection) }

  /// libevent then finds the end of their input, and frees them.
  func cutOffOverdue() {
    let now = Waiting.uptime
    for case (let connection, let deadline?) in connections where deadline < now {
      shutdown(bufferevent_getfd(evhttp_connection_get_bufferevent(connection)), Int32(SHUT_RDWR))
    }
  }

  private var context: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

  private static func at(_ context: UnsafeMutableRawPointer?) -> Deadlines? {
    context.map { Unmanaged<Deadlines>.fromOpaque($0).takeUnretainedValue() }
  }

  private func set(_ deadline: Duration?, for connection: OpaquePointer?) {
    if let connection, connections[connection] != nil { connections[connection] = .some(deadline) }
  }

  /// libevent 2.1 tells of a connection only once it has sent a whole request. Until then it shows only as the
  /// argument of its socket's callbacks, which are set before the loop next waits.
  private func admit() -> OpaquePointer? {
    guard let socket = bufferevent_socket_new(base, -1, 0) else { return nil }
    bufferevent_incref(socket)
    arrivals.append(socket)
    event_base_once(
      base, -1, Int16(EV_TIMEOUT), { _, _, context in Deadlines.at(context)?.watchArrivals() }, context, nil)
    return socket
  }

  private func watchArrivals() {
    for socket in arrivals {
      var argument: UnsafeMutableRawPointer?
      bufferevent_getcb(socket, nil, nil, nil, &argument)
      bufferevent_decref(socket)
      guard let connection = OpaquePointer(argument) else { continue }
      connections[connection] = Waiting.uptime + Self.allowance
      evhttp_connection_set_closecb(
        connection, { closed, context in if let closed { Deadlines.at(context)?.connections[closed] = nil } }, context)
    }
    arrivals = []
  }
}
