/// A task in format 1 and in format 2.
///
/// A file says by its keys which it is in, so a merge or a log can read it without the store's `config.json`.
extension TaskRecord {
  /// The keys that every file of format 2 has. A field that a later release adds is not among them.
  private static let marks: [TaskField] = [.parent, .milestone, .dueDate, .deferDate, .links, .rank]
  private static let markKeys = marks.map(\.key)

  /// Where metadata keeps the value of a key that its field cannot hold.
  package static let keptPrefix = "kept."

  /// Format 1 writes a user's own keys after the id, so keys of those names show format 2 only before it.
  static func hasLaterFields(_ reader: RecordReader) -> Bool {
    let doAllFit = TaskField.laterFields.allSatisfy { field in
      guard let json = reader.peek(field.key) else { return !marks.contains(field) }
      return field.value(fitting: json) != nil
    }
    return doAllFit && !reader.hasOnlyAfterID(markKeys)
  }

  package var layoutInFile: KeyLayout { format == 1 ? KeyLayout() : layout }

  /// A task of format 2 stays one in any store, so that no value is lost.
  package func conformed(to storeFormat: Int) -> TaskRecord { storeFormat > format ? upgraded : self }

  package func replacingValues(with stored: JSONObject) throws(ParseError) -> TaskRecord {
    var reader = RecordReader(stored, isInFileOrder: format == 1)
    var task = try TaskRecord(reading: &reader).conformed(to: format)
    task.layout = layout
    return task
  }

  /// The task in format 1; nil if it uses a later field.
  package var downgraded: TaskRecord? {
    guard TaskField.laterFields.allSatisfy({ values[$0].isEmpty }) else { return nil }
    var task = self
    task.format = 1
    return task
  }

  /// The keys of a format 1 file that have a later field's name, and a value that the field cannot hold.
  package var misfits: [TaskField] {
    TaskField.laterFields.filter { field in unknown[field.key].map { field.value(fitting: $0) == nil } ?? false }
  }

  /// Whether a file that reads as format 1 has every key of format 2, as after a bad edit or an old merge driver.
  package var hasAllMarks: Bool { Self.marks.allSatisfy { unknown[$0.key] != nil } }

  /// A key with a later field's name gives that field its value if it fits, and otherwise moves into metadata.
  private var upgraded: TaskRecord {
    var task = self
    task.format = StoreFormat.version
    for field in TaskField.laterFields {
      let json = task.unknown.removeValue(forKey: field.key)
      task.values[field] = json.flatMap(field.value(fitting:)) ?? field.defaultValue
      if let json, field.value(fitting: json) == nil { task.keep(json.string ?? json.compactText, of: field) }
    }
    return task
  }

  /// Puts a text into metadata, under a key that names a field and holds nothing else.
  package mutating func keep(_ text: String, of field: TaskField) {
    var key = Self.keptPrefix + field.key
    while let taken = metadata[key], taken != text { key += "+" }
    metadata[key] = text
  }
}
