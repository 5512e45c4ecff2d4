import CTransitEvent
import TransitCore

/// One request that libevent holds until it is answered. Only the server's own thread may touch it.
struct Exchange {
  let pointer: OpaquePointer

  /// Whether its client has gone. libevent still keeps it until it is finished.
  var isOrphaned: Bool { connection == nil }

  var connection: OpaquePointer? { evhttp_request_get_connection(pointer) }

  var request: HTTPRequest {
    let address = evhttp_request_get_evhttp_uri(pointer)
    var parameters = evkeyvalq()
    evhttp_parse_query_str(evhttp_uri_get_query(address).map { String(cString: $0) } ?? "", &parameters)
    defer { evhttp_clear_headers(&parameters) }
    let headers = Self.pairs(in: evhttp_request_get_input_headers(pointer).pointee).map {
      ($0.key.lowercased(), $0.value)
    }
    let input = evhttp_request_get_input_buffer(pointer)
    var body = [UInt8](repeating: 0, count: evbuffer_get_length(input))
    evbuffer_remove(input, &body, body.count)
    return HTTPRequest(
      method: evhttp_request_get_command(pointer) == EVHTTP_REQ_POST ? .post : .get,
      path: evhttp_uri_get_path(address).map { String(cString: $0) } ?? "",
      parameters: Dictionary(Self.pairs(in: parameters)) { first, _ in first },
      headers: Dictionary(headers) { $0 + ", " + $1 }, body: body, peer: peer)
  }

  private var peer: IPAddress? {
    guard let connection else { return nil }
    var address: UnsafeMutablePointer<CChar>?
    var port: UInt16 = 0
    evhttp_connection_get_peer(connection, &address, &port)
    return address.flatMap { IPAddress(String(cString: $0)) }
  }

  /// Sets how long its connection may be silent.
  func allowSilence(seconds: Int32) {
    if let connection { evhttp_connection_set_timeout(connection, seconds) }
  }

  func send(_ response: HTTPResponse) {
    for (name, value) in response.headers { evhttp_add_header(evhttp_request_get_output_headers(pointer), name, value) }
    guard response.listener != nil, !isOrphaned else {
      return withBuffer(of: response.body) { evhttp_send_reply(pointer, response.status, nil, $0) }
    }
    evhttp_send_reply_start(pointer, response.status, nil)
    append(response.body)
  }

  func append(_ bytes: [UInt8]) { withBuffer(of: bytes) { evhttp_send_reply_chunk(pointer, $0) } }

  /// Ends a stream, and lets libevent free it.
  func finish() { evhttp_send_reply_end(pointer) }

  private func withBuffer(of bytes: [UInt8], _ body: (OpaquePointer?) -> Void) {
    let buffer = evbuffer_new()
    defer { evbuffer_free(buffer) }
    evbuffer_add(buffer, bytes, bytes.count)
    body(buffer)
  }

  private static func pairs(in queue: evkeyvalq) -> [(key: String, value: String)] {
    guard let first = queue.tqh_first else { return [] }
    return sequence(first: first, next: \.pointee.next.tqe_next).map {
      (String(cString: $0.pointee.key), String(cString: $0.pointee.value))
    }
  }
}
