/// Where a task stands. The cases are in workflow order, but any status can follow any other.
public enum TaskStatus: String, CaseIterable, Sendable, Codable {
  /// Where every new task starts.
  case idea
  /// Being thought through.
  case planning
  /// Being specified.
  case spec
  /// A handoff: the specification is written.
  case readyForImplementation = "ready-for-implementation"
  /// Being worked on.
  case inProgress = "in-progress"
  /// A handoff: the work is ready for a person to look at.
  case readyForReview = "ready-for-review"
  /// Finished.
  case done
  /// Given up.
  case abandoned

  /// Whether the task has ended, as done or abandoned. Every other task is active.
  public var isTerminal: Bool { self == .done || self == .abandoned }

  /// Whether an agent has finished its part and a person should look.
  public var isHandoff: Bool { self == .readyForImplementation || self == .readyForReview }
}

/// What kind of work a task is.
public enum TaskType: String, CaseIterable, Sendable, Codable {
  /// Something is wrong.
  case bug
  /// Something new.
  case feature
  /// Upkeep.
  case chore
  /// A question to answer.
  case research
  /// Something to write down.
  case documentation
}

/// How urgent a task is. The cases run from most to least urgent.
public enum Priority: String, CaseIterable, Sendable, Codable {
  /// Before the others.
  case high
  /// In its turn.
  case medium
  /// When there is time.
  case low
}

/// A closed set of words, read strictly by programs and leniently from people.
package protocol Vocabulary: CaseIterable, RawRepresentable<String>, Equatable, Sendable {
  static var noun: String { get }
  static var errorCode: TransitError.Code { get }
}

extension Vocabulary {
  package static var words: [String] { allCases.map(\.rawValue) }

  /// Reads a word in any letter case, with spaces or underscores for hyphens.
  package init?(loosely text: String) {
    guard let match = Self(rawValue: text) ?? Self.allCases.first(where: { $0.rawValue.looseKey == text.looseKey })
    else { return nil }
    self = match
  }

  package init(parsing text: String, strictly: Bool = false) throws(TransitError) {
    guard let match = strictly ? Self(rawValue: text) : Self(loosely: text) else {
      let suggestion = Suggestion.sentence(for: text, among: Self.words)
      let expected = Self.words.joined(separator: ", ")
      throw TransitError(
        Self.errorCode, "\(text.quoted) is not a \(Self.noun).\(suggestion) Expected one of: \(expected).")
    }
    self = match
  }
}

extension TaskStatus: FieldWord {
  package static let ranked = allCases
  package static var noun: String { "status" }
  package static var errorCode: TransitError.Code { .invalidStatus }
}

extension TaskType: FieldWord {
  package static let ranked = allCases
  package static var noun: String { "task type" }
  package static var errorCode: TransitError.Code { .invalidType }
}

extension Priority: FieldWord {
  package static let ranked = allCases
  package static var noun: String { "priority" }
  package static var errorCode: TransitError.Code { .invalidInput }
}

extension Priority? {
  /// The position from most urgent to least; no priority comes last.
  package var rank: Int { self?.rank ?? Priority.ranked.count }
}
