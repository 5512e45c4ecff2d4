/// How each kind of value is stored, printed as JSON and shown as text.
extension TaskField {
  /// Takes the field out of a stored object.
  func read(from reader: inout RecordReader) throws(ParseError) -> FieldValue {
    if case .pairs = kind { return FieldValue(try reader.pairs(key)) }
    // An earlier status of a file with two has no date, so it cannot be kept as superseded.
    if let value = try reader.optional(key, keepingLosers: entry.merge != .status, value(stored:)) { return value }
    switch entry.presence {
    case .optional: return .empty
    case .defaulted(let value): return value
    case .required: throw ParseError(line: 1, "\(key.quoted) is missing")
    }
  }

  private func value(stored json: JSON) throws(Mismatch) -> FieldValue? {
    switch kind {
    case .line: FieldValue(try StoredValue.string(json))
    case .prose: FieldValue(try StoredValue.text(json))
    case .word(let words): try StoredValue.position(of: json, among: words).map(FieldValue.word)
    case .lines: FieldValue(try StoredValue.strings(json) ?? [])
    case .project: try StoredValue.id(json).map(FieldValue.id)
    case .tasks: FieldValue(try StoredValue.ids(json) ?? [])
    case .pairs: nil
    }
  }

  /// A value as a file holds it.
  package func stored(_ value: FieldValue) -> JSON {
    if case .prose = kind { return JSON(lines: value.text) }
    return json(value)
  }

  /// A value as commands and intents print it.
  package func json(_ value: FieldValue) -> JSON {
    switch kind {
    case .line: JSON(value.text ?? (entry.presence == .required ? "" : nil))
    case .prose: JSON(value.text)
    case .word(let words): JSON(value.position.map { words.all[$0] })
    case .lines: JSON(value.texts)
    case .project: JSON(value.id?.description)
    case .tasks: .array(value.ids.map { JSON($0) })
    case .pairs: JSON(value.pairs.mapValues(JSON.string))
    }
  }

  /// A value as people read and type it, with commas between items; nil for none.
  ///
  /// - Parameter name: Names a project or a task.
  package func text(_ value: FieldValue, naming name: (RecordID) -> String) -> String? {
    switch kind {
    case .line, .prose, .word: json(value).string?.nonEmpty
    case .lines: value.texts.joined(separator: ", ").nonEmpty
    case .project, .tasks: value.ids.map(name).joined(separator: ", ").nonEmpty
    case .pairs: value.isEmpty ? nil : json(value).compactText
    }
  }

  /// A stored value as people read it; nil for none, or for one that the field cannot hold.
  package func text(stored json: JSON, naming name: (RecordID) -> String) -> String? {
    (try? value(stored: json)).flatMap { text($0, naming: name) }
  }
}
