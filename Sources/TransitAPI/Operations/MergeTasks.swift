import TransitKit

/// Its output is the task that stays.
package struct MergeTasks: TaskOperation {
  package static let signature = Signature(
    "merge-tasks", "Abandon a duplicate, and give what it has to another task.",
    takes: [.task, Parameter("into", .task, required: true), .fields], effect: .overwrites, tool: .unlisted())

  private let duplicates: [TaskReference]
  private let original: TaskReference

  package init(_ duplicates: [TaskReference], into original: TaskReference) {
    (self.duplicates, self.original) = (duplicates, original)
  }

  package init(_ input: Input) throws { self.init([try input.task], into: try Input.reference(input["into"] ?? .null)) }

  package func apply(in transaction: Transaction) throws -> RecordID {
    for duplicate in duplicates { try transaction.merge(duplicate, into: original) }
    return try transaction.task(original).id
  }
}
