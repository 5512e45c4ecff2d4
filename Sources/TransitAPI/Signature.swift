import TransitKit

/// What a program sees of an operation.
package struct Signature: Sendable {
  package enum Effect: Sendable {
    case reads
    /// It replaces what was there, and calling it twice does what calling it once does.
    case overwrites
    case adds
    /// It may add or replace.
    case changes
  }

  /// How it differs as an MCP tool.
  struct AsTool: Sendable {
    /// By default, the intent's name with underscores.
    var name: String?
    /// A tool's result must be an object, so any other output goes under this key.
    var resultKey: String?
    /// Input that every call has.
    var fixedInput: JSONObject = [:]
    /// The keys that its task keeps unless the call names others; none for all.
    var usualFields: [String] = []
    /// Whether a host with MCP Apps draws the result.
    var hasApp = false
    /// Whether its output is a file, which a model is to see as a picture or as text.
    var isFile = false
    /// An agent pays for the list of tools on every turn, so rare ones can only be called.
    var isListed = true
  }

  /// The intent's name.
  package let name: String
  package let summary: String
  package let parameters: [Parameter]
  package let effect: Effect
  let usesNetwork: Bool
  /// Whether it is about claims, so that they are fetched before it runs.
  let isAboutClaims: Bool
  let tool: AsTool

  init(
    _ name: String, _ summary: String, takes parameters: [Parameter] = [], effect: Effect, usesNetwork: Bool = false,
    isAboutClaims: Bool = false, tool: AsTool = AsTool()
  ) {
    self.name = name
    self.summary = summary
    // Any call can say who makes it, since a server remembers nothing from one to the next.
    let common: [Parameter] = effect == .reads ? [.actor.unadvertised] : [.actor, .force]
    self.parameters = parameters + common.filter { added in !parameters.contains { $0.name == added.name } }
    self.isAboutClaims = isAboutClaims
    self.effect = effect
    self.usesNetwork = usesNetwork
    self.tool = tool
  }

  var toolName: String { tool.name ?? name.pieces(separatedBy: "-").joined(separator: "_") }
}

extension Signature.AsTool {
  static func unlisted(resultKey: String? = nil) -> Self { Self(resultKey: resultKey, isListed: false) }
}

extension Parameter {
  static let actor = Parameter("actor", .string)
  static let force = Parameter("force", .boolean).unadvertised
}
