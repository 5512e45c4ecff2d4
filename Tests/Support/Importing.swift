import TransitKit

/// The exports that tests import.
let sources = packageRoot + "/Tests/Fixtures/sources"

extension Clone {
  /// Imports a text, and returns the JSON that the command prints.
  @discardableResult
  func importing(_ text: String, _ options: String = "") throws -> JSON {
    try JSON(parsing: sh("transit --json import - " + options, input: text).bytes)
  }

  /// The hint of an import that is refused.
  func refusal(of text: String, _ options: String = "") throws -> String {
    try json("import - " + options, input: text)["hint"].string ?? ""
  }

  func task(named name: String) throws -> TaskRecord {
    guard let task = try tasks.first(where: { $0.name == name }) else { throw Failure(description: "No task \(name)") }
    return try store.task(task)
  }
}
