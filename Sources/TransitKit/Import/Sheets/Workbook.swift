import TransitCore
import TransitSystem

/// The sheets of an `.xlsx` file, with each cell as a person sees it.
final class Workbook {
  private enum Style { case plain, date, time, percentage }

  private static let mostColumns = 16384

  private let files: ZippedXML
  private var texts: [String] = []
  private var styles: [Style] = []
  /// The number of the day on which 1970 began.
  private var epoch = 25569.0
  /// Those that are not hidden.
  private(set) var sheets: [(name: String, file: String)] = []

  init(_ files: ZippedXML) throws {
    self.files = files
    var targets: [String: String] = [:]
    try files.parse("xl/_rels/workbook.xml.rels") {
      guard case .start("Relationship", let about) = $0, let id = about["Id"], let target = about["Target"] else {
        return
      }
      targets[id] = target.removingPrefix("/") ?? "xl/" + target
    }
    let isWorkbook = try files.parse("xl/workbook.xml") { [self] in
      guard case .start(let name, let about) = $0 else { return }
      if name == "workbookPr", ["1", "true"].contains(about["date1904"]) { epoch = 24107 }
      if name == "sheet", about["state"] ?? "visible" == "visible", let file = targets[about["id"] ?? ""] {
        sheets.append((about["name"] ?? "", file))
      }
    }
    guard isWorkbook else {
      throw TransitError.invalid(
        "This is a zip archive, and no .xlsx workbook. Unpack it, or save the sheet as .xlsx or CSV.")
    }
    try readStyles()
    var text = CellText()
    try files.parse("xl/sharedStrings.xml") { [self] in
      text.take($0)
      if case .end("si") = $0 { texts.append(text.finish()) }
    }
  }

  /// The rows that are not blank.
  func rows(in file: String) throws -> [CSV.Row] {
    var rows: [CSV.Row] = []
    var cells: [String] = []
    var text = CellText()
    var about: [String: String] = [:]
    var (line, column) = (0, 0)
    try files.parse(file) { [self] event in
      text.take(event)
      switch event {
      case .start("row", let attributes):
        (line, column) = (attributes["r"].flatMap { Int32($0) }.map(Int.init) ?? line + 1, 0)
      case .start("c", let attributes):
        about = attributes
        column = attributes["r"].flatMap(Self.column(named:)) ?? column + 1
      case .end("c"):
        guard case let cell = shown(text.finish(), as: about), !cell.trimmed.isEmpty else { return }
        guard column > cells.count, column <= Self.mostColumns else { throw ZippedXML.damage }
        try files.spend((column - cells.count) * MemoryLayout<String>.size + (about["t"] == "s" ? cell.utf8.count : 0))
        cells += Array(repeating: "", count: column - cells.count - 1) + [cell]
      case .end("row") where !cells.isEmpty:
        rows.append(CSV.Row(line: line, cells: cells))
        cells = []
      case .start("mergeCell", let attributes): try fillDown(attributes["ref"] ?? "", in: &rows)
      default: break
      }
    }
    return rows
  }

  /// A cell that spans rows, as `C2:C4` does, is in each of them.
  private func fillDown(_ span: String, in rows: inout [CSV.Row]) throws {
    guard let (first, last) = span.cut(at: ":"), let column = Self.column(named: first),
      column == Self.column(named: last), let top = Int(first.drop(while: \.isLetter)),
      let bottom = Int(last.drop(while: \.isLetter))
    else { return }
    var (start, end) = (0, rows.count)
    while start < end {
      let middle = (start + end) / 2
      if rows[middle].line < top { start = middle + 1 } else { end = middle }
    }
    guard start < rows.count, rows[start].line == top, rows[start].cells.indices.contains(column - 1) else { return }
    let text = rows[start].cells[column - 1]
    for index in rows.indices[(start + 1)...].prefix(while: { rows[$0].line <= bottom }) {
      var cells = rows[index].cells
      try files.spend(max(column, cells.count) * MemoryLayout<String>.size + text.utf8.count)
      cells += Array(repeating: "", count: max(0, column - cells.count))
      cells[column - 1] = text
      rows[index] = CSV.Row(line: rows[index].line, cells: cells)
    }
  }

  private func shown(_ value: String, as about: [String: String]) -> String {
    switch about["t"] ?? "n" {
    case "s": return Int(value).flatMap { texts.indices.contains($0) ? texts[$0] : nil } ?? ""
    case "b": return value == "1" ? "TRUE" : "FALSE"
    case "n":
      guard let number = Double(value), abs(number) < 1e15 else { return value }
      let style = Int(about["s"] ?? "").flatMap { styles.indices.contains($0) ? styles[$0] : nil }
      if style == .date, (1..<2_900_000).contains(number) {
        let instant = Timestamp(seconds: Int64(((number - epoch) * 86400).rounded()))
        return String(instant.description.prefix(number == number.rounded() ? 10 : 19))
      }
      if style == .time, number >= 0, case let minutes = Int((number * 1440).rounded()) {
        return "\(minutes / 60):\(minutes % 60 < 10 ? "0" : "")\(minutes % 60)"
      }
      let amount = ((style == .percentage ? number * 100 : number) * 1e9).rounded() / 1e9
      return (Int(exactly: amount).map(String.init) ?? String(amount)) + (style == .percentage ? "%" : "")
    default: return value
    }
  }

  private func readStyles() throws {
    var own: [String: Style] = [:]
    var isOfCells = false
    try files.parse("xl/styles.xml") { [self] in
      switch $0 {
      case .start("numFmt", let about) where styles.isEmpty:
        own[about["numFmtId"] ?? ""] = Self.style(ofCode: about["formatCode"] ?? "")
      case .start("cellXfs", _): isOfCells = true
      case .end("cellXfs"): isOfCells = false
      case .start("xf", let about) where isOfCells:
        let id = about["numFmtId"] ?? "0"
        styles.append(own[id] ?? Self.style(ofBuiltIn: Int(id) ?? 0))
      default: break
      }
    }
  }

  private static func style(ofBuiltIn id: Int) -> Style {
    switch id {
    case 9, 10: .percentage
    case 14...17, 22, 27...31, 34...36, 50...58: .date
    case 18...21, 46: .time
    default: .plain
    }
  }

  /// Text in quotes or brackets, or after a backslash, is no part of the format.
  private static func style(ofCode code: String) -> Style {
    var signs: Set<Character> = []
    var rest = code.lowercased()[...]
    while let sign = rest.popFirst() {
      switch sign {
      case "\"", "[": rest = rest.drop { $0 != (sign == "[" ? "]" : sign) }.dropFirst()
      case "\\", "_": rest = rest.dropFirst()
      default: signs.insert(sign)
      }
    }
    return !signs.isDisjoint(with: "dy")
      ? .date : signs.contains("%") ? .percentage : signs.isSuperset(of: ":m") ? .time : .plain
  }

  /// The column of a cell such as `AB12`, from 1.
  private static func column(named cell: String) -> Int? {
    let letters = cell.uppercased().utf8.prefix(4).prefix { !$0.isDigit }
    return letters.isEmpty ? nil : letters.reduce(0) { $0 * 26 + Int($1) - 64 }
  }
}

/// Collects a cell's value or a text's runs, without its formula or its phonetic reading.
private struct CellText {
  private var bytes: [UInt8] = []
  private var isInText = false
  private var isInReading = false

  mutating func take(_ event: ZippedXML.Event) {
    switch event {
    case .start("rPh", _): isInReading = true
    case .end("rPh"): isInReading = false
    case .start(let name, _): isInText = !isInReading && (name == "t" || name == "v")
    case .end: isInText = false
    case .text(let more): if isInText { bytes += more }
    }
  }

  /// Excel spells a carriage return out.
  mutating func finish() -> String {
    defer { bytes = [] }
    return bytes.contains(.underscore) ? String(bytes: bytes).replacing("_x000D_", with: "") : String(bytes: bytes)
  }
}
