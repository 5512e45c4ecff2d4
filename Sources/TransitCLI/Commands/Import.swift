import TransitImport
import TransitKit
import TransitSystem
import TransitTerminal

private let from = Option(
  "from", value: "FORMAT", choices: ImportFormat.words, ImportFormat.words.joined(separator: ", "))
private let project = Option(
  "project", short: "p", value: "PROJECT", kind: .project, "Put every task in this project, created if need be")
private let dryRun = Option("dry-run", "Say what would happen, and change nothing")
private let mapStatus = Option(
  "map-status", value: "WORD=STATUS", repeats: true, "Say what one of the source's statuses means")
private let dateOrder = Option(
  "date-order", value: "ORDER", choices: DateOrder.words, "dmy or mdy, for dates like 03/04/2026")
private let sourceName = Option("source", value: "NAME", "Keep this source apart from another with the same ids")
private let skipInvalid = Option("skip-invalid", "Leave out bad records, and list them")
private let exportFormat = Option(
  "format", value: "FORMAT", choices: ["json", "csv", "markdown"], "json (the default), csv or markdown")

extension Command {
  static let `import` = Command(
    name: "import", summary: "Bring tasks over from another tracker or a spreadsheet",
    details: "The format and encoding are detected; a PATH of - reads standard input. It is all or nothing. "
      + "Importing again updates what changed at the source, and keeps edits made here.",
    operands: [Operand(name: "PATH", kind: .file)],
    options: [from, project, dryRun, mapStatus, dateOrder, sourceName, skipInvalid], writes: true,
    example: "import .beads/issues.jsonl -p Website --dry-run"
  ) { call in
    let options = try call.importOptions()
    var store = try call.store
    let progress = ProgressLine()
    if Descriptor.errors.isTerminal { store.options.onProgress = { progress.show($0) } }
    let path = call.operands[0]
    let summary: ImportSummary
    do {
      defer { progress.clear() }
      summary =
        path == "-"
        ? try store.importTasks(
          fromBytes: call.console.readInput(as: "export", limit: Limits.importBytes), options: options)
        : try store.importTasks(fromPath: path, options: options)
    }
    if call.console.isJSON { for record in summary.invalid { call.console.report(Notice("Skipped \(record).")) } }
    try call.console.print(
      json: [
        "created": JSON(summary.created), "updated": JSON(summary.updated), "unchanged": JSON(summary.unchanged),
        "skipped": JSON(summary.skipped),
      ],
      text: summary.lines(isRehearsal: options.isDryRun))
  }

  static let export = Command(
    name: "export", summary: "Print every task as JSON, CSV or Markdown",
    details: "It takes the filters of list. Importing the JSON into an empty store gives back the same files.",
    options: [exportFormat] + Filters.options, example: "export --format csv > tasks.csv"
  ) { call in
    let query = try Filters.query(call, includingAll: true)
    let kind = try call.choice(exportFormat).flatMap(ExportFormat.Kind.init) ?? .json
    let text = try call.store.export(query, as: ExportFormat(kind))
    if kind == .json { try call.console.write(text.bytes) } else { try call.console.print(document: text) }
  }
}

extension Invocation {
  fileprivate func importOptions() throws -> ImportOptions {
    var options = ImportOptions()
    options.format = try self[from].map { try ImportFormat(parsing: $0.lowercased().removingSuffix(".md") ?? $0) }
    options.project = self[project]
    options.sourceName = self[sourceName]
    options.isDayFirst = try word(dateOrder).map { (order: DateOrder) in order == .dmy }
    options.skipsInvalid = has(skipInvalid)
    options.isDryRun = has(dryRun)
    for (word, status) in try pairs(mapStatus) { options.statuses[word.looseKey] = try TaskStatus(parsing: status) }
    return options
  }
}

extension ImportSummary {
  private var statusTallies: [String: Int] {
    statuses.reduce(into: [:]) { tallies, entry in
      let note = entry.key.isInferred ? " (not known)" : ""
      tallies["\(entry.key.word ?? "(none)") → \(entry.key.meaning.rawValue)\(note)", default: 0] += entry.value
    }
  }

  private var typeTallies: [String: Int] {
    types.reduce(into: [:]) { tallies, entry in
      let word = entry.key.word ?? (entry.key.isInferred ? "(by label)" : "(none)")
      tallies["\(word) → \(entry.key.meaning.rawValue)", default: 0] += entry.value
    }
  }

  fileprivate func lines(isRehearsal: Bool) -> [Line] {
    func section(_ title: String, _ tallies: [String: Int]) -> [Line] {
      let rows = tallies.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map {
        [Line(String($0.value)), Line($0.key)]
      }
      return rows.isEmpty ? [] : ["", Line(title, .bold)] + table(rows, indent: 2)
    }
    let totals =
      "\(created) created, \(updated) updated, \(unchanged) unchanged, \(skipped) skipped."
    var lines = [Line("\(isRehearsal ? "Would import" : "Imported") from \(format.title): ", .bold) + Line(totals)]
    lines +=
      section("Statuses (change one with --map-status 'WORD=STATUS')", statusTallies) + section("Types", typeTallies)
      + section("Not tasks", passedOver)
    if !invalid.isEmpty { lines += ["", Line("Invalid", .bold)] + invalid.map { Line("  " + $0) } }
    let loose = [
      (looseLinks, "blocker", "the metadata import.blockedBy"), (looseParents, "parent", "the import metadata"),
    ]
    for (count, noun, place) in loose where count > 0 {
      lines += [
        "", Line("\(count.counted(noun)) led outside the export and the store, or into a cycle; see \(place)."),
      ]
    }
    if contested > 0 {
      lines += [
        "",
        Line(
          "\(contested.counted("field")) changed both here and there. Yours stand; show lists theirs as superseded."
        ),
      ]
    }
    return lines + (isRehearsal ? ["", "Nothing was changed. Run it without --dry-run to import."] : [])
  }
}
