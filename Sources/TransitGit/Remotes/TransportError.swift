/// A remote that could not be used.
package struct TransportError: Error, CustomStringConvertible {
  package enum Kind: Sendable { case unreachable, refused }

  package let kind: Kind
  package let description: String
  /// Whether some of a push's refs had moved by then.
  package internal(set) var isPartial = false
  /// Whether a push had begun to send, and so may have arrived.
  package internal(set) var mayHaveArrived = false

  package init(kind: Kind, description: String) {
    self.kind = kind
    self.description = description
  }
}
