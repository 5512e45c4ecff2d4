import TransitCore
import TransitSystem

/// Reads a tracker's CSV, Transit's own, and a person's spreadsheet. Columns are found by their headers.
enum SheetReader {
  static func read(_ bytes: [UInt8], format: ImportFormat?, choices: ColumnChoices) throws -> (
    ImportFormat, SourceContent
  ) {
    let header = try SheetHeader(in: bytes, choices: choices)
    let layout = try SheetLayout(headers: header.cells, format: format, choices: choices)
    let rows: [CSV.Row]
    do { rows = try CSV.rows(bytes, separator: header.separator) } catch {
      throw TransitError.invalid(
        "Line \(error.line): \(error.cause). Nothing was imported. Close the quote, or double it.")
    }
    var content = SourceContent()
    content.columns = layout.report
    content.notes = layout.notes
    var depths: [Int] = []
    for row in rows.dropFirst(header.position + 1) {
      try Interruption.check()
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
    default: break
    }
    return (layout.format, content)
  }

  private static func isRowOfTotals(_ item: SourceItem) -> Bool {
    let labels: Set = ["total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "totaal"]
    let isBare = item.status == nil && item.description == nil && item.assignee == nil
    return isBare && labels.contains((item.title ?? item.id ?? "").folded)
  }
}
