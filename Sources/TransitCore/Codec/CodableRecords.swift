// A record is encoded as its file holds it, so an encoded one decodes in every later release.

extension TaskRecord: Codable {
  /// Decodes a task from the keys of its file.
  public init(from decoder: any Decoder) throws { self = try decoder.record() }

  /// Encodes the task with the keys of its file.
  public func encode(to encoder: any Encoder) throws { try JSON.object(storedInFile).encode(to: encoder) }
}

extension TaskSummary: Codable {
  /// Decodes a summary from the keys of a task's file.
  public init(from decoder: any Decoder) throws {
    self = try TaskRecord(from: decoder).summary
    let counts = try JSON(from: decoder)["checklistProgress"]
    checklistProgress = TaskProgress(done: counts["done"].integer ?? 0, total: counts["total"].integer ?? 0)
  }

  /// Encodes the summary with the keys that a task's file has for its fields.
  public func encode(to encoder: any Encoder) throws {
    var object = record.stored
    for field in TaskField.allCases where !field.entry.isListed { object[field.key] = nil }
    object["checklistProgress"] = checklistProgress.json
    try JSON.object(object).encode(to: encoder)
  }
}

extension Project: Codable {
  /// Decodes a project from the keys of its file.
  public init(from decoder: any Decoder) throws { self = try decoder.record() }

  /// Encodes the project with the keys of its file.
  public func encode(to encoder: any Encoder) throws { try JSON.object(stored).encode(to: encoder) }
}

extension Milestone: Codable {
  /// Decodes a milestone from the keys of its file.
  public init(from decoder: any Decoder) throws { self = try decoder.record() }

  /// Encodes the milestone with the keys of its file.
  public func encode(to encoder: any Encoder) throws { try JSON.object(stored).encode(to: encoder) }
}

extension CalendarDay: Codable {
  /// Decodes a string such as `2026-03-01`.
  public init(from decoder: any Decoder) throws { self = try decoder.text(as: "a day") }

  /// Encodes the day as a string.
  public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}

extension TaskComment: Codable {
  /// Decodes a comment from the keys of its file.
  public init(from decoder: any Decoder) throws { self = try decoder.record() }

  /// Encodes the comment with the keys of its file.
  public func encode(to encoder: any Encoder) throws { try JSON.object(stored).encode(to: encoder) }
}

extension RecordID: Codable {
  /// Decodes a UUID string.
  public init(from decoder: any Decoder) throws { self = try decoder.text(as: "a UUID") }

  /// Encodes the id as a string.
  public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}

extension Timestamp: Codable {
  /// Decodes an ISO 8601 string.
  public init(from decoder: any Decoder) throws { self = try decoder.text(as: "an ISO 8601 date") }

  /// Encodes the instant as an ISO 8601 string.
  public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}

extension ProjectColor: Codable {
  /// Decodes a string such as `#3b82f6`.
  public init(from decoder: any Decoder) throws { self = try decoder.text(as: "a colour") }

  /// Encodes the colour as `#rrggbb`.
  public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}

extension Decoder {
  fileprivate func record<Record: StoredRecord>() throws -> Record {
    guard let object = try JSON(from: self).object else { throw corruption("Expected an object.") }
    do { return try Record(stored: object) } catch { throw corruption(error.cause) }
  }

  fileprivate func text<Value: LosslessStringConvertible>(as expected: String) throws -> Value {
    let text = try String(from: self)
    guard let value = Value(text) else { throw corruption("\(text.quoted) is not \(expected).") }
    return value
  }

  private func corruption(_ cause: String) -> DecodingError {
    .dataCorrupted(DecodingError.Context(codingPath: codingPath, debugDescription: cause))
  }
}

extension JSON: Codable {
  package init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    if container.decodeNil() {
      self = .null
    } else if let text = try? container.decode(String.self) {
      self = .string(text)
    } else if let flag = try? container.decode(Bool.self) {
      self = .bool(flag)
    } else if let whole = try? container.decode(Int.self) {
      self.init(whole)
    } else if let number = try? container.decode(Double.self) {
      self = .number(String(number))
    } else if let items = try? container.decode([JSON].self) {
      self = .array(items)
    } else {
      self.init(try container.decode([String: JSON].self))
    }
  }

  package func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    switch self {
    case .null: try container.encodeNil()
    case .bool(let flag): try container.encode(flag)
    case .number(let text):
      if let whole = Int(text) { try container.encode(whole) } else { try container.encode(Double(text)) }
    case .string(let text): try container.encode(text)
    case .array(let items): try container.encode(items)
    case .object(let object): try container.encode(object.dictionary)
    }
  }
}
