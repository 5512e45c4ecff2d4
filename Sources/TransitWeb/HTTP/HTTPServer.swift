import CTransitEvent
import Dispatch
import TransitCore
import TransitSystem

/// An HTTP server, run by libevent. One thread does all the waiting, and each request is answered on another.
final class HTTPServer {
  typealias Handler = @Sendable (HTTPRequest) -> HTTPResponse

  private static let mostHeaderBytes = 32 << 10
  /// How long a client may stall in the middle of a request or a response.
  private static let patienceSeconds: Int32 = 3

  /// How long the requests in hand may go on after Ctrl-C.
  private static let grace = timeval(tv_sec: 0, tv_usec: 400_000)

  /// Whether Ctrl-C stopped it, so that someone is waiting for the end.
  private(set) var wasInterrupted = false
  let mailbox: Mailbox
  private(set) var port: UInt16 = 0
  private let base: OpaquePointer
  private let http: OpaquePointer
  private let deadlines: Deadlines
  private var socket: OpaquePointer?
  private var events: [OpaquePointer] = []
  private var handler: Handler?
  private var unanswered: [Int: Exchange] = [:]
  private var lastTicket = 0
  private var streams: [(exchange: Exchange, listener: HTTPResponse.Listener)] = []
  private var isStopping = false

  /// Starts to listen. Port 0 takes any that is free.
  init(on address: IPAddress, port wanted: UInt16, mostBodyBytes: Int) throws(SystemError) {
    event_set_log_callback { _, _ in }
    mailbox = try Mailbox()
    guard let base = event_base_new(), let http = evhttp_new(base) else {
      throw SystemError("start", "the server", code: ENOMEM)
    }
    self.base = base
    self.http = http
    deadlines = Deadlines(for: http, on: base)
    evhttp_set_max_body_size(http, mostBodyBytes)
    evhttp_set_max_headers_size(http, Self.mostHeaderBytes)
    evhttp_set_timeout(http, Self.patienceSeconds)
    evhttp_set_allowed_methods(http, UInt16(EVHTTP_REQ_GET.rawValue | EVHTTP_REQ_POST.rawValue))
    try listen(on: address, port: wanted)
  }

  deinit {
    events.forEach(event_free)
    withExtendedLifetime(deadlines) { evhttp_free(http) }
    event_base_free(base)
  }

  /// Serves until a signal, and then until the requests in hand are answered.
  ///
  /// A second signal ends that wait, and after Ctrl-C it lasts only a moment.
  func run(whenReady announce: () throws -> Void, _ handler: @escaping Handler) rethrows {
    self.handler = handler
    let context = Unmanaged.passUnretained(self).toOpaque()
    evhttp_set_gencb(
      http, { request, context in if let request { HTTPServer.at(context)?.accept(Exchange(pointer: request)) } },
      context)
    watch(mailbox.descriptor, for: EV_READ) { _, _, context in HTTPServer.at(context)?.deliver() }
    for number in [SIGINT, SIGTERM, SIGHUP] where !Self.isIgnored(number) {
      watch(number, for: EV_SIGNAL) { number, _, context in HTTPServer.at(context)?.stop(on: number) }
    }
    watch(-1, for: EV_TIMEOUT, every: timeval(tv_sec: 1, tv_usec: 0)) { _, _, context in
      HTTPServer.at(context)?.deadlines.cutOffOverdue()
      HTTPServer.at(context)?.endStreams()
    }
    try announce()
    event_base_dispatch(base)
  }

  private static func at(_ context: UnsafeMutableRawPointer?) -> HTTPServer? {
    context.map { Unmanaged<HTTPServer>.fromOpaque($0).takeUnretainedValue() }
  }

  /// A hang-up that nohup ignores stays ignored.
  private static func isIgnored(_ number: Int32) -> Bool {
    guard number == SIGHUP else { return false }
    return unsafeBitCast(signal(number, SIG_IGN), to: Int.self) == 1
  }

  private func listen(on host: IPAddress, port wanted: UInt16) throws(SystemError) {
    var (address, length) = host.socketAddress
    let flags = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE
    // Both families have the port at the same place.
    let portOffset = MemoryLayout<sockaddr_in>.offset(of: \.sin_port) ?? 2
    let listener = withUnsafeMutableBytes(of: &address) { bytes in
      let generic = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
      bytes.storeBytes(of: wanted.bigEndian, toByteOffset: portOffset, as: UInt16.self)
      let listener = evconnlistener_new_bind(base, nil, nil, flags, -1, generic, Int32(length))
      if let listener { getsockname(evconnlistener_get_fd(listener), generic, &length) }
      port = UInt16(bigEndian: bytes.load(fromByteOffset: portOffset, as: UInt16.self))
      return listener
    }
    guard let listener else { throw SystemError("listen on", "port \(wanted)") }
    socket = evhttp_bind_listener(http, listener)
  }

  private func watch(_ source: Int32, for kind: Int32, every interval: timeval? = nil, _ callback: event_callback_fn) {
    guard
      let event = event_new(base, source, Int16(kind | EV_PERSIST), callback, Unmanaged.passUnretained(self).toOpaque())
    else { return }
    events.append(event)
    if var interval { event_add(event, &interval) } else { event_add(event, nil) }
  }

  private func accept(_ exchange: Exchange) {
    guard let handler, !isStopping else { return evhttp_send_error(exchange.pointer, HTTP_SERVUNAVAIL, nil) }
    // From here on it is the client that waits, and a stream may last for days.
    exchange.allowSilence(seconds: .max)
    deadlines.lift(for: exchange.connection)
    lastTicket += 1
    unanswered[lastTicket] = exchange
    // A queue of its own gets a thread even while every other request is waiting for git.
    DispatchQueue(label: "transit.request").async { [mailbox, ticket = lastTicket, request = exchange.request] in
      mailbox.post(.response(handler(request), ticket: ticket))
    }
  }

  private func deliver() {
    for letter in mailbox.take() {
      switch letter {
      case .response(let response, let ticket):
        guard let exchange = unanswered.removeValue(forKey: ticket) else { continue }
        if let listener = response.listener, !exchange.isOrphaned { streams.append((exchange, listener)) }
        if response.listener == nil {
          exchange.allowSilence(seconds: Self.patienceSeconds)
          deadlines.start(for: exchange.connection)
        }
        exchange.send(response)
      case .broadcast(let bytes, let name):
        endStreams()
        for stream in streams where name == nil || stream.listener.name == name { stream.exchange.append(bytes) }
      }
    }
    endIfStopped()
  }

  /// Ends those whose clients have gone, or may listen no more.
  private func endStreams() {
    streams.removeAll { exchange, listener in
      guard exchange.isOrphaned || !listener.isAdmitted() else { return false }
      exchange.allowSilence(seconds: Self.patienceSeconds)
      deadlines.start(for: exchange.connection)
      exchange.finish()
      return true
    }
  }

  private func stop(on signal: Int32) {
    if signal == SIGINT {
      wasInterrupted = true
      var grace = Self.grace
      event_base_loopexit(base, &grace)
    }
    guard !isStopping else {
      _ = event_base_loopbreak(base)
      return
    }
    isStopping = true
    if let socket = socket.take() { evhttp_del_accept_socket(http, socket) }
    endIfStopped()
  }

  private func endIfStopped() {
    guard isStopping, unanswered.isEmpty else { return }
    // The last responses still have to leave.
    var moment = timeval(tv_sec: 0, tv_usec: 50_000)
    event_base_loopexit(base, &moment)
  }
}
