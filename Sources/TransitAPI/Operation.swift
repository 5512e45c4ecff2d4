import TransitKit

/// One thing that can be asked of a store. The value is its input, and one of the protocols below gives its rule and its
/// output.
///
/// The command line and the terminal board make such a value and draw its output. Intents, batches, MCP tools and HTTP all
/// come from its signature, once it is in ``Intent/all``.
package protocol Operation: Sendable {
  static var signature: Signature { get }

  /// Checks a request's JSON against the signature.
  static func input(from json: JSON) throws -> Input

  init(_ input: Input) throws

  /// How to run it for a JSON answer, in which tasks keep only some `fields`.
  func step(keeping fields: FieldSelection?) -> Step
}

extension Operation {
  package static func input(from json: JSON) throws -> Input { try Input(json, for: signature.parameters) }
}

/// An operation that changes the store, as one commit or as a part of a batch's.
package protocol WriteOperation: Operation {
  associatedtype Output

  func apply(in transaction: Transaction) throws -> Output
  func json(of output: Output, in transaction: Transaction, for fields: FieldSelection?) throws -> JSON
}

/// A write whose output is the task that it changed.
package protocol TaskOperation: WriteOperation where Output == RecordID {}

extension TaskOperation {
  package func json(of id: RecordID, in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    try transaction.view.json(of: id, for: fields)
  }
}

/// An operation that only reads tasks.
package protocol ReadOperation: Operation {
  associatedtype Output

  var viewpoint: Viewpoint { get }
  /// The one task that it is about, if it is. Its reader is told what has become of that.
  var subject: TaskReference? { get }
  /// Whether its answer goes by who has claimed what.
  var readsClaims: Bool { get }

  func answer(from view: StoreView) throws -> Output
  func json(of output: Output, in view: StoreView, for fields: FieldSelection?) throws -> JSON
}

/// An operation that needs more than the tasks, such as their history or the remote. It cannot be in a batch.
package protocol StoreOperation: Operation {
  associatedtype Output

  func run(on store: TaskStore) throws -> Output
  func json(of output: Output, on store: TaskStore, for fields: FieldSelection?) throws -> JSON
}

extension WriteOperation {
  package func step(keeping fields: FieldSelection?) -> Step { writingStep(keeping: fields) }

  func writingStep(keeping fields: FieldSelection?) -> Step {
    Step(writes: true, fields: fields) { store in
      try store.perform(self) { try json(of: $0, in: $1, for: fields) }
    } within: {
      try json(of: apply(in: $0), in: $0, for: fields)
    }
  }
}

extension ReadOperation {
  package var viewpoint: Viewpoint { .workingFiles }
  package var subject: TaskReference? { nil }
  package var readsClaims: Bool { false }

  package func step(keeping fields: FieldSelection?) -> Step {
    Step(writes: false, fields: fields) { store in
      try store.answer(self) { try json(of: $0, in: $1, for: fields) }
    } within: { transaction in
      guard viewpoint == .workingFiles else {
        throw TransitError.invalid("A batch sees only its own branch. Ask for \"branches\" outside it.")
      }
      let view = try transaction.view
      return try json(of: answer(from: view), in: view, for: fields)
    }
  }
}

extension StoreOperation {
  package func step(keeping fields: FieldSelection?) -> Step {
    Step(writes: Self.signature.effect != .reads, fields: fields) { store in
      try json(of: run(on: store), on: store, for: fields)
    } within: { _ in
      throw TransitError.invalid("\(Self.signature.name.quoted) cannot be in a batch. Ask for it by itself.")
    }
  }
}

extension TaskStore {
  /// Hands over a read's output, with the view that it came from.
  package func answer<Read: ReadOperation, Report>(
    _ operation: Read, then report: (Read.Output, StoreView) throws -> Report
  ) throws -> Report {
    func body(_ view: StoreView) throws -> Report { try report(operation.answer(from: view), view) }
    if operation.readsClaims { try learnClaimsIfFresh() }
    guard let task = operation.subject else { return try read(at: operation.viewpoint, body) }
    return try look(at: task, from: operation.viewpoint, body)
  }

  /// Makes an operation's commit, and then hands over its output. New tasks have their numbers by then.
  package func perform<Write: WriteOperation, Report>(
    _ operation: Write, then report: (Write.Output, Transaction) throws -> Report
  ) throws -> Report {
    try write(as: Write.signature.isAboutClaims ? .claim : .edit, operation.apply, then: report)
  }

  @discardableResult
  package func perform<Write: WriteOperation>(_ operation: Write) throws -> Write.Output {
    try perform(operation) { output, _ in output }
  }
}
