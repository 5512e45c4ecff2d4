import TransitCore

/// Where a sheet's header row is. The rows above it are a title.
struct SheetHeader {
  let separator: UInt8
  /// Its position among the rows that are not blank.
  let position: Int
  let cells: [String]

  /// How much of a file is searched, so that a large one which is no sheet is refused at once.
  static let searchedBytes = 256 << 10

  /// Takes the separator, and the row among the first few, with which most headers are known.
  init(in bytes: [UInt8], choices: ColumnChoices) throws {
    let start = Array(bytes.prefix(Self.searchedBytes))
    // A quote that is open further down is reported when the whole file is read.
    let readings = ",;\t|".utf8.map { separator in
      (separator, [30, 5, 2, 1].lazy.compactMap { try? CSV.rows(start, separator: separator, limit: $0) }.first ?? [])
    }
    try self.init(among: readings, choices: choices)
  }

  init(among readings: [(separator: UInt8, rows: [CSV.Row])], choices: ColumnChoices) throws {
    var best: (score: Int, header: SheetHeader)?
    var widest: [String] = []
    for (separator, rows) in readings {
      var widthAbove = 0
      var isBelowHeader = false
      for (position, row) in rows.enumerated() {
        let filled = row.cells.filter { !$0.trimmed.isEmpty }
        let hasWords = filled.contains { $0.contains { $0.isLetter || $0.isNumber } }
        if hasWords, filled.count > widest.count, position < 5 { widest = filled }
        let isUnderAsWideARow = widthAbove >= max(2, filled.count)
        widthAbove = max(widthAbove, filled.count)
        guard let score = Self.score(of: Set(filled), choices: choices) else { continue }
        // A row of data can hold a word such as "Task" or "Done" too.
        if isUnderAsWideARow, isBelowHeader || score * 2 <= filled.count { continue }
        isBelowHeader = isBelowHeader || score * 2 > filled.count
        guard (score, row.cells.count) > (best?.score ?? 0, best?.header.cells.count ?? 0) else { continue }
        if let best, best.score == score, best.header.separator == separator { continue }
        best = (score, SheetHeader(separator: separator, position: position, cells: row.cells))
      }
    }
    guard let best else { throw Self.refusal(seeing: widest, choices: choices) }
    self = best.header
  }

  private init(separator: UInt8, position: Int, cells: [String]) {
    self.separator = separator
    self.position = position
    self.cells = cells
  }

  var knownCount: Int { Set(cells).count { !SheetField.meanings(ofHeader: $0).isEmpty } }

  func widened(to width: Int) -> SheetHeader {
    SheetHeader(
      separator: separator, position: position, cells: cells + Array(repeating: "", count: max(0, width - cells.count)))
  }

  /// How many headers are known; nil if none could give a title.
  private static func score(of cells: Set<String>, choices: ColumnChoices) -> Int? {
    let fields = cells.compactMap { choices.field(of: $0) ?? SheetField.meanings(ofHeader: $0).first?.field }
    // These two have titles under other headers too.
    let isKnown = [.notion, .azure].contains(SheetLayout.format(withHeaders: Set(cells.map(\.headerKey))))
    return fields.contains(.title) || fields.contains(.description) || isKnown ? fields.count : nil
  }

  private static func refusal(seeing headers: [String], choices: ColumnChoices) -> TransitError {
    guard let example = headers.first(where: { SheetField.byHeader[$0.headerKey] == nil }) ?? headers.first else {
      return .invalid("Transit finds no header row here, only empty cells. Check that this is the exported file.")
    }
    if let missing = choices.refusal(ofHeadersMissingFrom: headers) { return missing }
    return .invalid(
      "Transit finds no column for the title, such as Name, Title, Task or Summary. The headers seem to be \(listing(headers)). "
        + "If that is a task, put a row of headers above it. Otherwise, \(step: .mapColumn, example.trimmed.shortened(to: 60), "title")"
    )
  }

  static func listing(_ headers: [String]) -> String {
    let mostShown = 20
    let shown = headers.prefix(mostShown).map(\.trimmed.quoted).joined(separator: ", ")
    return headers.count > mostShown ? shown + " and others" : shown
  }
}

/// The columns whose fields the user has named.
struct ColumnChoices {
  private var choices: [(header: String, key: String, field: SheetField)] = []

  init(_ columns: [String: String]) throws {
    for (header, field) in columns.sorted(by: { $0.key < $1.key }) {
      choices.append((header, Self.key(of: header), try SheetField(parsing: field)))
    }
  }

  var isEmpty: Bool { choices.isEmpty }

  func field(of header: String) -> SheetField? {
    guard !isEmpty else { return nil }
    let key = Self.key(of: header)
    return choices.first { $0.key == key }?.field
  }

  func refusal(ofHeadersMissingFrom headers: [String]) -> TransitError? {
    let keys = Set(headers.map(Self.key))
    guard let missing = choices.first(where: { !keys.contains($0.key) }) else { return nil }
    return .invalid("No column is headed \(missing.header.quoted). Name one of these: \(SheetHeader.listing(headers)).")
  }

  private static func key(of header: String) -> String { header.headerKey.nonEmpty ?? header.trimmed }
}
