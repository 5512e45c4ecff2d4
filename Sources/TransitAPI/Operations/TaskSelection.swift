import TransitKit

/// The tasks that an operation is to change.
package enum TaskSelection: Sendable {
  case named([TaskReference])
  case matching(TaskQuery)

  package init(_ ids: [RecordID]) { self = .named(ids.map(TaskReference.id)) }

  init(_ input: Input) throws { self = .named([try input.task]) }

  /// Each task once.
  func tasks(in transaction: Transaction) throws -> [TaskRecord] {
    switch self {
    case .matching(let query): return try transaction.tasks(matching: query).map { try transaction.task($0) }
    case .named(let references):
      var seen: Set<RecordID> = []
      return try references.map { try transaction.task($0) }.filter { seen.insert($0.id).inserted }
    }
  }
}
