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

  func acting(as actor: String?, forcing: Bool, admitting admit: @escaping (Guest?) throws -> Void) -> Step {
    Step(writes: writes, fields: fields) { [alone] store in
      try admit(store.options.guest)
      var store = store
      store.options.actor = actor ?? store.options.actor
      store.options.isForced = store.options.isForced || forcing
      return try alone(store)
    } within: { [within] transaction in
      try admit(transaction.guest)
      return try transaction.acting(as: actor, forcing: forcing) { try within(transaction) }
    }
  }

  package func run(on store: TaskStore) throws -> JSON {
    let output = try Workflow.keeping { try alone(store) }
    return fields?.trim(output) ?? output
  }
}
