import TransitCore

// What the terminal board and the web page show alike.

extension TaskType {
  private static let colors: [String: UInt32] = [
    "bug": 0xD1383D, "feature": 0x2F6FDE, "chore": 0x6B7482, "research": 0x8A4BD6, "documentation": 0x13877F,
  ]
  /// For a workflow's own types, by their places. White text can be read on each.
  private static let otherColors: [UInt32] = [0x2F6FDE, 0x13877F, 0x6B7482, 0x8A4BD6, 0xB45309, 0xBE2F86, 0x3F7D20]

  /// The colour of its badge, as `0xRRGGBB`.
  package var color: UInt32 { Self.colors[rawValue] ?? Self.otherColors[word.position % Self.otherColors.count] }
}

extension Workflow {
  /// What a page's scripts need to know of the model, so that they spell out none of it.
  package var pageRules: JSON {
    let columns = columns.map { column -> JSON in
      [
        "statuses": JSON(column.statuses.map(\.rawValue)), "name": .string(column.title),
        "empty": .string(column.emptyText),
      ]
    }
    return [
      "prefix": .string(prefix), "prefixes": JSON(prefixes), "columns": .array(columns),
      "statuses": JSON(statusWords.names),
      "start": .string(start.rawValue),
      "categories": JSON(statuses.reduce(into: [:]) { $0[$1.rawValue] = JSON.string($1.category.rawValue) }),
      "flags": JSON(statuses.reduce(into: [:]) { $0[$1.rawValue] = flag(of: $1).map(JSON.string) }),
      "priorities": JSON(Priority.words), "typeNames": JSON(typeWords.names), "usualType": .string(usualType.rawValue),
      "types": JSON(types.reduce(into: [:]) { $0[$1.rawValue] = .string("#" + String($1.color, width: 6, radix: 16)) }),
      "fields": .array(TaskField.undrawn.map { ["key": .string($0.key), "title": .string($0.title)] }),
      "ownFields": definition.json["fields"],
      "links": JSON(TaskLink.Kind.allCases.reduce(into: [:]) { $0[$1.rawValue] = JSON([$1.title, $1.reverseTitle]) }),
    ]
  }
}

extension TaskField {
  /// The fields that a card or a task's page draws in a way of their own. Any other is shown under its title.
  private static let drawn: [TaskField] = [
    .name, .status, .type, .project, .priority, .assignee, .labels, .blockedBy, .description, .metadata, .parent,
    .milestone, .dueDate, .deferDate, .links, .rank, .estimate, .sprint, .verification, .attachments,
  ]

  package static var undrawn: [TaskField] { allCases.filter { !drawn.contains($0) } }
}

extension TaskLink.Kind {
  /// What the task that holds the link says of the other.
  package var title: String { rawValue.prefix(1).uppercased() + rawValue.dropFirst().replacing("-", with: " ") }

  /// What the other says of the task that holds it.
  package var reverseTitle: String {
    switch self {
    case .relatesTo: title
    case .duplicates: "Duplicated by"
    case .supersedes: "Superseded by"
    case .discoveredFrom: "Led to"
    default: "Linked from (\(rawValue))"
    }
  }
}
