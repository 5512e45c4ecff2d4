import TransitKit
import TransitSystem

@testable import TransitTestSupport

extension TaskFile {
  /// The tasks of a working tree, by id. A comment is a task of its own here, with its text as its name.
  static func all(in clone: Clone, byLine: Bool = false) throws -> [String: TaskFile] {
    try all(under: clone.path, byLine: byLine)
  }

  static func all(under root: String, byLine: Bool = false) throws -> [String: TaskFile] {
    var tasks: [String: TaskFile] = [:]
    var folders = [root + "/.transit/tasks"]
    while let folder = folders.popLast() {
      for entry in try Folder.entries(at: folder) {
        let path = folder + "/" + entry.name
        guard entry.kind == .file else {
          folders.append(path)
          continue
        }
        let json = try shown(in: Files.read(path) ?? [])
        let isComment = json["taskId"] != .null
        tasks[json["id"].string ?? ""] = TaskFile(
          isComment ? ["name": json["text"].array?.first ?? .null] : json, byLine: byLine)
      }
    }
    return tasks
  }

  /// Git's merge of lines can repeat keys. Such a file is judged by what Transit reads in it.
  private static func shown(in bytes: [UInt8]) throws -> JSON {
    let json = try JSON(parsing: bytes)
    let keys = json.object?.members.map(\.key) ?? []
    return Set(keys).count == keys.count ? json : try JSON(parsing: TaskRecord(file: bytes).file)
  }

  /// The options of `transit edit` that give a field a value.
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
