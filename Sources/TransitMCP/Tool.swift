import Synchronization
import TransitIntents
import TransitKit
import TransitPresentation

/// One MCP tool.
struct Tool: Sendable {
  enum Effect {
    case reads
    /// Calling it twice does what calling it once does.
    case sets
    case adds
  }

  let name: String
  let description: String
  let parameters: [Parameter]
  /// The JSON Schema type of each key that the result always has.
  let output: JSONObject
  let effect: Effect
  var usesNetwork = false
  /// Whether a host with MCP Apps draws the result.
  var hasApp = false
  /// Takes arguments that are not checked yet, and gives an object.
  let run: @Sendable (JSON, TaskStore) throws -> JSON

  static let appURI = "ui://transit/board"

  var json: JSON {
    var input: JSONObject = [
      "type": "object", "properties": .object(JSONObject(parameters.map { .init($0.name, $0.schema) })),
      "additionalProperties": false,
    ]
    if case let required = parameters.filter(\.isRequired), !required.isEmpty {
      input["required"] = JSON(required.map(\.name))
    }
    let properties = JSONObject(output.members.map { .init($0.key, ["type": $0.value]) })
    var tool: JSONObject = [
      "name": .string(name), "description": .string(description), "inputSchema": .object(input),
      "outputSchema": [
        "type": "object", "properties": .object(properties), "required": JSON(output.members.map(\.key)),
      ],
      "annotations": [
        "readOnlyHint": .bool(effect == .reads), "destructiveHint": false, "idempotentHint": .bool(effect != .adds),
        "openWorldHint": .bool(usesNetwork),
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
      if effect != .reads, object["branch"] == nil { object["branch"] = JSON(try store.currentBranch()) }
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

extension Parameter {
  fileprivate var schema: JSON {
    var schema = kind.schema
    if isClearable, let type = schema["type"] {
      schema["type"] = [type, "null"]
      schema["enum"] = schema["enum"]?.array.map { .array($0 + [.null]) }
    }
    schema["description"] = help.map(JSON.string)
    return .object(schema)
  }
}

extension Parameter.Kind {
  fileprivate var schema: JSONObject {
    switch self {
    case .string: ["type": "string"]
    case .integer: ["type": "integer"]
    case .boolean: ["type": "boolean"]
    case .word(let words): ["type": "string", "enum": JSON(words)]
    case .task, .taskOrID:
      ["type": "object", "properties": ["displayId": ["type": "integer"], "taskId": ["type": "string"]]]
    case .link:
      [
        "type": "object", "required": ["kind"],
        "properties": [
          "kind": ["type": "string", "enum": JSON(TaskLink.Kind.words)], "displayId": ["type": "integer"],
          "taskId": ["type": "string"],
        ],
      ]
    case .pairs(let nullable):
      ["type": "object", "additionalProperties": ["type": nullable ? ["string", "null"] : "string"]]
    case .list(let item): ["type": "array", "items": .object(item.schema)]
    // Listing the words twice would cost more than it tells.
    case .oneOrMore(let item): ["anyOf": [.object(item.schema), ["type": "array", "items": ["type": "string"]]]]
    }
  }
}
