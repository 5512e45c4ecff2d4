import TransitAPI
import TransitKit
import TransitSystem

private let from = Option(
  "from", value: "FORMAT", choices: ImportFormat.words, ImportFormat.words.joined(separator: ", "))
private let project = Option(
  "project", short: "p", value: "PROJECT", kind: .project, "Put every task in this project, created if need be")
private let mapStatus = Option(
  "map-status", value: "WORD=STATUS", repeats: true,
  "Say what one of the source's statuses means; with --keep-statuses, its category")
private let mapColumn = Option(
  "map-column", value: "HEADER=FIELD", repeats: true, "Say which field a column is for, such as title, status or due")
private let keepNumbers = Option("keep-numbers", "Make BACK-222 into T-222, if that number was never issued")
private let keepStatuses = Option("keep-statuses", "Make the source's own statuses and types this store's workflow")
private let dateOrder = Option(
  "date-order", value: "ORDER", choices: DateOrder.words, "dmy or mdy, for dates like 03/04/2026")
private let sourceName = Option("source", value: "NAME", "Keep this source apart from another with the same ids")
private let sheet = Option("sheet", value: "NAME", "Read this sheet of a workbook")
private let skipInvalid = Option("skip-invalid", "Leave out bad records, and list them")
private let exportFormat = Option(
  "format", value: "FORMAT", choices: ["json", "csv", "markdown"], "json (the default), csv or markdown")

extension Command {
  static let `import` = Command(
    name: "import", summary: "Bring tasks over from another tracker or a spreadsheet",
    details: "The format and encoding are detected; a PATH of - reads standard input. It is all or nothing. "
      + "Importing again updates what changed at the source, and keeps edits made here.",
    operands: [Operand(name: "PATH", kind: .file)],
    options: [
      from, project, .dryRun, mapStatus, mapColumn, keepNumbers, keepStatuses, dateOrder, sheet, sourceName,
      skipInvalid,
    ],
    writes: true,
    example: "import .beads/issues.jsonl -p Website --dry-run"
  ) { call in
    let options = try call.importOptions()
    var store = try call.store
    let progress = ProgressLine()
    if Descriptor.errors.isTerminal { store.options.onProgress = { progress.show($0) } }
    let path = call.operands[0]
    if Descriptor.errors.isTerminal { progress.begin(reading: Files.status(path, followingLinks: true)?.size ?? 0) }
    let operation = ImportTasks(
      from: path == "-" ? .bytes(try call.console.readInput(as: "export", limit: Limits.importBytes)) : .path(path),
      options: options)
    let outcome = Result { try operation.run(on: store) }
    progress.clear()
    let summary = try outcome.get()
    if call.console.isJSON {
      for text in summary.invalid.map({ "Skipped \($0)." }) + summary.notes {
        call.console.report(Notice(Message(text)))
      }
    }
    try call.console.print(
      json: operation.json(of: summary, on: store, for: nil), text: summary.lines(isRehearsal: options.isDryRun))
  }

  static let export = Command(
    name: "export", summary: "Print every task as JSON, CSV or Markdown",
    details:
      "It takes the query and the filters of list. Importing the JSON into an empty store gives back the same files.",
    operands: [.query], options: [exportFormat] + Filters.ofEveryTask, example: "export --format csv > tasks.csv"
  ) { call in
    let query = try Filters.query(call, includingAll: true)
    let kind = try call.choice(exportFormat).flatMap(ExportFormat.Kind.init(rawValue:)) ?? .json
    let text = try ExportTasks(matching: query, as: ExportFormat(kind)).run(on: call.store)
    if kind == .json { try call.console.write(text.bytes) } else { try call.console.print(document: text) }
  }
}

extension Invocation {
  fileprivate func importOptions() throws -> ImportOptions {
    var options = ImportOptions()
    options.format = try self[from].map {
      try ImportFormat(parsing: $0.lowercased().removingSuffix(".md") ?? $0.filter { $0 != "." })
    }
    options.project = self[project]
    options.sheet = self[sheet]
    options.sourceName = self[sourceName]
    options.isDayFirst = try word(dateOrder).map { (order: DateOrder) in order == .dmy }
    options.skipsInvalid = has(skipInvalid)
    options.isDryRun = has(.dryRun)
    options.keepsNumbers = has(keepNumbers)
    options.keepsStatuses = has(keepStatuses)
    for (start, rest) in try pairs(mapColumn) {
      // A header can hold an equals sign, and a field cannot.
      let pieces = [start] + rest.pieces(separatedBy: "=")
      options.columns[pieces.dropLast().joined(separator: "=")] = pieces.last
    }
    for (word, status) in try pairs(mapStatus) { options.statuses[word.looseKey] = TaskStatus(given: status) }
    return options
  }
}
