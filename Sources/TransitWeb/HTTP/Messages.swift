import TransitCore

/// A whole request, copied out of the server library.
package struct HTTPRequest: Sendable {
  package enum Method: Sendable { case get, post }

  package let method: Method
  package let path: String
  package let parameters: [String: String]
  /// By their names in lower case. One that is repeated has all its values, with commas between them.
  package let headers: [String: String]
  package let body: [UInt8]
  /// Where the connection comes from.
  var peer: IPAddress?

  var bearerToken: String? {
    headers["authorization"]?.cut(at: " ").flatMap { $0.before.lowercased() == "bearer" ? $0.after : nil }
  }

  func cookies(named name: String) -> [String] {
    headers["cookie"]?.pieces(separatedBy: ";").compactMap { $0.trimmed.removingPrefix(name + "=") } ?? []
  }
}

package struct HTTPResponse: Sendable {
  /// Who is at the other end of a stream.
  struct Listener: Sendable {
    let name: String?
    /// Is asked before each thing that is sent, and once a second.
    let isAdmitted: @Sendable () -> Bool
  }

  package var status: Int32
  package var headers: [String: String]
  package var body: [UInt8]
  /// With one, the body goes on with whatever the server broadcasts.
  var listener: Listener?

  package init(_ status: Int32, type: String, body: [UInt8]) {
    self.status = status
    self.body = body
    headers = ["Content-Type": type]
  }
}
