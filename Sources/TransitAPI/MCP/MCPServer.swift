import TransitKit
import TransitSystem

/// An MCP server on standard input and output. It serves both protocol eras, request by request.
package final class MCPServer {
  private let info: JSON
  /// The HTML of the app that a host shows in a chat.
  private let app: () -> String
  /// Opens the store anew for each call, so that the server holds nothing while idle and sees every outside change.
  private let openStore: () throws -> TaskStore

  /// The version of the latest handshake, which decides how messages are framed.
  private var negotiated: String?

  private let claims = ServerClaims()

  private static let handshakeVersions = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
  /// The only version in which a line can be an array of messages.
  private static let batchingVersion = "2025-03-26"
  /// From this version on, an error for an unreadable request has no id, and not a null one.
  private static let firstVersionWithoutNullID = "2025-11-25"
  private static let statelessVersions = ["2026-07-28"]
  private static let prefix = "io.modelcontextprotocol/"
  private static let appType: JSON = "text/html;profile=mcp-app"

  package init(version: String, app: @escaping @autoclosure () -> String, openStore: @escaping () throws -> TaskStore) {
    info = ["name": "transit", "version": .string(version)]
    self.app = app
    self.openStore = openStore
  }

  /// Answers one message a line until the input ends.
  package func serve() throws {
    var line: [UInt8] = []
    var chunk: [UInt8] = []
    var hasMore = true
    while hasMore {
      chunk.removeAll(keepingCapacity: true)
      hasMore = try Descriptor.input.readSome(into: &chunk)
      let pieces = (hasMore ? chunk : [.lineFeed]).split(separator: .lineFeed, omittingEmptySubsequences: false)
      for (index, piece) in pieces.enumerated() {
        // Past the limit a line is dropped as it comes, so that no input can fill the memory.
        if line.count <= Limits.fileBytes { line += piece }
        guard index < pieces.count - 1 else { continue }
        if let reply = reply(to: line) { try Descriptor.output.write(reply.line()) }
        line = []
      }
    }
  }

  /// The reply to one line; nil for a notification, a response or a blank line.
  package func reply(to line: [UInt8]) -> JSON? {
    guard line.count <= Limits.fileBytes else {
      return failure(.invalidRequest("The message is larger than the limit of 8 MiB."), id: nil)
    }
    guard !line.allSatisfy({ $0 == .space || $0 == .carriageReturn || $0 == .tab }) else { return nil }
    let json: JSON
    do { json = try JSON(parsing: line) } catch {
      return failure(.unparsable(error.cause), id: nil)
    }
    guard negotiated == Self.batchingVersion, let messages = json.array, !messages.isEmpty else {
      return reply(toMessage: json)
    }
    let replies = messages.compactMap(reply(toMessage:))
    return replies.isEmpty ? nil : .array(replies)
  }

  /// Outside a store, the tools are still listed.
  private var workflow: Workflow { (try? openStore().workflowAsItIs()) ?? .standard }

  private var instructions: JSON {
    .string((Prime.guide(to: workflow) + ["Call prime to see your claims and what is ready."]).joined(separator: " "))
  }

  private func failure(_ error: RPCError, id: JSON?) -> JSON {
    var details: JSONObject = ["code": JSON(error.code), "message": .string(error.message.abridged())]
    details["data"] = error.data
    var reply: JSONObject = ["jsonrpc": "2.0"]
    let hasNullID = negotiated.map { $0 < Self.firstVersionWithoutNullID } ?? false
    reply["id"] = id ?? (hasNullID ? JSON.null : nil)
    reply["error"] = .object(details)
    return .object(reply)
  }

  private func reply(toMessage json: JSON) -> JSON? {
    var id: JSON?
    do throws(RPCError) {
      guard let message = json.object else {
        throw .invalidRequest("A message must be one JSON object, not \(json.kindName).")
      }
      if message["method"] == nil, message["result"] ?? message["error"] != nil { return nil }
      switch message["id"] {
      case .string?, .number?: id = json["id"]
      case nil: if json["method"].string != nil { return nil }
      default: throw .invalidRequest("The id must be a string or a number.")
      }
      guard json["jsonrpc"] == "2.0", let method = json["method"].string else {
        throw .invalidRequest("A request needs \"jsonrpc\": \"2.0\" and a method.")
      }
      guard json["params"] == .null || json["params"].object != nil else {
        throw .invalidParams("The params must be an object.")
      }
      return ["jsonrpc": "2.0", "id": json["id"], "result": .object(try answer(method, json["params"]))]
    } catch {
      return failure(error, id: id)
    }
  }

  private func answer(_ method: String, _ params: JSON) throws(RPCError) -> JSONObject {
    let version = params["_meta"][Self.prefix + "protocolVersion"]
    let capabilities = params["_meta"][Self.prefix + "clientCapabilities"]
    guard method != "initialize", method == "server/discover" || version != .null || capabilities != .null else {
      return try result(of: method, params, isStateless: false)
    }
    if let requested = version.string, !Self.statelessVersions.contains(requested) {
      throw .unsupportedVersion(requested, supported: Self.statelessVersions)
    }
    guard version.string != nil, capabilities.object != nil else {
      throw .invalidParams("params._meta needs \(Self.prefix)protocolVersion and \(Self.prefix)clientCapabilities.")
    }
    var result = try result(of: method, params, isStateless: true)
    var meta = result["_meta"]?.object ?? JSONObject()
    meta[Self.prefix + "serverInfo"] = info
    result["resultType"] = "complete"
    result["_meta"] = .object(meta)
    if method != "tools/call" {
      result["ttlMs"] = 0
      result["cacheScope"] = "private"
    }
    return result
  }

  private func call(_ tool: Tool, with arguments: JSONObject) -> JSONObject {
    tool.call(.object(arguments)) {
      var store = try openStore()
      store.options.serverClaims = claims
      return store
    }
  }

  private func result(of method: String, _ params: JSON, isStateless: Bool) throws(RPCError) -> JSONObject {
    let capabilities: JSON = [
      "tools": [:], "resources": [:], "extensions": [Self.prefix + "ui": ["mimeTypes": [Self.appType]]],
    ]
    switch method {
    case "initialize":
      guard let requested = params["protocolVersion"].string else {
        throw .invalidParams("initialize needs a protocolVersion.")
      }
      let version = Self.handshakeVersions.contains(requested) ? requested : Self.handshakeVersions[0]
      negotiated = version
      return [
        "protocolVersion": .string(version), "capabilities": capabilities, "serverInfo": info,
        "instructions": instructions,
      ]
    case "server/discover":
      return [
        "supportedVersions": JSON(Self.statelessVersions), "capabilities": capabilities,
        "instructions": instructions,
      ]
    case "ping" where !isStateless: return [:]
    case "tools/list": return ["tools": .array(workflow.applying { Tool.all.filter(\.isListed).map(\.json) })]
    case "tools/call":
      guard let tool = Tool.all.first(where: { .string($0.name) == params["name"] }) else {
        let suggestion = Suggestion.sentence(for: params["name"].string ?? "", among: Tool.all.map(\.name))
        throw .invalidParams("There is no tool \(params["name"].compactText.excerpt).\(suggestion)")
      }
      guard params["arguments"] == .null || params["arguments"].object != nil else {
        throw .invalidParams("The arguments must be an object.")
      }
      return call(tool, with: params["arguments"].object ?? JSONObject())
    case "resources/list":
      return ["resources": [["uri": .string(Tool.appURI), "name": "Transit board", "mimeType": Self.appType]]]
    case "resources/templates/list": return ["resourceTemplates": []]
    case "resources/read":
      guard params["uri"] == .string(Tool.appURI) else {
        let message = "The only resource is \(Tool.appURI)."
        throw isStateless ? RPCError.invalidParams(message) : RPCError.unknownResource(message)
      }
      return ["contents": [["uri": .string(Tool.appURI), "mimeType": Self.appType, "text": .string(app())]]]
    default: throw .unknownMethod("There is no method \(method.quoted).")
    }
  }
}
