import TransitKit

/// One operation of the strict JSON interface.
package struct Intent: Sendable {
  package let name: String
  package let parameters: [Parameter]
  /// Checks the values of an input, and returns what to do with it.
  let plan: @Sendable (Input) throws -> Step

  package static let batchName = "batch"

  /// The MCP tools whose names are not their intents' with underscores.
  private static let toolNames = ["update_task_status": "update-status"]

  /// The intent with a name, or the one behind the MCP tool with that name.
  package static func named(_ name: String) throws(TransitError) -> Intent {
    let spelling = toolNames[name] ?? name.pieces(separatedBy: "_").joined(separator: "-")
    guard let intent = all.first(where: { $0.name == spelling }) else {
      let suggestion = Suggestion.sentence(for: name, among: names)
      throw .invalid("\(name.quoted) is not an intent.\(suggestion) Expected one of: \(names.joined(separator: ", ")).")
    }
    return intent
  }

  package static var names: [String] { all.map(\.name) + [batchName] }

  /// Checks an input. `fields` trims the output if the input names none of its own.
  package func step(for json: JSON, fields: FieldSelection? = nil) throws -> Step {
    var input = try Input(json, for: parameters)
    input.keptFields = try input.fields ?? fields
    var step = try plan(input)
    step.fields = input.keptFields
    return step
  }

  package static func input(parsing bytes: [UInt8]) throws(TransitError) -> JSON {
    do { return try JSON(parsing: TextEncoding.utf8(bytes)) } catch {
      throw .invalid("Line \(error.line) of the input: \(error.cause).")
    }
  }

  /// Checks the input of an intent or a batch, and runs it. `fields` trims each output whose input names none.
  package static func run(_ name: String, input: JSON, fields: FieldSelection? = nil, on store: TaskStore) throws
    -> JSON
  {
    guard name == batchName else { return try named(name).step(for: input, fields: fields).run(on: store) }
    return try Batch(input, fields: fields).run(on: store)
  }
}
