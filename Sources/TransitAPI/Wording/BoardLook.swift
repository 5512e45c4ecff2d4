import TransitCore

// What the terminal board and the web page show alike.

extension TaskType {
  /// The colour of its badge, as `0xRRGGBB`.
  package var color: UInt32 {
    switch self {
    case .bug: 0xD1383D
    case .feature: 0x2F6FDE
    case .chore: 0x6B7482
    case .research: 0x8A4BD6
    case .documentation: 0x13877F
    }
  }
}

extension TaskStatus {
  /// What a handoff's card says at its top.
  package var flag: String? {
    switch self {
    case .readyForImplementation: "Ready to implement"
    case .readyForReview: "Ready for review"
    default: nil
    }
  }
}

extension BoardColumn {
  /// What an empty column says.
  package var emptyText: String {
    switch self {
    case .idea: "No ideas yet. New tasks start here."
    case .planning: "Nothing is being planned."
    case .spec: "Nothing is being specified."
    case .inProgress: "Nothing is in progress."
    case .ended: "Nothing ended in the past 48 hours."
    }
  }
}

extension TaskField {
  /// The fields that a card or a task's page draws in a way of their own. Any other is shown under its title.
  private static let drawn: [TaskField] = [
    .name, .status, .type, .project, .priority, .assignee, .labels, .blockedBy, .description, .metadata, .parent,
    .milestone, .dueDate, .deferDate, .links, .rank,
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
