import TransitKit

/// Where a team's board is served, and how it knows its people.
package struct TeamOptions: Sendable {
  let address: IPAddress
  let url: PublicAddress?
  /// The header in which a sign-in proxy names the user, in lower case.
  let userHeader: String?
  /// The one address whose word is taken on who a client is. Nil stands for this machine.
  private let proxy: IPAddress?

  package init(listening address: IPAddress, url: PublicAddress?, userHeader: String?, proxy: IPAddress?)
    throws(TransitError)
  {
    guard url != nil || !address.isWildcard else {
      throw .invalid("A board that listens on \(address.text) needs --url, the address that people open.")
    }
    if let userHeader, userHeader.isEmpty || !userHeader.utf8.allSatisfy({ $0.isASCIIAlphanumeric || $0 == .hyphen }) {
      throw .invalid("\(userHeader.quoted) is not the name of a header. Expected one such as X-Forwarded-Email.")
    }
    guard userHeader == nil || proxy != nil || address.isLoopback else {
      throw .invalid("With --listen, --user-header needs --proxy, the address that the sign-in proxy connects from.")
    }
    (self.address, self.url, self.userHeader, self.proxy) = (address, url, userHeader?.lowercased(), proxy)
  }

  func isProxy(_ peer: IPAddress?) -> Bool {
    proxy.map { $0 == peer } ?? [IPAddress.loopback, IPAddress("::1")].contains(peer)
  }
}

/// The address at which people open a board: a scheme, a host and perhaps a port.
package struct PublicAddress: Sendable {
  let isSecure: Bool
  /// With its port, unless that is the scheme's usual one. A browser sends it so.
  let host: String

  package init(parsing text: String) throws(TransitError) {
    let lower = text.trimmed.lowercased()
    isSecure = lower.hasPrefix("https://")
    let rest = (lower.removingSuffix("/") ?? lower).removingPrefix(isSecure ? "https://" : "http://") ?? ""
    guard !rest.isEmpty, rest.utf8.allSatisfy({ $0.isASCIIAlphanumeric || ".-_:[]".utf8.contains($0) }) else {
      throw .invalid(
        "\(text.quoted) cannot be the board's address. Expected one with no path, such as https://tasks.example.com.")
    }
    host = rest.removingSuffix(isSecure ? ":443" : ":80") ?? rest
  }

  var origin: String { (isSecure ? "https://" : "http://") + host }
}
