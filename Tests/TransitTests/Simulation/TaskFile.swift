import TransitKit
import TransitSystem

/// A task's file as the format describes it, read as plain JSON.
struct TaskFile: Equatable {
  /// The values of each simulated field. They are few, so that they recur.
  static let choices: [(field: String, values: [String?])] = [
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
  static let start = ["name": "one", "status": "idea", "type": "feature"]
  /// The keys of format 2 that hold one value.
  static let planningFields = ["parentId", "milestoneId", "dueDate", "deferDate", "rank"]
  /// The description of a task that has a checklist. Its ticks are read as fields of their own.
  static let checklist = "- [ ] write\n- [ ] review\n- [ ] ship"

  let number: Int?
  let creationDate: String
  let statusDate: String
  /// The times of the edits that signed the task, as the metadata `at.TIME`.
  let signatures: [Int]
  private(set) var values: [String: String] = [:]
  private(set) var superseded: [String: [String]] = [:]

  init(_ json: JSON) {
    number = json["displayId"].integer
    creationDate = json["creationDate"].string ?? ""
    statusDate = json["lastStatusChangeDate"].string ?? ""
    signatures = Self.signatures(in: json)
    for field in ["name", "status", "type", "priority", "assignee"] + Self.planningFields {
      values[field] = json[field].string
    }
    let lines = json["description"].array?.compactMap(\.string) ?? []
    values["description"] = Self.unticked(lines.joined(separator: "\n")).nonEmpty
    for (offset, line) in lines.enumerated() where line.hasPrefix("- [x]") { values["tick \(offset + 1)"] = "yes" }
    for link in json["links"].array?.compactMap(\.string) ?? [] { values["link " + link] = "yes" }
    values["metadata.k"] = json["metadata"]["k"].string
    for label in json["labels"].array?.compactMap(\.string) ?? [] { values["label " + label] = "yes" }
    let currentStatusKey = "status@" + statusDate
    for member in json["superseded"].object?.members ?? [] {
      superseded[member.key == currentStatusKey ? "status" : member.key] = member.value.array?.compactMap(\.string)
    }
    superseded["description"] = superseded["description"]?.map(Self.unticked)
  }

  static func signatures(in task: JSON) -> [Int] {
    (task["metadata"].object?.members ?? []).compactMap { $0.key.removingPrefix("at.") }.compactMap { Int($0) }
  }

  private static func unticked(_ text: String) -> String { text.replacing("- [x]", with: "- [ ]") }

  /// The tasks of a working tree, by id. A comment is a task of its own here, with its text as its name.
  static func all(in clone: Clone) throws -> [String: TaskFile] { try all(under: clone.path) }

  static func all(under root: String) throws -> [String: TaskFile] {
    var tasks: [String: TaskFile] = [:]
    var folders = [root + "/.transit/tasks"]
    while let folder = folders.popLast() {
      for entry in try Folder.entries(at: folder) {
        let path = folder + "/" + entry.name
        guard entry.kind == .file else {
          folders.append(path)
          continue
        }
        let json = try JSON(parsing: Files.read(path) ?? [])
        let isComment = json["taskId"] != .null
        tasks[json["id"].string ?? ""] = TaskFile(isComment ? ["name": json["text"].array?.first ?? .null] : json)
      }
    }
    return tasks
  }

  /// The edit that gives a field a value.
  static func edit(setting field: String, to value: String?) -> TaskEdit {
    TaskEdit { edit in
      switch field {
      case "name": edit.name = value
      case "description": edit.description = value ?? ""
      case "status": edit.status = value.flatMap(TaskStatus.init)
      case "type": edit.type = value.flatMap(TaskType.init)
      case "priority": edit.priority = .some(value.flatMap(Priority.init))
      case "assignee": edit.assignee = value ?? ""
      case "metadata.k" where value == nil: edit.removedMetadata = ["k"]
      case "metadata.k": edit.metadata["k"] = value
      case _ where value == nil: edit.removedLabels = [String(field.suffix(1))]
      default: edit.addedLabels = [String(field.suffix(1))]
      }
    }
  }

  /// The same edit, as options of `transit edit`.
  static func options(setting field: String, to value: String?) -> String {
    if let label = field.removingPrefix("label ") { return value == nil ? "--unlabel \(label)" : "--label \(label)" }
    guard field == "metadata.k" else { return "--\(field) \((value ?? "").shellWord)" }
    return value.map { "--meta k=\($0.shellWord)" } ?? "--unset-meta k"
  }
}

extension [String: TaskFile] {
  /// The tasks without the comments, by number.
  var inOrder: [(key: String, value: TaskFile)] {
    filter { $0.value.values["status"] != nil }
      .sorted { ($0.value.number ?? .max, $0.key) < ($1.value.number ?? .max, $1.key) }
  }
}
