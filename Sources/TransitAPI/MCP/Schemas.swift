import TransitKit

// Schemas keep to what every model's API accepts: one `type`, no null or empty word in an `enum`, and no
// `additionalProperties`. The server itself accepts null, and refuses a key that it does not know.

extension Parameter {
  static func schema(of parameters: [Parameter]) -> JSONObject {
    let properties = parameters.filter(\.isAdvertised).map { JSONObject.Member($0.name, .object($0.schema)) }
    var schema: JSONObject = ["type": "object", "properties": .object(JSONObject(properties))]
    if case let required = parameters.filter(\.isRequired), !required.isEmpty {
      schema["required"] = JSON(required.map(\.name))
    }
    return schema
  }

  private var schema: JSONObject {
    // An empty word clears, and an enum cannot hold one.
    if isClearable, let words = kind.words {
      return ["type": "string", "description": .string(words.joined(separator: ", "))]
    }
    var schema = kind.schema
    schema["description"] = help.map(JSON.string)
    return schema
  }
}

extension Parameter.Kind {
  fileprivate var schema: JSONObject {
    switch self {
    case .string, .item: ["type": "string"]
    case .integer: ["type": "integer"]
    case .boolean: ["type": "boolean"]
    case .number: ["type": "number"]
    case .word, .ownWord: ["type": "string", "enum": JSON(words ?? [])]
    case .task: ["anyOf": [["type": "string"], ["type": "integer"]]]
    case .link:
      [
        "type": "object",
        "properties": ["kind": ["type": "string", "enum": JSON(TaskLink.Kind.words)], "task": ["type": "string"]],
      ]
    case .pairs, .object: ["type": "object"]
    case .keys: Self.list(.string).schema
    case .list(let item): ["type": "array", "items": .object(item.schema)]
    // Listing the words twice would cost more than it tells.
    case .oneOrMore(let item): ["anyOf": [.object(item.schema), ["type": "array", "items": ["type": "string"]]]]
    }
  }
}
