import Synchronization
import TransitKit

/// An intent as an MCP tool.
struct Tool: Sendable {
  static let all = Intent.all.map(Tool.init)
  static let appURI = "ui://transit/board"

  private let intent: Intent

  private var signature: Signature { intent.signature }
  var name: String { signature.toolName }
  var isListed: Bool { signature.tool.isListed }

  var json: JSON {
    let effect = signature.effect
    var hints: JSONObject = ["readOnlyHint": .bool(effect == .reads), "openWorldHint": .bool(signature.usesNetwork)]
    // The protocol gives these a meaning only for a tool that writes.
    if effect != .reads {
      hints["destructiveHint"] = .bool(effect != .adds)
      hints["idempotentHint"] = .bool(effect == .overwrites)
    }
    var tool: JSONObject = [
      "name": .string(name), "description": .string(signature.summary),
      "inputSchema": .object(Parameter.schema(of: signature.parameters)),
      "outputSchema": ["type": "object"], "annotations": .object(hints),
    ]
    if signature.tool.hasApp { tool["_meta"] = ["ui": ["resourceUri": .string(Self.appURI)]] }
    return .object(tool)
  }

  private func run(_ arguments: JSON, on store: TaskStore) throws -> JSON {
    var input = arguments.object ?? JSONObject()
    for member in signature.tool.fixedInput.members { input[member.key] = member.value }
    let usual = signature.tool.usualFields
    let output = try intent.step(for: .object(input), fields: usual.isEmpty ? nil : FieldSelection(usual)).run(
      on: store)
    return signature.tool.resultKey.map { [$0: output] } ?? output
  }

  /// What the app needs to draw a result, and a model does not; nil if there is nothing.
  private static func look(of result: JSONObject, in store: TaskStore) throws -> JSON? {
    try store.read { view in
      var look = JSONObject()
      look["transit/projectColor"] = result["projectId"]?.string.flatMap { RecordID($0) }.map {
        .string(view.projects.color(of: $0).description)
      }
      look["transit/rules"] = view.workflow == .standard ? nil : view.workflow.pageRules
      return look.members.isEmpty ? nil : .object(look)
    }
  }

  /// Makes a picture or a text of a file's content. Any other file stays in Base64.
  private static func takeFile(from object: inout JSONObject) -> [JSON] {
    guard let data = object["base64"], let content = data.string.flatMap({ [UInt8](base64: $0) }) else { return [] }
    let picture = MediaType.ofRaster(content).map { ["type": "image", "data": data, "mimeType": .string($0)] as JSON }
    if picture == nil, let text = MediaType.text(of: content) {
      object["text"] = .string(text)
    } else if picture == nil {
      return []
    }
    object["base64"] = nil
    return picture.map { [$0] } ?? []
  }

  /// The result of a call. Its text and its structured content are the same JSON, since a model may see only one.
  func call(_ arguments: JSON, openStore: () throws -> TaskStore) -> JSONObject {
    let warnings = Mutex<[String]>([])
    do {
      var store = try openStore()
      store.options.onNotice = { notice in warnings.withLock { $0.append(notice.message.commandLineText) } }
      var object = try run(arguments, on: store).object ?? JSONObject()
      let isTrimmed = arguments[Parameter.fields.name] != .null
      if signature.effect != .reads, !isTrimmed, object["branch"] ?? .null == .null {
        object["branch"] = JSON(try store.currentBranch())
      }
      if case let all = warnings.withLock({ $0.prefix(20) }), !all.isEmpty { object["warnings"] = JSON(Array(all)) }
      let file = signature.tool.isFile ? Self.takeFile(from: &object) : []
      var result: JSONObject = [
        "content": .array([["type": "text", "text": .string(JSON.object(object).compactText)]] + file),
        "structuredContent": .object(object),
      ]
      if signature.tool.hasApp { result["_meta"] = try Self.look(of: object, in: store) }
      return result
    } catch {
      return [
        "content": [["type": "text", "text": .string(TransitError(wrapping: error).json.compactText)]], "isError": true,
      ]
    }
  }
}
