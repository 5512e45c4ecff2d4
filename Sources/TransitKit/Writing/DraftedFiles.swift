/// The working files as a transaction has left them so far.
final class DraftedFiles: TaskSource {
  private let transaction: Transaction

  init(_ transaction: Transaction) { self.transaction = transaction }

  func projects() throws -> [Stored<Project>] { try transaction.projects.all.map { Stored(record: $0, files: []) } }

  func summaries(_ sieve: Sieve) throws -> [TaskSummary] {
    try transaction.files.summaries(sieve).filter { transaction.tasks[$0.id] == nil }
      + transaction.tasks.all.map(\.current).filter(sieve.passes).map(\.summary)
  }

  func tasks(fitting reference: TaskReference) throws -> [Stored<TaskRecord>] {
    try transaction.tasks(fitting: reference).map {
      Stored(record: $0, files: transaction.tasks.draft($0.id)?.original?.files ?? [])
    }
  }

  func comments(on task: Stored<TaskRecord>) throws -> [TaskComment] {
    try transaction.files.comments(on: task).filter { transaction.comments[$0.id] == nil }
      + transaction.comments.all.map(\.current).filter { $0.taskID == task.record.id }
  }
}

extension Transaction {
  /// The store with this transaction's changes.
  package var view: StoreView { get throws { try StoreView(DraftedFiles(self), of: operation) } }

  /// Whether this transaction has changed a task.
  package func hasChanged(_ id: RecordID) -> Bool { tasks.draft(id)?.isChanged ?? false }
}
