import CTransitCurl
import TransitCore

/// Owns one libcurl handle, which keeps its connection between requests. It never follows a redirect.
final class Curl {
  /// A request that got no complete answer.
  struct Failure: Error {
    let reason: String
    /// Whether it is certain that the server received nothing.
    let wasNeverSent: Bool
    var isAboutCertificate = false
  }

  /// What libcurl hands over piece by piece.
  private final class Buffer {
    var bytes: [UInt8] = []
  }

  private typealias Pointer = UnsafeMutableRawPointer

  private static let libraryNames = ["libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"]
  private static let connectSeconds = 15
  private static let requestSeconds = 60

  private let handle: Pointer
  private let setter: Pointer
  private let reset: @convention(c) (Pointer) -> Void
  private let perform: @convention(c) (Pointer) -> CURLcode
  private let cleanUp: @convention(c) (Pointer) -> Void
  private let describe: @convention(c) (CURLcode) -> UnsafePointer<CChar>
  private let appendToList: @convention(c) (Pointer?, UnsafePointer<CChar>) -> Pointer?
  private let freeList: @convention(c) (Pointer?) -> Void

  init() throws {
    let unavailable = TransitError(
      .preconditionFailed, "The bridge needs libcurl, which could not be loaded. Install it: on Debian it is libcurl4.")
    guard let library = Self.libraryNames.lazy.compactMap({ transit_curl_open($0) }).first else { throw unavailable }
    func function<Function>(_ name: String) throws -> Function {
      guard let address = transit_curl_function(library, name) else { throw unavailable }
      return unsafeBitCast(address, to: Function.self)
    }
    setter = try function("curl_easy_setopt")
    reset = try function("curl_easy_reset")
    perform = try function("curl_easy_perform")
    cleanUp = try function("curl_easy_cleanup")
    describe = try function("curl_easy_strerror")
    appendToList = try function("curl_slist_append")
    freeList = try function("curl_slist_free_all")
    let create: @convention(c) () -> Pointer? = try function("curl_easy_init")
    guard let created = create() else { throw unavailable }
    handle = created
  }

  deinit { cleanUp(handle) }

  func send(_ request: HTTPRequest) throws -> HTTPResponse {
    reset(handle)
    let headers = request.headers.reduce(nil as Pointer?) { appendToList($0, $1) }
    defer { freeList(headers) }
    try check(transit_curl_set_pointer(setter, handle, CURLOPT_HTTPHEADER, headers))
    try configure(for: request)

    let head = Buffer()
    let body = Buffer()
    try collect(into: head, function: CURLOPT_HEADERFUNCTION, data: CURLOPT_HEADERDATA)
    try collect(into: body, function: CURLOPT_WRITEFUNCTION, data: CURLOPT_WRITEDATA)
    let code = perform(handle)
    guard code == CURLE_OK else {
      let beforeSending = [
        CURLE_COULDNT_RESOLVE_PROXY, CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_SSL_CONNECT_ERROR,
        CURLE_PEER_FAILED_VERIFICATION,
      ]
      throw Failure(
        reason: String(cString: describe(code)), wasNeverSent: beforeSending.contains(code),
        isAboutCertificate: code == CURLE_PEER_FAILED_VERIFICATION)
    }
    return HTTPResponse(head: String(bytes: head.bytes), body: body.bytes)
  }

  private func configure(for request: HTTPRequest) throws {
    try set(CURLOPT_URL, request.url)
    try set(CURLOPT_CUSTOMREQUEST, request.method.rawValue)
    try set(CURLOPT_ACCEPT_ENCODING, "")
    try set(CURLOPT_NOSIGNAL, 1)
    try set(CURLOPT_CONNECTTIMEOUT, Self.connectSeconds)
    try set(CURLOPT_TIMEOUT, Self.requestSeconds)
    // If a reused connection dies, libcurl sends the request again by itself, which would create a second issue.
    if request.method != .get { try set(CURLOPT_FRESH_CONNECT, 1) }
    if request.avoidsProxies { try set(CURLOPT_NOPROXY, "*") }
    if let authorities = request.certificateFile { try set(CURLOPT_CAINFO, authorities) }
    if let body = request.body { try set(CURLOPT_COPYPOSTFIELDS, body.compactText) }
    if let login = request.login {
      try set(CURLOPT_USERNAME, login.name)
      try set(CURLOPT_PASSWORD, login.password)
    }
  }

  private func collect(into buffer: Buffer, function: CURLoption, data: CURLoption) throws {
    let receiver: transit_curl_receiver = { bytes, _, count, context in
      let mostBytes = 128 << 20
      guard let context else { return 0 }
      let buffer = Unmanaged<Buffer>.fromOpaque(context).takeUnretainedValue()
      guard buffer.bytes.count + count <= mostBytes else { return 0 }
      buffer.bytes += UnsafeRawBufferPointer(start: bytes, count: count)
      return count
    }
    try check(transit_curl_set_receiver(setter, handle, function, receiver))
    try check(transit_curl_set_pointer(setter, handle, data, Unmanaged.passUnretained(buffer).toOpaque()))
  }

  private func set(_ option: CURLoption, _ text: String) throws {
    try check(transit_curl_set_text(setter, handle, option, text))
  }

  private func set(_ option: CURLoption, _ number: Int) throws {
    try check(transit_curl_set_number(setter, handle, option, number))
  }

  private func check(_ code: CURLcode) throws {
    guard code == CURLE_OK else { throw Failure(reason: String(cString: describe(code)), wasNeverSent: true) }
  }
}
