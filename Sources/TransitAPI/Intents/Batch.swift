import TransitKit
import TransitSystem

/// Several intents that are applied all or nothing.
struct Batch: Operation {
  private struct Item {
    let intent: Intent
    let input: JSON
    /// The name by which later items know its output.
    let ref: String?

    var isAboutClaims: Bool {
      intent.signature.isAboutClaims && (intent.signature.name != NextTask.signature.name || input["claim"] == true)
    }
  }

  private static let shape = "{\"intent\": NAME, \"input\": {…}}, with an optional \"ref\": NAME"

  static let signature = Signature(
    "batch", "Run several tools as one commit, all or nothing.",
    takes: [
      Parameter(
        "items", .list(.object), "Each {intent: TOOL, input, ref}. Later items name ref a as \"$a\"", required: true),
      .fields,
    ], effect: .changes, usesNetwork: true, tool: .init(resultKey: "results"))

  private var items: [Item] = []

  /// An array stands for the items.
  static func input(from json: JSON) throws -> Input {
    if let items = json.array { return Input(checked: ["items": .array(items)]) }
    guard json.object?["items"] != nil else {
      throw TransitError.invalid("The batch is \(json.kindName). Expected an array of \(shape).")
    }
    return try Input(json, for: signature.parameters)
  }

  init(_ input: Input) throws {
    var refs: Set<String> = []
    for (index, json) in input.items("items").enumerated() {
      try Self.blaming(index) {
        let item = try Self.item(json)
        if let ref = item.ref, !refs.insert(ref).inserted {
          throw TransitError.invalid("An earlier item has the ref \(ref.quoted) too. Give each its own.")
        }
        items.append(item)
      }
    }
  }

  /// Gives the array of the items' outputs. `fields` is for the items that name none of their own.
  func step(keeping fields: FieldSelection?) -> Step {
    Step(writes: true, fields: nil) { store in
      try store.write(as: items.contains(where: \.isAboutClaims) ? .claim : .edit) {
        try apply(in: $0, keeping: fields)
      } then: {
        try $0.json(numberedBy: $1)
      }
    } within: { _ in
      throw TransitError.invalid("A batch cannot hold another. Put its items in the outer one.")
    }
  }

  private func apply(in transaction: Transaction, keeping fields: FieldSelection?) throws -> BatchResults {
    var earlier = EarlierOutputs()
    var results = BatchResults()
    for (index, item) in items.enumerated() {
      try Interruption.check()
      try Self.blaming(index) {
        let input = try earlier.fill(item.input, for: item.intent.signature.parameters)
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
