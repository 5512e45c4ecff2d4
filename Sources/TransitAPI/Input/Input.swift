import TransitKit

/// An intent's input, checked against its parameters.
package struct Input: Sendable {
  private let values: [String: JSON]

  init(checked values: [String: JSON]) { self.values = values }

  package init(_ json: JSON, for parameters: [Parameter]) throws(TransitError) {
    guard let object = json.object else { throw .invalid("The input is \(json.kindName). Expected a JSON object.") }
    var values: [String: JSON] = [:]
    var seen: Set<String> = []
    for member in object.members {
      guard let parameter = parameters.first(where: { $0.answers(to: member.key) }) else {
        let names = parameters.map(\.name)
        let expected = names.isEmpty ? "It takes no keys." : "Expected: \(names.joined(separator: ", "))."
        throw .invalid(
          "The key \(member.key.quoted) is unknown.\(Suggestion.sentence(for: member.key, among: names)) \(expected)")
      }
      guard seen.insert(parameter.name).inserted else {
        throw .invalid("The key \(member.key.quoted) occurs twice. Give it once.")
      }
      guard member.value == .null || parameter.kind.accepts(member.value) else {
        throw .invalid(
          "\(member.key.quoted) is \(member.value.compactText.shortened(to: 60)). Expected \(parameter.kind.expectation)."
        )
      }
      if member.value != .null || parameter.isClearable { values[parameter.name] = member.value }
    }
    if let missing = parameters.first(where: { $0.isRequired && values[$0.name] == nil }) {
      throw .invalid("\(missing.name.quoted) is missing. Expected \(missing.kind.expectation).")
    }
    self.values = values
  }

  package subscript(key: String) -> JSON? { values[key] }

  /// A string; empty if the value is a null that clears.
  package func string(_ key: String) -> String? { values[key].map { $0.string ?? "" } }

  /// One value or several, as a list.
  package func items(_ key: String) -> [JSON] { values[key].map { $0.array ?? ($0 == .null ? [] : [$0]) } ?? [] }

  package func strings(_ key: String) -> [String] { items(key).compactMap(\.string) }

  func statuses(_ key: String) -> [TaskStatus] { strings(key).map { TaskStatus(given: $0, strictly: true) } }

  func status(_ key: String) -> TaskStatus { TaskStatus(given: string(key) ?? "", strictly: true) }

  package func word<Word: Vocabulary>(_ key: String) throws -> Word? {
    try strings(key).first.map { try Word(parsing: $0, strictly: true) }
  }

  func pairs(_ key: String) -> [String: String] { values[key]?.object?.dictionary.compactMapValues(\.string) ?? [:] }

  package func tasks(_ key: String) throws -> [TaskReference] { try items(key).map(Self.reference) }

  package var task: TaskReference { get throws { try Self.reference(values["task"] ?? .null) } }

  /// The project that `projectId` or `project` names. The id wins.
  package var project: ProjectReference? {
    string("projectId").map(ProjectReference.idText) ?? string("project").map(ProjectReference.named)
  }

  package var viewpoint: Viewpoint { self[Parameter.branches.name] == true ? .allBranches : .workingFiles }

  /// The keys of a task that the caller wants; nil for the usual ones.
  package var fields: FieldSelection? {
    get throws { try self[Parameter.fields.name].map { _ in try FieldSelection(strings(Parameter.fields.name)) } }
  }

  func limit() throws -> Int? {
    guard let limit = self["limit"]?.integer else { return nil }
    guard (1...1000).contains(limit) else { throw TransitError.invalid("\"limit\" is \(limit). Expected 1 to 1000.") }
    return limit
  }

  static func reference(_ json: JSON) throws -> TaskReference {
    if let text = json.string { return try TaskReference(parsing: text) }
    if let number = json.integer { return .number(number) }
    if json["task"] != .null { return try reference(json["task"]) }
    guard let text = json["taskId"].string else { return .number(json["displayId"].integer ?? 0) }
    guard IDPrefix(text) != nil else {
      throw TransitError.invalid(
        "\"taskId\" is \(text.quoted). Expected a task's id; for a number, use {\"displayId\": 42}.")
    }
    return try TaskReference(parsing: text)
  }
}
