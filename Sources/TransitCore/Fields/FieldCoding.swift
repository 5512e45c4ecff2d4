/// How each kind of value is stored, printed as JSON and shown as text.
extension TaskField {
  /// Takes the field out of a stored object.
  func read(from reader: inout RecordReader) throws(ParseError) -> FieldValue {
    if case .pairs = kind { return FieldValue(try reader.pairs(key)) }
    // An earlier status of a file with two has no date, so it cannot be kept as superseded.
    if let value = try reader.optional(key, keepingLosers: entry.merge != .status, value(stored:)) { return value }
    switch entry.presence {
    case .optional: return .empty
    case .defaulted: return defaultValue
    case .required: throw ParseError(line: 1, "\(key.quoted) is missing")
    }
  }

  /// A stored value; nil if it stands for none.
  func value(stored json: JSON) throws(Mismatch) -> FieldValue? {
    switch kind {
    case .line: FieldValue(try StoredValue.string(json))
    case .prose: FieldValue(try StoredValue.text(json))
    case .word:
      try Workflow.current.words(of: self).flatMap { words throws(Mismatch) in try StoredValue.word(json, among: words)
      }
    case .number: try StoredValue.amount(json).map(FieldValue.number)
    case .day: try StoredValue.day(json).map(FieldValue.day)
    case .lines: FieldValue(try StoredValue.strings(json) ?? [])
    case .project: try StoredValue.id(json).map(FieldValue.id)
    case .milestone, .sprint, .task: json == "" ? nil : try StoredValue.id(json).map(FieldValue.id)
    case .tasks: FieldValue(try StoredValue.ids(json) ?? [])
    case .links: FieldValue(try StoredValue.links(json))
    case .rank: FieldValue(try StoredValue.rank(json))
    case .pairs: nil
    }
  }

  /// A stored value; nil if the field cannot hold it.
  package func value(fitting json: JSON) -> FieldValue? {
    do { return json == .null ? .empty : try value(stored: json) ?? .empty } catch { return nil }
  }

  /// The value of a file that does not have the field.
  package var defaultValue: FieldValue {
    entry.presence == .defaulted ? Workflow.current.words(of: self)?.usual.map(FieldValue.word) ?? .empty : .empty
  }

  /// A value as a file holds it.
  package func stored(_ value: FieldValue) -> JSON {
    if case .prose = kind { return JSON(lines: value.text) }
    return value.word.map { .string($0.stored) } ?? json(value)
  }

  /// A value as commands and intents print it.
  package func json(_ value: FieldValue) -> JSON {
    switch value {
    case .empty: emptyJSON
    case .text(let text): .string(text)
    case .word(let word): JSON(word.name.nonEmpty)
    case .number(let amount): amount.json
    case .day(let day): .string(day.description)
    case .id(let id): JSON(id)
    case .texts(let texts): JSON(texts)
    case .ids(let ids): .array(ids.map { JSON($0) })
    case .links(let links): JSON(links.map(\.stored))
    case .pairs(let pairs): JSON(pairs.mapValues(JSON.string))
    }
  }

  private var emptyJSON: JSON { Self.emptyJSONs[rawValue] }

  private static let emptyJSONs = allCases.map { field -> JSON in
    if case .pairs = field.kind { return [:] }
    if field.kind.hasItems { return [] }
    return field.entry.presence == .required && !field.kind.isReference ? "" : .null
  }

  /// A value as people read and type it, with commas between items; nil for none.
  ///
  /// - Parameter name: Names a project, a milestone or a task.
  package func text(_ value: FieldValue, naming name: (RecordID) -> String) -> String? {
    switch value {
    case .empty: nil
    case .word(let word): word.isUnknown ? word.stored : word.name
    case .number(let amount): amount.description
    case .text, .day: value.text ?? stored(value).string
    case .texts(let texts): texts.joined(separator: ", ")
    case .id, .ids: value.ids.map(name).joined(separator: ", ")
    case .links(let links): links.map { "\($0.kind.rawValue) \(name($0.taskID))" }.joined(separator: ", ")
    case .pairs: json(value).compactText
    }
  }

  /// A stored value as people read it; nil for none, or for one that the field cannot hold.
  package func text(stored json: JSON, naming name: (RecordID) -> String) -> String? {
    value(fitting: json).flatMap { text($0, naming: name) }
  }
}
