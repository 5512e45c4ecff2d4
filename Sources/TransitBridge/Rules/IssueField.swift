import TransitCore
import TransitKit

/// What a task and an issue have in common, in the order that changes are sent. The raw value is the stored key.
enum IssueField: String, CaseIterable {
  case title, body, labels, assignee, milestone, parent, blockedBy, state

  var taskField: TaskField {
    switch self {
    case .title: .name
    case .body: .description
    case .labels: .labels
    case .assignee: .assignee
    case .milestone: .milestone
    case .parent: .parent
    case .blockedBy: .blockedBy
    case .state: .status
    }
  }

  var noun: String { self == .blockedBy ? "blockers" : rawValue }
  var isSet: Bool { self == .labels || self == .blockedBy }
  /// Whether a forge takes it only from those who manage the repository.
  var needsPushAccess: Bool { ![.title, .body, .state].contains(self) }

  /// A value as a task's file has it.
  func json(_ value: [String]) -> JSON {
    let items = value.map { self == .parent || self == .blockedBy ? JSON(Int($0)) : JSON($0) }
    return isSet || self == .body ? .array(items) : items.first ?? .null
  }

  func value(_ json: JSON) -> [String] {
    let items = (json.array ?? [json]).compactMap { $0.string ?? $0.integer.map { String($0) } }
    return isSet ? items.sortedSet : items
  }
}

/// Each value as a list: a text's lines, a sorted set, or at most one item. Issues are named by their numbers.
/// A side leaves out a field that it cannot hold or tell, and that field is then left alone on both.
typealias IssueValues = [IssueField: [String]]

/// Open, or closed with a reason.
enum IssueState: String, CaseIterable {
  case open
  case completed
  case notPlanned = "not-planned"

  init(_ status: TaskStatus) {
    self = status.category == .done ? .completed : status.category == .abandoned ? .notPlanned : .open
  }

  init?(_ value: [String]?) {
    guard let word = value?.first else { return nil }
    self.init(rawValue: word)
  }

  var value: [String] { [rawValue] }
  var status: TaskStatus { .first(self == .completed ? .done : self == .notPlanned ? .abandoned : .backlog) }
}

extension [String] {
  /// A short hash, which stands for a value where its text does not belong.
  var mark: String { get throws { try RecordID(derivedFrom: self).short } }
}

extension String {
  /// The text as both sides compare it. Forges change line ends, and the space at the end.
  var comparableText: String {
    var scalars = lines.map { $0.removingSuffix("\r") ?? $0 }.joined(separator: "\n").unicodeScalars[...]
    while scalars.last?.properties.isWhitespace == true { scalars.removeLast() }
    return String(scalars)
  }

  var comparableLines: [String] { comparableText.nonEmpty?.lines ?? [] }

  /// The text as a name that a task can hold; nil if nothing is left.
  var asName: String? {
    let line = split(whereSeparator: \.isNewline).joined(separator: " ").trimmed.shortened(to: Limits.nameLength)
    return try? Limits.line(line, as: "name")
  }
}
