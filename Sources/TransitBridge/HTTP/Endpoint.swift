import TransitCore

/// The address of a forge, and the only one that its token is sent to.
struct Endpoint: Equatable {
  let scheme: String
  /// The host, with its port if it names one.
  let authority: String
  /// Empty, or with a leading slash and no trailing one.
  let path: String

  init(parsing text: String) throws(TransitError) {
    // The text is not repeated here, since it may hold the token.
    guard !text.contains("@"), !text.contains("?") else {
      throw .invalid("The forge's URL cannot hold a user, a password or a query. Give the token in the environment.")
    }
    let malformed = TransitError.invalid("\(text.quoted) is not the URL of a forge. Expected https://HOST.")
    guard let (start, tail) = text.trimmed.cut(at: ":"), let rest = tail.removingPrefix("//") else { throw malformed }
    let parts = rest.pieces(separatedBy: "/")
    let folders = parts.dropFirst().filter { !$0.isEmpty }
    scheme = start.lowercased()
    authority = parts[0].lowercased()
    path = folders.map { "/" + $0 }.joined()
    let isPathPlain = path.utf8.allSatisfy { $0.isASCIIAlphanumeric || "/-._~%".utf8.contains($0) }
    guard ["http", "https"].contains(scheme), isPathPlain, let host = Self.host(in: authority) else { throw malformed }
    guard scheme == "https" || Self.isLoopback(host) else {
      throw .invalid("\(text.quoted) would send the token unencrypted. Use https: plain HTTP is for loopback only.")
    }
  }

  var origin: String { "\(scheme)://\(authority)" }
  var url: String { origin + path }
  var isLoopback: Bool { Self.host(in: authority).map(Self.isLoopback) ?? false }

  /// Whether a URL has this scheme, host and port.
  func holds(_ url: String) -> Bool { url.lowercased().hasPrefix(origin + "/") }

  private static func host(in authority: String) -> String? {
    var host = authority
    if let colon = authority.lastIndex(of: ":"), !authority.hasSuffix("]") {
      guard UInt16(authority[colon...].dropFirst()) != nil else { return nil }
      host = String(authority[..<colon])
    }
    if let address = host.removingPrefix("[")?.removingSuffix("]") {
      return address.utf8.allSatisfy { $0.hexValue != nil || $0 == .colon } ? host : nil
    }
    let isName = host.utf8.allSatisfy { $0.isASCIIAlphanumeric || "-._".utf8.contains($0) }
    return isName ? host.nonEmpty : nil
  }

  private static func isLoopback(_ host: String) -> Bool {
    let parts = host.pieces(separatedBy: ".")
    let isAddress = parts.count == 4 && parts.allSatisfy { UInt8($0) != nil }
    return host == "localhost" || host == "[::1]" || (isAddress && parts[0] == "127")
  }
}
