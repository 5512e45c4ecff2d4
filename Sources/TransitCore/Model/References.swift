/// A way to name a task.
public struct TaskReference: Sendable, Hashable, CustomStringConvertible {
  package enum Key: Sendable, Hashable {
    case number(Int)
    case id(RecordID)
    case prefix(IDPrefix)
    case oldName(String)
  }

  /// As it reads without a store.
  let given: Key

  /// A word like `WEB-42` is a number if the store has that prefix.
  package var key: Key {
    guard case .oldName(let name) = given, let number = Workflow.current.number(in: name) else { return given }
    return .number(number)
  }

  private init(key: Key) { given = key }

  /// The task with a number: `.number(42)` for T-42.
  public static func number(_ number: Int) -> TaskReference { TaskReference(key: .number(number)) }

  /// The task with an id.
  public static func id(_ id: RecordID) -> TaskReference { TaskReference(key: .id(id)) }

  package static func oldName(_ name: String) -> TaskReference { TaskReference(key: .oldName(name)) }

  /// Reads `T-42`, `t-42`, `42`, an id, or eight or more leading characters of one. Eight digits are an id.
  ///
  /// A word like `WEB-42` is a number if a store's workflow has that prefix, and else the name that an imported task had.
  public init(parsing text: String) throws(TransitError) {
    let word = text.trimmed.lowercased()
    let digits = word.removingPrefix("t-") ?? word.removingPrefix("t") ?? word.removingPrefix("#") ?? word
    if let id = RecordID(word) {
      given = .id(id)
    } else if let prefix = IDPrefix(word) {
      given = .prefix(prefix)
    } else if digits.utf8.allSatisfy(\.isDigit), let number = Int(digits) {
      given = .number(number)
    } else if OldName.hasShape(word) {
      given = .oldName(text.trimmed)
    } else {
      throw TransitError(
        .taskNotFound,
        "\(text.quoted) does not name a task. Expected a number such as T-42, or 8 or more characters of a task's id.")
    }
  }

  /// The reference as a person would type it.
  public var description: String {
    switch key {
    case .number(let number): Workflow.current.handle(number)
    case .id(let id): id.description
    case .prefix(let prefix): prefix.digits
    case .oldName(let name): name
    }
  }

  package func matches(id: RecordID, number: Int?) -> Bool {
    switch key {
    case .number(let wanted): number == wanted
    case .id(let wanted): id == wanted
    case .prefix(let prefix): prefix.matches(id)
    case .oldName: false
    }
  }

  package func matches(_ task: TaskRecord) -> Bool {
    guard case .oldName(let name) = key else { return matches(id: task.id, number: task.number) }
    return task.oldNames.contains(name.lowercased())
  }
}

/// Anything that names a task: a ``TaskReference``, a ``RecordID`` or a task itself.
public protocol TaskNaming: Sendable {
  /// The reference that it stands for.
  var taskReference: TaskReference { get }
}

extension TaskNaming where Self == TaskReference {
  /// The task with a number, where any ``TaskNaming`` is expected: `.task(42)` for T-42.
  public static func task(_ number: Int) -> TaskReference { .number(number) }
}

extension TaskReference: TaskNaming {
  /// The reference itself.
  public var taskReference: TaskReference { self }
}

extension RecordID: TaskNaming {
  /// The task with this id.
  public var taskReference: TaskReference { .id(self) }
}

extension TaskSummary: TaskNaming {
  /// This task, by its id.
  public var taskReference: TaskReference { .id(id) }
}

/// A way to name a project.
public struct ProjectReference: Sendable, Hashable, CustomStringConvertible {
  /// The name or id.
  public let description: String
  package let isID: Bool

  /// The project with a name, trimmed and without case; or else with eight or more leading characters of its id.
  public static func named(_ name: String) -> ProjectReference { ProjectReference(description: name, isID: false) }

  /// The project with an id.
  public static func id(_ id: RecordID) -> ProjectReference { .idText(id.description) }

  package static func idText(_ text: String) -> ProjectReference { ProjectReference(description: text, isID: true) }
}

extension TaskReference: Codable {
  /// Decodes a string such as `T-42`.
  public init(from decoder: any Decoder) throws { try self.init(parsing: String(from: decoder)) }

  /// Encodes the reference as a person would type it.
  public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}
