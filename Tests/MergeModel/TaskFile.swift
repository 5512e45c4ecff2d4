import TransitCore

/// A task's file as the format describes it, read as plain JSON.
package struct TaskFile: Equatable {
  /// The values of each simulated field. They are few, so that they recur.
  package static let choices: [(field: String, values: [String?])] = [
    ("name", ["one", "two", "three"]),
    ("description", ["first", "second", nil]),
    ("status", ["idea", "in-progress", "done", "abandoned"]),
    ("type", ["feature", "bug", "chore"]),
    ("priority", ["high", "low", nil]),
    ("assignee", ["x", "y", nil]),
    ("metadata.k", ["1", "2", nil]),
    ("label p", ["yes", nil]),
    ("label q", ["yes", nil]),
  ]

  /// The values of a new task.
  package static let start = ["name": "one", "status": "idea", "type": "feature"]
  /// The keys of planning that hold one value.
  package static let planningFields = ["parentId", "milestoneId", "dueDate", "deferDate", "rank"]

  package let number: Int?
  /// The times of the edits that signed the task, as the metadata `at.TIME`.
  package let signatures: [Int]
  package private(set) var values: [String: String] = [:]
  package private(set) var superseded: [String: Set<String?>] = [:]
  /// The lines of the description, and of every superseded one.
  package private(set) var keptLines: Set<String> = []
  package let lines: [String]

  /// - Parameters:
  ///   - json: The file.
  ///   - byLine: Whether the description is judged line by line, and not as one value.
  package init(_ json: JSON, byLine: Bool = false) {
    number = json["displayId"].integer
    signatures = Self.signatures(in: json)
    lines = json["description"].array?.compactMap(\.string) ?? []
    for field in ["name", "status", "type", "priority", "assignee", "description"] + Self.planningFields {
      read(field, as: field, from: json)
    }
    read("k", as: "metadata.k", from: json["metadata"])
    for member in json["superseded"].object?.members ?? [] where member.key != "@format" {
      superseded[member.key, default: []].formUnion(
        (member.value.array ?? []).map { $0.string.map { Self.meaning(of: $0, in: member.key) } })
    }
    for link in json["links"].array?.compactMap(\.string) ?? [] { values["link " + link] = "yes" }
    for label in json["labels"].array?.compactMap(\.string) ?? [] { values["label " + label] = "yes" }
    guard byLine else { return }
    values["description"] = nil
    keptLines = Set(lines + (superseded.removeValue(forKey: "description") ?? []).flatMap { $0?.lines ?? [] })
  }

  package static func signatures(in task: JSON) -> [Int] {
    (task["metadata"].object?.members ?? []).compactMap { $0.key.removingPrefix("at.") }.compactMap { Int($0) }
  }

  private static func meaning(of text: String, in field: String) -> String {
    ["status", "type"].contains(field) ? ForeignWords.usual(for: text) : text
  }

  private mutating func read(_ key: String, as field: String, from object: JSON) {
    func text(_ value: JSON) -> String? {
      guard let items = value.array?.compactMap(\.string) else { return value.string }
      return field == "status" ? items.first : items.joined(separator: "\n").nonEmpty
    }
    func meaning(_ value: JSON) -> String? { text(value).map { Self.meaning(of: $0, in: field) } }
    values[field] = meaning(object[key])
    let rivals = (object[key + "@rivals"].array ?? []).compactMap { $0.object?["value"] }.map(meaning)
    let losers = Set(rivals).subtracting([values[field]])
    if !losers.isEmpty { superseded[field] = losers }
  }

  /// The edit that gives a field a value.
  package static func edit(setting field: String, to value: String?) -> TaskEdit {
    TaskEdit { edit in
      switch field {
      case "name": edit.name = value
      case "description": edit.description = value ?? ""
      case "status": edit.status = value.flatMap(TaskStatus.init(rawValue:))
      case "type": edit.type = value.flatMap(TaskType.init(rawValue:))
      case "priority": edit.priority = .some(value.flatMap(Priority.init(rawValue:)))
      case "assignee": edit.assignee = value ?? ""
      case "metadata.k" where value == nil: edit.removedMetadata = ["k"]
      case "metadata.k": edit.metadata["k"] = value
      case _ where value == nil: edit.removedLabels = [String(field.suffix(1))]
      default: edit.addedLabels = [String(field.suffix(1))]
      }
    }
  }

}
