/// Reads a task of format 1, which lacks the planning fields, as it would be after an upgrade.
///
/// A file says by its keys whether it is one, so a merge or a log can read it without the store's `config.json`.
extension TaskRecord {
  /// The keys that every later file has. A field that a later release adds is not among them.
  private static let marks: [TaskField] = [.parent, .milestone, .dueDate, .deferDate, .links, .rank]
  private static let markKeys = marks.map(\.key)

  /// Where metadata keeps the value of a key that its field cannot hold.
  package static let keptPrefix = "kept."

  /// Format 1 writes a user's own keys after the id, so keys of those names show a later format only before it.
  static func hasLaterFields(_ reader: RecordReader) -> Bool {
    let doAllFit = TaskField.laterFields.allSatisfy { field in
      guard let json = reader.peek(field.key) else { return !marks.contains(field) }
      return field.value(fitting: json) != nil
    }
    return doAllFit && !reader.hasOnlyAfterID(markKeys)
  }

  package var wasReadInFormat1: Bool { layout.keysOfFormat1 != nil }

  /// The keys of a format 1 file that have a later field's name, and a value that the field cannot hold.
  package var misfits: [TaskField] {
    TaskField.laterFields.filter { field in
      layout.keysOfFormat1?[field].map { field.value(fitting: $0) == nil } ?? false
    }
  }

  /// Whether a file that reads as format 1 has every later key, as after a bad edit or an old merge driver.
  package var hasAllMarks: Bool { Self.marks.allSatisfy { layout.keysOfFormat1?[$0] != nil } }

  /// A key with a later field's name gives that field its value if it fits, and otherwise moves into metadata.
  mutating func takeLaterFields() {
    layout.keysOfFormat1 = [:]
    for field in TaskField.laterFields {
      let json = unknown.removeValue(forKey: field.key)
      layout.keysOfFormat1?[field] = json
      values[field] = json.flatMap(field.value(fitting:)) ?? field.defaultValue
      if let json, field.value(fitting: json) == nil { keep(json.string ?? json.compactText, of: field) }
    }
  }

  /// Puts a text into metadata, under a key that names a field and holds nothing else.
  package mutating func keep(_ text: String, of field: TaskField) {
    var key = Self.keptPrefix + field.key
    while let taken = metadata[key], taken != text { key += "+" }
    metadata[key] = text
  }
}
