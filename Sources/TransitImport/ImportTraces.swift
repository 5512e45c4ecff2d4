import TransitCore

/// What the bridge to a forge needs to know of imports, so that the two agree about an issue.
extension TaskRecord {
  /// Whether the last import gave a field some text, or a set that item. Nil asks whether it left the field empty.
  package func wasImported(_ text: String?, as field: TaskField) -> Bool {
    SourceMarks.parse(unknown["importMarks"]?.string).contains(SourceMarks.mark(StoredField.key(field.key), JSON(text)))
  }
}

extension TaskType {
  /// The type that an issue's labels suggest.
  package init(suggestedBy labels: [String]) { self = labels.lazy.compactMap(Meanings.type).first ?? .feature }
}
