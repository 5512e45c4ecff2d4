import TransitKit
import TransitSystem

/// Several intents that are applied all or nothing.
package struct Batch {
  private struct Item {
    let intent: Intent
    let input: JSON
    /// The name by which later items know its output.
    let ref: String?
  }

  private static let shape = "{\"intent\": NAME, \"input\": {…}}, with an optional \"ref\": NAME"

  /// The keys of a batch that is given as an object.
  package static let parameters = [
    Parameter(
      "items", .list(.object), "Each {intent: TOOL, input, ref}. Later items name ref a as \"$a\"", required: true),
    .fields,
  ]

  private var items: [Item] = []
  /// The keys to keep of each task, for the items that name none of their own.
  private let fields: FieldSelection?

  /// Takes an array of items, or an object with ``parameters``, whose `fields` go before those given here.
  package init(_ json: JSON, fields: FieldSelection? = nil) throws {
    if let given = json.array {
      try self.init(items: given, fields: fields)
    } else if json.object?["items"] != nil {
      try self.init(Input(json, for: Self.parameters), fields: fields)
    } else {
      throw TransitError.invalid("The batch is \(json.kindName). Expected an array of \(Self.shape).")
    }
  }

  package init(_ input: Input, fields: FieldSelection? = nil) throws {
    try self.init(items: input.items("items"), fields: input.fields ?? fields)
  }

  private init(items given: [JSON], fields: FieldSelection?) throws {
    self.fields = fields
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
    try store.write(apply) { results, transaction in try results.json(numberedBy: transaction) }
  }

  private func apply(in transaction: Transaction) throws -> BatchResults {
    var earlier = EarlierOutputs()
    var results = BatchResults()
    for (index, item) in items.enumerated() {
      try Interruption.check()
      try Self.blaming(index) {
        let input = try earlier.fill(item.input, for: item.intent.parameters)
        let step = try item.intent.step(for: input, fields: fields)
        let output = try step.within(transaction)
        if let ref = item.ref { earlier.keep(output, as: ref) }
        try results.add(output, keeping: step.fields)
      }
    }
    return results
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
