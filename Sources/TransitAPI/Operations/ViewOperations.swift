import TransitKit

package struct SaveView: WriteOperation {
  package static let signature = Signature(
    "save-view", "Keep a query under a name, for the whole team.",
    takes: [Parameter("name", .string, required: true), Parameter("query", .string, required: true)],
    effect: .overwrites, tool: .unlisted())

  private let name: String
  private let query: String

  package init(_ name: String, query: String) {
    self.name = name
    self.query = query
  }

  package init(_ input: Input) { self.init(input.string("name") ?? "", query: input.string("query") ?? "") }

  package func apply(in transaction: Transaction) throws -> SavedView { try transaction.saveView(name, query: query) }
}

package struct RemoveView: WriteOperation {
  package static let signature = Signature(
    "remove-view", "Remove a saved view.", takes: [Parameter("name", .string, required: true)], effect: .overwrites,
    tool: .unlisted())

  private let name: String

  package init(named name: String) { self.name = name }

  package init(_ input: Input) { self.init(named: input.string("name") ?? "") }

  package func apply(in transaction: Transaction) throws -> SavedView { try transaction.removeView(name) }
}

package struct QueryViews: ReadOperation {
  package static let signature = Signature(
    "query-views", "List the saved views.", effect: .reads, tool: .unlisted(resultKey: "views"))

  package init() {}
  package init(_ input: Input) {}

  package func answer(from view: StoreView) throws -> [SavedView] { try view.savedViews() }

  package func json(of views: [SavedView], in view: StoreView, for fields: FieldSelection?) -> JSON {
    .array(views.map(\.json))
  }
}

extension WriteOperation where Output == SavedView {
  package func json(of view: SavedView, in transaction: Transaction, for fields: FieldSelection?) -> JSON { view.json }
}
