import TransitKit

/// Admits the clone's own user. Any web page can send requests to loopback, and any user of the machine can.
struct Gate: Gatekeeper {
  let port: UInt16
  let token = Gate.secret()
  /// Lets a browser load the page again once the token has left its address bar. It opens no data, because browsers
  /// send a cookie to every port of a host.
  private let pass = Gate.secret()

  init(port: UInt16) { self.port = port }

  static func secret() -> String {
    (0..<3).map { _ in String(UInt64.random(in: .min ... .max), width: 16, radix: 16) }.joined()
  }

  var cookie: String { "\(cookieName)=\(pass); Path=/; HttpOnly; SameSite=Strict" }

  func admit(_ request: HTTPRequest) -> Admission {
    guard isFromHere(request) else {
      return .answered(.refusal(403, "This server answers only its own page, at 127.0.0.1 or localhost."))
    }
    if hasToken(request) || (request.isForPage && hasPass(request)) { return .visitor(Visitor(cookie: cookie)) }
    if request.isForPage {
      return .answered(.advice(401, "Open the whole address that transit serve printed, with its token."))
    }
    return .answered(
      .refusal(
        401, "The token is missing or wrong. Send the one that transit serve printed, as Authorization: Bearer TOKEN.",
        adding: ["WWW-Authenticate": "Bearer"]))
  }

  /// Whether a request was addressed to this server by its own name, and comes from no other page.
  func isFromHere(_ request: HTTPRequest) -> Bool {
    let hosts = ["127.0.0.1", "localhost"].flatMap { ["\($0):\(port)"] + (port == 80 ? [$0] : []) }
    guard let host = request.headers["host"]?.lowercased(), hosts.contains(host) else { return false }
    return request.headers["origin"].map { $0.lowercased() == "http://" + host } ?? true
  }

  func hasToken(_ request: HTTPRequest) -> Bool {
    Self.isEqual(request.bearerToken ?? (request.method == .get ? request.parameters["token"] : nil), to: token)
  }

  func hasPass(_ request: HTTPRequest) -> Bool {
    request.cookies(named: cookieName).contains { Self.isEqual($0, to: pass) }
  }

  private var cookieName: String { "transit-\(port)" }

  /// It takes as long for a near miss as for a far one.
  private static func isEqual(_ given: String?, to secret: String) -> Bool {
    guard let given, given.utf8.count == secret.utf8.count else { return false }
    return zip(given.utf8, secret.utf8).reduce(0) { $0 | ($1.0 ^ $1.1) } == 0
  }
}
