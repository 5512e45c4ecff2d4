import TransitKit

/// A failure of the protocol, as opposed to one of a tool.
struct RPCError: Error {
  let code: Int
  let message: String
  var data: JSON?

  static func unparsable(_ message: String) -> RPCError { RPCError(code: -32700, message: message) }
  static func invalidRequest(_ message: String) -> RPCError { RPCError(code: -32600, message: message) }
  static func unknownMethod(_ message: String) -> RPCError { RPCError(code: -32601, message: message) }
  static func invalidParams(_ message: String) -> RPCError { RPCError(code: -32602, message: message) }
  static func unknownResource(_ message: String) -> RPCError { RPCError(code: -32002, message: message) }

  static func unsupportedVersion(_ requested: String, supported: [String]) -> RPCError {
    RPCError(
      code: -32022, message: "Unsupported protocol version",
      data: ["supported": JSON(supported), "requested": .string(requested.abridged())])
  }
}
