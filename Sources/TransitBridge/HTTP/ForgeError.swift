import TransitCore

/// A failed request that its caller may be able to work round. Any other failure is a `TransitError`.
struct ForgeError: Error {
  enum Kind {
    /// The token may not do that.
    case denied
    /// It is not there, or the token cannot see it.
    case missing
    /// The forge understood, and said no.
    case rejected
    /// No answer came, or the server failed, so a write may or may not have happened.
    case unanswered
  }

  let kind: Kind
  /// The forge's own words, or the network's.
  let reason: String
  /// The cause and the way out.
  let hint: String

  /// Nil if no answer came.
  var status: Int?

  /// Whether the forge would not have the thing that was sent, and would take others with the same token.
  var isAboutContent: Bool {
    let ofTokens = ["token", "scope", "not accessible", "permission", "access", "forbidden", "http 403"]
    return kind == .rejected || (kind == .denied && !ofTokens.contains(where: reason.lowercased().contains))
  }

  var error: TransitError { TransitError(.syncFailed, hint) }
}
