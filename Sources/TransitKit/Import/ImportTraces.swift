import TransitCore

/// What imports leave on a task. The bridge reads that too, so that the two agree about an issue.
extension TaskRecord {
  /// Takes out a blocker or the parent.
  mutating func remove(_ edge: Dependencies.Edge) {
    values[edge.field] = FieldValue(values[edge.field].ids.filter { $0 != edge.target })
  }

  /// Notes in metadata a value that the source gave a field, and that the field must not have.
  mutating func keepImported(_ text: String, of field: TaskField) {
    let key = ImportKeys.prefix + field.key
    let others = field.kind.hasItems ? metadata[key]?.commaItems ?? [] : []
    if !others.contains(text) { metadata[key] = (others + [text]).joined(separator: ", ") }
  }

  /// Moves any link to the task itself into metadata.
  mutating func cutLinksToItself() {
    let own = links.filter { $0.taskID == id }
    guard !own.isEmpty else { return }
    values[.links] = FieldValue(links.filter { !own.contains($0) })
    for link in own { keepImported(link.stored, of: .links) }
  }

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
  package init(suggestedBy labels: [String]) {
    self = labels.lazy.compactMap(Meanings.type).first ?? Workflow.current.usualType
  }
}
