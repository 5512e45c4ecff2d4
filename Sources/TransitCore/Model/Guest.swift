/// Someone who uses a store through a team's server. A guest acts only under their own name, and sees nothing of the code.
package struct Guest: Sendable, Hashable {
  package let name: String
  package let email: String

  package init(name: String, email: String) {
    self.name = name
    self.email = email
  }

  package func isNamed(_ other: String) -> Bool { other.trimmed == name }

  /// Refuses any name but their own.
  package func verify(isNamed other: String?) throws(TransitError) {
    guard let other, !isNamed(other) else { return }
    throw TransitError(.forbidden, "You are signed in as \(name.printable), so you cannot act as \(other.quoted).")
  }
}
