import TransitCore

/// What a column of a sheet can be for. The raw value is what a user calls it.
enum SheetField: String, CaseIterable, Sendable {
  case title, description, status, type, priority, assignee, labels, project, id, url, comments
  case parent, milestone, due, start, order, blocks, related, duplicates
  case blockedBy = "blocked-by"
  case estimate, sprint
  case sprintStart = "sprint-start"
  case sprintEnd = "sprint-end"
  case created, updated, ended, canceled, archived, resolution
  case category = "status-category"
  /// The number that Jira has for an issue beside its key, and names a parent by.
  case internalID = "internal-id"
  case metadata

  /// Reads a field's name, a task's JSON key for it, or a header that means it.
  init(parsing text: String) throws(TransitError) {
    let keys: [String: SheetField] = ["deferdate": .start, "milestoneid": .milestone, "projectid": .project]
    let word = text.folded
    guard
      let field = Self.allCases.first(where: { $0.rawValue.folded == word }) ?? keys[word] ?? Self.byHeader[word]?.field
    else {
      let names = Self.allCases.map(\.rawValue)
      let suggestion = Suggestion.sentence(for: text, among: names)
      throw .invalid("\(text.quoted) is not a field.\(suggestion) Expected one of: \(names.joined(separator: ", ")).")
    }
    self = field
  }

  /// The field of each known header, by its `headerKey`. Of two headers for one field, the lower rank is better.
  static let byHeader: [String: (field: SheetField, rank: Int)] = {
    var known: [String: (field: SheetField, rank: Int)] = [:]
    for language in Language.all {
      for field in allCases {
        for key in language.headers[field]?.commaItems.map(\.folded) ?? [] where known[key] == nil {
          // A header that only hints at its field gives way to a plain one in any language.
          known[key] = (field, known.count + (hints.contains(key) ? 10_000 : 0))
        }
      }
    }
    return known
  }()

  /// What a header can mean, best first. One like "User Story / Description" or "Title (required)" means what its parts do.
  static func meanings(ofHeader header: String) -> [(field: SheetField, rank: Int)] {
    if let known = byHeader[header.headerKey] { return [known] }
    if let custom = byHeader[header.withoutCustomMark.headerKey],
      [.estimate, .start, .order, .sprint].contains(custom.field)
    {
      return [custom]
    }
    guard header.utf8.count <= 60, case let start = header.cut(at: "(")?.before ?? header else { return [] }
    let parts = start.pieces(separatedBy: "/").compactMap { byHeader[$0.headerKey] }
    // A part says too little for a value that must be a date or name a task.
    return parts.filter { takenFromParts.contains($0.field) }.map { ($0.field, $0.rank + 5000) }
  }

  private static let takenFromParts: Set<SheetField> = [
    .title, .description, .status, .type, .priority, .assignee, .labels, .due, .estimate, .sprint,
  ]

  /// Headers that often mean their field, and often something else.
  static let hints: Set<String> = [
    "issue", "item", "todo", "action", "content", "feature", "requirement", "objet", "thema", "date", "fecha", "datum",
    "data",
  ]

  /// Whether it takes every column that fits, and not only those with the best header.
  var takesEveryColumn: Bool { [.project, .ended, .parent, .milestone, .due, .related].contains(self) }

  /// What its value is called in the task's plan, and in metadata if no field can hold it.
  var metadataName: String? {
    switch self {
    case .parent, .milestone, .due, .order, .related, .duplicates: rawValue
    case .start: "start date"
    case .internalID: "issue id"
    default: nil
    }
  }
}

extension String {
  /// What a header is known by.
  var headerKey: String {
    guard utf8.count <= 200 else { return "" }
    let plain = trimmed == "#" ? "id" : folded
    // GitLab names the zone: "Created At (UTC)".
    return plain.removingSuffix("utc")?.nonEmpty ?? plain
  }
}
