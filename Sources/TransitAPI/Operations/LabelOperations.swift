import TransitKit

package struct RenameLabel: WriteOperation {
  package static let signature = Signature(
    "rename-label", "Rename a label on every task.",
    takes: [Parameter("from", .string, required: true), Parameter("to", .string, required: true), .fields],
    effect: .overwrites, tool: .unlisted(resultKey: "tasks"))

  private let old: String
  private let new: String

  package init(_ old: String, to new: String) {
    self.old = old
    self.new = new
  }

  package init(_ input: Input) { self.init(input.string("from") ?? "", to: input.string("to") ?? "") }

  package func apply(in transaction: Transaction) throws -> [RecordID] { try transaction.renameLabel(old, to: new) }

  package func json(of ids: [RecordID], in transaction: Transaction, for fields: FieldSelection?) throws -> JSON {
    try transaction.json(listing: ids, for: fields)
  }
}

package struct QueryLabels: ReadOperation {
  package static let signature = Signature(
    "query-labels", "List the labels in use.", effect: .reads, tool: .unlisted(resultKey: "labels"))

  package init() {}
  package init(_ input: Input) {}

  package func answer(from view: StoreView) throws -> [LabelCount] { try view.labelCounts() }

  package func json(of labels: [LabelCount], in view: StoreView, for fields: FieldSelection?) -> JSON {
    .array(labels.map(\.json))
  }
}
