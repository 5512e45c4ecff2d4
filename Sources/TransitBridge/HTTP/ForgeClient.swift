import TransitCore
import TransitKit
import TransitSystem

/// Sends one forge's requests: signed, paced, held through rate limits, and repeated only where that is safe.
final class ForgeClient {
  /// A longer rate limit ends the run, which the next one resumes.
  private static let longestWaitSeconds = 300
  private static let mostLimits = 5
  private static let mostTries = 3

  let bridge: Bridge
  let credential: Credential?
  /// Runs before each try of a write.
  var beforeWrite: () throws -> Void = {}
  /// The forge's clock at its last answer.
  private(set) var forgeTime: Timestamp?
  /// How many writes may have changed something: all but those that were refused, or never left.
  private(set) var possibleWrites = 0

  /// When things were created in the past hour, by this run and earlier ones.
  var creations: [Timestamp] = []

  private let bridges: [Bridge]
  private let curl: Curl
  private let certificateFile: String?
  private let monitor: Monitor
  private let now: () -> Timestamp
  private var lastWrite: Duration?

  init(for bridge: Bridge, in store: StoreRepository, monitor: Monitor) throws {
    let variables = store.surroundings.variables
    self.bridge = bridge
    self.monitor = monitor
    now = store.surroundings.now
    bridges = try Bridge.names(in: store.git).compactMap { try? Bridge(named: $0, in: store.git) }
    credential = try Credential.find(for: bridge, among: bridges, variables: variables, in: store.git)
    certificateFile = try variables["GIT_SSL_CAINFO"]?.nonEmpty ?? store.git.config["http.sslCAInfo"]
    curl = try Curl()
  }

  private var host: String { bridge.endpoint.authority }
  var tokenAdvice: String {
    let host =
      credential == nil && Credential.needsHost(for: bridge, among: bridges)
      ? ", and \(bridge.kind.hostVariable) to \(bridge.site)" : ""
    return "Set \(bridge.tokenVariables[0]) to a token that may read and write its issues\(host)."
  }

  /// The answer to a request, whatever its status. A bad token and a rate limit are dealt with here.
  func send(_ method: HTTPRequest.Method, _ url: String, body: JSON? = nil, etag: String? = nil) throws -> HTTPResponse
  {
    let request = try request(method, url, body: body, etag: etag)
    for _ in 0..<Self.mostLimits {
      let response = try method == .get ? read(request) : write(request)
      forgeTime = response.date ?? forgeTime
      guard response.status != 401 else { throw badToken }
      guard let seconds = response.rateLimitSeconds(at: now()) else { return response }
      try waitOutLimit(seconds)
    }
    throw TransitError(.syncFailed, "\(host) keeps limiting the rate of requests. Run this again later to go on.")
  }

  /// The JSON of a request that must succeed.
  @discardableResult
  func json(_ method: HTTPRequest.Method, _ url: String, body: JSON? = nil) throws -> JSON {
    try json(of: send(method, url, body: body))
  }

  func json(of response: HTTPResponse) throws -> JSON {
    guard response.isSuccess else { throw failure(of: response) }
    guard !response.body.isEmpty else { return .null }
    do { return try JSON(parsing: response.body) } catch { throw notAForge }
  }

  var notAForge: TransitError {
    TransitError(
      .syncFailed,
      "\(bridge.endpoint.url) does not answer as \(bridge.kind.title)'s API does. "
        + "Check the URL, and correct it with: transit bridge add \(bridge.kind.rawValue) \(bridge.repository) --url URL"
    )
  }

  private func request(_ method: HTTPRequest.Method, _ url: String, body: JSON?, etag: String?) throws -> HTTPRequest {
    guard bridge.endpoint.holds(url) else {
      throw TransitError(
        .syncFailed,
        "\(host) pointed to another host, which does not get the token. If the forge has moved, add the bridge again "
          + "with its new --url.")
    }
    var request = HTTPRequest(method: method, url: url, body: body)
    request.headers = bridge.kind.headers + ["User-Agent: transit", "Expect:"]
    if body != nil { request.headers.append("Content-Type: application/json") }
    if let etag { request.headers.append("If-None-Match: " + etag.printable) }
    request.avoidsProxies = bridge.endpoint.isLoopback
    request.certificateFile = certificateFile
    credential?.sign(&request)
    return request
  }

  private func read(_ request: HTTPRequest) throws -> HTTPResponse {
    var tries = 0
    while true {
      tries += 1
      do {
        let response = try curl.send(request)
        if response.status < 500 || tries == Self.mostTries { return response }
      } catch let failure as Curl.Failure {
        if failure.wasNeverSent || tries == Self.mostTries { throw unreachable(failure) }
      }
      try Waiting.sleep(.milliseconds(500 * tries))
    }
  }

  private func write(_ request: HTTPRequest) throws -> HTTPResponse {
    if request.method == .post { try countCreation() }
    if let lastWrite { try Waiting.sleep(lastWrite + bridge.kind.writeSpacing - Waiting.uptime) }
    try beforeWrite()
    defer { lastWrite = Waiting.uptime }
    do {
      let response = try curl.send(request)
      if !(400..<500).contains(response.status) { possibleWrites += 1 }
      return response
    } catch let failure as Curl.Failure {
      guard !failure.wasNeverSent else { throw unreachable(failure) }
      possibleWrites += 1
      throw unanswered(failure.reason)
    }
  }

  /// GitHub gives no warning of this limit, and can bar an account that keeps passing it.
  private func countCreation() throws {
    guard bridge.kind.mostCreationsAnHour < .max else { return }
    creations.removeAll { $0.adding(seconds: 3600) < now() }
    if creations.count >= bridge.kind.mostCreationsAnHour, let first = creations.first {
      try waitOutLimit(Int(first.seconds - now().seconds) + 3601)
    }
    creations.append(now())
  }

  private func waitOutLimit(_ seconds: Int) throws {
    guard seconds <= Self.longestWaitSeconds else {
      let minutes = ((seconds + 59) / 60).counted("minute")
      let advice = credential == nil ? " A token has a higher limit. " + tokenAdvice : ""
      throw TransitError(
        .syncFailed, "The rate limit of \(host) is used up for \(minutes). Run this again then to go on.\(advice)")
    }
    monitor.inform("Waiting \(seconds.counted("second")) for the rate limit of \(host).")
    try Waiting.sleep(.seconds(seconds))
  }

  private var badToken: TransitError {
    let cause = credential.map { "rejected the token from \($0.source). It is wrong or has expired" }
    return TransitError(.syncFailed, "\(host) \(cause ?? "asks for a token, and none was found"). \(tokenAdvice)")
  }

  private func unreachable(_ failure: Curl.Failure) -> TransitError {
    let advice =
      failure.isAboutCertificate
      ? "If its certificate is from a private authority, name that one's file in git's http.sslCAInfo."
      : "Check the network and the URL, and try again."
    return TransitError(.syncFailed, "Cannot reach \(host): \(failure.reason.sentence) \(advice)")
  }

  private func unanswered(_ reason: String) -> ForgeError {
    let hint =
      "\(host) gave no proper answer: \(reason.sentence) Run this again later. It will not send anything twice."
    return ForgeError(kind: .unanswered, reason: reason, hint: hint)
  }

  private func failure(of response: HTTPResponse) -> ForgeError {
    let words = response.explanation.map { credential?.redacting($0) ?? $0 }
    let reason = words?.printable.shortened(to: 200) ?? "HTTP \(response.status)"
    let asker = credential.map { "The token from \($0.source)" } ?? "A request without a token"
    switch response.status {
    case 403:
      let hint = "\(asker) has no access for that in \(bridge.repository) (\(reason)). \(tokenAdvice)"
      return ForgeError(kind: .denied, reason: reason, hint: hint)
    case 404:
      let hint = "\(asker) has no access to \(bridge.repository) on \(host), or the name is wrong. \(tokenAdvice)"
      return ForgeError(kind: .missing, reason: reason, hint: hint)
    case 410:
      let hint = "\(host) no longer serves that: \(reason.sentence) If it has retired an API version, upgrade Transit."
      return ForgeError(kind: .missing, reason: reason, hint: hint)
    case 500...:
      var failure = unanswered(reason)
      failure.status = response.status
      return failure
    default:
      let hint = "\(host) refused a request: \(reason.sentence) Mend that, and run this again."
      return ForgeError(kind: .rejected, reason: reason, hint: hint)
    }
  }
}
