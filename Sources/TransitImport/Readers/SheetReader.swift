import TransitCore

/// Reads Jira's and Linear's CSV, Transit's own, and a person's spreadsheet. Columns are found by their headers.
enum SheetReader {
  private enum Column: CaseIterable {
    case id, title, description, status, category, resolution, type, priority, assignee, labels, blockers, comments,
      project, url
    case created, updated, ended, metadata

    /// The headers that mean this column, best first, in lower case and without anything but letters and digits.
    var headers: [String] {
      switch self {
      case .id: ["taskid", "issuekey", "id", "key", "ticket", "ref", "number", "no", "nr"]
      case .title:
        ["summary", "title", "name", "task", "taskname", "tasktitle", "subject", "issue", "item", "todo", "action"]
      case .description: ["description", "details", "body", "notes", "note", "desc"]
      case .status: ["status", "state", "stage", "column", "done", "complete"]
      case .category: ["statuscategory"]
      case .resolution: ["resolution"]
      case .type: ["issuetype", "type", "tasktype", "kind"]
      case .priority: ["priority", "prio", "importance"]
      case .assignee: ["assignee", "assignedto", "assigned", "owner", "who", "responsible"]
      case .labels: ["labels", "label", "tags", "tag"]
      case .blockers: ["blockedby", "inwardissuelinkblocks", "dependson", "dependencies", "blockers"]
      case .comments: ["comment", "comments"]
      case .project: ["projectname", "project", "team"]
      case .url: ["url", "link"]
      case .created:
        [
          "created", "creationdate", "createdat", "createdon", "createddate", "datecreated", "added", "dateadded",
          "opened", "date",
        ]
      case .updated: ["updated", "laststatuschangedate", "updatedat", "modified", "lastupdated"]
      case .ended:
        [
          "resolved", "completed", "completiondate", "completedat", "completedon", "datecompleted", "closed",
          "closedat", "finished", "canceled",
        ]
      case .metadata: ["metadata"]
      }
    }
  }

  static func read(_ bytes: [UInt8], format named: ImportFormat?) throws -> (ImportFormat, SourceContent) {
    let (separator, position) = try findHeader(in: bytes)
    let rows: [CSV.Row]
    do { rows = try CSV.rows(bytes, separator: separator) } catch {
      throw TransitError.invalid(
        "Line \(error.line): \(error.cause). Nothing was imported. Close the quote, or double it.")
    }
    let headers = rows[position].cells
    let keys = headers.map(key)
    let isLinear =
      Set(keys).isSuperset(of: ["id", "team", "title"])
      && !Set(keys).isDisjoint(with: ["canceled", "cyclenumber", "estimate", "creator"])
    let format = named ?? (keys.contains("issuekey") ? .jira : isLinear ? .linear : .csv)
    let isOwn = Set(keys).isSuperset(of: ["taskid", "displayid"])
    var places: [Column: [Int]] = [:]
    for column in Column.allCases {
      let present = column.headers.filter(keys.contains)
      // A project can fall back on the team, and an end on the cancellation. Elsewhere the best header is the only one.
      let used = column == .project || column == .ended ? present[...] : present.prefix(1)
      places[column] = used.flatMap { name in
        keys.indices.filter { keys[$0] == name }
      }
    }
    if places[.title] == [] {
      places[.title] = places[.description]
      places[.description] = []
    }

    var content = SourceContent()
    for row in rows[(position + 1)...] {
      if row.cells.map(key) == keys {
        content.passedOver["repeated header", default: 0] += 1
      } else if row.cells.dropFirst(headers.count).contains(where: { !$0.trimmed.isEmpty }) {
        content.invalid.append(
          (
            "line \(row.line)",
            "it has \(row.cells.count) cells under \(headers.count) headers; quote any text that holds the separator"
          ))
      } else {
        content.items.append(item(in: row, headers: headers, places: places, format: format, isOwn: isOwn))
      }
    }
    return (format, content)
  }

  private static func item(
    in row: CSV.Row, headers: [String], places: [Column: [Int]], format: ImportFormat, isOwn: Bool
  ) -> SourceItem {
    var cells = row.cells.map { isOwn ? CSV.unguarded($0) : $0.withLineFeeds.trimmed }
    func all(_ column: Column, limit: Int = .max) -> [String] {
      (places[column] ?? []).filter { $0 < cells.count && !cells[$0].isEmpty }.prefix(limit).map { index in
        defer { cells[index] = "" }
        return cells[index]
      }
    }
    func one(_ column: Column) -> String? { all(column, limit: 1).first }
    func list(_ column: Column) -> [String] {
      all(column).flatMap { cell in
        (try? JSON(parsing: cell.bytes))?.array?.compactMap(\.string)
          ?? cell.commaItems.flatMap { isOwn ? [$0] : $0.pieces(separatedBy: ";") }
      }
    }
    var item = SourceItem(at: "line \(row.line)")
    item.id = one(.id)
    item.title = one(.title)
    item.description = one(.description)
    item.status = one(.status)
    item.type = one(.type)
    item.priority = one(.priority)
    item.assignee = one(.assignee)
    item.project = one(.project)
    item.url = one(.url)
    item.created = one(.created)
    item.updated = one(.updated)
    item.ended = one(.ended)
    item.labels = list(.labels)
    item.blockers = list(.blockers)
    // A column of ticks headed "Completed" is a status, not a date.
    if item.status == nil, let tick = item.ended, !tick.utf8.contains(where: \.isDigit) {
      item.status = tick
      item.ended = nil
    }
    let resolution = one(.resolution)
    item.keep("resolution", resolution)
    item.statusMeaning = Meanings.status(item.status, inCategory: one(.category), resolution: resolution)
    for cell in all(.comments) {
      let parts = cell.split(separator: ";", maxSplits: 2, omittingEmptySubsequences: false).map(String.init)
      if isOwn, let own = (try? JSON(parsing: cell.bytes))?.array {
        item.comments += own.map {
          .init(
            id: $0["commentId"].string, author: $0["author"].string, date: $0["creationDate"].string,
            text: $0["text"].string ?? "")
        }
      } else if format == .jira, parts.count == 3, parts[0].utf8.first?.isDigit == true {
        item.comments.append(SourceItem.Comment(author: parts[1], date: parts[0], text: parts[2]))
      } else {
        item.comments.append(SourceItem.Comment(text: cell))
      }
    }
    if isOwn {
      item.metadata =
        one(.metadata).flatMap { try? JSON(parsing: $0.bytes) }?.object?.dictionary.compactMapValues(\.string) ?? [:]
      item.ownID = item.id.flatMap { RecordID($0) }
    }
    for (index, (header, cell)) in zip(headers, cells).enumerated() where !(isOwn && key(header) == "displayid") {
      if isOwn, item.takePlanning(cell, under: header) { continue }
      item.keep(header.trimmed.nonEmpty?.lowercased() ?? "column \(index + 1)", cell)
    }
    return item
  }

  /// The separator, and the row among the first few, with which most headers are known. Rows above it are a title.
  private static func findHeader(in bytes: [UInt8]) throws -> (separator: UInt8, row: Int) {
    let known = Set(Column.allCases.flatMap(\.headers))
    var best: (score: Int, separator: UInt8, row: Int)?
    for separator in ",;\t|".utf8 {
      // A quote that is open further down is reported when the whole file is read.
      let rows = [30, 5, 2, 1].lazy.compactMap { try? CSV.rows(bytes, separator: separator, limit: $0) }.first ?? []
      for (index, row) in rows.enumerated() {
        let keys = Set(row.cells.map(key))
        guard !keys.isDisjoint(with: Column.title.headers + ["description"]),
          case let score = keys.intersection(known).count, score > best?.score ?? 0
        else { continue }
        best = (score, separator, index)
      }
    }
    guard let best else {
      throw TransitError.invalid(
        "Transit finds no header row here. A spreadsheet needs a column headed Name, Title, Task or Summary.")
    }
    return (best.separator, best.row)
  }

  private static func key(_ header: String) -> String {
    header.trimmed == "#"
      ? "id" : header.utf8.count > 60 ? header : String(bytes: header.lowercased().utf8.filter(\.isASCIIAlphanumeric))
  }
}
