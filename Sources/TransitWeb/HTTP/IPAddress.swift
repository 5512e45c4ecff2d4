import CTransitEvent
import TransitCore

/// An address of IPv4 or IPv6, in its one usual spelling.
package struct IPAddress: Sendable, Hashable {
  package static let loopback = IPAddress(text: "127.0.0.1")

  let text: String

  private init(text: String) { self.text = text }

  package init?(_ given: String) {
    let bare = given == "localhost" ? Self.loopback.text : given.removingPrefix("[")?.removingSuffix("]") ?? given
    let family = bare.contains(":") ? AF_INET6 : AF_INET
    var (binary, spelling) = (in6_addr(), [CChar](repeating: 0, count: 64))
    guard evutil_inet_pton(family, bare, &binary) == 1,
      evutil_inet_ntop(family, &binary, &spelling, spelling.count) != nil
    else { return nil }
    let usual = String(bytes: spelling.prefix { $0 != 0 }.map(UInt8.init))
    // That is how a socket of IPv6 names a client of IPv4.
    text = usual.contains(".") ? usual.removingPrefix("::ffff:") ?? usual : usual
  }

  var isLoopback: Bool { text.hasPrefix("127.") || text == "::1" }

  /// Whether it stands for every address of the machine.
  var isWildcard: Bool { text == "0.0.0.0" || text == "::" }

  /// As a URL has it.
  var host: String { text.contains(":") ? "[\(text)]" : text }

  var socketAddress: (address: sockaddr_storage, length: socklen_t) {
    var address = sockaddr_storage()
    var length = Int32(MemoryLayout<sockaddr_storage>.size)
    withUnsafeMutableBytes(of: &address) {
      _ = evutil_parse_sockaddr_port(host, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), &length)
    }
    return (address, socklen_t(length))
  }
}
