import TransitKit

package struct SyncStore: StoreOperation {
  package static let signature = Signature(
    "sync", "Exchange tasks with the git remote. It never pushes code.",
    takes: [
      Parameter("to", .string, "Publish on this branch, for a pull request"),
      Parameter("from", .string, "Take this branch's task changes"),
    ], effect: .overwrites, usesNetwork: true)

  private var options = SyncOptions()

  package init(to destination: String?, from source: String?) {
    options.destination = destination
    options.source = source
  }

  package init(_ input: Input) { self.init(to: input.string("to"), from: input.string("from")) }

  package func run(on store: TaskStore) throws -> SyncReport { try store.sync(options) }

  package func json(of report: SyncReport, on store: TaskStore, for fields: FieldSelection?) -> JSON { report.json }
}
