import TransitKit

/// Several intents that are applied all or nothing.
package struct Batch {
  private struct Item {
    let intent: Intent
    let input: JSON
    /// The name by which later items know its output.
    let ref: String?
  }

  private static let shape = "{\"intent\": NAME, \"input\": {…}}, with an optional \"ref\": NAME"
  private var items: [Item] = []

  package init(_ json: JSON) throws {
    guard let given = json.array else {
      throw TransitError.invalid("The batch is \(json.kindName). Expected an array of \(Self.shape).")
    }
    var refs: Set<String> = []
    for (index, json) in given.enumerated() {
      try Self.blaming(index) {
        let item = try Self.item(json)
        if let ref = item.ref, !refs.insert(ref).inserted {
          throw TransitError.invalid("An earlier item has the ref \(ref.quoted) too. Give each its own.")
        }
        items.append(item)
      }
    }
  }

  /// The array of the items' outputs.
  package func run(on store: TaskStore) throws -> JSON {
    try store.write(apply) { results, transaction in
      .array(try results.map { step, output in step.trimmed(try Intent.Step.numbered(output, by: transaction)) })
    }
  }

  private func apply(in transaction: Transaction) throws -> [(step: Intent.Step, output: JSON)] {
    var earlier = EarlierOutputs()
    return try items.enumerated().map { index, item in
      try Self.blaming(index) {
        let step = try item.intent.step(for: earlier.fill(item.input, for: item.intent.parameters))
        let output = try step.within(transaction)
        if let ref = item.ref { earlier.outputs[ref] = output }
        return (step, output)
      }
    }
  }

  private static func item(_ json: JSON) throws -> Item {
    let keys = json.object?.members.map(\.key).sorted()
    guard let name = json["intent"].string, keys == ["input", "intent"] || keys == ["input", "intent", "ref"] else {
      throw TransitError.invalid("It is \(json.compactText.shortened(to: 60)). Expected \(shape).")
    }
    let ref = json["ref"] == .null ? json["input"]["ref"] : json["ref"]
    guard ref == .null || ref.string?.isEmpty == false else {
      throw TransitError.invalid("\"ref\" is \(ref.compactText.shortened(to: 60)). Expected a name, such as \"a\".")
    }
    var input = json["input"].object
    input?["ref"] = nil
    return Item(intent: try Intent.named(name), input: input.map(JSON.object) ?? json["input"], ref: ref.string)
  }

  private static func blaming<Value>(_ index: Int, _ body: () throws -> Value) throws -> Value {
    do { return try body() } catch let error as TransitError {
      throw TransitError(
        error.code, advising: "Item \(index + 1) of the batch failed, so nothing was applied. \(error.message)")
    }
  }
}
