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
  static func find(for bridge: Bridge, among bridges: [Bridge], variables: [String: String], in repository: Repository)
    throws -> Credential?
  {
    let site = bridge.site
    let named = variables[bridge.kind.hostVariable]?.trimmed.lowercased().nonEmpty.map {
      $0.split(separator: "/").first { !$0.hasSuffix(":") }
    }
    // In gh, the host that is named is only the usual one, and the tokens of the service still go to the service.
    let isForIt =
      bridge.tokenVariables[0] == "GH_TOKEN"
      || (named.map { $0.map(String.init) == site } ?? !needsHost(for: bridge, among: bridges))
    for name in bridge.tokenVariables where isForIt {
      if let token = variables[name]?.trimmed.nonEmpty { return try Credential(token, from: name) }
    }
    if bridge.kind == .github,
      let token = try tokenOfGH(for: site, variables: variables.filter { !bridge.tokenVariables.contains($0.key) })
    {
      return try Credential(token, from: "gh auth token")
    }
    let path = bridge.repository + ".git"
    guard let saved = try repository.savedLogin(scheme: bridge.endpoint.scheme, host: site, path: path) else {
      return nil
    }
    return try Credential(
      saved.password, user: bridge.kind == .gitea ? saved.user : nil, from: "git's credential helper")
  }

  /// Whether the clone has a bridge to another host that would take its token from the same variable.
  static func needsHost(for bridge: Bridge, among bridges: [Bridge]) -> Bool {
    bridge.tokenVariables[0] != "GH_TOKEN"
      && bridges.contains { $0.tokenVariables == bridge.tokenVariables && $0.site != bridge.site }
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
