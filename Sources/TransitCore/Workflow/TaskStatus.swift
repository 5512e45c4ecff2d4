/// What a status means to Transit. Every rule goes by this, and none by a status's name.
public enum StatusCategory: String, CaseIterable, Sendable, Codable {
  /// Not yet ready to be taken.
  case backlog
  /// Offered as work.
  case ready
  /// Being worked on.
  case working
  /// Handed over, for someone to look at.
  case review
  /// Finished.
  case done
  /// Given up.
  case abandoned

  /// Whether a task there has ended.
  public var isTerminal: Bool { self == .done || self == .abandoned }
}

extension StatusCategory: Vocabulary {
  package static var noun: String { "category" }
  package static var errorCode: TransitError.Code { .invalidInput }
}

/// Where a task stands: one of its ``Workflow``'s statuses. Any status can follow any other.
public struct TaskStatus: Sendable, Hashable, RawRepresentable, Codable, CustomStringConvertible,
  ExpressibleByStringLiteral
{
  package let word: Word

  package init(word: Word) { self.word = word }

  /// The status with a name, which a store looks up when it is given one. Nil for an empty name.
  public init?(rawValue: String) {
    guard !rawValue.trimmed.isEmpty else { return nil }
    self.init(stringLiteral: rawValue)
  }

  /// The same for a name that is written in a program: `store.move(task, to: "qa")`.
  public init(stringLiteral name: String) {
    word = Workflow.standard.statusWords.all.first { $0.name == name } ?? Word(name, .given(strictly: true))
  }

  package init(given text: String, strictly: Bool = false) { word = Word(text, .given(strictly: strictly)) }

  /// Stands for the first status of a category, in whichever store is given it.
  public static func first(_ category: StatusCategory) -> TaskStatus {
    TaskStatus(word: Word("category:" + category.rawValue, .first, category: category))
  }

  /// Its name, such as `qa`.
  public var rawValue: String { word.name }
  /// Its name.
  public var description: String { rawValue }
  /// What it means. Only a status that comes from a store, or from the default workflow, knows that.
  public var category: StatusCategory { word.category }
  /// Whether the task has ended, as done or abandoned. Every other task is active.
  public var isTerminal: Bool { category.isTerminal }
  /// Whether one party has finished its part, and the next should take over.
  public var isHandoff: Bool { category == .ready || category == .review }

  /// Statuses are equal if their names are.
  public static func == (a: TaskStatus, b: TaskStatus) -> Bool { a.word === b.word || a.rawValue == b.rawValue }
  /// Hashes the name.
  public func hash(into hasher: inout Hasher) { hasher.combine(rawValue) }
}

/// What kind of work a task is: one of its ``Workflow``'s types.
public struct TaskType: Sendable, Hashable, RawRepresentable, Codable, CustomStringConvertible,
  ExpressibleByStringLiteral
{
  package let word: Word

  package init(word: Word) { self.word = word }

  /// The type with a name, which a store looks up when it is given one. Nil for an empty name.
  public init?(rawValue: String) {
    guard !rawValue.trimmed.isEmpty else { return nil }
    self.init(stringLiteral: rawValue)
  }

  /// The same for a name that is written in a program.
  public init(stringLiteral name: String) { self.init(given: name, strictly: true) }

  package init(given text: String, strictly: Bool = false) { word = Word(text, .given(strictly: strictly)) }

  /// Its name, such as `story`.
  public var rawValue: String { word.name }
  /// Its name.
  public var description: String { rawValue }

  /// Types are equal if their names are.
  public static func == (a: TaskType, b: TaskType) -> Bool { a.word === b.word || a.rawValue == b.rawValue }
  /// Hashes the name.
  public func hash(into hasher: inout Hasher) { hasher.combine(rawValue) }
}

extension TaskStatus: FieldWord {}
extension TaskType: FieldWord {}
