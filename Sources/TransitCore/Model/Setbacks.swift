/// What has kept a task from being done: attempts that failed, and whether it waits for a person.
package struct Setbacks: Sendable, Hashable {
  package var attempts = 0
  package var awaitsPerson = false

  package init(attempts: Int = 0, awaitsPerson: Bool = false) {
    self.attempts = attempts
    self.awaitsPerson = awaitsPerson
  }

  package init(_ values: FieldValues) {
    self.init(
      attempts: Int((values[.attempts].amount?.millionths ?? 0) / 1_000_000), awaitsPerson: !values[.question].isEmpty)
  }

  /// The same after one more failure. With a limit of 0, no number of them is too many.
  package func failing(limit: Int) -> Setbacks {
    Setbacks(attempts: attempts + 1, awaitsPerson: awaitsPerson || (1...attempts + 1).contains(limit))
  }

  /// The value of the field that counts the attempts.
  package var attemptsValue: FieldValue {
    attempts == 0 ? .empty : .number(Amount(millionths: Int64(attempts) * 1_000_000))
  }
}

extension TaskRecord {
  /// How many attempts at it have failed since a person last answered.
  public var failedAttempts: Int { Setbacks(values).attempts }
  /// The start of what it waits for a person to answer; nil if it waits for nobody.
  public var openQuestion: String? { values[.question].text }
}

extension TaskSummary {
  /// How many attempts at it have failed since a person last answered.
  public var failedAttempts: Int { Setbacks(values).attempts }
  /// The start of what it waits for a person to answer; nil if it waits for nobody.
  public var openQuestion: String? { values[.question].text }
}

extension TaskComment {
  /// What a comment is, where it is more than a note.
  public enum Kind: String, Sendable {
    /// Its author asks a person something.
    case question
    /// It ends the wait for a person.
    case answer
    /// It says why an attempt failed.
    case failure
  }

  /// What it is; nil for a plain note.
  public package(set) var kind: Kind? {
    get { unknown["kind"]?.string.flatMap(Kind.init) }
    set { unknown["kind"] = newValue.map { .string($0.rawValue) } }
  }
}
