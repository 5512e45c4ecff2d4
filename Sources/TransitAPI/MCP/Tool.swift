import Synchronization
import TransitKit

/// One MCP tool.
struct Tool: Sendable {
  enum Effect {
    case reads
    /// It replaces what was there, and calling it twice does what calling it once does.
    case overwrites
    case adds
    /// It may add or replace.
    case changes
  }

  let name: String
  let description: String
  let parameters: [Parameter]
  let effect: Effect
  var usesNetwork = false
  /// Whether a host with MCP Apps draws the result.
  var hasApp = false
  /// Takes arguments that are not checked yet, and gives an object.
  let run: @Sendable (JSON, TaskStore) throws -> JSON

  static let appURI = "ui://transit/board"

  var json: JSON {
    var tool: JSONObject = [
      "name": .string(name), "description": .string(description),
      "inputSchema": .object(Parameter.schema(of: parameters)),
      "outputSchema": ["type": "object"],
      "annotations": [
        "readOnlyHint": .bool(effect == .reads), "destructiveHint": .bool(effect == .overwrites || effect == .changes),
        "idempotentHint": .bool(effect == .reads || effect == .overwrites), "openWorldHint": .bool(usesNetwork),
      ],
    ]
    if hasApp { tool["_meta"] = ["ui": ["resourceUri": .string(Self.appURI)]] }
    return .object(tool)
  }

  /// The result of a call. Its text and its structured content are the same JSON, since a model may see only one.
  func call(_ arguments: JSON, openStore: () throws -> TaskStore) -> JSONObject {
    let warnings = Mutex<[String]>([])
    do {
      var store = try openStore()
      store.options.onNotice = { notice in warnings.withLock { $0.append(notice.message.commandLineText) } }
      var object = try run(arguments, store).object ?? JSONObject()
      let isTrimmed = arguments[Parameter.fields.name] != .null
      if effect != .reads, !isTrimmed, object["branch"] == nil { object["branch"] = JSON(try store.currentBranch()) }
      if case let all = warnings.withLock({ $0.prefix(20) }), !all.isEmpty { object["warnings"] = JSON(Array(all)) }
      var result: JSONObject = [
        "content": [["type": "text", "text": .string(JSON.object(object).compactText)]],
        "structuredContent": .object(object),
      ]
      if hasApp, let project = object["projectId"]?.string.flatMap({ RecordID($0) }) {
        result["_meta"] = [
          "transit/projectColor": .string(try store.read { $0.projects.color(of: project) }.description)
        ]
      }
      return result
    } catch {
      return [
        "content": [["type": "text", "text": .string(TransitError(wrapping: error).json.compactText)]], "isError": true,
      ]
    }
  }
}
