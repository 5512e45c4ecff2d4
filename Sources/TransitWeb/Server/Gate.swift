import TransitKit

/// Decides who may ask. Any web page can send requests to loopback, and any user of the machine can.
struct Gate: Sendable {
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

  /// Whether a request was addressed to this server by its own name, and comes from no other page.
  func isFromHere(_ request: HTTPRequest) -> Bool {
    let hosts = ["127.0.0.1", "localhost"].flatMap { ["\($0):\(port)"] + (port == 80 ? [$0] : []) }
    guard let host = request.headers["host"]?.lowercased(), hosts.contains(host) else { return false }
    return request.headers["origin"].map { $0.lowercased() == "http://" + host } ?? true
  }

  func hasToken(_ request: HTTPRequest) -> Bool {
    let bearer = request.headers["authorization"]?.cut(at: " ").flatMap {
      $0.before.lowercased() == "bearer" ? $0.after : nil
    }
    return Self.isEqual(bearer ?? (request.method == .get ? request.parameters["token"] : nil), to: token)
  }

  func hasPass(_ request: HTTPRequest) -> Bool {
    let cookies = request.headers["cookie"]?.pieces(separatedBy: ";") ?? []
    return cookies.contains { Self.isEqual($0.trimmed.removingPrefix(cookieName + "="), to: pass) }
  }

  private var cookieName: String { "transit-\(port)" }

  /// It takes as long for a near miss as for a far one.
  private static func isEqual(_ given: String?, to secret: String) -> Bool {
    guard let given, given.utf8.count == secret.utf8.count else { return false }
    return zip(given.utf8, secret.utf8).reduce(0) { $0 | ($1.0 ^ $1.1) } == 0
  }
}
