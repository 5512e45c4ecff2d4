import TransitCore
import TransitSystem

/// Reads a tracker's CSV, Transit's own, and a person's spreadsheet. Columns are found by their headers.
enum SheetReader {
  static func read(_ bytes: [UInt8], format: ImportFormat?, choices: ColumnChoices) throws -> (
    ImportFormat, SourceContent
  ) {
    let header = try SheetHeader(in: bytes, choices: choices)
    let rows: [CSV.Row]
    do { rows = try CSV.rows(bytes, separator: header.separator) } catch {
      throw TransitError.invalid(
        "Line \(error.line): \(error.cause). Nothing was imported. Close the quote, or double it.")
    }
    return try read(rows, under: header, format: format, choices: choices)
  }

  /// Reads the sheet that the user names, or else the one whose header says most.
  static func read(workbook bytes: [UInt8], sheet named: String?, format: ImportFormat?, choices: ColumnChoices) throws
    -> (ImportFormat, SourceContent)
  {
    try ZippedXML.reading(bytes) { files in
      let workbook = try Workbook(files)
      func isWanted(_ name: String) -> Bool { named == nil || name.caseless == named?.caseless }
      guard workbook.sheets.contains(where: { isWanted($0.name) }) else {
        let names = SheetHeader.listing(workbook.sheets.map(\.name))
        throw TransitError.invalid("The workbook has no sheet \((named ?? "").quoted). Name one of: \(names).")
      }
      var found: [(name: String, rows: [CSV.Row], header: SheetHeader)] = []
      var refusal: (any Error)?
      for (name, file) in workbook.sheets {
        let rows = try workbook.rows(in: file)
        do {
          found.append((name, rows, try SheetHeader(among: [(.comma, Array(rows.prefix(30)))], choices: choices)))
        } catch {
          if isWanted(name), refusal == nil || rows.count > 1 { refusal = error }
        }
      }
      let first = found.first { $0.rows.count > $0.header.position + 1 }?.name
      found.removeAll { !isWanted($0.name) }
      let filled = found.filter { $0.rows.count > $0.header.position + 1 }
      guard let best = filled.max(by: { $0.header.knownCount < $1.header.knownCount }) ?? found.first else {
        throw refusal ?? ZippedXML.damage
      }
      // A row ends at its last filled cell, so a cell beyond the headers is in a column without one.
      let width = best.rows.dropFirst(best.header.position).map(\.cells.count).max() ?? 0
      var (format, content) = try read(
        best.rows, under: best.header.widened(to: width), format: format, choices: choices)
      if best.name != first { content.listName = best.name }
      if case let others = filled.map(\.name).filter({ $0 != best.name }), !others.isEmpty {
        content.notes.append(
          "Only the sheet \(best.name.quoted) was read. Tasks may be in \(SheetHeader.listing(others)) too: import each with --sheet NAME."
        )
      }
      return (format, content)
    }
  }

  private static func read(_ rows: [CSV.Row], under header: SheetHeader, format: ImportFormat?, choices: ColumnChoices)
    throws -> (ImportFormat, SourceContent)
  {
    let layout = try SheetLayout(headers: header.cells, format: format, choices: choices)
    var content = SourceContent()
    content.columns = layout.report
    content.notes = layout.notes
    var depths: [Int] = []
    for row in rows.dropFirst(header.position + 1) {
      try Interruption.check()
      // That is the rule under a Markdown table's header.
      if header.separator == UInt8(ascii: "|"), row.cells.allSatisfy({ $0.allSatisfy("-: ".contains) }) { continue }
      if row.cells.lazy.map(\.trimmed.headerKey).elementsEqual(layout.keys),
        row.cells.contains(where: { !$0.headerKey.isEmpty })
      {
        content.passedOver["repeated header", default: 0] += 1
      } else if row.cells.dropFirst(layout.headers.count).contains(where: { !$0.trimmed.isEmpty }) {
        let counts = "it has \(row.cells.count) cells under \(layout.headers.count) headers"
        content.invalid.append(("line \(row.line)", counts + "; quote any text that holds the separator"))
      } else {
        var reader = SheetRow(row, layout: layout)
        depths.append(reader.titleDepth)
        var item = reader.read()
        if !layout.isOwn {
          item.cells = zip(layout.headers, row.cells).map { ($0, $1.withLineFeeds.trimmed) }.filter { !$0.1.isEmpty }
        }
        content.items.append(item)
      }
    }
    if content.items.count > 1, !layout.isOwn, let last = content.items.last, isRowOfTotals(last) {
      content.items.removeLast()
      content.passedOver["row of totals"] = 1
    }
    switch layout.format {
    case .todoist: TrackerSheets.todoist(&content)
    case .azure: TrackerSheets.azure(&content.items, depths: depths)
    case .asana: TrackerSheets.asana(&content.items)
    case .gitlab: TrackerSheets.gitlab(&content.items)
    case .jira: TrackerSheets.jira(&content.items, rows: rows.dropFirst(header.position + 1), keys: layout.keys)
    default: break
    }
    if !layout.isOwn { TrackerSheets.any(&content.items, from: layout.format) }
    return (layout.format, content)
  }

  private static func isRowOfTotals(_ item: SourceItem) -> Bool {
    let labels: Set = ["total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "totaal"]
    let isBare = item.status == nil && item.description == nil && item.assignee == nil
    return isBare && labels.contains((item.title ?? item.id ?? "").folded)
  }
}
