import TransitKit

extension Parameter {
  /// Keys of a record's JSON, with the values that the caller last saw. A key of metadata is `metadata.KEY`.
  static let expected = Parameter("expected", .object).unadvertised
}

/// The values that a caller last saw in a record, so that its write never undoes one that it has not seen.
struct Expectation: Sendable {
  private var expected: JSONObject?

  init() {}

  init(_ input: Input) { expected = input[Parameter.expected.name]?.object }

  /// Fails if the record no longer has them.
  func verify(in record: @autoclosure () throws -> JSON) throws {
    guard let expected else { return }
    let current = try record()
    for member in expected.members {
      let pairKey = member.key.removingPrefix(TaskField.metadata.key + ".")
      guard pairKey != nil || current.object?[member.key] != nil else {
        let suggestion = Suggestion.sentence(for: member.key, among: current.object?.members.map(\.key) ?? [])
        throw TransitError.invalid(
          "\"expected\" has the key \(member.key.quoted), which the record lacks.\(suggestion)")
      }
      let value = pairKey.map { current[TaskField.metadata.key][$0] } ?? current[member.key]
      guard value.normalized != member.value.normalized else { continue }
      let shown = value.compactText.excerpt
      throw TransitError(
        .preconditionFailed, "\(member.key.quoted) is \(shown) by now, so nothing was changed. Read it again.")
    }
  }
}
