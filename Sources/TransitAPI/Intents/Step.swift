import TransitKit

/// An operation with its input checked, ready to give JSON.
package struct Step {
  package let writes: Bool
  /// The keys to keep of each task in the output.
  let fields: FieldSelection?
  /// Does it by itself.
  let alone: (TaskStore) throws -> JSON
  /// Does it as an item of a batch.
  let within: (Transaction) throws -> JSON

  package func run(on store: TaskStore) throws -> JSON {
    let output = try alone(store)
    return fields?.trim(output) ?? output
  }
}
