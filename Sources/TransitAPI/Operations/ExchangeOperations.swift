import TransitKit

/// As an intent it takes the export's text, so that no caller can have a file of this machine read.
package struct ImportTasks: StoreOperation {
  package enum Export: Sendable {
    case path(String)
    case bytes([UInt8])
  }

  package static let signature = Signature(
    "import-tasks", "Bring in another tracker's export, or a spreadsheet.",
    takes: [
      Parameter("text", .string, required: true), Parameter("from", .word(ImportFormat.words)),
      Parameter("project", .string), Parameter("source", .string), Parameter("dateOrder", .word(DateOrder.words)),
      Parameter("statuses", .pairs(nullable: false)), Parameter("columns", .pairs(nullable: false)),
      Parameter("keepNumbers", .boolean), Parameter("keepStatuses", .boolean), Parameter("skipInvalid", .boolean),
      Parameter("dryRun", .boolean),
    ], effect: .changes, usesNetwork: true, tool: .unlisted())

  private let export: Export
  private var options: ImportOptions

  package init(from export: Export, options: ImportOptions) {
    self.export = export
    self.options = options
  }

  package init(_ input: Input) throws {
    self.init(from: .bytes(input.string("text")?.bytes ?? []), options: ImportOptions())
    options.format = try input.word("from")
    options.project = input.string("project")
    options.sourceName = input.string("source")
    options.isDayFirst = try input.word("dateOrder").map { (order: DateOrder) in order == .dmy }
    options.statuses = input.pairs("statuses").mapValues { TaskStatus(given: $0, strictly: true) }
    options.columns = input.pairs("columns")
    options.keepsStatuses = input["keepStatuses"] == true
    options.keepsNumbers = input["keepNumbers"] == true
    options.skipsInvalid = input["skipInvalid"] == true
    options.isDryRun = input["dryRun"] == true
  }

  package func run(on store: TaskStore) throws -> ImportSummary {
    switch export {
    case .path(let path): try store.importTasks(fromPath: path, options: options)
    case .bytes(let bytes): try store.importTasks(fromBytes: bytes, options: options)
    }
  }

  package func json(of summary: ImportSummary, on store: TaskStore, for fields: FieldSelection?) -> JSON {
    summary.json
  }
}

package struct ExportTasks: StoreOperation {
  package static let signature = Signature(
    "export-tasks", "Tasks as the text of a JSON, CSV or Markdown file.",
    takes: [.query, Parameter("format", .word(ExportFormat.Kind.words))], effect: .reads, tool: .unlisted())

  private let query: TaskQuery
  private let format: ExportFormat

  package init(matching query: TaskQuery, as format: ExportFormat) {
    self.query = query
    self.format = format
  }

  package init(_ input: Input) throws {
    var query = TaskQuery.all
    try input.filter(&query)
    self.init(matching: query, as: ExportFormat(try input.word("format") ?? .json))
  }

  package func run(on store: TaskStore) throws -> String { try store.export(query, as: format) }

  package func json(of text: String, on store: TaskStore, for fields: FieldSelection?) -> JSON {
    ["text": .string(text)]
  }
}
