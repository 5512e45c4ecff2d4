import TransitKit
import TransitReading

/// One operation of the strict JSON interface.
package struct Intent: Sendable {
  package enum Step {
    case read((StoreView) throws -> JSON)
    case write((Transaction) throws -> JSON)
  }

  package let name: String
  package let parameters: [Parameter]
  /// Checks the values of an input, and returns what to do with it.
  let plan: @Sendable (Input) throws -> Step

  package static let batchName = "batch"

  package static func named(_ name: String) throws(TransitError) -> Intent {
    guard let intent = all.first(where: { $0.name == name }) else {
      let suggestion = Suggestion.sentence(for: name, among: names)
      throw .invalid("\(name.quoted) is not an intent.\(suggestion) Expected one of: \(names.joined(separator: ", ")).")
    }
    return intent
  }

  package static var names: [String] { all.map(\.name) + [batchName] }

  package func step(for json: JSON) throws -> Step { try plan(Input(json, for: parameters)) }

  /// Checks an intent's input, and returns what to do. A batch is an array of `{"intent": NAME, "input": {…}}`.
  package static func step(_ name: String, input: JSON) throws -> Step {
    guard name == batchName else { return try named(name).step(for: input) }
    guard let items = input.array else {
      throw TransitError.invalid(
        "The batch is \(input.kindName). Expected an array of {\"intent\": NAME, \"input\": {…}}.")
    }
    let steps = try items.enumerated().map { index, item in
      try blaming(index) {
        guard let name = item["intent"].string, item.object?.members.map(\.key).sorted() == ["input", "intent"] else {
          throw TransitError.invalid(
            "It is \(item.compactText.shortened(to: 60)). Expected {\"intent\": NAME, \"input\": {…}}.")
        }
        return try named(name).step(for: item["input"])
      }
    }
    return .write { transaction in
      .array(
        try steps.enumerated().map { index, step in
          try blaming(index) {
            switch step {
            case .read(let body): try body(transaction.view)
            case .write(let body): try body(transaction)
            }
          }
        })
    }
  }

  private static func blaming<Value>(_ index: Int, _ body: () throws -> Value) throws -> Value {
    do { return try body() } catch let error as TransitError {
      throw TransitError(
        error.code, advising: "Item \(index + 1) of the batch failed, so nothing was applied. \(error.message)")
    }
  }
}

extension Intent.Step {
  package func run(on store: TaskStore) throws -> JSON {
    switch self {
    case .read(let body): try store.read(body)
    case .write(let body): try store.write(body, then: Self.numbered)
    }
  }

  /// The output with the numbers that new tasks were given after it was made.
  private static func numbered(_ json: JSON, by transaction: Transaction) throws -> JSON {
    if let items = json.array { return .array(try items.map { try numbered($0, by: transaction) }) }
    guard var object = json.object, let id = json["taskId"].string.flatMap({ RecordID($0) }) else { return json }
    if object["displayId"] == .null, try transaction.hasChanged(id) {
      object["displayId"] = JSON(try transaction.task(id).number)
    }
    for key in ["parent", "subtasks", "blockers", "blocks", "links", "linkedFrom"] {
      object[key] = try object[key].map { try numbered($0, by: transaction) }
    }
    return .object(object)
  }
}
