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

  let number: Int?
  let creationDate: String
  let statusDate: String
  private(set) var values: [String: String] = [:]
  private(set) var superseded: [String: [String]] = [:]

  init(_ json: JSON) {
    number = json["displayId"].integer
    creationDate = json["creationDate"].string ?? ""
    statusDate = json["lastStatusChangeDate"].string ?? ""
    for field in ["name", "status", "type", "priority", "assignee"] { values[field] = json[field].string }
    values["description"] = json["description"].array?.compactMap(\.string).joined(separator: "\n").nonEmpty
    values["metadata.k"] = json["metadata"]["k"].string
    for label in json["labels"].array?.compactMap(\.string) ?? [] { values["label " + label] = "yes" }
    let currentStatusKey = "status@" + statusDate
    for member in json["superseded"].object?.members ?? [] {
      superseded[member.key == currentStatusKey ? "status" : member.key] = member.value.array?.compactMap(\.string)
    }
  }

  /// The tasks of a working tree, by id. A comment is a task of its own here, with its text as its name.
  static func all(in clone: Clone) throws -> [String: TaskFile] {
    var tasks: [String: TaskFile] = [:]
    var folders = [clone.path + "/.transit/tasks"]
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
}
