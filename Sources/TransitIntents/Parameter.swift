import TransitKit

/// One key of an intent's input. The same description validates the input and gives an MCP tool its schema.
package struct Parameter: Sendable {
  package indirect enum Kind: Sendable {
    case string, integer, boolean
    /// A string from a closed set. Which one is checked when it is read, because some sets have their own error code.
    case word([String])
    case task
    /// A task, or its id as a string, which is how `blockedBy` is printed.
    case taskOrID
    /// A task with the kind of a link to it.
    case link
    /// An object of strings. Nulls are allowed in it if they remove a key.
    case pairs(nullable: Bool)
    case list(Kind)
    case oneOrMore(Kind)
  }

  package let name: String
  package let kind: Kind
  package let help: String?
  package let isRequired: Bool
  /// Whether null clears the field. Otherwise null is the same as leaving the key out.
  package let isClearable: Bool

  package init(_ name: String, _ kind: Kind, _ help: String? = nil, required: Bool = false, clearable: Bool = false) {
    self.name = name
    self.kind = kind
    self.help = help
    isRequired = required
    isClearable = clearable
  }
}

extension Parameter.Kind {
  var expectation: String {
    switch self {
    case .string, .word: "a string"
    case .integer: "a whole number"
    case .boolean: "true or false"
    case .task: "{\"displayId\": 42} or {\"taskId\": \"…\"}"
    case .taskOrID: "a task's id, or " + Self.task.expectation
    case .link: "{\"kind\": \"relates-to\", \"displayId\": 42}, or the same with \"taskId\""
    case .pairs(let nullable): nullable ? "an object of strings or nulls" : "an object of strings"
    case .list(let item): "an array, each item \(item.expectation)"
    case .oneOrMore(let item): "\(item.expectation), or an array of them"
    }
  }

  func accepts(_ value: JSON) -> Bool {
    switch self {
    case .string, .word: return value.string != nil
    case .integer: return value.integer != nil
    case .boolean: return value.bool != nil
    case .task:
      guard let members = value.object?.members.filter({ $0.value != .null }), !members.isEmpty else { return false }
      return members.allSatisfy {
        ($0.key == "displayId" && $0.value.integer != nil) || ($0.key == "taskId" && $0.value.string != nil)
      }
    case .link:
      guard var object = value.object, value["kind"].string != nil else { return false }
      // A link can be given back as it was printed.
      for key in ["kind", "name", "status"] { object[key] = nil }
      return Self.task.accepts(.object(object))
    case .taskOrID: return value.string != nil || Self.task.accepts(value)
    case .pairs(let nullable):
      return value.object?.members.allSatisfy { $0.value.string != nil || (nullable && $0.value == .null) } ?? false
    case .list(let item): return value.array?.allSatisfy(item.accepts) ?? false
    case .oneOrMore(let item): return (value.array ?? [value]).allSatisfy(item.accepts)
    }
  }
}
