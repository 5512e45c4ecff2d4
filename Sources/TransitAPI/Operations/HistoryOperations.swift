import TransitKit

package struct QueryHistory: StoreOperation {
  package static let signature = Signature(
    "query-history", "Who changed what, and when.",
    takes: [
      Parameter("task", .task), Parameter("since", .string), Parameter("author", .string), Parameter("limit", .integer),
    ], effect: .reads, tool: .unlisted(resultKey: "commits"))

  private let task: TaskReference?
  private let since: String?
  private let author: String?
  /// The whole store's history has a limit unless it has a start.
  package let limit: Int?

  package init(of task: TaskReference?, since: String?, by author: String?, limit: Int?) {
    self.task = task
    self.since = since
    self.author = author
    self.limit = limit ?? (task == nil && since == nil ? 30 : nil)
  }

  package init(_ input: Input) throws {
    self.init(
      of: try input.tasks("task").first, since: input.string("since"), by: input.string("author"),
      limit: try input.limit())
  }

  package func run(on store: TaskStore) throws -> [HistoryEntry] {
    var filter = LogFilter()
    filter.since = try since.map { try Timestamp(parsing: $0, now: store.options.now()) }
    filter.author = try author.map { ["@me", "me"].contains($0) ? try store.actor() : $0 }
    filter.limit = limit
    return try task.map { try store.log(of: $0, matching: filter) } ?? store.log(matching: filter)
  }

  package func json(of entries: [HistoryEntry], on store: TaskStore, for fields: FieldSelection?) -> JSON {
    .array(entries.map(\.json))
  }
}

package struct UndoChange: StoreOperation {
  package static let signature = Signature(
    "undo", "Reverse your last change, as a new commit.", takes: [Parameter("change", .string)], effect: .changes,
    tool: .unlisted(resultKey: "changes"))

  private let mark: String?

  /// With a mark, it undoes only the change that has it.
  package init(ifLatestIs mark: String? = nil) { self.mark = mark }

  package init(_ input: Input) { self.init(ifLatestIs: input.string("change")) }

  package func run(on store: TaskStore) throws -> StoreDiff { try store.undo(expecting: mark) }

  package func json(of diff: StoreDiff, on store: TaskStore, for fields: FieldSelection?) -> JSON { diff.json }
}
