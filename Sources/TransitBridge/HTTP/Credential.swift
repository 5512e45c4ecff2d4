import TransitCore
import TransitGit
import TransitSystem

/// A token, and where it was found. It lives only in memory.
struct Credential {
  private let secret: String
  /// The user to send with it, where it may be a password.
  private let user: String?
  /// The place, as a message names it.
  let source: String

  private init(_ secret: String, user: String? = nil, from source: String) throws {
    self.secret = secret
    self.user = user
    self.source = source
    guard user != nil || secret.utf8.allSatisfy({ $0 > .space && $0 < .delete }) else {
      throw TransitError.invalid("The token from \(source) has a space or another stray character. Copy it again.")
    }
  }

  /// The first that is there: a variable of this kind of forge, `gh`'s token, or that of git's credential helper.
  static func find(for bridge: Bridge, variables: [String: String], in repository: Repository) throws -> Credential? {
    for name in bridge.kind.tokenVariables {
      if let token = variables[name]?.trimmed.nonEmpty { return try Credential(token, from: name) }
    }
    let authority = bridge.endpoint.authority
    let site = bridge.kind == .github ? authority.removingPrefix("api.") ?? authority : authority
    if bridge.kind == .github, let token = try tokenOfGH(for: site, variables: variables) {
      return try Credential(token, from: "gh auth token")
    }
    let path = bridge.repository + ".git"
    guard let saved = try repository.savedLogin(scheme: bridge.endpoint.scheme, host: site, path: path) else {
      return nil
    }
    return try Credential(
      saved.password, user: bridge.kind == .gitea ? saved.user : nil, from: "git's credential helper")
  }

  func sign(_ request: inout HTTPRequest) {
    if let user {
      request.login = (user, secret)
    } else {
      request.headers.append("Authorization: Bearer " + secret)
    }
  }

  /// A server's words without the token, which some repeat.
  func redacting(_ text: String) -> String { text.replacing(secret, with: "[token]") }

  private static func tokenOfGH(for site: String, variables: [String: String]) throws -> String? {
    guard Host.findProgram("gh", variables: variables) != nil else { return nil }
    var process = Subprocess("gh", ["auth", "token", "--hostname", site], variables: variables)
    process.silenceLimit = .seconds(30)
    process.isInterruptible = true
    let result = try process.run()
    return result.succeeded ? result.text.trimmed.nonEmpty : nil
  }
}
