/// The table of a task's fields, in the order that a file holds them.
///
/// Files, merges, the cache, queries, edits, flags, intents, forms, diffs, exports and imports all work from it. The
/// id, the number and the dates are not here, because nobody edits them.
package enum TaskField: Int, CaseIterable, Sendable {
  case name, status, type, priority, assignee, labels, project, blockedBy, description, metadata
  case parent, milestone, dueDate, deferDate, links, rank
  case estimate, sprint, attempts, question, verification, attachments

  private var definition: Entry {
    switch self {
    case .name:
      Entry(
        "name", .line, title: "Name", presence: .required,
        flag: Flag("name", value: "NAME", help: "A new name"))
    case .status:
      Entry(
        "status", .word, title: "Status", presence: .defaulted,
        merge: .status,
        flag: Flag(
          "status", short: "s", value: "STATUS", help: "Its status",
          filter: "Only this status, even if it ends a task"))
    case .type:
      Entry(
        "type", .word, title: "Type", presence: .defaulted,
        flag: Flag("type", short: "t", value: "TYPE", filter: "Only this type"))
    case .priority:
      Entry(
        "priority", .word, title: "Priority",
        flag: Flag("priority", value: "PRIORITY", filter: "Only this priority"))
    case .assignee:
      Entry(
        "assignee", .line, title: "Assignee",
        flag: Flag("assignee", value: "NAME", help: "Who works on it", filter: "Only this assignee; \"\" for nobody"))
    case .labels:
      Entry(
        "labels", .lines, title: "Labels", noun: "label", editKeys: EditKeys(add: "addLabels", remove: "removeLabels"),
        flag: Flag(
          "label", value: "LABEL", help: "Add a label; can be repeated", filter: "Only with this label",
          removal: Flag.Removal("unlabel", help: "Remove a label")))
    case .project:
      Entry(
        "projectId", .project, title: "Project", presence: .required,
        flag: Flag(
          "project", short: "p", value: "PROJECT", help: "The project, by name or id", filter: "Only this project"))
    case .blockedBy:
      Entry(
        "blockedBy", .tasks, title: "Blocked by", editKeys: EditKeys(add: "addBlockers", remove: "removeBlockers"),
        flag: Flag(
          "blocked-by", value: "TASK", help: "Wait for another task; can be repeated",
          removal: Flag.Removal("unblock", help: "Stop waiting for a task")))
    case .description:
      Entry(
        "description", .prose, title: "Description", isListed: false,
        flag: Flag("description", short: "d", value: "TEXT", help: "The description; - reads standard input"))
    case .metadata:
      Entry(
        "metadata", .pairs, title: "Metadata", isListed: false,
        flag: Flag(
          "meta", value: "KEY=VALUE", help: "Set metadata; can be repeated", filter: "Only with this metadata",
          removal: Flag.Removal("unset-meta", value: "KEY", help: "Remove a metadata key")))
    case .parent:
      Entry(
        "parentId", .task, title: "Parent",
        flag: Flag(
          "parent", value: "TASK", help: "Make it a subtask of this one",
          filter: "Only this task's subtasks; \"\" for no parent"))
    case .milestone:
      Entry(
        "milestoneId", .milestone, title: "Milestone",
        flag: Flag(
          "milestone", value: "MILESTONE", help: "The milestone, by name or id",
          filter: "Only this milestone; \"\" for none"
        ))
    case .dueDate:
      Entry(
        "dueDate", .day, title: "Due",
        flag: Flag("due", value: "DATE", help: "The day it is due: 2026-03-01, tomorrow, friday or 3d"))
    case .deferDate:
      Entry(
        "deferDate", .day, title: "Deferred to",
        flag: Flag("defer", value: "DATE", help: "Do not offer it before this day"))
    case .links:
      Entry(
        "links", .links, title: "Links", isListed: false, editKeys: EditKeys(add: "addLinks", remove: "removeLinks"),
        flag: nil)
    case .rank:
      Entry("rank", .rank, title: "Rank", flag: nil)
    case .estimate:
      Entry(
        "estimate", .number, title: "Estimate",
        flag: Flag("estimate", value: "NUMBER", help: "How much work it is, in your own unit"))
    case .sprint:
      Entry(
        "sprintId", .sprint, title: "Sprint",
        flag: Flag(
          "sprint", value: "SPRINT", help: "The sprint, by name, or current", filter: "Only this sprint; \"\" for none")
      )
    case .attempts:
      Entry("failedAttempts", .number, title: "Failed attempts", flag: nil)
    case .question:
      Entry("openQuestion", .line, title: "Open question", flag: nil)
    case .verification:
      Entry("verification", .line, title: "Verification", flag: nil)
    case .attachments:
      Entry("attachments", .lines, title: "Attachments", isListed: false, flag: nil)
    }
  }

  private static let entries = allCases.map(\.definition)
  private static let byKey = Dictionary(uniqueKeysWithValues: allCases.map { ($0.key, $0) })

  package var entry: Entry { Self.entries[rawValue] }
  package var key: String { entry.key }
  package var kind: Kind { entry.kind }
  package var title: String { entry.title }

  /// Whether a store of format 1 has a place for it.
  package var isInFormat1: Bool { rawValue <= Self.metadata.rawValue }

  /// Whether a file leaves it out until it has had a value, and so is the same as one of format 2.
  package var isLeftOutUnlessUsed: Bool { rawValue > Self.rank.rawValue }

  /// The words that it takes in the store at hand; nil if it takes any text.
  package var words: [String]? { Workflow.current.words(of: self)?.names }

  static let ofFormat1 = allCases.filter(\.isInFormat1)
  static let laterFields = allCases.filter { !$0.isInFormat1 }
  /// The fields that failing, asking and answering write, and no edit does.
  package static let ofSetbacks: [TaskField] = [.attempts, .question]
  /// The fields that name other tasks.
  package static let referringFields = allCases.filter { $0.kind.target == .task }

  package init?(key: String) {
    guard let field = Self.byKey[key] else { return nil }
    self = field
  }

  /// The fields that lists can be filtered by, in the order that front ends offer them.
  package static var filters: [TaskField] {
    all(leading: [.status, .type, .project, .labels]).filter { $0.entry.flag?.filter != nil }
  }

  /// Every field that can be edited: some first, in an order that a front end has always had, and then the others.
  package static func all(leading: [TaskField]) -> [TaskField] {
    leading + allCases.filter { !(leading + ofSetbacks + [.verification, .attachments]).contains($0) }
  }
}
