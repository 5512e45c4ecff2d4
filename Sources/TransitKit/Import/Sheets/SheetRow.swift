import TransitCore

/// One row of a sheet. Each cell is taken once, and those that are left go into metadata.
struct SheetRow {
  private let layout: SheetLayout
  private var cells: [String]
  private var item: SourceItem

  init(_ row: CSV.Row, layout: SheetLayout) {
    self.layout = layout
    item = SourceItem(at: "line \(row.line)")
    cells = row.cells.prefix(layout.headers.count).map { Self.text(of: $0, in: layout) }
    for (field, indices) in layout.places where !layout.isOwn && ![.title, .metadata].contains(field) {
      for index in indices where index < cells.count && Meanings.isBlank(cells[index]) { cells[index] = "" }
    }
  }

  private static func text(of cell: String, in layout: SheetLayout) -> String {
    if layout.isOwn { return CSV.unguarded(cell) }
    let text = cell.withLineFeeds.trimmed
    guard let guarded = text.removingPrefix("'"), let first = guarded.first else { return text }
    // Linear guards more signs than spreadsheets need.
    return layout.format == .linear && !first.isLetter && !first.isNumber ? guarded.trimmed : CSV.unguarded(text)
  }

  /// Which of the columns of titles is filled, from 0. In a tree, that is the row's depth.
  var titleDepth: Int { layout.places[.title]?.firstIndex { $0 < cells.count && !cells[$0].isEmpty } ?? 0 }

  mutating func read() -> SourceItem {
    item.id = one(.id)
    item.title = one(.title)
    item.description = all(.description).joined(separator: "\n\n").nonEmpty
    item.type = one(.type)
    item.priority = one(.priority).map(Self.plainNumber)
    item.assign(all(.assignee).flatMap { layout.isOwn ? [$0] : Self.scriptList($0) ?? [$0] })
    item.project = one(.project).map(Self.withoutPageLink)
    item.url = one(.url)
    item.created = one(.created).map { Self.range($0).start }
    item.updated = one(.updated)
    item.labels = list(.labels)
    item.blockers = list(.blockedBy).map(reference)
    item.blocked = list(.blocks).map(reference)
    if let index = filled(.estimate).first, item.take(estimate: cells[index]) { cells[index] = "" }
    readSprint()
    if layout.hasChecklistColumns { readChecklist() }
    readStatus()
    readComments()
    if layout.isOwn { readOwnColumns() } else { readPlan() }
    for (name, cell) in zip(layout.metadataNames, cells) { item.keep(name, cell) }
    return item
  }

  /// Jira repeats the column for each sprint that a task has been in, and Azure gives a path whose root is no sprint.
  private mutating func readSprint() {
    guard let index = filled(.sprint).last, case var name = cells[index] else { return }
    if layout.keys[index] == "iterationpath" {
      guard case let path = name.pieces(separatedBy: "\\"), path.count > 1, let last = path.last else { return }
      name = last
    }
    if !layout.isOwn, Int(Self.plainNumber(name)) != nil { name = "Sprint " + Self.plainNumber(name) }
    cells[index] = ""
    item.sprint = SourceItem.Sprint(name: name, start: one(.sprintStart), end: one(.sprintEnd))
  }

  private mutating func readChecklist() {
    var lines: [String] = []
    for index in cells.indices where layout.keys[index] == "task" && !cells[index].isEmpty {
      let box = cells.indices.first { $0 == index + 1 && layout.keys[$0] == "taskstatus" }
      lines.append("- [\(box.flatMap { Meanings.status(cells[$0]) } == .done ? "x" : " ")] \(cells[index].printable)")
      for taken in [index, box ?? index] { cells[taken] = "" }
    }
    item.description =
      [item.description, lines.joined(separator: "\n").nonEmpty].compactMap(\.self).joined(separator: "\n\n").nonEmpty
  }

  /// Where ids are numbers, Redmine names a task as "Bug #12: Its title", and a project plan as "12FS+2 days".
  private func reference(_ text: String) -> String {
    guard item.id?.utf8.allSatisfy(\.isDigit) == true, text.utf8.count < 600 else { return text }
    let start = text.cut(at: "#").flatMap { $0.before.trimmed.contains(" ") ? nil : $0.after } ?? text
    let (number, rest) = (start.prefix(while: \.isNumber), start.drop(while: \.isNumber))
    let isWhole = ["", ".0", "FS"].contains(rest) || [": ", "FS+", "FS-"].contains(where: rest.hasPrefix)
    return !number.isEmpty && isWhole ? String(number) : text
  }

  /// Redmine has every kind of link in one cell: "Blocked by #3, Related to #5".
  private mutating func readRelations(at index: Int) {
    var related: [String] = []
    for link in cells[index].commaItems {
      guard let (words, number) = link.cut(at: "#"), Int(number) != nil else { return }
      switch words.folded {
      case "blockedby", "follows": item.blockers.append(number)
      case "blocks", "precedes": item.blocked.append(number)
      case "isduplicateof", "duplicates": item.plan.add(number, to: .links, as: "duplicates")
      default: related.append(number)
      }
    }
    cells[index] = related.joined(separator: ", ")
  }

  private mutating func readStatus() {
    let isPivotal = filled(.status).first.map { layout.keys[$0] == "currentstate" } ?? false
    let isTickColumn = filled(.status).first.map { ["done", "complete"].contains(layout.keys[$0]) } ?? false
    item.status = one(.status)
    let tickDate = isTickColumn && item.status.map(DateReader.isDate) == true ? item.status.take() : nil
    // In Pivotal Tracker a story has ended only once it is accepted.
    let pivotals: [String?: TaskStatus] = isPivotal ? ["finished": .readyForReview, "rejected": .inProgress] : [:]
    let ticked = isTickColumn ? item.status.flatMap(Self.status(ofProgress:)) : pivotals[item.status?.folded]
    let resolution = one(.resolution)
    item.keep("resolution", resolution)
    let category = one(.category)
    let named =
      tickDate != nil
      ? .first(.done) : ticked ?? Meanings.status(item.status, inCategory: category, resolution: resolution)
    item.statusMeaning = named
    let ended = ending(.ended)
    let canceled = ended.hasEnded ? (date: nil, hasEnded: false) : ending(.canceled)
    let archived = ending(.archived, keeping: true)
    item.ended = ended.date ?? canceled.date ?? tickDate
    guard named?.isTerminal != true, !layout.isOwn else { return }

    // Elsewhere a date of completion can be left over from before a task was reopened.
    let endOverrules = named == nil || ended.date == nil || [.linear, .asana].contains(layout.format)
    if ended.hasEnded, endOverrules {
      item.statusMeaning =
        resolution.flatMap(Meanings.status)?.category == .abandoned ? .first(.abandoned) : .first(.done)
    } else if canceled.hasEnded || archived.hasEnded {
      item.statusMeaning = .first(.abandoned)
      item.ended = canceled.date ?? archived.date
    }
  }

  /// A column such as "Completed" holds dates in some sheets, and ticks in others.
  private mutating func ending(_ field: SheetField, keeping: Bool = false) -> (date: String?, hasEnded: Bool) {
    guard let index = filled(field).first else { return (nil, false) }
    let text = cells[index]
    if text.hasSuffix("%") { return (nil, Self.status(ofProgress: text)?.category == .done) }
    let isDate = text.utf8.count > 1 && text.utf8.contains(where: \.isDigit)
    if !keeping, isDate || item.status == nil { cells[index] = "" }
    if isDate { return (text, true) }
    if field == .ended, item.status == nil { item.status = text }
    return (nil, text == "1" || Meanings.status(text)?.category == .done)
  }

  /// What 0, 1 or a percentage means in a column that says how much is done.
  private static func status(ofProgress text: String) -> TaskStatus? {
    guard let percentage = text.removingSuffix("%") else {
      return ["0": .first(.backlog), "1": .first(.done)][plainNumber(text)]
    }
    guard let share = Double(percentage.filter { !$0.isWhitespace }.replacing(",", with: ".")) else { return nil }
    if share >= 100 { return .first(.done) }
    return share > 0 ? .first(.working) : .first(.backlog)
  }

  private mutating func readComments() {
    for cell in all(.comments) {
      let parts = cell.split(separator: ";", maxSplits: 2, omittingEmptySubsequences: false).map(String.init)
      if layout.isOwn, let own = (try? JSON(parsing: cell.bytes))?.array {
        item.comments += own.map {
          SourceItem.Comment(
            id: $0["commentId"].string, author: $0["author"].string, date: $0["creationDate"].string,
            text: $0["text"].string ?? "", kind: $0["kind"].string.flatMap(TaskComment.Kind.init))
        }
      } else if layout.format == .jira, parts.count == 3, parts[0].utf8.first?.isDigit == true {
        item.comments.append(SourceItem.Comment(author: parts[1], date: parts[0], text: parts[2]))
      } else if layout.keys.contains("currentstate"), let comment = Self.signedComment(cell) {
        item.comments.append(comment)
      } else {
        item.comments.append(SourceItem.Comment(text: cell))
      }
    }
  }

  /// Leaves the plan's values in their cells, in the form that they become fields from.
  private mutating func readPlan() {
    for index in filled(.parent) + filled(.milestone) + filled(.related) + filled(.duplicates) {
      cells[index] = Self.withoutPageLink(cells[index])
    }
    for index in filled(.parent) { cells[index] = reference(cells[index]) }
    for index in filled(.related) where layout.keys[index] == "relatedissues" { readRelations(at: index) }
    let indents = cells.indices.filter { layout.format == .todoist && layout.keys[$0] == "indent" }
    let jiraNumbers = layout.format == .jira ? filled(.parent) + filled(.internalID) : []
    for index in indents + jiraNumbers { cells[index] = Self.plainNumber(cells[index]) }
    // Jira repeats the column for each version, and a task has one milestone.
    let milestones = filled(.milestone)
    for index in milestones.dropFirst() where layout.keys[index] == layout.keys[milestones[0]] {
      item.keep("other milestones", cells[index])
      cells[index] = ""
    }
    for index in filled(.due) {
      let (start, end) = Self.range(cells[index])
      cells[index] = end
      if start != end, filled(.start).isEmpty { item.plan.add(start, to: .deferDate) }
    }
  }

  private mutating func readOwnColumns() {
    item.ownID = item.id.flatMap { RecordID($0) }
    for (index, cell) in cells.enumerated() {
      switch layout.keys[index] {
      case "displayid": item.ownNumber = Int(cell)
      case "exportmarks": item.exportMarks = cell.nonEmpty
      case "metadata":
        guard let pairs = (try? JSON(parsing: cell.bytes))?.object?.dictionary else { continue }
        item.metadata.merge(pairs.compactMapValues(\.string)) { $1 }
      default: guard item.takePlanning(cell, under: layout.headers[index]) else { continue }
      }
      cells[index] = ""
    }
    // A field's own column counts over the copy in the metadata.
    for (index, header) in zip(cells.indices, layout.headers) {
      if let field = Workflow.current.field(named: header) { item.metadata[field.name] = cells[index].nonEmpty }
      if item.metadata[header] == cells[index] { cells[index] = "" }
    }
    // An export of format 1 has no columns for the plan.
    guard item.planning.isEmpty else { return }
    item.plan = SourcePlan(keptIn: item.metadata)
    for value in item.plan.all { item.metadata[value.metadataKey] = nil }
  }

  private func filled(_ field: SheetField) -> [Int] {
    layout.places[field]?.filter { $0 < cells.count && !cells[$0].isEmpty } ?? []
  }

  private mutating func all(_ field: SheetField, limit: Int = .max) -> [String] {
    let indices = filled(field).prefix(limit)
    defer { for index in indices { cells[index] = "" } }
    return indices.map { cells[$0] }
  }

  private mutating func one(_ field: SheetField) -> String? { all(field, limit: 1).first }

  private mutating func list(_ field: SheetField) -> [String] {
    let isOwn = layout.isOwn
    return all(field).flatMap { cell -> [String] in
      if let array = (try? JSON(parsing: cell.bytes))?.array { return array.compactMap(\.string) }
      if isOwn { return cell.commaItems }
      if let items = Self.linkedPages(in: cell) ?? Self.scriptList(cell) { return items }
      return cell.commaItems.flatMap { $0.pieces(separatedBy: ";") }.compactMap(\.trimmed.nonEmpty)
    }
  }

  /// Pivotal Tracker ends a comment in "(Ann Lee - Jan 5, 2026)".
  private static func signedComment(_ cell: String) -> SourceItem.Comment? {
    guard let bracket = cell.lastIndex(of: "("), let byline = String(cell[bracket...].dropFirst()).removingSuffix(")"),
      let dash = byline.ranges(of: " - ").last, case let date = String(byline[dash.upperBound...]),
      DateReader.isDate(date)
    else { return nil }
    var comment = SourceItem.Comment(
      author: String(byline[..<dash.lowerBound]), date: date, text: String(cell[..<bracket]).trimmed)
    comment.asExported = (nil, nil, cell)
    return comment
  }

  /// A list as a script prints it, `['ann', 'bob']`, or as ClickUp does, `[ann,bob]`. Nil for any other text.
  private static func scriptList(_ text: String) -> [String]? {
    guard let inner = text.removingPrefix("[")?.removingSuffix("]") else { return nil }
    guard inner.hasPrefix("'") || inner.hasPrefix("\"") else { return inner.contains("]") ? nil : inner.commaItems }
    return FrontMatter(lines: ["list: " + text]).fields.first?.values
  }

  /// A whole number that a spreadsheet has spelled as 4.0, 1.0003E+04 or in full-width digits. Other text stays.
  private static func plainNumber(_ text: String) -> String {
    let digits = text.allSatisfy(\.isNumber) ? text.folded : text.replacing(",", with: ".")
    return Double(digits).flatMap { Int(exactly: $0) }.map(String.init) ?? text
  }

  /// Notion writes a span of days with an arrow.
  private static func range(_ text: String) -> (start: String, end: String) {
    let ends = text.split(separator: "→").map { String($0).trimmed }
    return ends.count == 2 ? (ends[0], ends[1]) : (text, text)
  }

  private static func withoutPageLink(_ text: String) -> String {
    linkedPages(in: text)?.joined(separator: ", ") ?? text
  }

  /// The titles in one of Notion's relations: "Plan (https://…), Build (Build%20a1.md)". Nil for any other text.
  private static func linkedPages(in text: String) -> [String]? {
    guard let inner = text.removingSuffix(")") else { return nil }
    var titles: [String] = []
    var title: [Substring] = []
    for word in (inner + "),").split(separator: " ") {
      let isLink = word.hasPrefix("(https://") || [".md),", ".csv),", ".html),"].contains(where: word.hasSuffix)
      if word.hasPrefix("("), isLink {
        titles.append(title.joined(separator: " "))
        title = []
      } else {
        title.append(word)
      }
    }
    return title.isEmpty ? titles : nil
  }
}
