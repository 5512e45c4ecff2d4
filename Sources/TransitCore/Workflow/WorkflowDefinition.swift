/// What `workflow.json` says.
package struct WorkflowDefinition: Sendable, Hashable {
  package struct Status: Sendable, Hashable {
    package let name: String
    package let category: StatusCategory
    package var column: String?
    package var limit: Int?
    package var requires: [String] = []

    package init(_ name: String, _ category: StatusCategory, column: String? = nil) {
      (self.name, self.category, self.column) = (name, category, column)
    }

    package var columnTitle: String { column ?? Self.title(of: name) }

    /// `in-review` becomes `In Review`, and `qa` becomes `QA`.
    package static func title(of name: String) -> String {
      guard name.count > 2 else { return name.uppercased() }
      return name.split(separator: "-").map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined(separator: " ")
    }
  }

  /// What earlier workflows had. Files, branches and commit messages go on using those words.
  package struct Former: Sendable, Hashable {
    package var statuses: [String: String] = [:]
    package var types: [String: String] = [:]
    package var prefixes: [String] = []
  }

  static let usualPrefix = "T"

  package var prefix = Self.usualPrefix
  package var onMerge: String?
  package var types: [String]
  package var statuses: [Status]
  package var fields: [WorkflowField] = []
  package var former = Former()
  /// The settings that lost a merge, in words.
  package var superseded: [String] = []

  package init(types: [String], statuses: [Status]) { (self.types, self.statuses) = (types, statuses) }

  /// A status or a type as files spell it: in lower case, with hyphens between its words.
  package static func spelling(of text: String) -> String {
    text.lowercased().split { !$0.isLetter && !$0.isNumber }.joined(separator: "-")
  }

  /// All that people write.
  package var json: JSON { .object(object) }

  private var object: JSONObject {
    let statuses = statuses.map { status -> JSON in
      var object: JSONObject = ["name": .string(status.name), "category": .string(status.category.rawValue)]
      object["column"] = status.column.map(JSON.string)
      object["limit"] = status.limit.map { JSON($0) }
      if !status.requires.isEmpty { object["requires"] = JSON(status.requires) }
      return .object(object)
    }
    return [
      "prefix": .string(prefix), "onMerge": JSON(onMerge), "types": JSON(types), "statuses": .array(statuses),
      "fields": .array(fields.map(\.json)),
    ]
  }

  /// The same, with what Transit keeps beside it.
  package var stored: JSON {
    var object = object
    if former != Former() {
      object["former"] = [
        "statuses": JSON(former.statuses.mapValues(JSON.string)), "types": JSON(former.types.mapValues(JSON.string)),
        "prefixes": JSON(former.prefixes),
      ]
    }
    if !superseded.isEmpty { object["superseded"] = JSON(superseded) }
    return .object(object)
  }

  package var file: [UInt8] { Self.text(of: stored).bytes }

  /// The text for a person to edit.
  package var text: String { Self.text(of: json) }

  /// Each status and field has a line of its own, so that a diff shows which has changed.
  private static func text(of json: JSON) -> String {
    func inline(_ value: JSON) -> String { String(bytes: value.line(.inline).dropLast()) }
    let members = (json.object?.members ?? []).map { member in
      let objects = member.value.array.flatMap { $0.first?.object == nil ? nil : $0.map(inline) }
      let rows = objects ?? member.value.object?.members.map { "\"\($0.key)\": " + inline($0.value) }
      let (open, close) = objects == nil ? ("{", "}") : ("[", "]")
      let value =
        rows.map { "\(open)\n    " + $0.joined(separator: ",\n    ") + "\n  \(close)" } ?? inline(member.value)
      return "  \"\(member.key)\": " + value
    }
    return "{\n" + members.joined(separator: ",\n\n") + "\n}\n"
  }
}
