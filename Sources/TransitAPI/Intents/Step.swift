import TransitKit

extension Intent {
  /// What an intent does with a checked input.
  package struct Step {
    /// Does it by itself.
    let alone: (TaskStore) throws -> JSON
    /// Does it as an item of a batch.
    let within: (Transaction) throws -> JSON
    var fields: FieldSelection?
    package private(set) var writes = false

    static func read(_ body: @escaping (StoreView) throws -> JSON) -> Step {
      Step(alone: { try $0.read(body) }, within: { try body($0.view) })
    }

    static func write(_ body: @escaping (Transaction) throws -> JSON) -> Step {
      Step(alone: { try $0.write(body, then: numbered) }, within: body, writes: true)
    }

    package func run(on store: TaskStore) throws -> JSON {
      let output = try alone(store)
      return fields?.trim(output) ?? output
    }

    /// The output with the numbers that new tasks were given after it was made.
    static func numbered(_ json: JSON, by transaction: Transaction) throws -> JSON {
      if let items = json.array { return .array(try items.map { try numbered($0, by: transaction) }) }
      guard var object = json.object, let id = json["taskId"].string.flatMap({ RecordID($0) }) else { return json }
      if object["displayId"] == .null, try transaction.hasChanged(id) {
        object["displayId"] = JSON(try transaction.task(id).number)
      }
      for key in ["parent", "subtasks", "blockers", "blocks", "links", "linkedFrom", "claim"] {
        object[key] = try object[key].map { try numbered($0, by: transaction) }
      }
      return .object(object)
    }
  }
}
