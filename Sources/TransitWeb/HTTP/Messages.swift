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
}

package struct HTTPResponse: Sendable {
  package var status: Int32
  package var headers: [String: String]
  package var body: [UInt8]
  /// Whether the body goes on with whatever the server broadcasts.
  var isStream = false

  package init(_ status: Int32, type: String, body: [UInt8]) {
    self.status = status
    self.body = body
    headers = ["Content-Type": type]
  }
}
