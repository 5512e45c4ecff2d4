import TransitKit

/// One key of an intent's input. The same description validates the input and gives an MCP tool its schema.
package struct Parameter: Sendable {
  package indirect enum Kind: Sendable {
    case string, integer, boolean, object
    /// A string from a closed set. Which one is checked when it is read, because some sets have their own error code.
    case word([String])
    /// The same, where the set is the store's own.
    case ownWord(@Sendable (Workflow) -> [String])
    /// A number, or its text.
    case number
    /// `"T-42"`, `42`, an id, or an object with `displayId` or `taskId`.
    case task
    /// A checklist item: its text, or an object as it is printed.
    case item
    /// A task with the kind of a link to it.
    case link
    /// An object of strings. Nulls are allowed in it if they remove a key.
    case pairs(nullable: Bool)
    /// Keys of a task's JSON: an array, or one string with commas.
    case keys
    case list(Kind)
    case oneOrMore(Kind)
  }

  package let name: String
  package let kind: Kind
  package let help: String?
  package let isRequired: Bool
  /// Whether null clears the field. Otherwise null is the same as leaving the key out.
  package let isClearable: Bool
  /// Whether an MCP tool's schema names it. An agent pays for the schemas on every turn, so rare keys are only accepted.
  private(set) var isAdvertised = true

  var unadvertised: Parameter {
    var parameter = self
    parameter.isAdvertised = false
    return parameter
  }

  /// `parentId` takes any name of a task, so `parent` means it too.
  func answers(to key: String) -> Bool {
    guard case .task = kind else { return key == name }
    return key == name || key + "Id" == name
  }

  package init(_ name: String, _ kind: Kind, _ help: String? = nil, required: Bool = false, clearable: Bool = false) {
    self.name = name
    self.kind = kind
    self.help = help
    isRequired = required
    isClearable = clearable
  }
}

extension Parameter.Kind {
  static let status = word(of: .status)

  static func word(of field: TaskField) -> Self { .ownWord { $0.words(of: field)?.names ?? [] } }

  /// The words that it takes, in the workflow at hand.
  package var words: [String]? {
    switch self {
    case .word(let words): words
    case .ownWord(let words): words(.current)
    default: nil
    }
  }

  var expectation: String {
    switch self {
    case .string, .word, .ownWord: "a string"
    case .number: "a number"
    case .integer: "a whole number"
    case .boolean: "true or false"
    case .object: "an object"
    case .keys: "an array of a task's keys"
    case .task: "\"T-42\", 42, a task's id, {\"displayId\": 42} or {\"taskId\": \"…\"}"
    case .item: "a string, or {\"text\": \"…\", \"done\": true}"
    case .link: "{\"kind\": \"relates-to\", \"task\": \"T-42\"}, or the same with \"displayId\" or \"taskId\""
    case .pairs(let nullable): nullable ? "an object of strings or nulls" : "an object of strings"
    case .list(let item): "an array, each item \(item.expectation)"
    case .oneOrMore(let item): "\(item.expectation), or an array of them"
    }
  }

  func accepts(_ value: JSON) -> Bool {
    switch self {
    case .string, .word, .ownWord: return value.string != nil
    case .number: return if case .number = value { true } else { value.string != nil }
    case .integer: return value.integer != nil
    case .boolean: return value.bool != nil
    case .keys: return Self.oneOrMore(.string).accepts(value)
    case .object: return value.object != nil
    case .task:
      if value.string != nil || value.integer != nil { return true }
      guard let members = value.object?.members.filter({ $0.value != .null }), !members.isEmpty else { return false }
      return members.allSatisfy {
        ($0.key == "displayId" && $0.value.integer != nil) || ($0.key == "taskId" && $0.value.string != nil)
      }
    case .link:
      guard var object = value.object, value["kind"].string != nil else { return false }
      // A link can be given back as it was printed.
      for key in ["kind", "name", "status"] { object[key] = nil }
      return Self.task.accepts(object.members.map(\.key) == ["task"] ? value["task"] : .object(object))
    case .item:
      guard let members = value.object?.members else { return value.string != nil }
      return value["text"].string != nil
        && members.allSatisfy { $0.key == "text" || ($0.key == "done" && $0.value.bool != nil) }
    case .pairs(let nullable):
      return value.object?.members.allSatisfy { $0.value.string != nil || (nullable && $0.value == .null) } ?? false
    case .list(let item): return value.array?.allSatisfy(item.accepts) ?? false
    case .oneOrMore(let item): return (value.array ?? [value]).allSatisfy(item.accepts)
    }
  }
}
