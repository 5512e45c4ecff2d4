import TransitCore

/// Who comments, claims and is meant by `me`.
extension StoreRepository {
  /// The actor that the caller names, or else `TRANSIT_ACTOR`.
  func namedActor(_ given: String?) -> String? {
    given?.trimmed.nonEmpty ?? surroundings.variables["TRANSIT_ACTOR"]?.trimmed.nonEmpty
  }

  /// The same, or else git's user.
  package func actor(named given: String?) throws -> String {
    try Limits.line(namedActor(given) ?? git.identity().author.name, as: "author")
  }
}
