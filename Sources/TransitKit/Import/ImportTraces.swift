import TransitCore

/// What the bridge to a forge needs to know of imports, so that the two agree about an issue.
extension TaskRecord {
  /// Whether the last import gave a field some text, or a set that item. Nil asks whether it left the field empty.
  package func wasImported(_ text: String?, as field: TaskField) -> Bool {
    ImportMarks(unknown[ImportMarks.key]).include(JSON(text), as: .key(field.key))
  }

  /// Whether its id shows that an export of issues without addresses stated its creation date.
  package func hasIssuesCreationDate() throws -> Bool {
    let words = Converter.identifyingWords(
      format: .github, sourceName: nil, id: metadata[ImportKeys.id], title: name, created: creationDate,
      project: projectID)
    return try RecordID(derivedFrom: words) == id
  }
}

extension TaskType {
  /// The type that an issue's labels suggest.
  package init(suggestedBy labels: [String]) { self = labels.lazy.compactMap(Meanings.type).first ?? .feature }
}
