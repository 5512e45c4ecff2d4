import TransitCore

/// Which tracker wrote a sheet, and which of its columns feeds each field.
struct SheetLayout {
  let format: ImportFormat
  let headers: [String]
  let keys: [String]
  /// Whether it is Transit's own CSV.
  let isOwn: Bool
  /// The columns of each field, best first.
  private(set) var places: [SheetField: [Int]] = [:]
  /// The name under which each column's value is kept, if no field takes it at once.
  private(set) var metadataNames: [String] = []
  private(set) var notes: [String] = []
  private var guesses: Set<Int> = []

  static let formats: [ImportFormat] = [.jira, .linear, .csv, .gitlab, .azure, .asana, .notion, .todoist]

  init(headers: [String], format named: ImportFormat?, choices: ColumnChoices) throws {
    if let refusal = choices.refusal(ofHeadersMissingFrom: headers) { throw refusal }
    self.headers = headers.map(\.trimmed)
    keys = headers.map(\.headerKey)
    isOwn = Set(keys).isSuperset(of: ["taskid", "displayid"])
    format = named ?? Self.format(withHeaders: Set(keys))

    var chosen: [SheetField: [Int]] = [:]
    var candidates: [SheetField: [(rank: Int, index: Int)]] = [:]
    for (index, header) in headers.enumerated() {
      if let field = choices.field(of: header) {
        chosen[field, default: []].append(index)
      } else if let (field, rank) = meaning(ofColumn: index) {
        candidates[field, default: []].append((rank, index))
      }
    }
    for (field, found) in candidates {
      let ranked = found.sorted { $0 < $1 }
      places[field] = ranked.filter { field.takesEveryColumn || $0.rank == ranked[0].rank }.map(\.index)
    }
    places.merge(chosen) { $1 }
    if chosen[.title] == nil { try settleTitle(among: candidates[.title]?.map(\.index) ?? [], avoiding: chosen) }
    if places[.description] == nil {
      places[.description] = spareDescription(among: candidates[.title]?.map(\.index) ?? []).map { [$0] }
    }
    if chosen[.created] == nil { noteVagueCreationDate() }
    metadataNames = nameMetadata()
  }

  /// The tracker whose export has these headers.
  static func format(withHeaders keys: Set<String>) -> ImportFormat {
    func has(_ all: String..., andOneOf some: [String] = []) -> Bool {
      keys.isSuperset(of: all) && (some.isEmpty || !keys.isDisjoint(with: some))
    }
    if has("taskid", "displayid") { return .csv }
    if !keys.isDisjoint(with: jiraKeys) { return .jira }
    if has(
      "id", "team", "title", andOneOf: ["canceled", "cyclenumber", "estimate", "creator", "archived", "parentissue"])
    {
      return .linear
    }
    if has("type", "content", andOneOf: ["indent", "priority", "responsible"]) { return .todoist }
    if has("workitemtype") { return .azure }
    if has("title", andOneOf: ["authorusername", "iid"]) || has("title", "issueid", "url") { return .gitlab }
    if has("taskid", "name", andOneOf: ["sectioncolumn", "lastmodified", "assigneeemail"]) { return .asana }
    return has(andOneOf: ["createdtime", "lasteditedtime", "parentitem", "subitem"]) ? .notion : .csv
  }

  /// Jira's header for an issue's key comes first among each language's ids, with its other spellings of several words.
  private static let jiraKeys: Set<String> = Set(
    Language.all.dropFirst().flatMap { language in
      let headers = language.headers[.id]?.commaItems ?? []
      return (headers.prefix(1) + headers.filter { $0.contains(" ") }).map(\.folded)
    } + ["issuekey", "issuesleutel"])

  /// Where each column went.
  var report: [ImportSummary.Column] {
    var names: [Int: String] = [:]
    for (field, indices) in places where field != .internalID {
      for index in indices { names[index] = field.rawValue }
    }
    return headers.indices.map { index in
      let own = isOwn ? TaskField(key: headers[index])?.key ?? Self.ownColumns[keys[index]] : nil
      let todoists = format == .todoist ? Self.todoistColumns[keys[index]] : nil
      let checklist = hasChecklistColumns && ["task", "taskstatus"].contains(keys[index]) ? "checklist" : nil
      let field = checklist ?? todoists ?? names[index] ?? own ?? SheetField.metadata.rawValue
      return ImportSummary.Column(headers[index], field: field, isGuess: guesses.contains(index))
    }
  }

  /// The columns of Transit's own CSV that are no field's and no metadata.
  private static let ownColumns = ["displayid": "number", "exportmarks": "marks"]
  private static let todoistColumns = ["indent": SheetField.parent.rawValue, "type": "kind-of-row"]

  private func meaning(ofColumn index: Int) -> (SheetField, Int)? {
    let best = -1
    switch (format, keys[index]) {
    case (.jira, "summary"), (.todoist, "content"): return (.title, best)
    // A query for a tree has a column of titles for each level.
    case (.azure, let key) where key.removingPrefix("title").flatMap({ Int($0) }) != nil: return (.title, best)
    case (.gitlab, "issueid"), (.gitlab, "iid"): return (.id, best)
    case (.gitlab, "parentid") where keys.contains("parentiid"): return nil
    case (.todoist, "date") where keys.contains("deadline"), (.notion, "date"): return (.due, .max)
    case (.todoist, "date"): return (.due, best)
    case (.notion, "dates"), (.notion, "timeline"): return (.due, .max)
    case (.linear, "started"): return nil
    default: break
    }
    if isOwn, TaskField(key: headers[index])?.isInFormat1 == false { return nil }
    if keys[index] == "task" || keys[index] == "taskstatus", hasChecklistColumns { return nil }
    guard let (field, rank) = SheetField.meanings(ofHeader: headers[index]).first else { return nil }
    // A workflow's own field takes its column. Another tracker's may still hold the title, if no other does.
    if Workflow.current.field(named: headers[index].withoutCustomMark) != nil {
      return field == .title && !isOwn ? (field, .max) : nil
    }
    // Outside Jira, an issue's id is the one that it is known by.
    if field == .internalID, format != .jira { return (.id, .max) }
    return (field, rank)
  }

  private mutating func settleTitle(among candidates: [Int], avoiding chosen: [SheetField: [Int]]) throws {
    let isFirstFree = !places.contains { $0.key != .title && $0.value.contains(0) }
    if format == .notion, isFirstFree {
      // Notion puts a page's title first, whatever it is called, unless the view moves it. Its summary is no title.
      let plain = candidates.first { $0 == 0 || (keys[$0] != "summary" && !SheetField.hints.contains(keys[$0])) }
      places[.title] = [plain ?? 0]
      if let plain, plain != 0 {
        return doubt(
          plain,
          "Titles come from the column \(headers[plain].quoted), though \(headers[0].quoted) could hold them too.")
      }
    }
    guard let title = places[.title]?.first else {
      guard chosen[.description] == nil, let description = places.removeValue(forKey: .description) else {
        throw TransitError.invalid(
          "No column is left for the title among \(SheetHeader.listing(headers)). \(step: .mapColumn, headers[0], "title")"
        )
      }
      places[.title] = description
      return doubt(
        description[0],
        "Titles come from the description column \(headers[description[0]].quoted), since no header means a title.")
    }
    let rivals = candidates.filter { places[.title]?.contains($0) != true }.map { headers[$0] }
    let source = "Titles come from the column \(headers[title].quoted)"
    if format == .csv, !rivals.isEmpty {
      doubt(title, "\(source), though \(SheetHeader.listing(rivals)) could hold them too.")
    } else if format != .todoist, SheetField.hints.contains(keys[title]) || !candidates.contains(title) {
      doubt(title, "\(source), which may hold something else.")
    }
  }

  /// A story that has a title beside it is the description.
  private func spareDescription(among titles: [Int]) -> Int? {
    titles.first { index in
      places[.title]?.contains(index) != true
        && (keys[index] == "userstory"
          || SheetField.meanings(ofHeader: headers[index]).contains { $0.field == .description })
    }
  }

  /// Pivotal Tracker has a story's checklist in pairs of columns.
  var hasChecklistColumns: Bool { keys.contains("taskstatus") && keys.contains("currentstate") }

  private mutating func noteVagueCreationDate() {
    guard let index = places[.created]?.first, SheetField.hints.contains(keys[index]) else { return }
    doubt(
      index,
      "The column \(headers[index].quoted) is taken for the day that each task was created, not the day it is due.")
  }

  private mutating func doubt(_ index: Int, _ note: String) {
    guesses.insert(index)
    notes.append(note)
  }

  /// A column's own header, unless that would make it a field which it is not for, or fail to make it the one it is.
  private func nameMetadata() -> [String] {
    var names = headers.enumerated().map { $1.nonEmpty?.lowercased() ?? "column \($0 + 1)" }
    var planned: Set<Int> = []
    for (field, indices) in places {
      guard let usual = field.metadataName else { continue }
      let wanted = SourcePlan.field(named: usual)
      var spare = [usual] + (wanted.flatMap { SourcePlan.names[$0] } ?? []).filter { $0 != usual.folded }
      spare.removeAll { name in indices.contains { keys[$0] == name.folded } }
      for index in indices {
        planned.insert(index)
        if wanted != nil, SourcePlan.field(named: names[index]) == wanted { continue }
        let repeated = indices.first { $0 < index && keys[$0] == keys[index] }
        names[index] = repeated.map { names[$0] } ?? (wanted == .links || spare.isEmpty ? usual : spare.removeFirst())
      }
    }
    for index in names.indices where !isOwn && !planned.contains(index) && SourcePlan.field(named: names[index]) != nil
    {
      names[index] = "column " + names[index]
    }
    return names
  }
}
