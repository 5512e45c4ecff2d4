/// A key of metadata whose values a workflow checks.
public struct WorkflowField: Sendable, Hashable {
  /// What its values are.
  public enum Kind: String, CaseIterable, Sendable {
    /// One line.
    case text
    /// Such as `3` or `-0.5`.
    case number
    /// A day, such as `2026-03-01`.
    case date
    /// One of ``WorkflowField/choices``.
    case choice
  }

  /// The key.
  public let name: String
  /// What its values are.
  public let kind: Kind
  /// For a choice, the values in their order.
  public let choices: [String]

  var json: JSON {
    var object: JSONObject = ["name": .string(name), "type": .string(kind.rawValue)]
    if kind == .choice { object["choices"] = JSON(choices) }
    return .object(object)
  }

  /// The value as metadata holds it, from what a person typed.
  package func value(parsing text: String, today: CalendarDay) throws(TransitError) -> String {
    switch kind {
    case .text: return try Limits.line(text, as: name)
    case .date: return try CalendarDay(parsing: text, today: today).description
    case .number: return try Amount(parsing: text, as: name).description
    case .choice:
      if let choice = choices.first(where: { $0.looseKey == text.looseKey }) { return choice }
      throw .invalid(
        "\(text.quoted) is not a choice of \(name).\(Suggestion.sentence(for: text, among: choices)) "
          + "Expected one of: \(choices.joined(separator: ", ")).")
    }
  }

  /// Where a stored value stands among the others. Nil if the field cannot hold it, and 0 for every text.
  package func place(of stored: String) -> Int64? {
    switch kind {
    case .text: (try? Limits.line(stored, as: name)).map { _ in 0 }
    case .number: Amount(stored)?.millionths
    case .date: CalendarDay(stored).map { Int64($0.ordinal) }
    case .choice: choices.firstIndex { $0.looseKey == stored.looseKey }.map(Int64.init)
    }
  }

  /// Some stored values in their order. Any that it cannot hold come last.
  package func sorted(_ values: some Sequence<String>) -> [String] {
    Set(values).map { (place(of: $0) ?? .max, $0.lowercased(), $0) }.sorted(by: <).map(\.2)
  }

  /// A stored value in JSON, where a number is one.
  package func json(of stored: String?) -> JSON {
    (kind == .number ? stored.flatMap { Amount($0) }?.json : nil) ?? JSON(stored)
  }
}

extension WorkflowField.Kind: Vocabulary {
  package static var noun: String { "type of field" }
  package static var errorCode: TransitError.Code { .invalidInput }
}
