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
    var options = ImportOptions()
    options.project = call[project]
    options.sourceName = call[sourceName]
    options.dateOrder = try call.word(dateOrder)
    options.skipsInvalid = call.has(skipInvalid)
    for (word, status) in try call.pairs(mapStatus) {
      options.statuses[word.looseKey] = try TaskStatus(parsing: status)
    }
    let format: ImportFormat? = try call[from].map {
      try ImportFormat(parsing: $0.lowercased().removingSuffix(".md") ?? $0)
    }
    var store = try call.store
    let source =
      call.operands[0] == "-"
      ? try Source(call.console.readInput(as: "export", limit: Limits.importBytes), format: format)
      : try Source(path: call.operands[0], format: format)
    let progress = source.count >= 2000 && Descriptor.errors.isTerminal ? ProgressLine(tasks: source.count) : nil
    if let progress { store.options.checkpoint = { progress.reached($0) } }
    let summary: ImportSummary
    do {
      defer { progress?.clear() }
      let body = { try source.apply(to: $0, options: options) }
      summary = try call.has(dryRun) ? store.rehearse(body) : store.write(body)
    }
    if call.console.isJSON { for record in summary.invalid { call.console.report(Notice("Skipped \(record).")) } }
    let counts = summary.counts
    try call.console.print(
      json: [
        "created": JSON(counts.created), "updated": JSON(counts.updated), "unchanged": JSON(counts.unchanged),
        "skipped": JSON(summary.skipped),
      ],
      text: summary.lines(isRehearsal: call.has(dryRun)))
  }

  static let export = Command(
    name: "export", summary: "Print every task as JSON, CSV or Markdown",
    details: "It takes the filters of list. Importing the JSON into an empty store gives back the same files.",
    options: [exportFormat] + Filters.options, example: "export --format csv > tasks.csv"
  ) { call in
    var query = try Filters.query(call, includingAll: true)
    let format = try call.choice(exportFormat)
    let isWhole = query == .all
    query.order = query.order ?? .number
    let records = try call.read { try $0.archive($0.tasks(matching: query), allProjects: isWhole) }
    switch format {
    case "csv": try call.console.print(document: Export(records).csv)
    case "markdown": try call.console.print(document: Export(records).markdown)
    default: try call.console.write(ArchiveFormat.write(records))
    }
  }
}

extension ImportSummary {
  fileprivate func lines(isRehearsal: Bool) -> [Line] {
    func section(_ title: String, _ tallies: [String: Int]) -> [Line] {
      let rows = tallies.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map {
        [Line(String($0.value)), Line($0.key)]
      }
      return rows.isEmpty ? [] : ["", Line(title, .bold)] + table(rows, indent: 2)
    }
    let totals =
      "\(counts.created) created, \(counts.updated) updated, \(counts.unchanged) unchanged, \(skipped) skipped."
    var lines = [Line("\(isRehearsal ? "Would import" : "Imported") from \(format.title): ", .bold) + Line(totals)]
    lines +=
      section("Statuses (change one with --map-status 'WORD=STATUS')", statuses) + section("Types", types)
      + section("Not tasks", passedOver)
    if !invalid.isEmpty { lines += ["", Line("Invalid", .bold)] + invalid.map { Line("  " + $0) } }
    if looseLinks > 0 {
      lines += [
        "",
        Line(
          "\(looseLinks.counted("blocker")) led outside the export or into a cycle; see the metadata import.blockedBy."),
      ]
    }
    if counts.contested > 0 {
      lines += [
        "",
        Line(
          "\(counts.contested.counted("field")) changed both here and there. Yours stand; show lists theirs as superseded."
        ),
      ]
    }
    return lines + (isRehearsal ? ["", "Nothing was changed. Run it without --dry-run to import."] : [])
  }
}
